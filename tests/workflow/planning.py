"""The jobs that a config would run, read from the commands that a dry run prints."""

import importlib
import json
import logging
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
import yaml

from pipeline_steps.steps.runner import run_step
from tests.tiny import DEMO
from tests.workflow.runs import ROOT, SNAKEMAKE
from tests.workflow.warm import warm_environment

DATA = {split: str(DEMO / f"{split}.jsonl") for split in ("train", "validation", "test")}


def commands(folder, *arguments):
    command = [*SNAKEMAKE, *arguments, "--snakefile", ROOT / "Snakefile", "--dry-run", "--printshellcmds"]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    result = subprocess.run(command, cwd=folder, env=warm_environment(), text=True, **streams)
    assert result.returncode == 0, result.stdout
    lines = (line.removeprefix("Shell command: ") for line in result.stdout.splitlines())
    return [shlex.split(line) for line in lines if line.startswith("python ")]


def run_in_this_process(command):
    _, _, module, *options = command
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "argv", [module, *options])
        for name, value in {"handlers": [], "propagate": True, "level": logging.NOTSET}.items():
            patch.setattr(logging.getLogger("pipeline_steps"), name, value)
        run_step(importlib.import_module(module).main)


def planned_jobs(**keys):
    """By the path of their table or model: the `step`, and each option."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "config.yaml").write_text(yaml.safe_dump({"name": "run", "data": DATA} | keys))
        jobs = [options_in(words) for words in commands(folder)]
    return {job.pop("output")[0]: job for job in jobs}


def options_in(words):
    job = {"step": words[2].rpartition(".")[2]}
    for word in words[3:]:
        if word.startswith("--"):
            name, is_setting, value = word[2:].partition("=")
            name = name.replace("-", "_")
            job[name] = (json.loads(value) if value[0] in "{[0123456789" else value) if is_setting else []
        else:
            job[name].append(word.removeprefix("results/run/").removesuffix("/part-00000.parquet"))
    return {name: value for name, value in job.items() if name not in ("log", "run", "compute")}


def paths(jobs, step):
    return {path for path, job in jobs.items() if job["step"] == step}


def inputs_of(job, jobs):
    listed = (value for name, value in job.items() if isinstance(value, list) and name != "set_aside")
    return [path for value in listed for path in value if isinstance(path, str) and path in jobs]


def upstream(jobs, *wanted):
    found = set(wanted)
    for path in wanted:
        found |= upstream(jobs, *inputs_of(jobs[path], jobs))
    return found


def recipe(jobs, path):
    """All that decides a result, with each input's own recipe in place of its path."""
    inputs = set(inputs_of(jobs[path], jobs))
    return {
        name: [recipe(jobs, one) if one in inputs else one for one in value] if isinstance(value, list) else value
        for name, value in jobs[path].items()
    }
