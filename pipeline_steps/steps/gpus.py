"""Sharing one machine's GPUs among the jobs of any number of runs."""

import logging
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import product
from pathlib import Path

from filelock import FileLock, Timeout

from pipeline_steps.errors import UserError, first_line
from pipeline_steps.startup import jobs_per_gpu

log = logging.getLogger(__name__)
RANK = "LOCAL_RANK"  # torchrun sets it for each of a job's processes


def visible_gpus() -> list[str]:
    if "CUDA_VISIBLE_DEVICES" in os.environ:
        return [gpu for gpu in os.environ["CUDA_VISIBLE_DEVICES"].split(",") if gpu not in ("", "-1")]
    return _ask_driver("index")


def _ask_driver(fields: str) -> list[str]:
    """A line for each GPU."""
    if not shutil.which("nvidia-smi"):
        return []
    query = ["nvidia-smi", f"--query-gpu={fields}", "--format=csv,noheader"]
    listing = subprocess.run(query, capture_output=True, text=True)
    return [] if listing.returncode else listing.stdout.splitlines()


def require_usable_gpu() -> None:
    """A job that holds GPUs must not spend days on its CPU."""
    import torch

    if os.environ.get("FAITHSUM_ALLOW_CPU") or not visible_gpus():
        return
    try:
        torch.ones(1, device=f"cuda:{os.environ.get(RANK, 0)}").sum().item()  # a card that is too old fails here
    except (RuntimeError, AssertionError) as error:
        card, driver, capability = (_ask_driver("name,driver_version,compute_cap") or ["unknown,,"])[0].split(",")
        build = f"CUDA {torch.version.cuda}" if torch.version.cuda else "CPUs"
        raise UserError(
            f"This job holds a GPU that torch cannot use ({first_line(error)}). The card is {card}, the driver is "
            f"{driver.strip() or 'unknown'}, and torch {torch.__version__} is built for {build}. "
            f"{_remedy(driver, capability)} To run on the CPU all the same, set FAITHSUM_ALLOW_CPU=1."
        ) from None


def _remedy(driver: str, capability: str) -> str:
    """CUDA 13 needs driver 580 and a Turing card, and CUDA 12 needs driver 525."""
    try:
        release, generation = int(driver.partition(".")[0]), float(capability)
    except ValueError:
        return "See that nvidia-smi works on this node, and install torch's build for the CUDA version that it shows."
    if release < 525:
        return "Have the driver updated to 525 or later, and install torch's build for CUDA 12.6."
    return f"Install torch's build for CUDA {'13.0' if release >= 580 and generation >= 7.5 else '12.6'}."


@contextmanager
def claim_gpus(count: int) -> Iterator[list[str]]:
    """Wait for `count` GPUs that each have a place free, and show this process only those.

    The claims are file locks, so they end with the process, however it ends.
    """
    gpus = visible_gpus() if count else []
    if not gpus:
        yield []
        return
    # Slurm numbers each allocation's GPUs from 0, so only jobs within one allocation compete.
    folder = Path(tempfile.gettempdir(), f"faithsum-gpus-{os.getuid()}", os.environ.get("SLURM_JOB_ID", ""))
    folder.mkdir(parents=True, exist_ok=True)
    count = min(count, len(gpus))
    while True:
        with ExitStack() as held:
            claimed: list[str] = []
            for place, gpu in product(range(jobs_per_gpu()), gpus):
                with suppress(Timeout):
                    if len(claimed) < count and gpu not in claimed:
                        held.enter_context(FileLock(folder / f"{gpu}-{place}.lock", timeout=0))
                        claimed.append(gpu)
            if len(claimed) == count:
                os.environ["CUDA_VISIBLE_DEVICES"] = ",".join(claimed)
                log.info("Using GPU %s.", ", ".join(claimed))
                yield claimed
                return
        time.sleep(1)


def launch_per_gpu(processes: int) -> int:
    """Run this same command under torchrun, and return its exit status."""
    threads = max(1, int(os.environ.get("OMP_NUM_THREADS", processes)) // processes)
    torchrun = [
        sys.executable,
        "-m",
        "torch.distributed.run",
        "--standalone",
        f"--nproc-per-node={processes}",
    ]
    command = [*torchrun, "--no-python", "--", sys.executable, *sys.orig_argv[1:], "--gpus", "0"]
    return subprocess.call(command, env=os.environ | {"OMP_NUM_THREADS": str(threads)})
