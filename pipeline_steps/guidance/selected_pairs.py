"""The table of QA pairs, and joining the selected ones to their documents."""

from collections.abc import Iterable, Iterator
from itertools import groupby

import pyarrow as pa

from pipeline_steps.errors import UserError
from pipeline_steps.tables import Row

PAIRS_SCHEMA = pa.schema(
    [
        ("id", pa.string()),
        ("candidate", pa.int32()),
        ("rank", pa.int32()),
        ("answer", pa.string()),
        ("question", pa.string()),
        ("predicted_answer", pa.string()),
        ("verified", pa.bool_()),
        ("refusal", pa.string()),
        ("selected", pa.bool_()),
        ("asked_by", pa.string()),
        ("confidence", pa.float32()),
    ]
)


def with_selected_pairs(rows: Iterable[Row], pairs: Iterable[Row]) -> Iterator[Row]:
    """Add `pairs` to each document. Both tables are in the same order, but a document may have no pair."""
    groups = groupby(pairs, key=lambda pair: pair["id"])
    owner, group = next(groups, (None, iter(())))
    for row in rows:
        selected = []
        if owner == row["id"]:
            selected = [pair for pair in group if pair["selected"]]
            owner, group = next(groups, (None, iter(())))
        yield row | {"pairs": selected}
    if owner is not None:
        raise UserError(f'The QA pairs name a document "{owner}" that is not here. Pass tables of one split and run.')
