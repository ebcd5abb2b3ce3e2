"""Guidance for new text, made as the workflow's stages make it, from what a model's folder brings."""

from pathlib import Path

from pipeline_steps.config.guidance import EntitySettings, QaSettings
from pipeline_steps.config.stored import stored_section
from pipeline_steps.config.validation import validate
from pipeline_steps.corpus.entities import annotate
from pipeline_steps.guidance.pairs import PairMaker
from pipeline_steps.guidance.ranking import ExtractorRanker, RandomRanker
from pipeline_steps.guidance.window import WindowReader
from pipeline_steps.tables import Provenance, Row
from pipeline_steps.text.spacy_models import load_spacy_model


def with_entities(rows: list[Row], record: Provenance) -> list[Row]:
    settings = validate(EntitySettings, stored_section(record.settings, "entity_settings"), "the model's record")
    found = annotate(load_spacy_model(settings.spacy_model), [row["document"] for row in rows], settings.refine)
    return [row | spans for row, spans in zip(rows, found, strict=True)]


class PairGuide:
    def __init__(self, folder: Path, record: Provenance, reader: WindowReader) -> None:
        extractor = folder / "extractor"
        self.ranker = (
            ExtractorRanker(extractor, reader) if extractor.is_dir() else RandomRanker(record.settings["seed"], reader)
        )
        # Both modes select the same pairs.
        settings = stored_section(record.settings, "qa_settings") | {"mode": "on_demand"}
        self.maker = PairMaker.load(validate(QaSettings, settings, str(folder)))

    def with_pairs(self, rows: list[Row]) -> list[Row]:
        ranked = [row | ranks for row, ranks in zip(rows, self.ranker.rank(rows), strict=True)]
        return [
            row | {"pairs": [pair for pair in pairs if pair["selected"]]}
            for row, pairs in zip(ranked, self.maker.make(ranked), strict=True)
        ]
