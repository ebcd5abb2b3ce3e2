"""What a run and its jobs tell each other while it lasts, and the lock that it holds."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from pipeline_steps.cache.digests import digest_of
from pipeline_steps.errors import UserError
from pipeline_steps.files import tidy


@contextmanager
def holding(run: Path) -> Iterator[None]:
    """Unlike Snakemake's lock, this one ends with its process."""
    run.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(run / ".lock").acquire(timeout=0)
    except Timeout:
        raise UserError(f"Another snakemake is writing {run}. Wait for it to end.") from None
    with lock:
        tidy(run / ".pending")
        (run / ".pending").mkdir(exist_ok=True)
        yield


def forced_mark(run: Path, output: Path) -> Path:
    """Exists if the job must do its work even though the store has the result."""
    return _file(run, output, "forced")


def resumable_mark(run: Path, output: Path) -> Path:
    """Exists if the job failed only in that its time ran out."""
    return _file(run, output, "resumable")


def progress_file(run: Path, output: Path) -> Path:
    return _file(run, output, "progress")


def refusal_file(run: Path, output: Path) -> Path:
    """Holds a failed job's message, which would be lost above Snakemake's report or, on a cluster, in a log."""
    return _file(run, output, "refused")


def _file(run: Path, output: Path, kind: str) -> Path:
    return run / ".pending" / f"{digest_of(str(output))}.{kind}"


def refusals(run: Path) -> list[str]:
    return sorted({file.read_text(encoding="utf-8") for file in run.glob(".pending/*.refused")} - {""})
