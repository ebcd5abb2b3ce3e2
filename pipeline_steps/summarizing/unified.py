"""Summaries and extracted sentences from a unified model's folder."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa
import torch
from torch import Tensor
from torch.nn.functional import logsigmoid
from torch.nn.utils.rnn import pad_sequence
from transformers import GenerationConfig

from pipeline_steps.batching import map_by_length
from pipeline_steps.config.decoding import DecodingSettings
from pipeline_steps.decoding.beam import Search
from pipeline_steps.decoding.inference import documents_per_block, for_inference
from pipeline_steps.decoding.sampling import find_hypotheses
from pipeline_steps.decoding.unified_stepper import PointerStepper
from pipeline_steps.errors import UserError
from pipeline_steps.guidance.rows import require
from pipeline_steps.models.unified.abstracter import Source
from pipeline_steps.models.unified.folder import load_unified
from pipeline_steps.models.unified.losses import inconsistency_rate
from pipeline_steps.models.unified.model import UnifiedModel
from pipeline_steps.models.unified.reading import Reader, extracted
from pipeline_steps.models.unified.vocabulary import END, START, Vocabulary
from pipeline_steps.models.unified.words import Word, sentence_words
from pipeline_steps.models.unified.writing import write_summary
from pipeline_steps.summarizing.guide import with_entities
from pipeline_steps.summarizing.sections import sections
from pipeline_steps.summarizing.writer import Writer
from pipeline_steps.tables import CUT_OFF, SPAN, Provenance, Row
from pipeline_steps.text.sentences import prose_spans, sentences_as_summary

# Logits are 50,000 numbers a beam. A CPU is quickest while a batch's stay in its cache.
_BEAMS_AT_ONCE = {"cpu": 64, "cuda": 1024}
_WORDS_AT_ONCE = 2**18
_LONGEST = 10_000
_LONGEST_WORD = 1000  # characters, so that a long text is not read to learn that it is not short
_OF_EXTRACTOR = [("sentence_probabilities", pa.list_(pa.float32())), ("extracted", pa.list_(pa.int32()))]
# The span and total `alpha'` of each word that it read.
_OF_ABSTRACTER = [CUT_OFF, ("word_attention", pa.list_(pa.struct([*SPAN, ("weight", pa.float32())])))]


class UnifiedWriter(Writer):
    """Without a `search`, the summary is the extracted sentences."""

    def __init__(self, model: UnifiedModel, vocabulary: Vocabulary, search: Search | None, faithful: bool = False):
        self.model, self.vocabulary, self.search = model, vocabulary, search
        self.reader, self.device = Reader(model.design, vocabulary), next(model.parameters()).device
        self.faithful, self.block_size = faithful and search is not None, documents_per_block()
        self.columns = [*(_OF_EXTRACTOR if model.extractor else ()), *(_OF_ABSTRACTER if search else ())]
        if model.extractor and search:
            self.columns += [("inconsistency_rate", pa.float64())]

    @classmethod
    def load(cls, folder: Path, settings: DecodingSettings, extract: bool = False) -> "UnifiedWriter":
        """With `extract`, only the model's extractor runs."""
        model, vocabulary = load_unified(folder)
        if extract and model.extractor is None:
            raise UserError(f"{folder} has no extractor. Name a model that has one, such as models/unified.")
        search = None
        if model.abstracter is not None and not extract:
            search = Search.for_model(GenerationConfig.from_pretrained(folder), START, settings, _LONGEST)
        return cls(for_inference(model, settings.precision), vocabulary, search, settings.faithful)

    def read(self, row: Row) -> Row:
        design = self.model.design.abstracter
        if design and design.reads == "oracle" and "sentence_labels" not in row:
            raise UserError(
                "This abstracter reads the sentences that an oracle picks with the reference. "
                "For new text, name a model that picks its own, such as models/unified."
            )
        require(row, "sentences", "--entities")
        return row | {"sentences": row["sentences"] or [{"start": 0, "end": 0}]}

    def is_too_short(self, example: Row) -> bool:
        least = self.search.min_length if self.search else 0
        return len(_word_starts(example["document"][: _LONGEST_WORD * least])) < least

    def quote(self, row: Row) -> Row:
        result = super().quote(row)
        return result | ({"extracted_sentences": result["summary"].splitlines()} if self.model.extractor else {})

    def sections(self, text: str) -> list[str]:
        design, parts = self.model.design, [text]
        if design.abstracter and design.abstracter.reads == "article":
            parts = _within(text, _word_starts(text), design.abstracter.source_words)
        if design.extractor:
            starts = ([span.start for span in prose_spans(part)] for part in parts)
            parts = [
                piece for cut in zip(parts, starts, strict=True) for piece in _within(*cut, design.extractor.sentences)
            ]
        return parts

    def guide(self, rows: list[Row]) -> list[Row]:
        return with_entities(rows, Provenance("train_unified"))  # only the sentences are read

    def describe(self) -> dict[str, Any]:
        return asdict(self.search) if self.search else {}

    def log_truncation(self) -> None:
        self.reader.log_truncation()

    def samples(self, rows: list[Row], count: int, temperature: float, seed: int) -> list[list[Row]]:
        assert self.search is not None
        sampling = replace(self.search, beams=count, temperature=temperature, seed=seed)
        return UnifiedWriter(self.model, self.vocabulary, sampling).best(rows, count)

    @torch.inference_mode()
    def best(self, rows: list[Row], count: int) -> list[list[Row]]:
        results: list[Row] = [{} for _ in rows]
        logits: Sequence[Tensor | None] = [None] * len(rows)
        if self.model.extractor is not None:
            examples = [self.reader.for_extractor(row) for row in rows]
            logits = map_by_length(self.model.sentence_logits, examples, _extractor_words, _WORDS_AT_ONCE)
            results = [_extraction(row, sentence_logits) for row, sentence_logits in zip(rows, logits, strict=True)]
        if self.search is None:
            return [[result] for result in results]
        examples = []
        for row, result, sentence_logits in zip(rows, results, logits, strict=True):
            words = self.reader.source_words(row | result)
            example = {"words": words, "document": row["document"], "logits": sentence_logits}
            examples.append(example | self.reader.for_abstracter(words))
        most = max(1, _BEAMS_AT_ONCE[self.device.type] // self.search.beams)
        write = partial(self._write, count)
        written = map_by_length(write, examples, lambda example: len(example["source"]), _WORDS_AT_ONCE, most)
        return [[result | beam for beam in beams] for result, beams in zip(results, written, strict=True)]

    def _write(self, count: int, examples: list[Row]) -> Iterator[list[Row]]:
        abstracter, search = self.model.abstracter, self.search
        assert abstracter is not None and search is not None
        log_beta = None
        if self.model.design.end_to_end:
            log_beta = pad_sequence([logsigmoid(e["logits"])[e["word_sentences"]] for e in examples], True)
        source = abstracter.encode([example["source"] for example in examples], log_beta)
        stepper = PointerStepper(abstracter, source, search.beams)
        found = find_hypotheses(stepper, examples, search, self.device)
        # One more pass for each summary that is wanted is cheaper than keeping every beam's attention.
        by_rank = [
            self._results(examples, source, [beams[min(rank, len(beams) - 1)].tokens for beams in found])
            for rank in range(min(count, search.beams))
        ]
        return (list(results[: len(beams)]) for beams, results in zip(found, zip(*by_rank, strict=True), strict=True))

    def _results(self, examples: list[Row], source: Source, summaries: list[list[int]]) -> Iterator[Row]:
        abstracter, search = self.model.abstracter, self.search
        assert abstracter is not None and search is not None
        attended = abstracter.attend(source, summaries)
        steps = zip(examples, summaries, attended.log_alpha.cpu(), attended.attention.cpu(), strict=True)
        for example, ids, log_alpha, attention in steps:
            cut_off, ids = search.cut_off(ids), ids[: -1 if ids[-1] == END else None]
            attention = attention[: len(ids), : len(example["source"])]
            result: Row = {
                "summary": self._text(example, ids, attention),
                "cut_off": cut_off,
                "word_attention": [
                    {"start": word.start, "end": word.end, "weight": round(weight, 3)}
                    for word, weight in zip(example["words"], attention.sum(0).tolist(), strict=True)
                ],
            }
            if example["logits"] is not None:
                result["inconsistency_rate"] = _inconsistency(example, log_alpha[: len(ids)])
            yield result

    def _text(self, example: Row, ids: list[int], attention: Tensor) -> str:
        source: list[Word] = example["words"]
        origins = _origins(ids, example["source"], attention)
        words = [
            self.vocabulary.rows[word]["word"] if origin is None else source[origin].text
            for word, origin in zip(ids, origins, strict=True)
        ]
        return write_summary(words, origins, source, example["document"], self.vocabulary)


def _word_starts(text: str) -> list[int]:
    return [word.start for word in sentence_words(text, {"start": 0, "end": len(text)}, 0)]


def _within(text: str, starts: list[int], most: int) -> list[str]:
    return sections(text, starts, most) if len(starts) > most else [text]


def _extractor_words(example: Row) -> int:
    return sum(map(len, example["sentence_words"]))


def _extraction(row: Row, logits: Tensor) -> Row:
    probabilities = logits.double().sigmoid().tolist()
    chosen = extracted(probabilities)
    summary = sentences_as_summary(row["document"], [row["sentences"][place] for place in chosen])
    return {
        "summary": summary,
        "sentence_probabilities": probabilities,
        "extracted": chosen,
        "extracted_sentences": summary.splitlines(),
    }


def _origins(ids: list[int], source: list[int], attention: Tensor) -> list[int | None]:
    """Where the source has each summary word: right after the last one, or else the most attended."""
    same = torch.tensor(ids, dtype=torch.long)[:, None] == torch.tensor(source)
    origins: list[int | None] = []
    for word, best in zip(ids, attention.masked_fill(~same, -1).argmax(1).tolist(), strict=True):
        last = origins[-1] if origins else None
        place = last + 1 if last is not None and source[last + 1 : last + 2] == [word] else best
        origins.append(place if source[place] == word else None)
    return origins


def _inconsistency(example: Row, log_alpha: Tensor) -> float | None:
    if not len(log_alpha):
        return None
    attended = torch.tensor(example["word_sentences"])[log_alpha.argmax(1)][None]
    beta = example["logits"].cpu().sigmoid()[None]
    steps, sentences = (torch.ones_like(part, dtype=torch.bool) for part in (attended, beta))
    return 100 * float(inconsistency_rate(attended, beta, steps, sentences))
