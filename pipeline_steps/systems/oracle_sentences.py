"""The sentences that the oracle picked with the reference: the upper bound of Hsu et al.'s extractor."""

from typing import Any

import pyarrow as pa

from pipeline_steps.config.decoding import DecodingSettings
from pipeline_steps.summarizing.writer import Writer
from pipeline_steps.systems.system import System
from pipeline_steps.tables import Row
from pipeline_steps.text.sentences import sentences_as_summary


class _Picker(Writer):
    columns = (("extracted", pa.list_(pa.int32())),)

    def best(self, examples: list[Row], count: int) -> list[list[Row]]:
        return [[self._pick(row)] for row in examples]

    def _pick(self, row: Row) -> Row:
        chosen = [place for place, label in enumerate(row["sentence_labels"]) if label]
        summary = sentences_as_summary(row["document"], [row["sentences"][place] for place in chosen])
        return {"summary": summary, "extracted": chosen}


class OracleSentences(System):
    reads = ("entities", "oracle_labels")

    @staticmethod
    def load(model: str, settings: DecodingSettings, **options: Any) -> Writer:
        return _Picker()


KIND = OracleSentences
