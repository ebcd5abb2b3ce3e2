"""A public BART or PEGASUS checkpoint, not retrained. It is steered if its row names who picks pairs."""

from collections.abc import Sequence
from typing import Any

from pipeline_steps.config.decoding import DecodingSettings
from pipeline_steps.ranking.student import Student
from pipeline_steps.summarizing.writer import Writer
from pipeline_steps.systems.system import System

PAIRS_TABLES = {"extractor": "qa_pairs", "oracle": "qa_pairs_oracle", "random": "qa_pairs_random"}


class Pretrained(System):
    uses_gpu = takes_pairs = can_be_ranked = True

    @staticmethod
    def load(model: str, settings: DecodingSettings, **options: Any) -> Writer:
        from pipeline_steps.summarizing.seq2seq import Seq2SeqWriter

        return Seq2SeqWriter(model, settings)

    @staticmethod
    def open_student(model: str) -> Student:
        from pipeline_steps.ranking.seq2seq import Seq2SeqStudent

        return Seq2SeqStudent(model)

    @property
    def reads(self) -> Sequence[str]:
        return ("entities", PAIRS_TABLES[self.row.pairs]) if self.row.pairs else ()

    @property
    def decoding(self) -> DecodingSettings:
        return self.config.decoding

    @property
    def unused_code(self) -> Sequence[str]:
        return () if self.reads else ("models.fes",)


KIND = Pretrained
