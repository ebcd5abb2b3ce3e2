import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest
import torch
from filelock import FileLock
from safetensors.torch import load_file

from tests.workflow.test_cache import TABLES


def assert_same(run, other, table):
    if table.startswith("models/"):
        weights = sorted((other.results / table).glob("*.safetensors"))
        assert weights
        for file in weights:
            torch.testing.assert_close(load_file(run.results / table / file.name), load_file(file), atol=0, rtol=0)
        return
    for found, expected in zip(run.rows(table), other.rows(table), strict=True):
        for name, value in expected.items():
            rounded = name in (
                "candidate_scores",
                "probabilities",
                "confidence",
            )  # batches differ, and so do the last digits
            assert found[name] == (pytest.approx(value, abs=1e-5) if rounded else value), (table, name)


def test_kills_in_every_stage_and_other_shards_end_in_the_same_results(fresh, finished):
    fresh.configure(compute={"shard_size": 4})
    logs, checkpoints = fresh.results / "logs", fresh.results / "models/.checkpoints"
    for stage, tables in TABLES.items():

        def is_at_work(stage=stage, tables=tables):
            if stage == "train_summarizer":
                return any(checkpoints.glob("fes/*/checkpoint.pt"))
            if stage in ("qa_pairs", "generate"):
                return any(any((fresh.results / table).glob(".*.partial")) for table in tables)
            return any((logs / f"{table}.log").exists() or any((logs / table).glob("*.log")) for table in tables)

        fresh.kill_when(is_at_work, stage)
        for shard in fresh.results.glob("[!.]*/[!.]*/part-*.parquet"):
            assert shard.read_bytes().endswith(b"PAR1")
        fresh.snakemake(stage)
        for table in tables:
            assert_same(fresh, finished, table)
    assert "Resuming after step" in (logs / "models/fes.log").read_text()
    assert not list(checkpoints.iterdir())
    assert not list(fresh.results.rglob("*.partial"))


def test_a_checkpoint_of_other_settings_is_not_picked_up(run):
    checkpoints = run.results / "models/.checkpoints/lm"
    run.configure(lm={"steps": 1000, "patience": 1000})
    run.kill_when(lambda: any(checkpoints.glob("*/checkpoint.pt")), "train_lm")
    run.configure(lm={"steps": 7})
    assert "Training for 7 steps" in run.snakemake("train_lm")
    assert not checkpoints.exists()


@contextmanager
def small_disk(folder):
    folder.mkdir(parents=True, exist_ok=True)
    if os.geteuid() or subprocess.run(["mount", "-t", "tmpfs", "-o", "size=32m", "tmpfs", folder]).returncode:
        pytest.skip("a disk to fill needs the right to mount a tmpfs")
    try:
        yield
    finally:
        subprocess.run(["umount", folder], check=True)


@pytest.mark.parametrize(
    ("stage", "folder", "table", "room"),
    [("entities", "entities", "entities/train", 0), ("train_lm", "models", "models/lm", 2**17)],
)
def test_a_full_disk_gives_a_message_and_the_rerun_completes(run, finished, stage, folder, table, room):
    shutil.rmtree(run.folder / "results-store")
    with small_disk(run.results / folder):
        ballast = run.results / folder / "ballast"
        ballast.write_bytes(bytes(32 * 2**20 - room))
        output = run.snakemake(stage, succeeds=False)
        assert "The disk is full" in output.strip().splitlines()[-1]
        assert "Traceback" not in output
        assert not list((run.results / table).glob("*"))
        ballast.unlink()
        run.snakemake(stage)
        assert_same(run, finished, table)


def test_two_runs_never_write_one_folder(run):
    with FileLock(run.results / ".lock"):
        assert "Another snakemake is writing" in run.snakemake(succeeds=False)
