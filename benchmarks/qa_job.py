"""The `qa_pairs` job from start to exit, beside the same job of an earlier checkout, on a run's test tables.

`snakemake oracle_labels` makes those tables. Each job's pairs are left in the run's folder, for `sample_pairs`.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

from benchmarks.timing import show, timed
from pipeline_steps.tables import count_rows, read_rows

FAST = {"generator": {"precision": "fast"}, "answerer": {"precision": "fast"}}
INPUTS = {"documents": "documents", "entities": "entities", "ranks": "oracle_labels"}


def peak_of_job(checkout: Path, run: Path, output: Path, settings: dict[str, object]) -> float:
    """In GB."""
    command = [sys.executable, "-m", "pipeline_steps.steps.qa_pairs", "--settings", json.dumps(settings)]
    command += [f"--output={output}", *(f"--{option}={run / table / 'test'}" for option, table in INPUTS.items())]
    _, status, usage = os.wait4(subprocess.Popen(command, cwd=checkout).pid, 0)
    assert not status
    return usage.ru_maxrss * 1024 / 1e9


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    parser.add_argument("earlier", type=Path, help="such as a `git worktree` of commit 953519d")
    options = parser.parse_args()
    run, here = options.run.resolve(), Path(__file__).parents[1]
    documents = count_rows(run / "documents/test")
    show("job", "seconds a document", "peak GB", "pairs tried", "selected")
    jobs = {"earlier": (options.earlier, {}), "default": (here, {}), "fast": (here, FAST)}
    for name, (checkout, settings) in jobs.items():
        output = run / f"timed_{name}/test/part-00000.parquet"
        seconds, peak = timed(peak_of_job, checkout, run, output, settings)
        pairs = list(read_rows(output))
        show(name, seconds / documents, peak, len(pairs), sum(pair["selected"] for pair in pairs))


if __name__ == "__main__":
    main()
