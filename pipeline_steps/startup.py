"""For our own processes, which import torch and transformers anew for every job and command."""

import atexit
import gc
import os

is_our_process = False  # else a user's program has imported the package, and its settings are not ours to change


def claim_process() -> None:
    global is_our_process
    is_our_process = True
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")  # its notes are of no use to our users
    # Python's collector spends two fifths of those imports, and of the exit, scanning objects that stay.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
