"""The one way from documents to summaries, for the `generate` rule and `faithsum summarize` alike."""

from collections.abc import Callable, Sequence
from typing import Any

from pipeline_steps.summarizing.support import Support
from pipeline_steps.tables import Row
from pipeline_steps.text.sentences import one_sentence_a_line

EVERY_BEAM = 1000


class Writer:
    """A loaded system. It must define `best`, and may define the rest."""

    columns: Sequence[tuple[str, Any]] = ()  # what its results hold beside `summary`, with Arrow's types
    block_size = 256  # documents at a time
    faithful = False
    insists_on_min_length = False  # even where that is over half of the document

    def best(self, examples: list[Row], count: int) -> list[list[Row]]:
        """For each example, up to `count` results, best first. A `summary` has one sentence a line."""
        raise NotImplementedError

    def best_guarded(self, examples: list[Row]) -> list[list[Row]]:
        """Further results, from a search that cannot spell what the document lacks."""
        return [[] for _ in examples]

    def samples(self, examples: list[Row], count: int, temperature: float, seed: int) -> list[list[Row]]:
        """Results drawn at random, for the ranking stage."""
        raise NotImplementedError

    def read(self, row: Row) -> Row:
        """From a `document` and its guidance, an example for the methods above, which keeps the `document`."""
        return row

    def is_too_short(self, example: Row) -> bool:
        """Whether the text is shorter than any summary of it may be, and so is its own summary."""
        return False

    def sections(self, text: str) -> list[str]:
        """For new text: parts that each fit the model's window."""
        return [text]

    def guide(self, rows: list[Row]) -> list[Row]:
        """For new text: the rows with the guidance that the workflow's stages would have made."""
        return rows

    def describe(self) -> dict[str, Any]:
        """The settings that it searches with, for the table's provenance."""
        return {}

    def log_truncation(self) -> None:
        """Say how many of the documents were cut to fit."""

    def write(self, rows: list[Row]) -> list[Row]:
        examples = list(map(self.read, rows))
        is_short = list(map(self.is_too_short, examples))
        rest = [example for example, short in zip(examples, is_short, strict=True) if not short]
        written = iter(self._most_faithful(rest) if self.faithful else [found[0] for found in self.best(rest, 1)])
        return [self.quote(row) if short else next(written) for row, short in zip(rows, is_short, strict=True)]

    def quote(self, row: Row) -> Row:
        return {"summary": one_sentence_a_line(row["document"]), "cut_off": False}

    def _most_faithful(self, examples: list[Row]) -> list[Row]:
        found = self.best(examples, EVERY_BEAM)
        supports = [Support(example["document"]) for example in examples]
        # Most summaries invent nothing, and are spared a second search.
        again = [place for place, support in enumerate(supports) if support.invents(found[place][0]["summary"])]
        for place, guarded in zip(again, self.best_guarded([examples[place] for place in again]), strict=True):
            found[place] += guarded
        chosen = []
        for support, results in zip(supports, found, strict=True):
            result = results[support.best([result["summary"] for result in results])]
            chosen.append(result | {"summary": support.without_inventions(result["summary"])})
        return chosen


class EachDocument(Writer):
    """For a system that makes one summary from one row."""

    def __init__(self, summarize: Callable[[Row], str]) -> None:
        self.summarize = summarize

    def best(self, examples: list[Row], count: int) -> list[list[Row]]:
        return [[{"summary": self.summarize(row)}] for row in examples]
