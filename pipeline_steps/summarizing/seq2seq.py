"""Summaries by a BART or PEGASUS model, with or without FES's layers."""

from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pyarrow as pa

from pipeline_steps.config.decoding import DecodingSettings
from pipeline_steps.decoding.beam import Hypothesis, Stepper
from pipeline_steps.decoding.inference import documents_per_block
from pipeline_steps.decoding.summarizer import BeamSummarizer, Wrapper
from pipeline_steps.errors import UserError
from pipeline_steps.guidance.examples import summarizer_example
from pipeline_steps.guidance.rows import require_guidance
from pipeline_steps.guidance.window import WindowReader
from pipeline_steps.hub import locate
from pipeline_steps.models.folder import read_record
from pipeline_steps.summarizing.guard import GuardedStepper, Lexicon
from pipeline_steps.summarizing.guide import PairGuide, with_entities
from pipeline_steps.summarizing.sections import sections
from pipeline_steps.summarizing.writer import Writer
from pipeline_steps.tables import CUT_OFF, RECORD, Row
from pipeline_steps.text.sentences import as_running_text, one_sentence_a_line


class Seq2SeqWriter(Writer):
    def __init__(self, model: str | Path, settings: DecodingSettings) -> None:
        self.folder, self.beam = locate(str(model)), BeamSummarizer.load(model, settings)
        self.fes, self.faithful, self.block_size = self.beam.model.settings, settings.faithful, documents_per_block()
        if not self.fes.summarizes:
            raise UserError(f"{model} was trained only to answer questions. Name a summarizer.")
        self.reader = WindowReader(str(model), self.beam.max_source_tokens)
        self.columns = [CUT_OFF, ("inconsistency_rate", pa.float64())] if self.fes.sentence_attention else [CUT_OFF]

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self.reader.tokenizer)

    @cached_property
    def pair_guide(self) -> PairGuide:
        return PairGuide(self.folder, read_record(self.folder, "train_summarizer"), self.reader)

    def best(self, examples: list[Row], count: int) -> list[list[Row]]:
        return self._results(examples, [found[:count] for found in self.search(examples)])

    def best_guarded(self, examples: list[Row]) -> list[list[Row]]:
        return self._results(examples, self.search(examples, self.guard))

    def samples(self, examples: list[Row], count: int, temperature: float, seed: int) -> list[list[Row]]:
        return self._results(examples, self.search(examples, beams=count, temperature=temperature, seed=seed))

    def read(self, row: Row) -> Row:
        shown = require_guidance(row, self.fes) | {"document": row.get("running_text", row["document"])}
        return summarizer_example(shown, self.reader) | {"document": row["document"]}

    def is_too_short(self, example: Row) -> bool:
        return len(example["source"]) < min(self.beam.search.min_length, self.reader.max_tokens)

    def sections(self, text: str) -> list[str]:
        encoding = self.reader.tokenizer(text).encodings[0]
        if len(encoding) <= self.reader.max_tokens:
            return [text]
        spans = zip(encoding.offsets, encoding.sequence_ids, strict=True)
        return sections(text, [start for (start, _), part in spans if part == 0], self.reader.max_tokens)

    def guide(self, rows: list[Row]) -> list[Row]:
        if not (self.folder / RECORD).is_file():
            # Public checkpoints were trained without line breaks, and copy across one without a blank.
            return [row | {"running_text": as_running_text(row["document"])} for row in rows]
        if self.fes.has_graph:
            rows = with_entities(rows, read_record(self.folder, "train_summarizer"))
        return self.pair_guide.with_pairs(rows) if self.fes.questions else rows

    def describe(self) -> dict[str, Any]:
        return asdict(self.beam.search) | {"dtype": str(self.beam.model.backbone.dtype)}

    def log_truncation(self) -> None:
        self.reader.log_truncation()

    def search(self, examples: list[Row], wrap: Wrapper | None = None, **changes: Any) -> list[list[Hypothesis]]:
        """A model that must write more than half as much as it read makes things up, so there it need not."""
        search = replace(self.beam.search, **changes)
        enough = 0 if self.insists_on_min_length else min(2 * search.min_length, self.reader.max_tokens)
        found: dict[int, list[Hypothesis]] = {}
        for is_short, limits in ((False, search), (True, replace(search, min_length=0))):
            group = [i for i, example in enumerate(examples) if (len(example["source"]) < enough) == is_short]
            found.update(zip(group, self.beam.hypotheses([examples[i] for i in group], limits, wrap), strict=True))
        return [found[index] for index in range(len(examples))]

    def guard(self, decoder: Stepper, examples: list[Row]) -> Stepper:
        return GuardedStepper(decoder, [example["document"] for example in examples], self.lexicon)

    def _results(self, examples: list[Row], found: list[list[Hypothesis]]) -> list[list[Row]]:
        return [[self._result(example, one) for one in beams] for example, beams in zip(examples, found, strict=True)]

    def _result(self, example: Row, hypothesis: Hypothesis) -> Row:
        text = self.reader.tokenizer.decode(hypothesis.tokens, skip_special_tokens=True)
        summary = one_sentence_a_line(text.replace("<n>", " "))  # PEGASUS's line break
        result: Row = {"summary": summary, "cut_off": self.beam.search.cut_off(hypothesis.tokens)}
        if self.fes.sentence_attention:
            result["inconsistency_rate"] = self.beam.inconsistency_rate(example, hypothesis)
        return result
