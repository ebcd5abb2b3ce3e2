"""What one quiet node with a local disk hides."""

import os
import re
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager, suppress

import pytest

from tests.workflow.runs import SNAKEMAKE, THROUGH_SLURM


def wait_for(condition, process, seconds=180):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert process.poll() is None and time.monotonic() < deadline, process.output_file.read_text()
        time.sleep(0.2)
    return found


def training_jobs(fields):
    listing = subprocess.check_output(["squeue", "-h", "-t", "all", "-S", "i", "-o", f"%k {fields}"], text=True)
    return [line.split()[1:] for line in listing.splitlines() if line.startswith("rule_train_lm")]


def occupy(*options, seconds=600):
    command = ["sbatch", "--parsable", "--output=/dev/null", "--mem=10", *options, "--wrap", f"sleep {seconds}"]
    return subprocess.check_output(command, text=True).strip()


@contextmanager
def training_through_slurm(run, *options):
    """Without retries, so that a job goes on only because it was preempted or out of time."""
    run.configure(compute={"gpu_memory_mb": 1000})
    run.snakemake("results/run/documents/validation")
    command, file = [*SNAKEMAKE, "train_lm", *THROUGH_SLURM, "--retries", "0", *options], run.folder / "output.txt"
    streams = {"stdout": file.open("w"), "stderr": subprocess.STDOUT}
    with streams["stdout"], subprocess.Popen(command, cwd=run.folder, start_new_session=True, **streams) as process:
        process.output_file = file
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def log_of(run):
    with suppress(FileNotFoundError):
        return (run.results / "logs/models/lm.log").read_text()
    return ""


def test_a_job_waits_for_one_node_with_all_of_its_gpus(slurm, fresh):
    blockers = [occupy("--partition=gpu", f"--nodelist={node}", "--gpus=1") for node in ("first", "second")]
    fresh.configure(compute={"training_gpus": 2})
    with training_through_slurm(fresh) as process:
        wait_for(lambda: training_jobs("%r") == [["Resources"]], process)
        subprocess.run(["scancel", blockers[1]], check=True)
        assert process.wait(180) == 0, process.output_file.read_text()
    assert training_jobs("%T %N") == [["COMPLETED", "second"]]
    assert "on 2 x cpu" in log_of(fresh)


def test_a_preempted_job_goes_on_from_its_checkpoint_and_never_runs_twice(slurm, fresh):
    fresh.configure(lm={"steps": 150, "patience": 1000})
    with training_through_slurm(fresh) as process:
        wait_for(lambda: any(fresh.results.glob("models/.checkpoints/lm/*/checkpoint.pt")), process)
        occupy("--partition=urgent", "--nodes=2", "--exclusive", seconds=1)
        deadline = time.monotonic() + 180
        while process.poll() is None and time.monotonic() < deadline:
            assert training_jobs("%T").count(["RUNNING"]) <= 1
            time.sleep(0.2)
        assert process.returncode == 0, process.output_file.read_text()
    assert training_jobs("%T") == [["PREEMPTED"], ["COMPLETED"]]
    assert "Resuming after step" in log_of(fresh)
    assert [row["step"] for row in fresh.rows("models/lm/history.parquet") if row["split"] == "train"] == [
        *range(1, 151)
    ]


def test_training_saves_before_its_time_limit_without_any_signal(slurm, fresh):
    fresh.configure(lm={"steps": 10**6, "patience": 10**6}, compute={"save_every_minutes": 15})
    with training_through_slurm(fresh, "--set-resources", "train_lm:runtime=1", "--verbose") as process:
        resumed = wait_for(lambda: re.search(r"Resuming after step (\d+)", log_of(fresh)), process)
    (state, used), _ = training_jobs("%T %M")
    assert (state, used < "1:00") == ("FAILED", True) and int(resumed[1]) > 1
    output = process.output_file.read_text()
    assert "--nodes=1" in output and "--signal" not in output


def test_training_ends_well_on_a_disk_that_keeps_deleted_open_files(fresh, tmp_path):
    """As NFS does."""
    (tmp_path / "disk").mkdir()
    (mount := fresh.folder / "results").mkdir()
    if not shutil.which("bindfs") or subprocess.run(["bindfs", tmp_path / "disk", mount]).returncode:
        pytest.skip("this needs bindfs, and the right to mount with it")
    try:
        (mount / "probe").mkdir()
        with (mount / "probe/open").open("w"), pytest.raises(OSError, match="not empty"):
            shutil.rmtree(mount / "probe")
        fresh.snakemake("train_lm")
        assert (fresh.results / "models/lm/model.safetensors").exists()
        assert not list(fresh.results.glob("models/.checkpoints/*"))
    finally:
        subprocess.run(["umount", mount], check=True)
