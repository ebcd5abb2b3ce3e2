"""What follows from a document's quantities, and what each of them belongs to.

Among enough numbers, some sum or ratio fits any claim. So a sum must come from one sentence, and a ratio from
quantities that stand beside the claim's own words.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import Literal, NamedTuple

from pipeline_steps.text.function_words import FUNCTION_WORDS
from pipeline_steps.text.quantities import Quantity
from pipeline_steps.text.stemming import stem
from pipeline_steps.text.words import words

_SENTENCE_END = re.compile(r"[.!?]\s|\n")
_CLAUSE_END = re.compile(r"[.!?,;]\s|[\n|()]|\s(?:and|but|while|whereas|with)\s")
_CLAUSE_REACH = 80  # characters
_MOST_PER_WORD = 20  # quantities; a word that stands beside more tells none of them apart
_LONGEST_LIST = 12
_POINTS = {"percentage_point": 1, "basis_point": 100}


class Clause(NamedTuple):
    """The stems on each side of a quantity."""

    before: frozenset[str]
    after: frozenset[str]

    @property
    def stems(self) -> frozenset[str]:
        return self.before | self.after


class Working(NamedTuple):
    """A result, and the document's quantities that give it."""

    value: float
    kind: Literal["sum", "change", "share"]
    operands: tuple[Quantity, ...]  # the parts, the old and the new, or the part and the whole


def clause_around(text: str, start: int, end: int) -> Clause:
    before = _CLAUSE_END.split(text[max(start - _CLAUSE_REACH, 0) : start])[-1]
    after = _CLAUSE_END.split(text[end : end + _CLAUSE_REACH])[0]
    return Clause(_stems(before), _stems(after))


def _stems(text: str) -> frozenset[str]:
    return frozenset(stem(word) for word in words(text) if word.isalpha() and word not in FUNCTION_WORDS)


def lists_of(text: str, quantities: list[Quantity]) -> Iterator[list[Quantity]]:
    """The quantities that share a sentence and a measure, where there are several."""
    groups: dict[tuple[int, str], list[Quantity]] = defaultdict(list)
    sentence = end = 0
    for quantity in quantities:
        sentence += bool(_SENTENCE_END.search(text, end, quantity.start))
        end = quantity.end
        if quantity.measure:
            groups[sentence, quantity.measure].append(quantity)
    return (group for group in groups.values() if 1 < len(group) <= _LONGEST_LIST)


class Arithmetic:
    def __init__(self, document: str, quantities: list[Quantity]) -> None:
        self.document, self.quantities = document, quantities

    def total(self, claim: Quantity) -> Working | None:
        return self._totals.get((claim.measure, claim.value))

    def differences(self, clause: Clause, measure: str) -> list[Working]:
        """By how much the things in the clause changed. Percentages change by points."""
        factor, wanted = (_POINTS[measure], "per_cent") if measure in _POINTS else (1, measure)
        return [
            Working(round(factor * abs(new.value - old.value), 9), "change", (old, new))
            for old, new in self._changes_of(clause)
            if new.measure == wanted
        ]

    def ratios(self, clause: Clause, is_change: bool) -> list[Working]:
        """By what share the things in the clause changed, or what share its first thing is of its last."""
        if is_change:
            changes = ((old, new) for old, new in self._changes_of(clause) if old.value)
            return [Working(abs(new.value / old.value - 1), "change", (old, new)) for old, new in changes]
        parts, wholes = (self._beside(stems) for stems in (clause.before - clause.after, clause.after))
        return [
            Working(part.value / whole.value, "share", (part, whole))
            for part in parts
            for whole in wholes
            if part.measure == whole.measure != "per_cent" and part.value < whole.value
        ]

    def are_swapped(self, first: Quantity, second: Quantity, text: str) -> bool:
        """Whether each of two quantities in `text` stands beside the words that the document gives the other."""
        ours = [clause_around(text, one.start, one.end).stems for one in (first, second)]
        theirs = [self._stems_beside.get((one.measure, one.value)) for one in (first, second)]
        if not theirs[0] or not theirs[1]:
            return False
        only_first, only_second = theirs[0] - theirs[1], theirs[1] - theirs[0]
        return len(ours[0] & only_second) > len(ours[0] & only_first) == 0 and (
            len(ours[1] & only_first) > len(ours[1] & only_second) == 0
        )

    @cached_property
    def _totals(self) -> dict[tuple[str, float], Working]:
        totals = {}
        for group in lists_of(self.document, self.quantities):
            parts = tuple(one for one in group if one.role not in ("from", "to"))
            for count in range(2, len(parts) + 1):
                total = round(sum(one.value for one in parts[:count]), 9)
                totals[group[0].measure, total] = Working(total, "sum", parts[:count])
        return totals

    @cached_property
    def _changes(self) -> dict[int, tuple[Quantity, Quantity]]:
        """The old and the new quantity, by the start of either."""
        changes = {}
        for first, second in pairwise(one for one in self.quantities if one.role):
            near = not _SENTENCE_END.search(self.document, first.end, second.start)
            if near and {first.role, second.role} == {"from", "to"}:
                changes[first.start] = changes[second.start] = (
                    (first, second) if first.role == "from" else (second, first)
                )
        return changes

    def _changes_of(self, clause: Clause) -> list[tuple[Quantity, Quantity]]:
        return [self._changes[one.start] for one in self._beside(clause.stems) if one.start in self._changes]

    @cached_property
    def _clauses(self) -> list[frozenset[str]]:
        return [clause_around(self.document, one.start, one.end).stems for one in self.quantities]

    @cached_property
    def _stems_beside(self) -> dict[tuple[str, float], set[str]]:
        stems: dict[tuple[str, float], set[str]] = defaultdict(set)
        for quantity, clause in zip(self.quantities, self._clauses, strict=True):
            stems[quantity.measure, quantity.value] |= clause
        return stems

    @cached_property
    def _by_stem(self) -> dict[str, list[int]]:
        indices = defaultdict(list)
        for index, (quantity, clause) in enumerate(zip(self.quantities, self._clauses, strict=True)):
            for word in clause if quantity.measure or quantity.role else ():
                indices[word].append(index)
        return {word: found for word, found in indices.items() if len(found) <= _MOST_PER_WORD}

    def _beside(self, stems: frozenset[str]) -> list[Quantity]:
        """The quantities whose clauses share the most of these stems."""
        shared = Counter(index for word in stems for index in self._by_stem.get(word, ()))
        most = max(shared.values(), default=0)
        return [self.quantities[index] for index, count in shared.items() if count == most]
