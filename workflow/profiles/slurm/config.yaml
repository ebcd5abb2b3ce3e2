# Partitions, account, GPUs, memory and time are in the run's config, under `compute`.
executor: slurm
jobs: 64
local-cores: 2
# For failures. A job that was preempted, or saved its work before its time limit, is submitted again in any case.
retries: 3
# Slurm's own requeue would run such a job twice.
slurm-no-requeue: true
slurm-init-seconds-before-status-checks: 5
latency-wait: 60
keep-going: true
