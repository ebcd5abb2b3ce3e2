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
from pathlib import Path

from filelock import FileLock, Timeout

log = logging.getLogger(__name__)


def visible_gpus() -> list[str]:
    if "CUDA_VISIBLE_DEVICES" in os.environ:
        return [gpu for gpu in os.environ["CUDA_VISIBLE_DEVICES"].split(",") if gpu not in ("", "-1")]
    if not shutil.which("nvidia-smi"):
        return []
    query = ["nvidia-smi", "--query-gpu=index", "--format=csv,noheader"]
    listing = subprocess.run(query, capture_output=True, text=True)
    return [] if listing.returncode else listing.stdout.split()


@contextmanager
def claim_gpus(count: int) -> Iterator[list[str]]:
    """Wait for `count` GPUs that no other job holds, and show this process only those.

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
            for gpu in gpus:
                with suppress(Timeout):
                    if len(claimed) < count:
                        held.enter_context(FileLock(folder / f"{gpu}.lock", timeout=0))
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
