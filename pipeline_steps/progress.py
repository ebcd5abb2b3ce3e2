"""Progress, with the time left: a bar in a terminal, a line a minute in a log, and a file for a job's run to read."""

import json
import logging
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import TypeVar

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from pipeline_steps.batching import chunks

T = TypeVar("T")
log = logging.getLogger(__name__)
LOG_SECONDS, REFRESH_SECONDS = 50.0, 2.0


@dataclass
class Task:
    unit: str = ""  # "" before the work that can be counted
    total: int | None = None
    done: int = 0
    note: str = ""
    started: float = field(default_factory=time.monotonic)

    def __post_init__(self) -> None:
        self.done_before, self.advanced = self.done, self.started

    def advance(self, count: int, note: str = "") -> None:
        self.done, self.note, self.advanced = self.done + count, note, time.monotonic()

    def __str__(self) -> str:
        now, done = time.monotonic(), self.done - self.done_before
        parts = [f"{self.done:,} of {f'{self.total:,}' if self.total else 'the'} {self.unit}" if self.unit else ""]
        if not (done and self.total):
            return ", ".join(filter(None, [*parts, f"at work for {duration(now - self.started)}"]))
        each = max(self.advanced - self.started, 1e-9) / done
        left = max(0, each * (self.total - self.done) - (now - self.advanced))
        rate = f"{each:.1f} s each" if each >= 0.1 else f"{1 / each:,.0f} a second"
        return ", ".join(filter(None, [*parts, self.note, rate, f"{duration(left)} left"]))


_tasks: list[Task] = []  # the last is shown


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes:02d} min" if hours else f"{minutes} min"


def new_bars(console: Console) -> Progress:
    """Each task has a `name` and a `status`."""
    name, status = (TextColumn(f"{{task.fields[{key}]}}", markup=False) for key in ("name", "status"))
    return Progress(name, BarColumn(12), status, console=console, transient=True, redirect_stdout=False)


@contextmanager
def every(seconds: float, action: Callable[[], None]) -> Iterator[None]:
    """From a thread, so that a long step cannot hold it up."""
    ended = threading.Event()

    def repeat() -> None:
        while not ended.wait(seconds):
            action()

    thread = threading.Thread(target=repeat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()


@contextmanager
def progress_bar(unit: str, total: int | None, done: int = 0, shown: bool = True) -> Iterator[Callable[..., None]]:
    """Yields a function that takes the count just done, and a note such as the loss."""
    is_reported = bool(_tasks)
    _tasks.append(task := Task(unit, total, done))
    try:
        if is_reported or not shown:
            yield task.advance
        elif (console := Console(stderr=True)).is_terminal:
            with new_bars(console) as bars:
                bar = bars.add_task("", total=total, completed=done, name="", status=task)
                with every(0.2, lambda: bars.update(bar, completed=task.done)):
                    yield task.advance
        else:
            with every(LOG_SECONDS, lambda: log.info("%s.", str(task))):
                yield task.advance
    finally:
        _tasks.pop()


@contextmanager
def reported(name: str, file: Path) -> Iterator[None]:
    """For a job of a run, which shows every job's progress. The job's own log gets it too."""

    def write() -> None:
        task = _tasks[-1]
        with suppress(OSError):
            file.write_text(
                json.dumps({"name": name, "status": str(task), "total": task.total, "completed": task.done})
            )

    _tasks.append(Task())
    try:
        write()
        with (
            every(REFRESH_SECONDS, write),
            every(LOG_SECONDS, lambda: log.info("%s.", str(_tasks[-1]), extra=_LOG_ONLY)),
        ):
            yield
    finally:
        _tasks.pop()
        with suppress(OSError):
            file.unlink()


_LOG_ONLY = {"log_only": True}


def in_blocks(documents: Iterable[T], size: int, total: int | None) -> Generator[list[T], None, None]:
    """Blocks of documents, counted as done when the next is asked for. A small one first gives an early estimate."""
    stream = iter(documents)
    first = list(islice(stream, size // 12 if total and total > size // 2 else 0))
    with progress_bar("documents", total) as advance:
        for block in filter(None, chain([first], chunks(stream, size))):
            yield block
            advance(len(block))
