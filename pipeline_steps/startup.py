"""For our own processes, which import torch and transformers anew for every job and command."""

import atexit
import gc
import os

from pipeline_steps.errors import UserError

is_our_process = False  # else a user's program has imported the package, and its settings are not ours to change


def claim_process() -> None:
    global is_our_process
    is_our_process = True
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")  # its notes are of no use to our users
    # Python's collector spends two fifths of those imports, and of the exit, scanning objects that stay.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)


def jobs_per_gpu() -> int:
    """A property of the machine, which all its runs share, and so no setting of one run's config."""
    given = os.environ.get("FAITHSUM_JOBS_PER_GPU") or "1"
    if not given.isdecimal() or not int(given):
        raise UserError(f'FAITHSUM_JOBS_PER_GPU is "{given}". Set it to a whole number from 1, or unset it.')
    return int(given)
