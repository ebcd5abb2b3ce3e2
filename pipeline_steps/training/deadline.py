"""Knowing when Slurm will end the job. On most clusters none of its signals reaches training."""

import math
import os
import re
import subprocess
import time
from contextlib import suppress

_ASK_AGAIN_SECONDS = 600  # a limit can be changed while the job runs


class Deadline:
    def __init__(self) -> None:
        self._end, self._asked = math.inf, -math.inf

    def seconds_left(self) -> float:
        if (job := os.environ.get("SLURM_JOB_ID")) and time.monotonic() - self._asked > _ASK_AGAIN_SECONDS:
            self._asked = time.monotonic()
            self._end = min(self._end, float(os.environ.get("SLURM_JOB_END_TIME", math.inf)))  # from Slurm 23.02
            with suppress(OSError, subprocess.SubprocessError):
                command = ["squeue", "--noheader", "--jobs", job, "--format", "%L"]
                self._end = time.time() + seconds_of(subprocess.check_output(command, text=True, timeout=30))
        return self._end - time.time()


def seconds_of(duration: str) -> float:
    """Of Slurm's [days-][hours:]minutes:seconds. Anything else, such as UNLIMITED, is no limit."""
    parts = re.fullmatch(r"(?:(\d+)-)?(?:(\d+):)?(\d+):(\d+)", duration.strip())
    units = (86400, 3600, 60, 1)
    return sum(int(part) * unit for part, unit in zip(parts.groups("0"), units, strict=True)) if parts else math.inf
