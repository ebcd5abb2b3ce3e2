"""Summaries and extracted sentences from a unified model's folder."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import logsigmoid
from torch.nn.utils.rnn import pad_sequence
from transformers import GenerationConfig

from pipeline_steps.batching import map_by_length
from pipeline_steps.config.decoding import DecodingSettings
from pipeline_steps.decoding.beam import Search, beam_search
from pipeline_steps.decoding.inference import for_inference
from pipeline_steps.decoding.unified_stepper import PointerStepper
from pipeline_steps.errors import UserError
from pipeline_steps.models.unified.folder import load_unified
from pipeline_steps.models.unified.losses import inconsistency_rate
from pipeline_steps.models.unified.model import UnifiedModel
from pipeline_steps.models.unified.reading import Reader, extracted, sentences_as_summary
from pipeline_steps.models.unified.vocabulary import END, START, Vocabulary
from pipeline_steps.models.unified.words import Word
from pipeline_steps.models.unified.writing import write_summary
from pipeline_steps.tables import Row

# Logits are 50,000 numbers a beam. A CPU is quickest while a batch's stay in its cache.
_BEAMS_AT_ONCE = {"cpu": 64, "cuda": 1024}
_WORDS_AT_ONCE = 2**18
_LONGEST = 10_000
# From a document and its candidate summaries, the index of the one to keep.
Chooser = Callable[[str, list[str]], int]


class UnifiedSummarizer:
    """Without a `search`, the summary is the extracted sentences."""

    def __init__(self, model: UnifiedModel, vocabulary: Vocabulary, search: Search | None) -> None:
        self.model, self.vocabulary, self.search = model, vocabulary, search
        self.reader = Reader(model.design, vocabulary)
        self.device = next(model.parameters()).device

    @classmethod
    def load(cls, folder: Path, settings: DecodingSettings, extract: bool = False) -> "UnifiedSummarizer":
        """With `extract`, only the model's extractor runs."""
        model, vocabulary = load_unified(folder)
        if extract and model.extractor is None:
            raise UserError(f"{folder} has no extractor. Name a model that has one, such as models/unified.")
        search = None
        if model.abstracter is not None and not extract:
            search = Search.for_model(GenerationConfig.from_pretrained(folder), START, settings, _LONGEST)
        return cls(for_inference(model, settings.precision), vocabulary, search)

    @torch.inference_mode()
    def summarize(self, rows: list[Row], choose: Chooser | None = None) -> list[Row]:
        """From each `document` and its `sentences` (spans): the `summary`, one sentence a line, and

        - with an extractor, `sentence_probabilities`, the indices `extracted`, and `extracted_sentences`;
        - with an abstracter, `cut_off`, and `word_attention`: the span and total `alpha'` of each word that it read;
        - with both, `inconsistency_rate`, from 0 to 100.
        """
        design = self.model.design.abstracter
        if design and design.reads == "oracle" and any("sentence_labels" not in row for row in rows):
            raise UserError(
                "This abstracter reads the sentences that an oracle picks with the reference. "
                "For new text, name a model that picks its own, such as models/unified."
            )
        rows = [row | {"sentences": row["sentences"] or [{"start": 0, "end": 0}]} for row in rows]
        results: list[Row] = [{} for _ in rows]
        logits: Sequence[Tensor | None] = [None] * len(rows)
        if self.model.extractor is not None:
            examples = [self.reader.for_extractor(row) for row in rows]
            logits = map_by_length(self.model.sentence_logits, examples, _extractor_words, _WORDS_AT_ONCE)
            results = [_extraction(row, own) for row, own in zip(rows, logits, strict=True)]
        if self.search is None:
            return results
        examples = []
        for row, result, own in zip(rows, results, logits, strict=True):
            words = self.reader.source_words(row | result)
            example = {"words": words, "document": row["document"], "logits": own}
            examples.append(example | self.reader.for_abstracter(words))
        most = max(1, _BEAMS_AT_ONCE[self.device.type] // self.search.beams)
        written = map_by_length(
            partial(self._write, choose), examples, lambda e: len(e["source"]), _WORDS_AT_ONCE, most
        )
        return [result | own for result, own in zip(results, written, strict=True)]

    def _write(self, choose: Chooser | None, examples: list[Row]) -> Iterator[Row]:
        abstracter, search = self.model.abstracter, self.search
        assert abstracter is not None and search is not None
        log_beta = None
        if self.model.design.end_to_end:
            log_beta = pad_sequence([logsigmoid(e["logits"])[e["word_sentences"]] for e in examples], True)
        source = abstracter.encode([example["source"] for example in examples], log_beta)
        stepper = PointerStepper(abstracter, source, search.beams)
        found = beam_search(stepper, len(examples), search, self.device)
        summaries = [
            own[choose(e["document"], [self._draft(e, one.tokens) for one in own]) if choose else 0].tokens
            for e, own in zip(examples, found, strict=True)
        ]
        # One more pass over the winners is cheaper than keeping every beam's attention.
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

    def _draft(self, example: Row, ids: list[int]) -> str:
        """The text without the attention, which only settles whose letter case a copied word takes."""
        ids = [word for word in ids if word != END]
        return self._text(example, ids, torch.ones(len(ids), len(example["source"])))

    def _text(self, example: Row, ids: list[int], attention: Tensor) -> str:
        source: list[Word] = example["words"]
        origins = _origins(ids, example["source"], attention)
        words = [
            self.vocabulary.rows[word]["word"] if origin is None else source[origin].text
            for word, origin in zip(ids, origins, strict=True)
        ]
        return write_summary(words, origins, source, example["document"], self.vocabulary)


def _extractor_words(example: Row) -> int:
    return sum(map(len, example["sentence_words"]))


def _extraction(row: Row, logits: Tensor) -> Row:
    probabilities = logits.double().sigmoid().tolist()
    chosen = extracted(probabilities)
    summary = sentences_as_summary(row, chosen)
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
