"""Where a command may write."""

import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from pipeline_steps.corpus.sources import STANDARD_INPUT
from pipeline_steps.errors import UserError


def prepare_output(option: str, output: Path, inputs: Iterable[Path], suffixes: Sequence[str] = ()) -> None:
    """Refuse before any work is done, and make the file's folder."""
    if output.is_dir():
        raise UserError(f"{option} {output} is a folder. Name a file.")
    if suffixes and output.suffix.lower() not in suffixes:
        raise UserError(f"{option} {output} has the wrong ending. Name a {' or '.join(suffixes)} file.")
    if any(is_same_file(output, path) for path in inputs):
        raise UserError(f"{option} {output} would overwrite an input, or be read as one. Name another file.")
    output.parent.mkdir(parents=True, exist_ok=True)


def is_same_file(output: Path, path: Path) -> bool:
    """Also under another name, or as the file that the shell has opened as standard input."""
    with suppress(OSError, ValueError):
        read = os.fstat(sys.stdin.fileno()) if path == STANDARD_INPUT else path.stat()
        return os.path.samestat(output.stat(), read)
    return output.resolve() == path.resolve()


def print_above_bar(text: str) -> None:
    """A progress bar's line is erased in the same write, and the bar is then drawn again below the text."""
    erase = "\r\x1b[2K" if sys.stdout.isatty() and sys.stderr.isatty() else ""
    print(f"{erase}{text}\n", end="", flush=True)
