"""Putting a document's candidate answers in order without its reference."""

import random
from pathlib import Path

import torch

from pipeline_steps.batching import map_by_length
from pipeline_steps.decoding.inference import for_inference, tokens_per_pass
from pipeline_steps.guidance.examples import extractor_example
from pipeline_steps.guidance.window import WindowReader
from pipeline_steps.models.answer_extractor import AnswerExtractor
from pipeline_steps.models.checkpoints import adopt, load_pretrained
from pipeline_steps.models.folder import load_new_layers, read_record
from pipeline_steps.tables import Row

ENCODER_TOKENS = 4096  # an extractor's encoder reads the summarizer's window, up to its own limit


class ExtractorRanker:
    def __init__(self, folder: Path, summarizer: WindowReader) -> None:
        record = read_record(folder, "train_extractor").settings
        model = AnswerExtractor(adopt(load_pretrained(folder)), record["pairs"])
        load_new_layers(model, folder)
        # In fp32 everywhere: bf16 would tie many scores.
        self.model = for_inference(model, "fp32")
        self.summarizer = summarizer
        self.encoder = WindowReader(str(folder), ENCODER_TOKENS) if record["settings"]["encoder"] else None

    @torch.inference_mode()
    def rank(self, rows: list[Row]) -> list[Row]:
        examples = [extractor_example(row, self.summarizer.read(row["document"]), self.encoder) for row in rows]
        budget = tokens_per_pass(self.model.backbone.device)
        logits = map_by_length(self.model.scores, examples, lambda example: len(example["source"]), budget)
        return [
            _ranked(row, dict(zip(example["candidates"], scores.sigmoid().tolist(), strict=True)))
            for row, example, scores in zip(rows, examples, logits, strict=True)
        ]


class RandomRanker:
    def __init__(self, seed: int, summarizer: WindowReader) -> None:
        self.seed, self.summarizer = seed, summarizer

    def rank(self, rows: list[Row]) -> list[Row]:
        return [self._shuffle(row) for row in rows]

    def _shuffle(self, row: Row) -> Row:
        draws = random.Random(f"{self.seed} {row['document']}")
        inside = self.summarizer.read(row["document"]).inside(row["candidates"])
        return _ranked(row, {index: draws.random() for index in inside})


def _ranked(row: Row, scores: dict[int, float]) -> Row:
    return {
        "id": row["id"],
        "candidate_scores": [scores.get(index) for index in range(len(row["candidates"]))],
        "ranking": sorted(scores, key=lambda index: -scores[index]),
    }
