"""What `faithsum check` reads, prints and writes."""

import json
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from faithsum.checking import PAIRS_PER_BLOCK, Checker, Pair, read_pair, read_source, require_words
from faithsum.outputs import is_same_file, prepare_output, print_above_bar
from faithsum.row_files import check_output, spooled, write_rows
from faithsum.texts import require_english_claims
from pipeline_steps.checking.verdicts import CheckedSummary
from pipeline_steps.corpus.reader import Record, read_records, read_text, scoring_columns
from pipeline_steps.corpus.sources import STANDARD_INPUT, TABLE_SUFFIXES, InputFile, find_files, suffix_of
from pipeline_steps.errors import UserError
from pipeline_steps.progress import in_blocks
from pipeline_steps.report.check_page import write_page
from pipeline_steps.report.check_terminal import print_verdicts, row_report
from pipeline_steps.report.check_wording import headline, tally
from pipeline_steps.tables import Provenance, Row
from pipeline_steps.text.escaping import for_terminal

_TEXT = [("text", pa.string()), ("start", pa.int32()), ("end", pa.int32())]
_SENTENCE = [
    *_TEXT,
    ("verdict", pa.string()),
    ("supported", pa.bool_()),
    ("score", pa.float64()),
    ("evidence", pa.list_(pa.struct([*_TEXT, ("source", pa.int32())]))),
    ("unsupported", pa.list_(pa.struct([*_TEXT, ("kind", pa.string())]))),
]
_COLUMNS = [
    ("id", pa.string()),
    ("supported", pa.bool_()),
    ("score", pa.float64()),
    ("claims", pa.int32()),
    ("contradicted", pa.list_(pa.string())),
    ("unsupported", pa.list_(pa.string())),
    ("stand_in", pa.string()),
    ("sentences", pa.list_(pa.struct(_SENTENCE))),
]


class Result(NamedTuple):
    id: str
    checked: CheckedSummary
    repaired: str | None

    def as_row(self) -> Row:
        claims, fields = self.checked.claims, self.checked.as_dict()
        failed = {
            verdict: [claim.text for claim in claims if claim.verdict == verdict]
            for verdict in ("contradicted", "unsupported")
        }
        repaired = {} if self.repaired is None else {"repaired": self.repaired}
        return {"id": self.id, **fields, "claims": len(claims), **failed, **repaired}


@dataclass(frozen=True)
class CheckCommand:
    """Its two public methods return whether all that they checked is supported."""

    checker: Checker
    any_language: bool
    repair: bool
    as_json: bool
    output: Path | None
    html: Path | None

    def one_summary(self, documents: Sequence[str], summary: str) -> bool:
        *sources, claims = files = [_one_file(name) for name in (*documents, summary)]
        _require_apart(sources, claims)
        if self.html:
            prepare_output("--html", self.html, [file.path for file in files] + ([self.output] if self.output else []))
        if self.output:
            check_output(self.output, [*documents, summary])
        pair = self._read_files(sources, claims)
        [result] = self._results([claims.name], [pair])
        names, row = list(map(str, sources)), result.as_row()
        for evidence in (evidence for sentence in row["sentences"] for evidence in sentence["evidence"]):
            evidence["file"] = names[evidence["source"]]
        if self.html:
            write_page(self.html, list(zip(names, pair.sources, strict=True)), result.checked)
        self._write([row], sources=names)
        if self.as_json:
            print(json.dumps(row))
        elif result.repaired is None:
            print_verdicts(result.checked, names)
        else:
            print(for_terminal(result.repaired), end="\n" if result.repaired else "")
            left = "" if result.repaired else " Nothing is left."
            print(for_terminal(f"Before the repair: {headline(result.checked)}{left}"), file=sys.stderr)
        return result.checked.supported

    def table(self, location: str) -> bool:
        if self.html:
            raise UserError("--html shows one summary. Name a document and its summary, or use --output for a table.")
        if self.output:
            check_output(self.output, [location])
        passed: Counter[bool] = Counter()

        def shown(results: Iterable[Result]) -> Iterator[Row]:
            for result in results:
                passed[result.checked.supported] += 1
                row = result.as_row()
                if self.as_json:
                    print_above_bar(json.dumps(row))
                elif not self.output:
                    print_above_bar(row_report(*result))
                yield row

        with (
            spooled(self._read_rows(location)) as (count, rows),
            closing(in_blocks(rows, PAIRS_PER_BLOCK, count)) as blocks,
        ):
            self._write(shown(result for block in blocks for result in self._block_results(block)))
        print(
            for_terminal(tally(passed[True], count, self.checker.stand_in)), file=sys.stderr if self.as_json else None
        )
        return not passed[False]

    def _read_files(self, sources: Sequence[InputFile], claims: InputFile) -> Pair:
        texts = [read_source(read_text(file.path), f"{file}: the document", self.any_language) for file in sources]
        require_words(summary := read_text(claims.path), f"{claims}: the summary")
        if not self.any_language:
            require_english_claims(summary, texts, f"{claims}: the summary")
        return Pair(texts, summary)

    def _read_rows(self, location: str) -> Iterator[tuple[str, Pair]]:
        for record in _records(location):
            yield record.id, read_pair(record.document, record.summary, f"{record.where}: the", self.any_language)

    def _block_results(self, block: list[Any]) -> list[Result]:
        return self._results([name for name, _ in block], [Pair(*pair) for _, pair in block])

    def _results(self, ids: Sequence[str], pairs: Sequence[Pair]) -> list[Result]:
        results = self.checker.check(pairs)
        repairs = self.checker.repair(pairs, results) if self.repair else [None] * len(pairs)
        return list(map(Result, ids, results, repairs))

    def _write(self, rows: Iterable[Row], **settings: Any) -> None:
        schema = pa.schema([*_COLUMNS, *([("repaired", pa.string())] if self.repair else [])])
        write_rows(self.output, rows, schema, Provenance("check", asdict(self.checker) | settings))


def _records(location: str) -> Iterator[Record]:
    try:
        yield from read_records([location], scoring_columns(reference=False, document=True))
    except UserError as error:
        if Path(location).is_file() and suffix_of(Path(location)) not in TABLE_SUFFIXES:
            raise UserError(f"{error} To check one summary, name its document and then the summary.") from None
        raise


def _one_file(name: str) -> InputFile:
    file, *others = find_files(name)
    if others or Path(name).is_dir():
        raise UserError(f"{name} is not a single file. Name each document, and then the summary.")
    return file


def _require_apart(sources: Sequence[InputFile], summary: InputFile) -> None:
    if [file.path for file in (*sources, summary)].count(STANDARD_INPUT) > 1:
        raise UserError("Standard input can give only one of the texts. Name files for the others.")
    if suffix_of(summary.path) in TABLE_SUFFIXES:
        raise UserError(
            f"{summary} is a table, and the last file should be one summary. To check many, put the columns "
            "`document` and `summary` in one table, and name that table alone."
        )
    # As after `faithsum check *.txt summary.txt`.
    if len(sources) > 1 and any(is_same_file(file.path, summary.path) for file in sources):
        raise UserError(f"{summary} is also among the documents, where it would support itself. Leave it out there.")
