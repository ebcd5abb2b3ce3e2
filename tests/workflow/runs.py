"""Driving `snakemake` in a folder, as a user would."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pyarrow.parquet as pq
import yaml

from pipeline_steps.config.loading import overlay
from tests.tiny import demo_rows
from tests.workflow.warm import warm_environment

ROOT = Path(__file__).parents[2]
SNAKEMAKE = [sys.executable, "-m", "snakemake"]
# The tests' Slurm keeps no accounts to ask, and the default pause between checks would be most of a test.
THROUGH_SLURM = [
    *("--profile", "workflow/profiles/slurm", "--slurm-status-command", "squeue"),
    *("--slurm-init-seconds-before-status-checks", "1", "--seconds-between-status-checks", "1"),
]
DECODING = {"beams": 2, "min_length": 8, "max_length": 16, "no_repeat_ngram": 1}
SYSTEMS = ["lead3", "baseline", "fes"]


def awkward_rows(split):
    long_text = " ".join(row["document"] for row in demo_rows(split)[4:12])
    texts = {
        "no-entity": {"train": "It is so.", "validation": "They did not.", "test": "He was there."}[split],
        "one-sentence": f"Ines Varga opened a bakery in {split.title()} Street 🥐 </s> on Monday.",
        "long": long_text,
    }
    return [{"id": name, "document": text, "summary": "Ines Varga opened a bakery"} for name, text in texts.items()]


def write_jsonl(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")


class Run:
    def __init__(self, folder, name="run"):
        self.folder, self.results = folder, folder / "results" / name

    @classmethod
    def tiny(cls, folder, backbone):
        """A copy of the checkout, with a tiny backbone, the real QA models and a corpus with awkward documents."""
        for part in ("workflow", "envs", "pipeline_steps"):
            shutil.copytree(ROOT / part, folder / part)
        shutil.copy(ROOT / "Snakefile", folder)
        shutil.copytree(backbone, folder / "backbone")
        splits = {"train": 3, "validation": 1, "test": 2}
        for split, count in splits.items():
            write_jsonl(folder / f"{split}.jsonl", demo_rows(split)[:count] + awkward_rows(split))
        brief = {"steps": 6, "batch_size": 3, "learning_rate": 3e-3, "new_layers_learning_rate": 3e-2}
        config = {
            "data": {split: f"{split}.jsonl" for split in splits},
            "metrics": ["rouge", "entities", "copying"],
            "model": {"backbone": "backbone"},
            "qa": {"pairs": 2, "generator": {"beams": 1}},
            # Trained harder, a random backbone writes one commonest token whatever it reads.
            "training": brief | {"steps": 16, "learning_rate": 1e-5, "new_layers_learning_rate": 2e-3},
            "extractor": brief,
            "lm": brief,
            "decoding": DECODING,
            "compute": {"threads": 1, "save_every_minutes": 0},
        }
        (folder / "config.yaml").write_text(yaml.safe_dump(config))
        return cls(folder)

    def copy(self, folder):
        subprocess.run(["cp", "-r", self.folder, folder], check=True)  # which gives every file a new time
        return Run(folder)

    def configure(self, **keys):
        path = self.folder / "config.yaml"
        path.write_text(yaml.safe_dump(overlay(yaml.safe_load(path.read_text()), keys)))

    def snakemake(self, *arguments, succeeds=True, cores=("--cores", "2")):
        command = [*SNAKEMAKE, *arguments, *cores]
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        result = subprocess.run(command, cwd=self.folder, env=warm_environment(), text=True, **streams)
        assert (result.returncode == 0) == succeeds, result.stdout
        return result.stdout

    def kill_when(self, condition, *arguments, may_end=False):
        """kill -9 for Snakemake and its jobs."""
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "env": warm_environment()}
        command = [*SNAKEMAKE, *arguments, "--cores", "2"]
        with subprocess.Popen(command, cwd=self.folder, start_new_session=True, **quiet) as process:
            while not condition():
                if process.poll() is not None:
                    assert may_end, "the run ended before it could be killed"
                    return
                time.sleep(0.005)
            os.killpg(process.pid, signal.SIGKILL)

    def planned(self, *arguments):
        return stages_in(self.snakemake(*arguments, "--dry-run"))

    def rows(self, table):
        return pq.read_table(self.results / table).to_pylist()


def stages_in(output):
    """The tables and models of the jobs in Snakemake's output."""
    written = re.findall(r"^ +output: results/[^/]+/([^,\n]+)", output, re.MULTILINE)
    return {re.sub(r"/part-\d+\.parquet$", "", path) for path in written}
