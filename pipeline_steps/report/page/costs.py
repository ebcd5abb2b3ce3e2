"""Each stage's time and memory, from the benchmark files of a run's results."""

import csv
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from pipeline_steps.cache.store import results_of
from pipeline_steps.locations import is_shard
from pipeline_steps.report.page.grid import Cell, Grid


class Job(NamedTuple):
    seconds: float
    megabytes: float


def cost_grids(run: Path) -> tuple[Grid, Grid]:
    """A row for each rule, and a row for each table or model, the costliest first."""
    by_step: dict[str, list[Job]] = {}
    by_output: dict[str, list[Job]] = {}
    for result in results_of(run):
        output, record = result.outputs["output"], result.read_record()
        if record and output.exists() and result.benchmark.is_file():
            [row] = csv.DictReader(result.benchmark.read_text(encoding="utf-8").splitlines(), delimiter="\t")
            job = Job(*(float(row[key]) if row[key][:1].isdigit() else 0.0 for key in ("s", "max_rss")))
            by_step.setdefault(record.step, []).append(job)
            table = output.parent if is_shard(output) else output
            by_output.setdefault(table.relative_to(run).as_posix(), []).append(job)
    return _grid("costs", "Stage", by_step), _grid("costs_by_output", "Output", by_output)


def _grid(name: str, first: str, groups: Mapping[str, list[Job]]) -> Grid:
    rows, records = [], []
    for label, jobs in sorted(groups.items(), key=lambda group: -sum(job.seconds for job in group[1])):
        seconds, peak = sum(job.seconds for job in jobs), max(job.megabytes for job in jobs)
        memory = Cell(f"{peak:,.0f} MB", peak)
        rows.append([Cell(label), Cell(str(len(jobs)), len(jobs)), Cell(_duration(seconds), seconds), memory])
        records.append({first.lower(): label, "jobs": len(jobs), "seconds": seconds, "peak_memory_mb": peak})
    total = _duration(sum(job.seconds for jobs in groups.values() for job in jobs))
    notes = [
        f"Wall time, summed over jobs: {total} in all. A resumed training job counts its last attempt, "
        "and a reused result the job that made it.",
        "Memory is the largest job's resident memory, without the GPU's.",
    ]
    return Grid(name, [first, "Jobs", "Time", "Peak memory"], rows, notes, records)


def _duration(seconds: float) -> str:
    if seconds < 60:
        return f"{seconds:.1f} s"
    return f"{seconds / 60:.1f} min" if seconds < 3600 else f"{seconds / 3600:.1f} h"
