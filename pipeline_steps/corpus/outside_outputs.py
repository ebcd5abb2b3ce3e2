"""Another system's summaries, matched to a split's documents."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pipeline_steps.corpus.line_files import is_line_file, read_lines
from pipeline_steps.corpus.reader import scan, scoring_columns
from pipeline_steps.errors import UserError
from pipeline_steps.text.sentence_marks import marks_as_lines


def match_outputs(path: str, column: str | None, ids: Sequence[str]) -> dict[str, str]:
    """Each document's summary: by id, or by order if the file has no ids and as many rows."""
    file = Path(path).expanduser()
    named, unnamed = ({}, read_lines(file, len(ids))) if is_line_file(file) else _read_table(path, column)
    if not named:
        if len(unnamed) != len(ids):
            raise UserError(
                f"{path} has {len(unnamed):,} summaries and no ids, but the split has {len(ids):,} documents "
                "after its limit and any rows set aside. Add an id column, or give one summary a document."
            )
        return dict(zip(ids, map(marks_as_lines, unnamed), strict=True))
    if missing := [key for key in ids if key not in named]:
        raise UserError(
            f"{path} has no summary for {len(missing):,} of the split's {len(ids):,} documents, such as "
            f"{missing[0]!r}. Its own ids look like {next(iter(named))!r}. "
            "Add the rows, or use the corpus's ids."
        )
    return {key: marks_as_lines(summary) for key, summary in named.items()}


def _read_table(path: str, column: str | None) -> tuple[dict[str, str], list[str]]:
    """The rows that have ids, and those that have none. One of the two is empty."""
    id_column, summary = scoring_columns(reference=False, document=False)
    named: dict[str, str] = {}
    unnamed: list[str] = []
    for record in scan([path], [id_column, replace(summary, chosen=column, setting="outputs_column")]):
        if record.problem:
            raise UserError(f"{record.where}: {record.problem}. Mend or remove it.")
        if record.id in named:
            raise UserError(f"{record.where}: the id {record.id!r} repeats an earlier row's. Keep one of them.")
        if record.id:
            named[record.id] = record.summary
        else:
            unnamed.append(record.summary)
        if named and unnamed:
            raise UserError(f"{record.where}: some rows have an id and some have none. Give every row one.")
    return named, unnamed
