import logging
from collections import defaultdict
from pathlib import Path

import pyarrow as pa

from pipeline_steps.corpus.columns import ID_NAMES, Column
from pipeline_steps.corpus.reader import read_records
from pipeline_steps.errors import UserError
from pipeline_steps.files import atomically
from pipeline_steps.steps.runner import run_step
from pipeline_steps.tables import Provenance, Row, read_rows, shard_files, write_table

log = logging.getLogger("pipeline_steps")

ITEM = pa.struct([("question", pa.string()), ("answer", pa.string())])
COLUMNS = {
    "entities": [Column("id", ID_NAMES), Column("answer", ("entity",))],
    "qa_pairs": [Column("id", ID_NAMES), Column("question", ("question",)), Column("answer", ("answer",))],
}


def main(documents: Path, output: Path, file: str, table: str, provenance: Provenance) -> None:
    """Sort a user's `entities` or `qa_pairs` into the shards of their documents. Spare ids are ignored."""
    items: dict[str, list[Row]] = defaultdict(list)
    for record in read_records([file], COLUMNS[table]):
        items[record.id].append({"question": record.question.strip(), "answer": record.answer.strip()})
    ids = [row["id"] for row in read_rows(documents, ["id"])]
    if not (covered := sum(name in items for name in ids)):
        raise UserError(f"{file} has ids like {next(iter(items))!r}, and the documents like {ids[0]!r}. Use theirs.")
    column = f"supplied_{table}"
    schema = pa.schema([("id", pa.string()), (column, pa.list_(ITEM))])
    with atomically(output) as draft:
        for shard in shard_files(documents):
            rows = (row | {column: items[row["id"]]} for row in read_rows(shard, ["id"]))
            write_table(draft / shard.name, rows, schema, provenance)
    log.info("%s has rows for %d of %d documents.", file, covered, len(ids))


if __name__ == "__main__":
    run_step(main)
