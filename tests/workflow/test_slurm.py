import re
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.workflow.runs import ROOT, SYSTEMS, THROUGH_SLURM, Run

ON_GPU = {
    "train_extractor",
    "rank_answers",
    "qa_pairs",
    "train_lm",
    "lm_probs",
    "train_summarizer",
    "generate",
    "probe",
    "score",
}
ON_CPU = {"ingest", "entities", "oracle_labels", "metrics", "analyses", "marks", "report"}


@pytest.fixture
def smoke_from_wheel(tmp_path, monkeypatch):
    """A run folder made by the built wheel, which is ahead of the checkout on the path."""
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    subprocess.run([sys.executable, "-m", "faithsum", "init", "run", "--preset", "smoke"], cwd=tmp_path, check=True)
    return Run(tmp_path / "run", "smoke")


def test_the_wheel_brings_the_whole_workflow(smoke_from_wheel, tmp_path):
    listing = smoke_from_wheel.snakemake("--dry-run", "--printshellcmds")
    assert "results/smoke/summaries/fes/part-00000.parquet" in listing
    where = [sys.executable, "-c", "from pipeline_steps.locations import ASSETS; print(ASSETS)"]
    assert subprocess.check_output(where, cwd=tmp_path, text=True).startswith(str(tmp_path / "site"))


def test_smoke_runs_offline_through_slurm_on_the_right_partitions(
    slurm, smoke_from_wheel, tiny_checkpoints, monkeypatch
):
    run = smoke_from_wheel
    run.configure(model={"backbone": tiny_checkpoints["bart"]}, compute={"threads": 1})
    run.snakemake("fetch")
    for folder in (run.results / "documents", run.folder / "results-store/ingest"):
        shutil.rmtree(folder)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    run.snakemake(*THROUGH_SLURM, cores=())

    requests = {}
    for job in subprocess.check_output(["scontrol", "--oneliner", "show", "job"], text=True).splitlines():
        assert "JobState=COMPLETED" in job
        rule = re.search(r"Comment=rule_(\w+?)(_wildcards|\s)", job)[1]
        gpus = re.search(r"TresPerJob=gres[:/]gpu[:=](\d+)", job)
        requests.setdefault(rule, set()).add((re.search(r"Partition=(\w+)", job)[1], int(gpus[1]) if gpus else 0))
    expected = {rule: {("gpu", 1)} for rule in ON_GPU} | {rule: {("cpu", 0)} for rule in ON_CPU}
    expected["generate"].add(("cpu", 0))  # lead3
    assert requests == expected
    assert {row["system"] for row in run.rows("metrics.parquet")} == set(SYSTEMS)
    assert sum(pair["selected"] for pair in run.rows("qa_pairs/test")) >= 8
