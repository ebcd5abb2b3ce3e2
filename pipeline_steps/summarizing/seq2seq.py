"""Summaries by a BART, PEGASUS or T5 model on our own decoder, with or without FES's layers."""

from functools import cached_property
from pathlib import Path

import pyarrow as pa

from pipeline_steps.config.decoding import DecodingSettings
from pipeline_steps.decoding.beam import Hypothesis, Search, Stepper
from pipeline_steps.decoding.summarizer import BeamSummarizer, Wrapper
from pipeline_steps.errors import UserError
from pipeline_steps.guidance.examples import summarizer_example
from pipeline_steps.guidance.rows import require_guidance
from pipeline_steps.guidance.window import WindowReader
from pipeline_steps.hub import locate
from pipeline_steps.models.folder import read_record
from pipeline_steps.summarizing.guard import GuardedStepper, Lexicon
from pipeline_steps.summarizing.guide import PairGuide, with_entities
from pipeline_steps.summarizing.windowed import WindowedWriter
from pipeline_steps.tables import RECORD, Row


class Seq2SeqWriter(WindowedWriter):
    def __init__(self, model: str | Path, settings: DecodingSettings) -> None:
        self.folder, self.beam = locate(str(model)), BeamSummarizer.load(model, settings)
        super().__init__(WindowReader(str(model), self.beam.max_source_tokens), self.beam.search, settings)
        self.fes = self.beam.model.settings
        if not self.fes.summarizes:
            raise UserError(f"{model} was trained only to answer questions. Name a summarizer.")
        if self.fes.sentence_attention:
            self.columns = [*self.columns, ("inconsistency_rate", pa.float64())]

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self.reader.tokenizer)

    @cached_property
    def pair_guide(self) -> PairGuide:
        return PairGuide(self.folder, read_record(self.folder, "train_summarizer"), self.reader)

    def hypotheses(self, examples: list[Row], search: Search, wrap: Wrapper | None) -> list[list[Hypothesis]]:
        return self.beam.hypotheses(examples, search, wrap)

    def best_guarded(self, examples: list[Row]) -> list[list[Row]]:
        return self._results(examples, self.search(examples, self.guard))

    def samples(self, examples: list[Row], count: int, temperature: float, seed: int) -> list[list[Row]]:
        return self._results(examples, self.search(examples, beams=count, temperature=temperature, seed=seed))

    def read(self, row: Row) -> Row:
        shown = require_guidance(row, self.fes) | {"document": row.get("running_text", row["document"])}
        shown = self.focus.with_pairs(shown) if self.focus else shown
        return summarizer_example(shown, self.reader) | {"document": row["document"]}

    def guide(self, rows: list[Row]) -> list[Row]:
        if not (self.folder / RECORD).is_file():
            return super().guide(rows)
        if self.fes.has_graph:
            rows = with_entities(rows, read_record(self.folder, "train_summarizer"))
        return self.pair_guide.with_pairs(rows) if self.fes.questions else rows

    def guard(self, decoder: Stepper, examples: list[Row]) -> Stepper:
        return GuardedStepper(decoder, [example["document"] for example in examples], self.lexicon)

    def _result(self, example: Row, hypothesis: Hypothesis) -> Row:
        result = super()._result(example, hypothesis)
        if self.fes.sentence_attention:
            result["inconsistency_rate"] = self.beam.inconsistency_rate(example, hypothesis)
        return result
