"""The one way from documents to summaries, for the `generate` rule and `faithsum summarize` alike."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from pipeline_steps.checking.cases import Case
from pipeline_steps.config.metrics import NliSettings
from pipeline_steps.config.precision import Precision
from pipeline_steps.summarizing.focus import Focus
from pipeline_steps.summarizing.support import Support
from pipeline_steps.summarizing.vetting import Judge, vet
from pipeline_steps.tables import Row
from pipeline_steps.text.sentences import ends_sentence, one_sentence_a_line

EVERY_BEAM = 1000


class Writer:
    """A loaded system. It must define `best`, and may define the rest."""

    columns: Sequence[tuple[str, Any]] = ()  # what its results hold beside `summary`, with Arrow's types
    block_size = 256  # documents at a time
    faithful = False
    insists_on_min_length = False  # even where that is over half of the document
    precision: Precision = "auto"  # of the entailment model, in faithful decoding
    focus: Focus | None = None
    takes_requests = False  # it can be told in words what to write about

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

    def aim_at(self, sentences: int) -> None:
        """For new text: write about so many sentences from now on."""

    def focus_on(self, focus: Focus) -> None:
        self.focus = focus

    def describe(self) -> dict[str, Any]:
        """The settings that it searches with, for the table's provenance."""
        return {}

    def log_truncation(self) -> None:
        """Say how many of the documents were cut to fit."""

    def write(self, rows: list[Row]) -> list[Row]:
        examples = list(map(self.read, rows))
        is_short = list(map(self.is_too_short, examples))
        rest = [example for example, short in zip(examples, is_short, strict=True) if not short]
        written = iter(self._most_faithful(rest) if self.faithful else self._likeliest(rest))
        return [self.quote(row) if short else next(written) for row, short in zip(rows, is_short, strict=True)]

    def quote(self, row: Row) -> Row:
        return {"summary": one_sentence_a_line(row["document"]), "cut_off": False}

    def _likeliest(self, examples: list[Row]) -> list[Row]:
        return [self._on_focus(found)[0] for found in self.best(examples, EVERY_BEAM if self.focus else 1)]

    def _most_faithful(self, examples: list[Row]) -> list[Row]:
        found = self.best(examples, EVERY_BEAM)
        supports = [Support(example["document"]) for example in examples]
        # Most summaries invent nothing, and are spared a second search.
        again = [place for place, support in enumerate(supports) if support.invents(found[place][0]["summary"])]
        for place, guarded in zip(again, self.best_guarded([examples[place] for place in again]), strict=True):
            found[place] += guarded
        found = [self._on_focus(list(map(_whole_sentences, results))) for results in found]
        vetted = vet(supports, [[result["summary"] for result in results] for results in found], self._supports)
        return [results[place] | {"summary": text} for results, (place, text) in zip(found, vetted, strict=True)]

    def _on_focus(self, results: list[Row]) -> list[Row]:
        return [result for result in results if self.focus and self.focus.is_in(result["summary"])] or results

    def _supports(self, cases: Sequence[Case]) -> list[bool]:
        return self._judge(cases)

    @cached_property
    def _judge(self) -> Judge:
        """Loaded when a sentence first needs it, which a copied one does not."""
        from pipeline_steps.checking.nli import SupportJudge

        return SupportJudge(NliSettings(), self.precision).supports


def _whole_sentences(result: Row) -> Row:
    """Each once. Half a sentence can say what the whole does not; if it is all there is, it shows that it was cut."""
    *whole, last = result["summary"].split("\n")
    is_cut = result.get("cut_off") and last and not ends_sentence(last)
    lines = (whole or [f"{last}..."]) if is_cut else [*whole, last]
    return result | {"summary": "\n".join(dict.fromkeys(lines))}


class EachDocument(Writer):
    """For a system that makes one summary from one row."""

    def __init__(self, summarize: Callable[[Row], str]) -> None:
        self.summarize = summarize

    def best(self, examples: list[Row], count: int) -> list[list[Row]]:
        return [[{"summary": self.summarize(row)}] for row in examples]
