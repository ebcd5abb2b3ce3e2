"""Progress on stderr: a bar in a terminal, a line a minute in a log."""

import logging
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from pipeline_steps.batching import chunks

T = TypeVar("T")
log = logging.getLogger(__name__)


@contextmanager
def progress_bar(unit: str, total: int | None, done: int = 0, shown: bool = True) -> Iterator[Callable[[int], None]]:
    console = Console(stderr=True)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    drawn = shown and console.is_terminal
    with Progress(*columns, console=console, transient=True, disable=not drawn, redirect_stdout=False) as bar:
        task, logged_at = bar.add_task(unit, total=total, completed=done), time.monotonic()

        def advance(count: int) -> None:
            nonlocal logged_at
            bar.advance(task, count)
            if not drawn and time.monotonic() - logged_at > 60:
                log.info("%d of %s %s done.", bar.tasks[0].completed, total or "the", unit)
                logged_at = time.monotonic()

        yield advance


def in_blocks(documents: Iterable[T], size: int, total: int | None) -> Generator[list[T], None, None]:
    """Blocks of documents, counted as done when the next is asked for."""
    with progress_bar("documents", total) as advance:
        for block in chunks(documents, size):
            yield block
            advance(len(block))
