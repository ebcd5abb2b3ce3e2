"""Reading the sheets that raters send back, as xlsx, CSV or TSV."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from pipeline_steps.corpus.columns import Column
from pipeline_steps.corpus.formats.choice import raw_rows
from pipeline_steps.corpus.sources import find_files
from pipeline_steps.errors import UserError
from pipeline_steps.human.protocols import Protocol
from pipeline_steps.tables import Row


def read_filled(locations: Iterable[Path], protocol: Protocol, key: Mapping[str, Row]) -> list[Row]:
    """The key's row and the answers of each item that has any. A copy of a sheet adds nothing."""
    answers: dict[str, Row] = {}
    origins: dict[tuple[str, str], str] = {}
    for where, item, given in _answered_rows(locations, protocol):
        if not item:
            raise UserError(f"{where} has an answer but no item. Move it to the row of the summary that it rates.")
        if item not in key:
            raise UserError(
                f"{where}: the item {item!r} is not in this export's key. Name the export that it came from."
            )
        for name, value in given.items():
            if answers.setdefault(item, {}).setdefault(name, value) != value:
                raise UserError(
                    f"{where} and {origins[item, name]} differ in {name} for one item. "
                    "Keep one version of a sheet, and give each rater a sheet of their own."
                )
            origins.setdefault((item, name), where)
    return [row | answers[item] for item, row in key.items() if item in answers]


def _answered_rows(locations: Iterable[Path], protocol: Protocol) -> Iterator[tuple[str, str, Row]]:
    columns = [Column(name, (name,)) for name in ("item", *protocol.aspects)]
    columns += [Column(name, (name,), required=False) for name in protocol.remarks]
    choices = {choice.casefold(): choice for choice in protocol.choices}
    for file in (file for location in locations for file in find_files(location)):
        for raw in raw_rows(file, columns):
            where = f"{file}, row {raw.number}"
            if raw.problem:
                raise UserError(f"{where}: {raw.problem}. Mend it.")
            given = {name: text for name, value in raw.values.items() if (text := _text(value))}
            item = given.pop("item", "")
            for aspect in (aspect for aspect in protocol.aspects if aspect in given):
                # A spreadsheet may have formatted 4 as 4.0 or 4,00.
                answer = given[aspect].casefold().replace(",", ".")
                answer = answer.rstrip("0").rstrip(".") if "." in answer else answer
                if answer not in choices:
                    raise UserError(
                        f"{where}: {aspect} is {given[aspect][:40]!r}. "
                        f"Write one of {', '.join(protocol.choices)}, or leave it empty."
                    )
                given[aspect] = choices[answer]
            if given:
                yield where, item, given


def _text(value: Any) -> str:
    return "" if value is None else str(value).strip()
