"""A step that runs alone, or a command, replaces only what it wrote."""

import json
import os
import subprocess
import sys

import pytest

from tests.tiny import DEMO
from tests.workflow.runs import ROOT

CORPUS = (DEMO / "test.jsonl").read_text()


def run(folder, *arguments, **streams):
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-m", *arguments]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, **streams)


def ingest(folder, output="documents", set_aside="aside.parquet", path="corpus/test.jsonl"):
    options = ["--source", json.dumps({"split": "test", "path": path}), "--shard-size", "5", "--log", "corpus/notes"]
    return run(folder, "pipeline_steps.steps.ingest", *options, "--output", output, "--set-aside", set_aside)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "corpus").mkdir()
    (tmp_path / "corpus/test.jsonl").write_text(CORPUS)
    (tmp_path / "corpus/notes").write_text("Mine.\n")
    return tmp_path


@pytest.mark.parametrize("option", [{"output": "corpus"}, {"output": "."}, {"set_aside": "corpus/test.jsonl"}])
def test_a_user_s_file_or_folder_is_refused_as_an_output(folder, option):
    result = ingest(folder, **option)
    assert result.returncode == 2 and "Name a new path" in result.stderr
    assert (folder / "corpus/test.jsonl").read_text() == CORPUS
    assert (folder / "corpus/notes").read_text().startswith("Mine.")


def test_a_step_replaces_its_own_output_unless_that_is_its_input_or_was_added_to(folder):
    assert ingest(folder).returncode == ingest(folder).returncode == 0
    assert "would replace an input" in ingest(folder, path="documents").stderr
    (folder / "documents/.mine").write_text("Mine.")
    assert ingest(folder).returncode == 2 and (folder / "documents/.mine").exists()


@pytest.mark.parametrize("linked", [False, True])
def test_summarize_does_not_overwrite_its_input_under_another_name(folder, linked):
    (folder / "link.jsonl").hardlink_to(folder / "corpus/test.jsonl")
    with (folder / "corpus/test.jsonl").open() as stream:
        inputs = ["link.jsonl"] if linked else []
        result = run(folder, "faithsum", "summarize", *inputs, "--output", "corpus/test.jsonl", stdin=stream)
    assert result.returncode == 2 and "would overwrite an input" in result.stderr
    assert (folder / "corpus/test.jsonl").read_text() == CORPUS
