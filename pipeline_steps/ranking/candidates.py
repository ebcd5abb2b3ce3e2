"""A training document's candidate summaries: making them, and finding them again in their table."""

import zlib
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

import pyarrow as pa

from pipeline_steps.config.ranking import CandidateSettings
from pipeline_steps.errors import UserError
from pipeline_steps.summarizing.writer import EVERY_BEAM, Writer
from pipeline_steps.tables import CUT_OFF, SUMMARIES, Row

SCHEMA = pa.schema([*SUMMARIES, ("origin", pa.string()), CUT_OFF])


def is_chosen(row: Row, share: float) -> bool:
    """By its text, so that neither its id nor its shard matters."""
    return zlib.crc32(row["document"].encode()) < share * 2**32


def make_candidates(writer: Writer, rows: list[Row], settings: CandidateSettings, seed: int) -> Iterator[Row]:
    """Each document's distinct summaries. A document that is too short to summarize has none."""
    examples = {row["id"]: example for row in rows if not writer.is_too_short(example := writer.read(row))}
    batch = list(examples.values())
    found = {"beam": writer.best(batch, EVERY_BEAM)}
    if settings.guarded:
        found["guarded"] = writer.best_guarded(batch)
    if settings.samples:
        found["sample"] = writer.samples(batch, settings.samples, settings.temperature, seed)
    for place, name in enumerate(examples):
        distinct: dict[str, Row] = {}
        for origin, results in found.items():
            for result in results[place]:
                if result["summary"].strip():
                    distinct.setdefault(result["summary"], result | {"id": name, "origin": origin})
        yield from distinct.values()


def with_candidates(rows: Iterable[Row], candidates: Iterable[Row]) -> Iterator[tuple[Row, list[Row]]]:
    """The documents that have candidates, with those. Both tables are in the documents' order."""
    remaining = iter(rows)
    for name, group in groupby(candidates, itemgetter("id")):
        row = next((row for row in remaining if row["id"] == name), None)
        if row is None:
            raise UserError(f'The documents lack "{name}", which has candidates. Pass tables of one run.')
        yield row, list(group)
