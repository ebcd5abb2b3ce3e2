"""One of Hsu et al.'s abstracters as a student."""

import shutil
from pathlib import Path

from transformers.utils import GENERATION_CONFIG_NAME

from pipeline_steps.guidance.examples import target_text
from pipeline_steps.models.folder import ranked_record, read_record
from pipeline_steps.models.unified.folder import STEP, load_unified, save_unified
from pipeline_steps.models.unified.reading import Reader
from pipeline_steps.models.unified.words import written_words
from pipeline_steps.tables import Provenance, Row
from pipeline_steps.training.unified_examples import as_read_by


class UnifiedStudent:
    def __init__(self, folder: Path) -> None:
        self.folder, (self.network, self.vocabulary) = folder, load_unified(folder)
        self.reader = Reader(self.network.design, self.vocabulary)

    def example(self, row: Row, summaries: list[str]) -> Row:
        [row] = as_read_by(self.network, self.reader, [row])
        words = self.reader.source_words(row)
        example = {"id": row["id"], **self.reader.for_abstracter(words)}
        if self.network.design.end_to_end:
            example |= self.reader.for_extractor(row)
        return example | {"targets": [self.reader.for_abstracter(words, target_text(s))["target"] for s in summaries]}

    def places_of(self, text: str, start: int, end: int) -> range:
        return range(len(written_words(text[:start])), len(written_words(text[:end])))

    def save(self, folder: Path, ranking: Provenance) -> None:
        save_unified(folder, self.network, self.vocabulary, ranked_record(read_record(self.folder, STEP), ranking))
        shutil.copy(self.folder / GENERATION_CONFIG_NAME, folder)
