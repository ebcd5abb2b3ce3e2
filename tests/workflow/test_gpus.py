import os
import subprocess
import sys
from contextlib import ExitStack
from unittest.mock import Mock

import pytest

from pipeline_steps.steps.gpus import claim_gpus

CLAIM = """
import sys
from pipeline_steps.steps.gpus import claim_gpus
with claim_gpus(1) as claimed:
    print(*claimed, flush=True)
    sys.stdin.read()
"""


def test_jobs_take_different_gpus_and_a_killed_job_frees_its_own(tmp_path):
    environment = os.environ | {"CUDA_VISIBLE_DEVICES": "3,5", "TMPDIR": str(tmp_path)}

    def start():
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        return subprocess.Popen([sys.executable, "-c", CLAIM], env=environment, text=True, **pipes)

    with start() as first, start() as second:
        taken = [job.stdout.readline().strip() for job in (first, second)]
        assert sorted(taken) == ["3", "5"]
        with start() as third:
            second.kill()
            assert third.stdout.readline().strip() == taken[1]


def test_jobs_that_may_share_spread_out_first_and_wait_when_every_place_is_taken(tmp_path, monkeypatch):
    monkeypatch.setenv("FAITHSUM_JOBS_PER_GPU", "2")
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr("time.sleep", Mock(side_effect=InterruptedError))

    def claim(count):
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "3,5")
        return held.enter_context(claim_gpus(count))

    with ExitStack() as held:
        assert [claim(1), claim(1), claim(2)] == [["3"], ["5"], ["3", "5"]]
        with pytest.raises(InterruptedError):
            claim(1)


def test_training_gpus_start_a_process_each(run, monkeypatch, tmp_path):
    """Without CUDA behind these numbers, the processes train on the CPU."""
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "98,99")
    monkeypatch.setenv("FAITHSUM_ALLOW_CPU", "1")
    run.configure(compute={"training_gpus": 2})
    assert "6 steps of 3 documents, in torch.float32 on 2 x cpu" in run.snakemake("train_lm", "-R", "train_lm")
    assert run.rows("models/lm/history.parquet")[-1]["step"] == 6


def test_the_gpu_checks_run_at_a_tiny_size():
    output = subprocess.check_output([sys.executable, "-m", "benchmarks.gpu", "--tiny"], text=True)
    assert "| summaries equal to generate's in fp32 | 16 of 16 |" in output
    assert "| resumed | 0.0e+00 | 0.0e+00 |" in output
