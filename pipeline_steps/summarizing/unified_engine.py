"""A unified model (Hsu et al. 2018) on plain texts."""

from pathlib import Path

from pipeline_steps.config.decoding import DecodingSettings
from pipeline_steps.decoding.unified import UnifiedSummarizer
from pipeline_steps.metrics.sentences import prose_spans
from pipeline_steps.models.folder import read_record
from pipeline_steps.models.unified.words import sentence_words
from pipeline_steps.summarizing.guide import with_entities
from pipeline_steps.summarizing.sections import sections
from pipeline_steps.summarizing.unified_writer import write_unified
from pipeline_steps.summarizing.writer import one_sentence_a_line
from pipeline_steps.tables import Row


class UnifiedEngine:
    def __init__(self, folder: Path, settings: DecodingSettings) -> None:
        self.record = read_record(folder, "train_unified")
        self.summarizer, self.faithful = UnifiedSummarizer.load(folder, settings), settings.faithful

    def sections(self, text: str) -> list[str]:
        design = self.summarizer.model.design
        parts = [text]
        if design.abstracter and design.abstracter.reads == "article":
            starts = _word_starts(text)
            if len(starts) > design.abstracter.source_words:
                parts = sections(text, starts, design.abstracter.source_words)
        if design.extractor:
            parts = [piece for part in parts for piece in _by_sentences(part, design.extractor.sentences)]
        return parts

    def summarize(self, texts: list[str]) -> list[Row]:
        rows = with_entities([{"document": text} for text in texts], self.record)
        results = write_unified(self.summarizer, rows, self.faithful)
        # A text that is shorter than any summary of it may be is its own summary.
        least = self.summarizer.search.min_length if self.summarizer.search else 0
        return [
            result | {"summary": one_sentence_a_line(text)} if len(_word_starts(text)) < least else result
            for text, result in zip(texts, results, strict=True)
        ]


def _word_starts(text: str) -> list[int]:
    return [word.start for word in sentence_words(text, {"start": 0, "end": len(text)}, 0)]


def _by_sentences(text: str, most: int) -> list[str]:
    starts = [span.start for span in prose_spans(text)]
    return sections(text, starts, most) if len(starts) > most else [text]
