"""Finding the sentences of a document that bear on a claim, by the words that they share."""

import heapq
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby, islice, pairwise

from pipeline_steps.checking.wording import closed, in_words, is_completed, repeats_lead, tidy
from pipeline_steps.text.function_words import FUNCTION_WORDS
from pipeline_steps.text.stemming import stem
from pipeline_steps.text.structure import Sentence, read_sentences
from pipeline_steps.text.words import words

# Negations and quantifiers are not among them, as they are in the oracle's list: here they change a claim.
_COMMON = (
    "a an the and or but of to in on at by for with from as that this these those it its he she they his her "
    "their him them who which is are was were be been being has have had will would do does did s say says "
    "said also"
)
COMMON_STEMS = frozenset(map(stem, _COMMON.split()))
_REFERS_BACK = re.compile(
    r"\W*(?:(?:and|but) )?(?:he|she|his|her|they|their|it|its|this|that|these|those|yes|no)\b", re.I
)
_PAIR_WEIGHT = 0.5
_LEAST_GAIN = 0.08
_MOST_SOURCES = 4
_MOST_ANTECEDENTS = 2
_LONG_WORD = 10  # characters; a longer one costs a model as much as several

Term = str | tuple[str, str]


def stems(text: str) -> list[str]:
    return list(map(stem, words(text)))


def _terms(tokens: list[str]) -> list[Term]:
    return list(dict.fromkeys([*(t for t in tokens if t not in COMMON_STEMS), *pairwise(tokens)]))


class SentenceIndex:
    """The sentences of one source or several, numbered straight through."""

    def __init__(self, *texts: str) -> None:
        self.read: list[Sentence] = []
        self.origins: list[int] = []  # each sentence's source
        for origin, text in enumerate(texts):
            first = len(self.read)
            for sentence in read_sentences(text):
                shifted = first and sentence.parent is not None
                self.read.append(replace(sentence, parent=first + (sentence.parent or 0)) if shifted else sentence)
            self.origins += [origin] * (len(self.read) - first)
        self.sentences = [sentence.plain.text for sentence in self.read]
        self.worded = [in_words(sentence, self.read) for sentence in self.read]
        self.stems = [stems(f"{one.label} {self._with_lead(number)}") for number, one in enumerate(self.read)]
        self.opening = range(len(self.read))[:1]
        self.holders: dict[Term, list[int]] = defaultdict(list)
        for number, tokens in enumerate(self.stems):
            for term in _terms(tokens):
                self.holders[term].append(number)

    def sources(self, claim: list[str]) -> list[int]:
        """The few sentences that together cover most of the claim, the best first."""
        left = self._weights(claim)
        return list(islice(self._covering(left, _LEAST_GAIN * sum(left.values())), _MOST_SOURCES))

    def context(self, claim: list[str], sources: list[int], budget: int) -> list[int]:
        """The sources and what best explains them, up to `budget` words, in the document's order."""
        weights = self._weights(claim)
        related = [number for number, _ in self._best(weights, budget)]
        covered = {word for number in sources for word in self.stems[number]}
        missing: dict[Term, float] = {word: weights[word] for word in claim if word in weights and word not in covered}
        before = [number - 1 for number in sources if number]
        after = [number + 1 for number in sources if number + 1 < len(self.read)]
        by_need = [
            *sources,
            *(earlier for number in sources for earlier in self.antecedents(number)),
            *(number for number in after if self.sentences[number - 1].endswith("?")),
            *islice(self._covering(missing, 0), 2),
            *before[:1],
            *self.opening,  # it says what the text is about
            *related[:4],
            *after[:1],
            *before,
            *related,
            *range(min(len(self.read), budget)),
        ]
        chosen: list[int] = []
        for number in dict.fromkeys(by_need):
            size = max(len(self.stems[number]) + 1, len(self.worded[number]) // _LONG_WORD)
            if size <= budget or not chosen:
                chosen.append(number)
                budget -= size
        return sorted(chosen)

    def antecedents(self, number: int) -> Iterator[int]:
        """The sentences before one that opens with "He" or "Yes", back to one that does not."""
        for earlier in range(number - 1, max(number - 1 - _MOST_ANTECEDENTS, -1), -1):
            refers_back = _REFERS_BACK.match(self.read[earlier + 1].body.text)
            if not refers_back or self.origins[earlier] != self.origins[number]:
                return
            yield earlier

    def leads(self, number: int) -> Iterator[int]:
        """What a sentence stands under, the nearest first."""
        while (parent := self.read[number].parent) is not None:
            yield (number := parent)

    def with_leads(self, numbers: list[int]) -> list[int]:
        """These sentences, then the lines that complete the list items and table rows among them."""
        parents = (self.read[number].parent for number in numbers if is_completed(self.read[number], self.read))
        return list(dict.fromkeys([*numbers, *(parent for parent in parents if parent is not None)]))

    def passage(self, numbers: Iterable[int]) -> str:
        """These sentences as prose, none of them without its heading or its speaker."""
        chosen = {n for number in numbers for n in (number, *self.leads(number))}
        # Alone, "The policy covers:" would seem to lead to whatever is quoted next.
        alone = chosen - {self.read[number].parent for number in chosen} - {len(self.read) - 1}
        chosen |= {n + 1 for n in alone if self.read[n + 1].parent == n and is_completed(self.read[n + 1], self.read)}
        repeated = {self.read[n].parent for n in chosen if is_completed(self.read[n], self.read)}
        parts = []
        for number in sorted(chosen - repeated):
            label, text = self.read[number].label, closed(self._with_lead(number))
            goes_on = number - 1 in chosen and self.read[number - 1].label == label
            parts.append(f"{label}: {text}" if label and not goes_on and not text.startswith(f"{label}:") else text)
        return tidy(" ".join(parts))

    def quote(self, number: int) -> str:
        """A sentence as it was written, on one line, with its speaker or with the words that it completes."""
        sentence = self.read[number]
        if is_completed(sentence, self.read):
            return self.passage([number])
        text = " ".join(sentence.body.text.split())
        return f"{sentence.label}: {text}" if sentence.label else text

    def coverage(self, claim: list[str], numbers: Iterable[int]) -> float:
        """The share of the claim's content words that these sentences hold."""
        content = set(claim) - COMMON_STEMS
        held = content.intersection(word for number in numbers for word in self.stems[number])
        return len(held) / (len(content) or 1)

    def novel_pairs(self, claim: list[str]) -> float:
        """The share of the claim's adjacent words that stand side by side in no sentence."""
        pairs: list[Term] = [*pairwise(claim)] or [*claim]
        return sum(pair not in self.holders for pair in pairs) / len(pairs)

    def novel_run(self, claim: str) -> int:
        """The most content words in a row that no sentence holds. What is made up comes in phrases."""
        content = (stem(word) for word in words(claim) if word not in FUNCTION_WORDS)
        known = (word in self.holders for word in content if word not in COMMON_STEMS)
        return max((len(list(run)) for is_known, run in groupby(known) if not is_known), default=0)

    def _with_lead(self, number: int) -> str:
        sentence, text = self.read[number], self.worded[number]
        if sentence.parent is None or not repeats_lead(sentence, self.read):
            return text
        return f"{self._with_lead(sentence.parent).rstrip(':')}: {text}"

    def _covering(self, left: dict[Term, float], least_gain: float) -> Iterator[int]:
        """Again and again, the sentence that holds most of the terms that are left."""
        while left:
            [(best, gain)] = self._best(left, 1)
            if gain < least_gain:
                return
            yield best
            for term in _terms(self.stems[best]):
                left.pop(term, None)

    def _weights(self, claim: list[str]) -> dict[Term, float]:
        """Rare terms count most."""
        return {
            term: math.log(1 + len(self.read) / len(self.holders[term])) * (_PAIR_WEIGHT if type(term) is tuple else 1)
            for term in _terms(claim)
            if term in self.holders
        }

    def _best(self, weights: dict[Term, float], count: int) -> list[tuple[int, float]]:
        gains: dict[int, float] = defaultdict(float)
        for term, weight in weights.items():
            for number in self.holders[term]:
                gains[number] += weight
        return heapq.nsmallest(count, gains.items(), key=lambda item: (-item[1], item[0]))
