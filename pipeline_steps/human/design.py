"""Who rates what, in which order, and on which side."""

import hashlib
import json
import random
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from pipeline_steps.errors import UserError
from pipeline_steps.human.protocols import REFERENCE, TRAP
from pipeline_steps.tables import Row
from pipeline_steps.text.sentences import split_sentences


class Item(NamedTuple):
    key: Row
    texts: tuple[str, ...]


class Block(NamedTuple):
    document: str
    items: list[Item]


def design_sheets(
    rows: Sequence[Row], baseline: str | None, documents: int, raters: int, seed: int
) -> dict[str, list[Block]]:
    """Each rater gets the same documents, in an order of their own. With a `baseline`, the items are pairs.

    A row has `id`, `document`, the reference `summary`, and `outputs` by system.
    """
    draws = random.Random(seed)
    sample = draws.sample(rows, min(documents, len(rows)))
    traps = {} if baseline else {row["id"]: _trap(row, rows, draws) for row in sample}
    # So that a sheet of another export is never read with this one's key.
    tag = hashlib.sha256(json.dumps([sample, traps, baseline, seed]).encode()).hexdigest()[:5]
    sheets = {}
    for rater in range(1, raters + 1):
        numbers, blocks = count(1), []
        for row in draws.sample(sample, len(sample)):
            items = _pairs(row, baseline, draws) if baseline else _singles(row, traps[row["id"]])
            draws.shuffle(items)
            for item in items:
                item.key.update(item=f"x{tag}-r{rater}-{next(numbers)}", rater=f"rater-{rater}", id=row["id"])
            blocks.append(Block(row["document"], items))
        sheets[f"rater-{rater}"] = blocks
    return sheets


def _pairs(row: Row, baseline: str, draws: random.Random) -> list[Item]:
    items = []
    for system, summary in row["outputs"].items():
        if system != baseline:
            side, texts = draws.choice("AB"), (_uniform(summary), _uniform(row["outputs"][baseline]))
            key = {"system": system, "baseline": baseline, "side": side}
            items.append(Item(key, texts if side == "A" else texts[::-1]))
    return items


def _singles(row: Row, trap: str) -> list[Item]:
    texts = row["outputs"] | ({REFERENCE: row["summary"]} if row["summary"] else {}) | {TRAP: trap}
    return [Item({"system": system}, (_uniform(text),)) for system, text in texts.items()]


def _trap(row: Row, rows: Sequence[Row], draws: random.Random) -> str:
    """Another document's reference or, in a corpus without any, a system's summary of it."""
    start = draws.randrange(len(rows))
    for other in (rows[(start + step) % len(rows)] for step in range(len(rows))):
        text = next(filter(None, [other["summary"], *other["outputs"].values()]), None)
        if text and other["document"] != row["document"] and text != row["summary"]:
            return text
    raise UserError("A trap is another document's summary, and this run has none. Evaluate more documents.")


def _uniform(summary: str) -> str:
    """One sentence a line, so that the layout gives no system away."""
    return "\n".join(" ".join(sentence.split()) for sentence in split_sentences(summary)) or "(empty)"
