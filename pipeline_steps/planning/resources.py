"""What each kind of job asks of a machine or of Slurm."""

from collections.abc import Callable
from functools import partial
from typing import Any

from pipeline_steps.config.compute import ComputeSettings


def cpu_job(compute: ComputeSettings) -> dict[str, Any]:
    account = {"slurm_account": compute.account} if compute.account else {}
    return account | {
        "slurm_partition": compute.cpu_partition,
        "mem_mb": compute.cpu_memory_mb,
        "runtime": compute.shard_minutes,
        "nodes": 1,  # or Slurm may split a job's GPUs over several
        "gpu": 0,
    }


def gpu_job(compute: ComputeSettings, gpus: int = 1) -> dict[str, Any]:
    model = {"gpu_model": compute.gpu_model} if compute.gpu_model else {}
    wanted = {"slurm_partition": compute.gpu_partition, "mem_mb": compute.gpu_memory_mb * gpus, "gpu": gpus}
    return cpu_job(compute) | model | wanted


def either_job(compute: ComputeSettings, uses_gpu: Callable[[Any], bool]) -> dict[str, Any]:
    """For a rule whose jobs differ. Snakemake leaves out a resource whose function gives None."""
    on_cpu, on_gpu = cpu_job(compute), gpu_job(compute)
    return {name: partial(_choose, uses_gpu, on_gpu[name], on_cpu.get(name)) for name in on_gpu}


def _choose(uses_gpu: Callable[[Any], bool], with_gpu: Any, without: Any, wildcards: Any) -> Any:
    return with_gpu if uses_gpu(wildcards) else without


def training_job(compute: ComputeSettings) -> dict[str, Any]:
    return gpu_job(compute, compute.training_gpus) | {"runtime": compute.training_minutes}
