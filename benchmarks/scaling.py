"""How the stages without a neural model grow with the corpus, and a dry run planned for 300,000 documents.

Times are the processor's, so they do not depend on how many jobs run at once.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

from benchmarks.corpus import parser_with_corpus
from benchmarks.timing import show, timed
from faithsum.run_folder import make_run_folder
from pipeline_steps.config.compute import ComputeSettings
from pipeline_steps.config.model import ModelSettings
from pipeline_steps.tables import shard_files

LARGE_SPLITS = {"train": 276_000, "validation": 12_000, "test": 12_000}


def snakemake(folder: Path, config: dict, *arguments: str) -> str:
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    command = [sys.executable, "-m", "snakemake", *arguments, "--cores", "2"]
    return subprocess.check_output(command, cwd=folder, stderr=subprocess.STDOUT, text=True)


def run_job(step: str, **options: object) -> resource.struct_rusage:
    words = [word for name, value in options.items() for word in (f"--{name.replace('_', '-')}", str(value))]
    job = subprocess.Popen([sys.executable, "-m", f"pipeline_steps.steps.{step}", *words])
    _, status, usage = os.wait4(job.pid, 0)
    assert status == 0
    return usage


def measure_stages(folder: Path, corpus: str, count: int, shard_size: int) -> None:
    documents, entities, labels = (folder / f"{table}_{count}" for table in ("documents", "entities", "labels"))
    source = json.dumps({"split": "test", "path": corpus, "limit": count})
    aside = folder / "set_aside.parquet"
    jobs = {"ingest": [run_job("ingest", source=source, shard_size=shard_size, output=documents, set_aside=aside)]}
    window = {"backbone": ModelSettings.backbone, "max_source_tokens": 1024, "pairs": 8}
    for shard in shard_files(documents):
        found = entities / shard.name
        jobs.setdefault("entities", []).append(run_job("entities", documents=shard, output=found, settings={}))
        usage = run_job("oracle_labels", documents=shard, entities=found, output=labels / shard.name, **window)
        jobs.setdefault("oracle_labels", []).append(usage)
    for step, usages in jobs.items():
        seconds = sum(usage.ru_utime + usage.ru_stime for usage in usages)
        show(step, count, len(usages), seconds, max(usage.ru_maxrss for usage in usages) // 1024)


def measure_planning(folder: Path) -> None:
    """The plan depends on the number of shards alone, so shards of one document stand in for the corpus."""
    for split, count in LARGE_SPLITS.items():
        rows = (
            {"document": f"{split} {n}", "summary": "A summary."} for n in range(count // ComputeSettings.shard_size)
        )
        (folder / f"{split}.jsonl").write_text("\n".join(map(json.dumps, rows)))
    config = {"data": {split: f"{split}.jsonl" for split in LARGE_SPLITS}, "compute": {"shard_size": 1}}
    snakemake(folder, config, "ingest")
    seconds, output = timed(snakemake, folder, config, "--dry-run")
    show("dry run for 300,000 documents", f"{output.count('jobid:')} jobs", seconds)


def main() -> None:
    parser = parser_with_corpus(__doc__)
    parser.add_argument("--documents", type=int, nargs="*", default=[1149, 11490])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        make_run_folder(Path(name), None)
        measure_planning(Path(name))
        show("step", "documents", "jobs", "processor seconds", "peak MB of a job")
        for count in options.documents:
            measure_stages(Path(name), options.corpus, count, ComputeSettings.shard_size)


if __name__ == "__main__":
    main()
