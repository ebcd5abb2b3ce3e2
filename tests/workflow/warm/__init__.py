"""Quick starts for the tests' Snakemake and jobs. server.py says how."""

import atexit
import os
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

HERE = Path(__file__).parent


@cache
def _address():
    folder = tempfile.mkdtemp()  # a socket's path must be short
    atexit.register(shutil.rmtree, folder)
    command = [sys.executable, HERE / "server.py", f"{folder}/socket"]
    as_in_a_job = os.environ | {"OMP_NUM_THREADS": "1", "TRANSFORMERS_VERBOSITY": "error"}
    server = subprocess.Popen(command, env=as_in_a_job, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE)
    atexit.register(server.kill)
    assert server.stdout.readline() == b"ready\n"
    return command[-1]


def warm_environment():
    """A test that sets a path or a cluster of its own gets real starts."""
    if "PYTHONPATH" in os.environ or "SLURM_CONF" in os.environ:
        return None
    return os.environ | {"PYTHONPATH": str(HERE), "WARM_SERVER": _address()}
