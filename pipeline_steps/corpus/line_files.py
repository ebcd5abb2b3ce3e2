"""Plain files with one text a line, which is how most systems' outputs are published."""

from pathlib import Path

from pipeline_steps.corpus.limits import MAX_DOCUMENT_CHARACTERS, too_long
from pipeline_steps.corpus.sources import InputFile, suffix_of
from pipeline_steps.corpus.streams import open_bytes, split_lines, text_blocks, with_unix_line_ends
from pipeline_steps.errors import UserError

_SUFFIXES = (".txt", ".hypo", ".hyp", ".out", ".pred", ".ref", ".target", ".source", ".src", ".tgt")


def is_line_file(path: Path) -> bool:
    return suffix_of(path) in _SUFFIXES and path.is_file()


def read_lines(path: Path, expected: int | None = None) -> list[str]:
    """A blank line is an empty text, except at the file's end, once the `expected` number is passed."""
    file = InputFile(path, path.stem)
    with open_bytes(file) as stream:
        lines = list(split_lines(with_unix_line_ends(text_blocks(stream, file)), file))
    while expected is not None and len(lines) > expected and not lines[-1].strip():
        lines.pop()
    if not lines:
        raise UserError(f"There are no rows in {path}. Check that it is the right file.")
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_DOCUMENT_CHARACTERS:
            raise too_long(f"{path}, line {number}", "text")
    return [line.encode(errors="replace").decode() for line in lines]  # tokenizers refuse a lone surrogate
