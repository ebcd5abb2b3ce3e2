"""Read one split of the user's corpus into the `documents` table."""

import json
import logging
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import IO

import pyarrow as pa

from pipeline_steps.config.data import SplitSource
from pipeline_steps.corpus.near_copies import KnownDocuments
from pipeline_steps.corpus.reader import Record
from pipeline_steps.corpus.selection import ALSO_IN, select
from pipeline_steps.errors import UserError
from pipeline_steps.files import atomically
from pipeline_steps.steps.runner import run_step
from pipeline_steps.tables import Provenance, Row, read_rows, shard_name, write_table

log = logging.getLogger("pipeline_steps.ingest")

SCHEMA = pa.schema([("id", pa.string()), ("document", pa.string()), ("summary", pa.string())])
SET_ASIDE_SCHEMA = pa.schema(
    [
        ("file", pa.string()),
        ("row", pa.int64()),
        ("id", pa.string()),
        ("reason", pa.string()),
        ("text", pa.string()),
    ]
)
_ROWS_NAMED_IN_LOG = 10


def main(
    output: Path,
    set_aside: Path,
    source: SplitSource,
    shard_size: int,
    provenance: Provenance,
    training: Path | None = None,
    validation: Path | None = None,
) -> None:
    """Write a split's documents as shards in the folder `output`, and the rows left out to `set_aside`.

    Among those are copies of the documents of --training and --validation.
    """
    if shard_size < 1:
        raise UserError(f"The shard size is {shard_size}. Make it at least 1.")
    with atomically(output) as draft, ExitStack() as stack:
        earlier = {}
        for name, table in {"training": training, "validation": validation}.items():
            if table:
                texts = (row["document"] for row in read_rows(table, ["document"]))
                earlier[name] = stack.enter_context(closing(KnownDocuments(texts, str(output.parent)))).holds
        tally = Tally(spool := stack.enter_context(tempfile.TemporaryFile("w+", dir=output.parent)))
        rows = tally.good_rows(select(source, earlier))
        for index, first in enumerate(rows):
            shard = chain([first], islice(rows, shard_size - 1))
            write_table(draft / shard_name(index), shard, SCHEMA, provenance)
        if not tally.kept:
            raise UserError(f"{source.key} gives no {source.split} documents. {_remedy(source, tally)}")
        spool.seek(0)
        write_table(set_aside, map(json.loads, spool), SET_ASIDE_SCHEMA, provenance)
    log.info("%s: %s documents.", source.split, f"{tally.kept:,}")
    if tally.set_aside:
        log.warning("%s: rows set aside: %s. They are in %s.", source.split, f"{tally.set_aside:,}", set_aside)
    if tally.without_summary:
        message = "%s: %s of %s documents have no summary, and get only the metrics that need none."
        log.warning(message, source.split, f"{tally.without_summary:,}", f"{tally.kept:,}")


@dataclass
class Tally:
    """Counts the rows that pass. Bad ones wait on disk, since they may be most of a large file."""

    spool: IO[str]
    kept: int = 0
    without_summary: int = 0
    set_aside: int = 0
    first_bad: Record | None = None

    def good_rows(self, records: Iterable[Record]) -> Iterator[Row]:
        for record in records:
            if record.problem:
                self._put_aside(record)
                continue
            self.kept += 1
            self.without_summary += not record.summary
            yield {"id": record.id, "document": record.document, "summary": record.summary or None}

    def _put_aside(self, record: Record) -> None:
        self.set_aside += 1
        self.first_bad = self.first_bad or record
        if self.set_aside <= _ROWS_NAMED_IN_LOG:
            log.warning("Set aside %s: %s.", record.where, record.problem)
        values = (str(record.file), record.row, record.id or None, record.problem, record.original_text)
        print(json.dumps(dict(zip(SET_ASIDE_SCHEMA.names, values, strict=True))), file=self.spool)


def _remedy(source: SplitSource, tally: Tally) -> str:
    if bad := tally.first_bad:
        overlap = bad.problem in (ALSO_IN.format("training"), ALSO_IN.format("validation"))
        remedy = "Name other documents, or set data.keep_splits_whole: true." if overlap else "Mend the rows."
        return f"Every row was set aside, the first at {bad.where}: {bad.problem}. {remedy}"
    if source.split_column:
        return (
            f'No row has it in "{source.split_column}". If the corpus has none, set data.fractions.{source.split} to 0.'
        )
    if source.share:
        return f"None of {source.path} fell to this split. Add rows, or raise data.fractions.{source.split}."
    return f"{source.path} has no rows. Check that it is the right file."


if __name__ == "__main__":
    run_step(main)
