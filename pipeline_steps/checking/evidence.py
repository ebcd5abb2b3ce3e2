"""Finding the sentences of a document that bear on a claim, by the words that they share."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from pipeline_steps.text.sentences import Span, prose_spans
from pipeline_steps.text.stemming import stem
from pipeline_steps.text.words import words

# Negations and quantifiers are not among them, as they are in the oracle's list: here they change a claim.
_COMMON = (
    "a an the and or but of to in on at by for with from as that this these those it its he she they his her "
    "their him them who which is are was were be been being has have had will would do does did s say says "
    "said also"
)
FUNCTION_WORDS = frozenset(map(stem, _COMMON.split()))
# Text without full stops is read in pieces, each of which fits a model's window.
_PIECE = re.compile(r"\S.{0,598}(?:\S(?!\S)|$)|\S{1,600}", re.DOTALL)
_PAIR_WEIGHT = 0.5
_LEAST_GAIN = 0.08
_MOST_SOURCES = 4

Term = str | tuple[str, str]


def stems(text: str) -> list[str]:
    return list(map(stem, words(text)))


def pieces(text: str, spans: list[Span]) -> Iterator[Span]:
    return (Span(*piece.span()) for span in spans for piece in _PIECE.finditer(text, *span))


def _terms(tokens: list[str]) -> list[Term]:
    return list(dict.fromkeys([*(t for t in tokens if t not in FUNCTION_WORDS), *pairwise(tokens)]))


class SentenceIndex:
    def __init__(self, document: str) -> None:
        self.spans = list(pieces(document, prose_spans(document)))
        self.sentences = [document[start:end] for start, end in self.spans]
        self.stems = list(map(stems, self.sentences))
        self.opening = range(len(self.spans))[:1]
        self.holders: dict[Term, list[int]] = defaultdict(list)
        for number, tokens in enumerate(self.stems):
            for term in _terms(tokens):
                self.holders[term].append(number)

    def sources(self, claim: list[str]) -> list[int]:
        """The few sentences that together cover most of the claim, the best first."""
        left = self._weights(claim)
        least = _LEAST_GAIN * sum(left.values())
        chosen: list[int] = []
        while left and len(chosen) < _MOST_SOURCES:
            best, gain = self._ranked(left)[0]
            if gain < least:
                break
            chosen.append(best)
            for term in _terms(self.stems[best]):
                left.pop(term, None)
        return chosen

    def context(self, claim: list[str], sources: list[int], budget: int) -> list[int]:
        """The sources and what best explains them, up to `budget` words, in the document's order."""
        related = [number for number, _ in self._ranked(self._weights(claim))]
        # The sentence before a source says who "he" is, and a text's opening says what it is about.
        before = [number - 1 for number in sources if number]
        leading = range(min(len(self.spans), budget))
        chosen: list[int] = []
        for number in dict.fromkeys([*sources, *before[:1], *self.opening, *related[:4], *before, *related, *leading]):
            size = len(self.stems[number]) + 1
            if size <= budget or not chosen:
                chosen.append(number)
                budget -= size
        return sorted(chosen)

    def novel_pairs(self, claim: list[str]) -> float:
        """The share of the claim's adjacent words that stand side by side in no sentence."""
        pairs: list[Term] = [*pairwise(claim)] or [*claim]
        return sum(pair not in self.holders for pair in pairs) / len(pairs)

    def _weights(self, claim: list[str]) -> dict[Term, float]:
        """Rare terms count most."""
        return {
            term: math.log(1 + len(self.spans) / len(self.holders[term])) * (_PAIR_WEIGHT if type(term) is tuple else 1)
            for term in _terms(claim)
            if term in self.holders
        }

    def _ranked(self, weights: dict[Term, float]) -> list[tuple[int, float]]:
        gains: dict[int, float] = defaultdict(float)
        for term, weight in weights.items():
            for number in self.holders[term]:
                gains[number] += weight
        return sorted(gains.items(), key=lambda item: (-item[1], item[0]))
