"""Small unified models with random weights, and rows for them."""

import torch

from pipeline_steps.config.unified import AbstracterDesign, Design, ExtractorDesign, LossWeights
from pipeline_steps.models.unified.model import UnifiedModel
from pipeline_steps.models.unified.reading import Reader
from pipeline_steps.models.unified.vocabulary import Vocabulary
from pipeline_steps.text.sentences import sentence_spans
from pipeline_steps.training.unified_examples import unified_examples

EXTRACTOR = ExtractorDesign(embedding_width=5, width=4, sentences=50, sentence_words=50)


def row(document, summary="", labels=None):
    spans = [span._asdict() for span in sentence_spans(document)]
    labels = labels or [n % 2 == 0 for n in range(len(spans))]
    return {
        "id": "a",
        "document": document,
        "summary": summary,
        "sentences": spans,
        "sentence_labels": labels,
    }


ROWS = [
    row("The cat sat on the mat. Zorblat fed the cat. It slept.", "Zorblat fed the cat on Quux."),
    row("A dog ran.", "A dog ran"),
    row("The dog saw a cat. The cat ran up a tree. Nobody fed it. The dog sat.", "The dog saw a cat run."),
]
VOCABULARY = Vocabulary.count(["The cat sat on the mat. A dog fed it and ran."], 100)


def design(reads="article", coverage=True, extractor=EXTRACTOR, source_words=400):
    sizes = {"embedding_width": 6, "width": 7, "source_words": source_words, "summary_words": 100}
    abstracter = reads and AbstracterDesign(reads=reads, coverage=coverage, **sizes)
    return Design(extractor=extractor, abstracter=abstracter, weights=LossWeights())


def toy_model(design, vocabulary=VOCABULARY, seed=0):
    """Weights wide enough that attention is uneven and coverage matters."""
    torch.manual_seed(seed)
    model = UnifiedModel(len(vocabulary), design)
    for parameter in model.parameters():
        torch.nn.init.normal_(parameter, std=0.5)
    return model


def examples_for(model, rows=ROWS, vocabulary=VOCABULARY):
    return list(unified_examples(rows, Reader(model.design, vocabulary), model))
