"""The config's `compute` section: how the work is divided and where it runs."""

from pipeline_steps.config.fields import section, setting


@section
class ComputeSettings:
    shard_size: int = setting(2000, "Documents per job. A change redoes the tables, with the same rows.", ge=1)
    tokens_per_batch: int | None = setting(
        None,
        "Tokens per forward pass in training; lower it to save a GPU's memory. Unset: as many as fit.",
        ge=1,
    )
    gradient_checkpointing: bool = setting(False, "Recompute activations in training: less memory, more time.")
    save_every_minutes: float = setting(15, "How often training saves a checkpoint.", ge=0)
    training_gpus: int = setting(1, "GPUs of one node per training job.", ge=1)
    threads: int = setting(8, "Cores per job that runs a neural model; never more than `--cores`.", ge=1)
    shard_threads: int | None = setting(
        None, "The same for a job that does not train. With 1, each core works on its own job. Unset: `threads`.", ge=1
    )
    account: str | None = setting(None, "Slurm account. Unset: your default.")
    cpu_partition: str = setting("cpu", "Slurm partition for jobs without a neural model.")
    gpu_partition: str = setting("gpu", "Slurm partition for training, QA generation, decoding and neural metrics.")
    gpu_model: str | None = setting(None, "Slurm GPU type, such as `a100`. Unset: any.")
    cpu_memory_mb: int = setting(4000, "Memory of a job on the CPU partition.", ge=1)
    gpu_memory_mb: int = setting(24000, "Main memory of a job on the GPU partition, per GPU.", ge=1)
    shard_minutes: int = setting(120, "Time limit of a job that does not train.", ge=1)
    training_minutes: int = setting(1440, "Time limit of a training job, which resumes if it is not enough.", ge=10)
