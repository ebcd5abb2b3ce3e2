"""Real documents for the speed benchmarks."""

import argparse
from itertools import islice

from pipeline_steps.config.data import SplitSource
from pipeline_steps.corpus.entities import annotate
from pipeline_steps.corpus.selection import select
from pipeline_steps.guidance.examples import summarizer_example, target_tokens
from pipeline_steps.guidance.window import WindowReader
from pipeline_steps.tables import Row
from pipeline_steps.text.spacy_models import load_spacy_model


def parser_with_corpus(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("corpus", help="a file of documents and summaries, such as CNN/DM's test set")
    return parser


def read_documents(corpus: str, count: int) -> list[Row]:
    records = islice(select(SplitSource(split="test", path=corpus)), count)
    return [{"id": record.id, "document": record.document, "summary": record.summary} for record in records]


def with_entities(rows: list[Row]) -> list[Row]:
    found = annotate(load_spacy_model(), [row["document"] for row in rows])
    return [row | spans for row, spans in zip(rows, found, strict=True)]


def fes_examples(corpus: str, count: int, model: str) -> list[Row]:
    """With the documents' own graphs. Time depends only on a question's length, so 11 words stand in for each."""
    reader = WindowReader(model, 1024)
    examples = []
    for row in with_entities(read_documents(corpus, count)):
        question = " ".join(row["document"].split()[:11])
        pairs = [{"question": question, "candidate": index} for index in range(min(8, len(row["candidates"])))]
        target = target_tokens(reader, row["summary"])
        example = summarizer_example(row | {"pairs": pairs}, reader)
        examples.append(example | {"target": target, "lm_probs": [0.1] * len(target)})
    return examples
