"""A public sequence-to-sequence or chat model, not retrained. It is steered if its row names who picks pairs."""

from collections.abc import Sequence
from typing import Any

from pipeline_steps.config.decoding import DecodingSettings
from pipeline_steps.errors import UserError
from pipeline_steps.hub import locate
from pipeline_steps.ranking.student import Student
from pipeline_steps.summarizing.writer import Writer
from pipeline_steps.systems.system import System
from pipeline_steps.tables import RECORD

PAIRS_TABLES = {"extractor": "qa_pairs", "oracle": "qa_pairs_oracle", "random": "qa_pairs_random"}


class Pretrained(System):
    uses_gpu = takes_pairs = can_be_ranked = True

    @staticmethod
    def load(model: str, settings: DecodingSettings, **options: Any) -> Writer:
        """On our own decoder where that writes what `generate` would."""
        from pipeline_steps.models.configs import suits_own_decoder
        from pipeline_steps.summarizing.seq2seq import Seq2SeqWriter
        from pipeline_steps.summarizing.stock import StockWriter

        prompt = options.pop("prompt", None)
        if options:
            raise UserError(f'A summarizer has no option "{next(iter(options))}". Its only one is `prompt`.')
        is_trained = (locate(model) / RECORD).is_file()
        if is_trained and prompt:
            raise UserError(f"{model} was trained on documents alone. Remove the prompt.")
        if is_trained or (suits_own_decoder(model) and not prompt):
            return Seq2SeqWriter(model, settings)
        return StockWriter(model, settings, prompt)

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
    def adopted(self) -> dict[str, str]:
        config, row = self.config, self.row
        named = {
            "model.backbone": config.model.backbone if row.pairs or self.training else None,
            "extractor.encoder": config.extractor.encoder if self.pairs_table else None,
            f"custom_systems.{self.name}.checkpoint": row.checkpoint if row.pairs or row.ranked else None,
        }
        return {key: name for key, name in named.items() if name}

    @property
    def unused_code(self) -> Sequence[str]:
        return () if self.reads else ("models.fes",)


KIND = Pretrained
