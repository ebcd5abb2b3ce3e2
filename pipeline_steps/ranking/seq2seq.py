"""A BART, PEGASUS or T5 model as a student, with or without FES's layers."""

from pathlib import Path

from pipeline_steps.guidance.examples import summarizer_example, target_tokens
from pipeline_steps.guidance.rows import require_guidance
from pipeline_steps.guidance.window import WindowReader
from pipeline_steps.models.folder import ranked_record, save_model
from pipeline_steps.models.stored_summarizer import open_summarizer
from pipeline_steps.tables import Provenance, Row


class Seq2SeqStudent:
    def __init__(self, name: str) -> None:
        self.name, self.stored = name, open_summarizer(name)
        self.network = self.stored.model
        self.sources, self.targets = WindowReader(name, self.stored.window), WindowReader(name, self.stored.longest)

    def example(self, row: Row, summaries: list[str]) -> Row:
        example = summarizer_example(require_guidance(row, self.network.settings), self.sources)
        return example | {"targets": [target_tokens(self.targets, summary) for summary in summaries]}

    def places_of(self, text: str, start: int, end: int) -> range:
        window = self.targets.read(text, is_document=False)
        return range(*window.token_span({"start": start, "end": end})) if start < window.end else range(0)

    def save(self, folder: Path, ranking: Provenance) -> None:
        record = self.stored.record and ranked_record(self.stored.record, ranking)
        save_model(folder, self.network, self.stored.pretrained, self.name, record)
