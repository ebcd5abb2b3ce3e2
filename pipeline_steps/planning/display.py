"""What a run shows while it lasts: its plan, and each running job's progress."""

import json
import logging
import os
import sys
import textwrap
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.text import Text

from pipeline_steps.cache.call import Call
from pipeline_steps.cache.scheduling import Verdict
from pipeline_steps.locations import is_shard
from pipeline_steps.progress import LOG_SECONDS, every, new_bars

# In a terminal the bars say this. Snakemake's log file keeps it.
_ROUTINE = {"job_info", "job_started", "job_finished", "run_info", "resources_info", "workflow_started"}


class Announcer:
    """Says what will run before any training starts, and again if the last `ingest` shows that less need run."""

    def __init__(self) -> None:
        self.reused: list[Path] | None = None

    def tell(self, jobs: list[tuple[Call, Verdict]]) -> None:
        is_known = all(verdict is not Verdict.UNCOUNTED for _, verdict in jobs)
        may_train = any(call.step.startswith("train_") and verdict is not Verdict.UNCOUNTED for call, verdict in jobs)
        reused = [call for call, verdict in jobs if verdict is Verdict.CURRENT]
        if (is_known or may_train) and self.reused != (outputs := sorted(call.output for call in reused)):
            self.reused = outputs
            _print_plan([call for call, verdict in jobs if verdict is not Verdict.CURRENT], reused)


def _print_plan(to_run: Iterable[Call], reused: Iterable[Call]) -> None:
    for heading, calls in (("Reused", reused), ("To run", to_run)):
        stages: dict[str, set[str]] = {}
        for call in calls:
            name = call.output.parent.name if is_shard(call.output) else call.output.name
            stages.setdefault(call.step, set()).add(name)
        named = (
            step if step in ("fetch", "report") else f"{step} ({', '.join(sorted(of))})" for step, of in stages.items()
        )
        print(
            textwrap.fill(f"{heading}: {', '.join(named) or 'nothing'}.", 110, subsequent_indent="  "), file=sys.stderr
        )


@contextmanager
def showing_progress(run: Path, in_full: bool) -> Iterator[None]:
    """With `in_full`, Snakemake describes each job in a terminal too."""

    def print_lines() -> None:
        for job in _running_jobs(run):
            print(f"[{job['name']}] {job['status']}.", file=sys.stderr, flush=True)

    with _bars(run, in_full) if sys.stderr.isatty() else every(LOG_SECONDS, print_lines):
        yield


@contextmanager
def _bars(run: Path, in_full: bool) -> Iterator[None]:
    """Whatever Snakemake and its jobs write goes through a pipe, so that it can be printed above the bars."""
    terminal, (reading, writing) = os.fdopen(os.dup(2), "w", errors="replace"), os.pipe()
    os.dup2(writing, 2)
    os.close(writing)
    bars, shown = new_bars(Console(file=terminal)), dict[str, Any]()

    def relay() -> None:
        with os.fdopen(reading, errors="replace") as lines:
            for line in lines:
                bars.console.print(Text.from_ansi(line.rstrip("\n")), soft_wrap=True)

    def refresh() -> None:
        jobs = {job["name"]: job for job in _running_jobs(run)}
        for name in shown.keys() - jobs.keys():
            bars.remove_task(shown.pop(name))
        for name, job in jobs.items():
            if name not in shown:
                shown[name] = bars.add_task("", **job)
            bars.update(shown[name], **job)

    for handler in [] if in_full else logging.getLogger("snakemake.logging").handlers:
        if getattr(handler, "stream", None) is sys.stderr:
            handler.addFilter(_is_news)
    (relaying := threading.Thread(target=relay, daemon=True)).start()
    with bars, every(0.5, refresh):
        try:
            yield
        finally:
            sys.stderr.flush()
            os.dup2(terminal.fileno(), 2)
            relaying.join(2)  # a job that outlives the run keeps the pipe open


def _is_news(record: logging.LogRecord) -> bool:
    return str(getattr(record, "event", "")) not in _ROUTINE and not str(record.msg).startswith("Select jobs")


def _running_jobs(run: Path) -> Iterator[dict[str, Any]]:
    for file in sorted(run.glob(".pending/*.progress")):
        with suppress(OSError, ValueError):  # it is just being written or removed
            job = json.loads(file.read_text())
            yield job
