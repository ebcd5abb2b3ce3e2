#!/usr/bin/env bash
# A Slurm on loopback, with two nodes of two pretend GPUs each. The partition `urgent` preempts `cpu` and `gpu`.
# It needs root.
#   slurm.sh start DIR    then export SLURM_CONF=DIR/slurm.conf PATH=DIR/bin:$PATH
#   slurm.sh stop DIR
# All its files are in DIR, so it leaves a real installation on the machine alone.
set -euo pipefail
shopt -s extglob
action=$1
folder=$(realpath "$2")
export SLURM_CONF=$folder/slurm.conf

stop() {
    timeout 10 scancel --me || true
    for daemon in first second slurmctld munged; do
        [ ! -f "$folder/$daemon.pid" ] || kill "$(cat "$folder/$daemon.pid")" || true
    done
    # The next start needs their ports.
    for _ in $(seq 50); do
        compgen -G "$folder/@(first|second|slurmctld).pid" > /dev/null || break
        sleep 0.1
    done
}

start() {
    local host
    host=$(hostname -s)
    mkdir -p "$folder/state" "$folder"/spool/{first,second} "$folder/bin"
    # Snakemake's job steps drop SLURM_CONF before they call srun.
    printf '#!/bin/sh\nSLURM_CONF=%q exec %q "$@"\n' "$SLURM_CONF" "$(command -v srun)" > "$folder/bin/srun"
    chmod +x "$folder/bin/srun"
    cat > "$SLURM_CONF" <<CONF
ClusterName=faithsum
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=16817
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$folder/munge.socket
SlurmUser=root
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool/%n
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/%n.pid
SlurmctldLogFile=$folder/slurmctld.log
SlurmdLogFile=$folder/%n.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
MinJobAge=43200
GresTypes=gpu
PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
NodeName=first NodeHostname=$host NodeAddr=127.0.0.1 Port=16818 CPUs=8 RealMemory=16000 Gres=gpu:2
NodeName=second NodeHostname=$host NodeAddr=127.0.0.1 Port=16819 CPUs=8 RealMemory=16000 Gres=gpu:2
PartitionName=cpu Nodes=ALL Default=YES
PartitionName=gpu Nodes=ALL
PartitionName=urgent Nodes=ALL PriorityTier=9
CONF
    # Slurm hands out only character devices as GPUs.
    for index in 0 1; do mknod "$folder/gpu$index" c 1 3; done
    echo "Name=gpu File=$folder/gpu[0-1]" > "$folder/gres.conf"
    mungekey --create --keyfile "$folder/munge.key"
    munged --force --socket "$folder/munge.socket" --key-file "$folder/munge.key" \
        --pid-file "$folder/munged.pid" --log-file "$folder/munged.log" --seed-file "$folder/munged.seed"
    slurmctld
    for node in first second; do slurmd -N "$node"; done
    for _ in $(seq 60); do
        [ "$(sinfo --noheader --partition cpu --format %T)" != idle ] || return 0
        sleep 0.5
    done
    echo "Slurm did not come up. See the logs in $folder." >&2
    return 1
}

"$action"
