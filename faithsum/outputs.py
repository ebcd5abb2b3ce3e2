"""Where a command may write."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from pipeline_steps.errors import UserError


def prepare_output(option: str, output: Path, inputs: Iterable[Path], suffixes: Sequence[str] = ()) -> None:
    """Refuse before any work is done, and make the file's folder."""
    if output.is_dir():
        raise UserError(f"{option} {output} is a folder. Name a file.")
    if suffixes and output.suffix.lower() not in suffixes:
        raise UserError(f"{option} {output} has the wrong ending. Name a {' or '.join(suffixes)} file.")
    if output.resolve() in map(Path.resolve, inputs):
        raise UserError(f"{option} {output} would overwrite an input, or be read as one. Name another file.")
    output.parent.mkdir(parents=True, exist_ok=True)
