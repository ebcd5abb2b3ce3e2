import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.workflow.runs import Run


@pytest.fixture(scope="session")
def finished(tmp_path_factory, tiny_checkpoints):
    """One run of the whole DAG. Tests read it; those that change anything take `run`."""
    run = Run.tiny(tmp_path_factory.mktemp("finished"), tiny_checkpoints["bart"])
    run.output = run.snakemake()
    return run


@pytest.fixture
def run(finished, tmp_path):
    return finished.copy(tmp_path / "copy")


@pytest.fixture
def fresh(tmp_path, tiny_checkpoints):
    return Run.tiny(tmp_path / "fresh", tiny_checkpoints["bart"])


@pytest.fixture
def slurm(monkeypatch):
    if os.geteuid() or not all(map(shutil.which, ["slurmctld", "slurmd", "munged"])):
        assert not os.environ.get("REQUIRE_SLURM"), "Slurm is not installed, or this is not root"
        pytest.skip("a Slurm of our own needs root and the packages slurm-wlm and munge")
    script = Path(__file__).with_name("slurm.sh")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:  # a socket's path must be short
        monkeypatch.setenv("SLURM_CONF", f"{folder}/slurm.conf")
        monkeypatch.setenv("PATH", f"{folder}/bin", prepend=os.pathsep)
        monkeypatch.setenv("FAITHSUM_ALLOW_CPU", "1")  # its GPUs are pretend ones
        try:
            subprocess.run([script, "start", folder], check=True)
            yield
        finally:
            subprocess.run([script, "stop", folder], check=True)
