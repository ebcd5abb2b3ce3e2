"""From rows of the tables to what the models take."""

import re

from pipeline_steps.guidance.window import Window, WindowReader
from pipeline_steps.tables import Row

_ENDS_SENTENCE = re.compile(r"""[.!?…。]['"’”)\]\s]*$""")


def target_text(summary: str) -> str:
    """One paragraph. Highlights often lack a full stop, and a model trained on those writes run-on text."""
    lines = filter(None, map(str.strip, summary.splitlines()))
    return " ".join(line if _ENDS_SENTENCE.search(line) else f"{line.rstrip(',;:')}." for line in lines)


def target_tokens(reader: WindowReader, summary: str) -> list[int]:
    return reader.read(target_text(summary), is_document=False).tokens


def extractor_example(row: Row, window: Window, encoder: WindowReader | None) -> Row:
    """The candidates inside the summarizer's `window`, as tokens of the extractor's `encoder` if it has its own."""
    encoder_window = window if encoder is None else encoder.read(row["document"][: window.end])
    inside = window.inside(row["candidates"])
    entities = [
        [encoder_window.token_span(mention) for mention in window.mentions(row["candidates"][i])] for i in inside
    ]
    return {"id": row["id"], "source": encoder_window.tokens, "entities": entities, "candidates": inside}


def in_model_order(row: Row, window: Window) -> tuple[list[int], list[Row]]:
    """The candidates inside the window, and the pairs about them. Alphabetical order gives away no rank or position."""
    candidates = row["candidates"]
    inside = sorted(window.inside(candidates), key=lambda index: candidates[index]["text"].casefold())
    pairs = (pair for pair in row.get("pairs", []) if pair["candidate"] in inside)
    return inside, sorted(pairs, key=lambda pair: pair["question"].casefold())


def summarizer_example(row: Row, reader: WindowReader) -> Row:
    """The graph's parts are added if the row has `candidates`, and questions if it has `pairs`."""
    window = reader.read(row["document"])
    example = {"id": row["id"], "source": window.tokens}
    if "candidates" not in row:
        return example
    candidates = row["candidates"]
    inside, pairs = in_model_order(row, window)
    return example | {
        "sentences": [window.token_span(span) for span in row["sentences"] if span["start"] < window.end],
        "entities": [[window.token_span(span) for span in window.mentions(candidates[i])] for i in inside],
        "questions": [
            reader.tokenizer(pair["question"], truncation=True, max_length=reader.max_tokens).input_ids
            for pair in pairs
        ],
        "answers": [inside.index(pair["candidate"]) for pair in pairs],
        "confidences": [pair.get("confidence", 1.0) for pair in pairs],
    }
