"""Finding the files behind a path, folder or glob. Light to import: the Snakefile plans with it."""

import glob
from collections import Counter
from collections.abc import Iterable
from difflib import get_close_matches
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from pipeline_steps.errors import UserError

HUB_PREFIX = "hf://"
STANDARD_INPUT = Path("-")
# What a folder is searched for. A file named on its own may have any suffix.
TABLE_SUFFIXES = (".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".xlsx", ".parquet", ".source")
CORPUS_SUFFIXES = (*TABLE_SUFFIXES, ".story", ".summary")
DOCUMENT_KINDS = {
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".md", ".markdown"), "markdown"),
    ".docx": "word",
    ".pdf": "pdf",
    ".eml": "mail",
}
SUFFIXES = (*CORPUS_SUFFIXES, ".txt", *DOCUMENT_KINDS)
_NOTES = {"readme", "license", "licence"}


class InputFile(NamedTuple):
    path: Path
    name: str  # its path below the folder that was named, without suffix: the id of a one-document file

    def __str__(self) -> str:
        if self.path == STANDARD_INPUT:
            return "standard input"
        return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in str(self.path))


def find_files(location: str | Path) -> list[InputFile]:
    """The files to read, in an order that is the same on every machine."""
    path = Path(location).expanduser()
    if path == STANDARD_INPUT or (path.exists() and not path.is_dir()):
        return [InputFile(path, _without_gz(path).stem)]
    if path.is_dir():
        root, found = path, _in_folder(path)
        if not found:
            raise UserError(f"The folder {path} holds no file to read. Add files that end in {', '.join(SUFFIXES)}.")
    elif glob.has_magic(str(path)):
        root = Path(*takewhile(lambda part: not glob.has_magic(part), path.parts))
        found = _matches(path)
        if not found:
            raise UserError(f"No file matches {path}. Check the pattern, which starts from {Path.cwd()}.")
    else:
        raise UserError(_explain_missing(path))
    files = [
        InputFile(file, _without_gz(file.relative_to(root)).with_suffix("").as_posix()) for file in sorted(set(found))
    ]
    # A report is often kept both as report.docx and as report.pdf.
    shared = {name for name, count in Counter(file.name for file in files).items() if count > 1}
    return [
        InputFile(file, name + suffix_of(file) if name in shared and suffix_of(file) in DOCUMENT_KINDS else name)
        for file, name in files
    ]


def suffix_of(path: Path) -> str:
    return _without_gz(path).suffix.lower()


def target_of(path: Path) -> Path | None:
    """The .target file beside a .source file."""
    if suffix_of(path) != ".source":
        return None
    options = (_without_gz(path).with_suffix(suffix) for suffix in (".target", ".target.gz", ".TARGET"))
    return next((option for option in options if option.is_file()), None)


def _without_gz(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def _matches(pattern: Path) -> list[Path]:
    matches = [Path(match) for match in glob.glob(str(pattern), recursive=True)]  # noqa: PTH207
    files = _without_clutter(match for match in matches if match.is_file())
    targets = {target_of(file) for file in files}
    in_folders = [file for match in matches if match.is_dir() for file in _in_folder(match)]
    return [file for file in files if file not in targets] + in_folders


def _in_folder(folder: Path) -> list[Path]:
    # Unlike Path.rglob, glob leaves out hidden files and folders.
    names = glob.iglob("**/*", root_dir=folder, recursive=True)  # noqa: PTH207
    files = (folder / name for name in names)
    return _without_clutter(file for file in files if suffix_of(file) in SUFFIXES and not file.is_dir())


def _without_clutter(files: Iterable[Path]) -> list[Path]:
    """Leave out a corpus's notes, the lock file that Office keeps beside an open file, and a saved page's frames."""
    return [
        file
        for file in files
        if file.stem.lower() not in _NOTES and not file.name.startswith("~$") and not _is_frame(file)
    ]


def _is_frame(file: Path) -> bool:
    """A browser saves news.html with a folder news_files."""
    page = file.parent.name.removesuffix("_files")
    if page == file.parent.name or DOCUMENT_KINDS.get(suffix_of(file)) != "html":
        return False
    return any((file.parent.parent / (page + suffix)).is_file() for suffix in (".html", ".htm"))


def _explain_missing(path: Path) -> str:
    if path.parts[0].endswith(":") and len(path.parts[0]) > 2:
        return f"{path.parts[0]}// addresses cannot be read. Download the file and give its path."
    neighbours = [file.name for file in path.parent.glob("*")]
    if close := get_close_matches(path.name, neighbours[:1000], n=1, cutoff=0.8):
        return f"{path} does not exist. Did you mean {path.with_name(close[0])}?"
    start = "" if path.root else f", which starts from {Path.cwd()}"
    return f"{path} does not exist. Check the path{start}."
