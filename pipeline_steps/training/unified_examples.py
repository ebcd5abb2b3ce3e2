"""The examples of each of the unified model's training regimes."""

from collections.abc import Iterable, Iterator

from pipeline_steps.batching import chunks
from pipeline_steps.guidance.examples import target_text
from pipeline_steps.hardware import best_device
from pipeline_steps.models.unified.model import UnifiedModel
from pipeline_steps.models.unified.reading import Reader, extracted
from pipeline_steps.tables import Row

_EXTRACTED_AT_ONCE = 64


def unified_examples(rows: Iterable[Row], reader: Reader, model: UnifiedModel) -> Iterator[Row]:
    """A row has a `document`, its `sentences` and `summary`, and `sentence_labels` where needed."""
    design = model.design
    for row in as_read_by(model, reader, rows):
        example = {"id": row["id"]}
        if model.trains_extractor:
            example |= reader.for_extractor(row)
            example["labels"] = row["sentence_labels"][: len(example["sentence_words"])]
        if design.abstracter:
            example |= reader.for_abstracter(reader.source_words(row), target_text(row["summary"]))
        yield example


def as_read_by(model: UnifiedModel, reader: Reader, rows: Iterable[Row]) -> Iterable[Row]:
    """With the `extracted` sentences, if its abstracter reads only those."""
    abstracter = model.design.abstracter
    return _with_extracted(rows, reader, model) if abstracter and abstracter.reads == "extracted" else rows


def _with_extracted(rows: Iterable[Row], reader: Reader, model: UnifiedModel) -> Iterator[Row]:
    """The extractor is frozen in two-stage training, so it reads each document once."""
    model.to(best_device())
    for block in chunks(rows, _EXTRACTED_AT_ONCE):
        logits = model.sentence_logits([reader.for_extractor(row) for row in block])
        for row, sentence_logits in zip(block, logits, strict=True):
            yield row | {"extracted": extracted(sentence_logits.double().sigmoid().tolist())}
