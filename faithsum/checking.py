"""Checking summaries against their sources, from Python."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from faithsum.texts import as_text, require_english_claims
from pipeline_steps.checking.repair import without_failures
from pipeline_steps.checking.verdicts import CheckedSummary
from pipeline_steps.config.metrics import NliSettings, ScoringSettings
from pipeline_steps.config.precision import Precision
from pipeline_steps.errors import UserError
from pipeline_steps.metrics.catalog import stand_ins
from pipeline_steps.progress import in_blocks
from pipeline_steps.text.language import require_english

if TYPE_CHECKING:
    from pipeline_steps.checking.nli import SupportJudge

Sources = str | Sequence[str]
PAIRS_PER_BLOCK = 48


def check(
    document: Sources,
    summary: str,
    *,
    model: str = NliSettings.model,
    precision: Precision = "auto",
    any_language: bool = False,
) -> CheckedSummary:
    """Judge each sentence of `summary` against `document`, or against a list of documents.

    `model` is an entailment classifier, by hub name or folder. It is loaded once, on the first call. Bad input
    raises `UserError`, and so does text that is not in English, unless `any_language` is set.
    """
    return Checker(model, precision).check([_one_pair(document, summary, any_language)])[0]


def check_all(
    pairs: Iterable[tuple[Sources, str] | Mapping[str, Any]],
    *,
    model: str = NliSettings.model,
    precision: Precision = "auto",
    any_language: bool = False,
) -> list[CheckedSummary]:
    """As `check`, in batches, for (document, summary) pairs, mappings with those keys, or a pandas table.

    All are read before the model loads. An empty summary is no error here: it claims nothing, and does not pass.
    """
    rows = pairs.to_dict("records") if hasattr(pairs, "columns") and hasattr(pairs, "to_dict") else pairs
    if isinstance(rows, str | Mapping) or not isinstance(rows, Iterable):
        raise UserError("check_all takes a list of (document, summary) pairs. For one, call check.")
    read = [
        read_pair(*_unpacked(row, number), f"Pair {number}: the", any_language) for number, row in enumerate(rows, 1)
    ]
    checker = Checker(model, precision)
    with closing(in_blocks(read, PAIRS_PER_BLOCK, len(read))) as blocks:
        return [checked for block in blocks for checked in checker.check(block)]


def repair(
    document: Sources,
    summary: str,
    *,
    model: str = NliSettings.model,
    precision: Precision = "auto",
    any_language: bool = False,
) -> str:
    """The summary without what fails `check`. The result passes `check`, or is empty."""
    checker, pairs = Checker(model, precision), [_one_pair(document, summary, any_language)]
    return checker.repair(pairs, checker.check(pairs))[0]


class Pair(NamedTuple):
    sources: Sequence[str]
    summary: str


@dataclass(frozen=True)
class Checker:
    model: str
    precision: Precision

    @property
    def stand_in(self) -> str | None:
        return stand_ins(["nli"], ScoringSettings(nli=NliSettings(model=self.model))).get("nli")

    def check(self, pairs: Sequence[Pair]) -> list[CheckedSummary]:
        from faithsum.guest import as_guest  # imports torch, which bad input need not wait for

        with as_guest():
            verdicts = _judge(NliSettings(model=self.model), self.precision).judge(pairs)
        return [CheckedSummary(sentences, self.stand_in) for sentences in verdicts]

    def repair(self, pairs: Sequence[Pair], results: Sequence[CheckedSummary]) -> list[str]:
        """What is left is judged again, since a "he" may mean someone else once the sentence before it is gone."""
        summaries = [pair.summary for pair in pairs]
        latest = dict(enumerate(results))
        while failed := {n: checked for n, checked in latest.items() if not checked.supported}:
            for n, checked in failed.items():
                summaries[n] = without_failures(summaries[n], checked)
            again = {n: Pair(pairs[n].sources, summaries[n]) for n in failed if summaries[n]}
            latest = dict(zip(again, self.check(list(again.values())) if again else [], strict=True))
        return summaries


def read_pair(document: Any, summary: Any, start: str, any_language: bool) -> Pair:
    """`start` is how an error's message begins, before "document" or "summary"."""
    several = isinstance(document, Iterable) and not isinstance(document, str | bytes | Mapping)
    given = list(document) if several else [document]
    if not given:
        raise UserError(f"{start} list of documents is empty. Give at least one.")
    names = [f"{start} document at index {n}" if several else f"{start} document" for n in range(len(given))]
    sources = [read_source(text, name, any_language) for text, name in zip(given, names, strict=True)]
    summary = as_text(summary, f"{start} summary")
    if not any_language:
        require_english_claims(summary, sources, f"{start} summary")
    return Pair(sources, summary)


def read_source(value: Any, what: str, any_language: bool) -> str:
    require_words(text := as_text(value, what), what)
    if not any_language:
        require_english(text, what)
    return text


def require_words(text: str, what: str) -> None:
    if not any(map(str.isalnum, text)):
        raise UserError(f"{what} holds no words. Give its text.")


def _one_pair(document: Any, summary: Any, any_language: bool) -> Pair:
    pair = read_pair(document, summary, "The", any_language)
    require_words(pair.summary, "The summary")
    return pair


def _unpacked(row: Any, number: int) -> tuple[Any, Any]:
    match row:
        case {"document": document, "summary": summary} | [document, summary]:
            return document, summary
    raise UserError(f"Pair {number} is not a document and a summary. Give a tuple of two, or a dict with those keys.")


@lru_cache(maxsize=1)
def _judge(settings: NliSettings, precision: Precision) -> "SupportJudge":
    from pipeline_steps.checking.nli import SupportJudge

    return SupportJudge(settings, precision)
