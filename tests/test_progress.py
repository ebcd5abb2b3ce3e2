import logging
import math
import os
import pty
import re
import subprocess
import time
from contextlib import suppress

import pytest

from pipeline_steps import progress
from pipeline_steps.training.deadline import seconds_of
from tests.workflow.runs import SNAKEMAKE, Run


def test_the_time_left_follows_from_the_rate_since_resuming(monkeypatch):
    task = progress.Task("steps", 1000, done=100, started=0.0)
    monkeypatch.setattr(time, "monotonic", lambda: 40.0)
    assert str(task) == "100 of 1,000 steps, at work for 40 s"
    task.advance(10, "loss 2.5")
    monkeypatch.setattr(time, "monotonic", lambda: 100.0)
    assert str(task) == "110 of 1,000 steps, loss 2.5, 4.0 s each, 58 min left"


def test_a_log_gets_lines_even_while_one_block_takes_long(monkeypatch, caplog):
    monkeypatch.setattr(progress, "LOG_SECONDS", 0.01)
    with caplog.at_level(logging.INFO, "pipeline_steps"):
        blocks = progress.in_blocks(range(100), 24, 100)
        first = next(blocks)
        while len(caplog.messages) < 2:
            time.sleep(0.01)
        assert [len(first), *map(len, blocks)] == [2, 24, 24, 24, 24, 2]
    assert caplog.messages[1].startswith("0 of 100 documents, at work for")


@pytest.mark.parametrize(
    ("text", "seconds"), [("9:59\n", 599), ("1:02:03", 3723), ("2-00:00:01", 172801), ("UNLIMITED", math.inf)]
)
def test_slurm_s_durations(text, seconds):
    assert seconds_of(text) == seconds


def test_a_terminal_shows_the_plan_and_then_each_job_s_loss_and_time_left(tmp_path, tiny_checkpoints):
    run = Run.tiny(tmp_path, tiny_checkpoints["bart"])
    run.snakemake("ingest")
    screen, terminal = pty.openpty()
    nested = ["--config", "lm={steps: 700, patience: 999}", "compute={save_every_minutes: 15}"]
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], terminal)
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "120"}
    with subprocess.Popen([*SNAKEMAKE, "train_lm", "--cores", "1", *nested], cwd=tmp_path, env=environment, **streams):
        os.close(terminal)
        shown = b""
        with suppress(OSError):  # how a closed terminal ends
            while chunk := os.read(screen, 4096):
                shown += chunk
    text = re.sub(r"\x1b\[[\d;?]*\w", "", shown.decode())
    assert (
        text.index("Reused: ingest (train, validation)") < text.index("To run: train_lm (lm)") < text.index("Training")
    )
    assert re.search(r"models/lm .* \d+ of 700 steps, loss [\d.]+, .* left", text)
    assert "[models/lm] Kept step" in text and "wildcards:" not in text
    assert "wildcards:" in max(tmp_path.glob(".snakemake/log/*")).read_text()
    assert run.rows("models/lm/history.parquet")[-1]["step"] == 700
