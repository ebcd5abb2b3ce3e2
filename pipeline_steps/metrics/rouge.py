"""ROUGE-1, -2 and -L exactly as `ROUGE-1.5.5.pl -n 2 -m` gives them, on a 0-1 scale.

`rouge-score-rs` counts the matches. The tokens, the stems, the pooling and the rounding are the script's.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from string import ascii_letters, digits
from typing import NamedTuple

from rouge_score_rs.rouge_scorer import RougeScorer

from pipeline_steps.text.stemming import stem

# A text as sentences of tokens from `tokenize`.
Sentences = Sequence[Sequence[str]]

# The script keeps ASCII letters and digits. Every other byte parts words.
_KEEP = bytes(ord(c.lower() if c in ascii_letters + digits else " ") for c in map(chr, range(256)))
_JOINER = re.compile("[^a-z0-9]")
_all_three = RougeScorer(["rouge1", "rouge2", "rougeLsum"]).score
_subsequences = RougeScorer(["rougeLsum"]).score


class Score(NamedTuple):
    recall: float
    precision: float
    f1: float


class _Stems(dict[bytes, str]):
    """A plain dictionary is read in half the time of `lru_cache`."""

    def __missing__(self, word: bytes) -> str:
        if len(self) > 1 << 18:
            self.clear()
        found = stem(word.decode())
        # A few of WordNet's base forms, such as comic_strip, would be split when the matches are counted.
        found = self[word] = found if found.isalnum() else _JOINER.sub("00", found)
        return found


_stem_of = _Stems().__getitem__


def tokenize(text: str) -> list[str]:
    """The stemmed tokens."""
    return list(map(_stem_of, text.encode("ascii", "replace").translate(_KEEP).split()))


def rouge(candidate: Sentences, references: Sequence[Sentences]) -> tuple[Score, Score, Score]:
    """ROUGE-1, -2 and -L. Matches and lengths are pooled over the references, as the script does."""
    text, size = _joined(candidate), sum(map(len, candidate))
    pairs = max(size - 1, 0)
    hits1 = hits2 = hits_l = length1 = length2 = 0
    for reference in references:
        found, length = _all_three(_joined(reference), text), sum(map(len, reference))
        hits1 += round(found["rouge1"].precision * size)
        hits2 += round(found["rouge2"].precision * pairs)
        hits_l += round(found["rougeLsum"].precision * size)
        length1 += length
        length2 += max(length - 1, 0)
    count = len(references)
    return (
        _score(hits1, length1, size * count),
        _score(hits2, length2, pairs * count),
        _score(hits_l, length1, size * count),
    )


def rouge_l(candidate: Sentences, reference: Sentences) -> Score:
    """Summary-level ROUGE-L. Scoring many candidates in a row against one reference is quick."""
    text, vocabulary, length = _prepared(tuple(map(tuple, reference)))
    if vocabulary.isdisjoint(chain.from_iterable(candidate)):
        return Score(0.0, 0.0, 0.0)
    hits = round(_subsequences(text, _joined(candidate))["rougeLsum"].recall * length)
    return _score(hits, length, sum(map(len, candidate)))


@lru_cache(maxsize=4)
def _prepared(reference: Sentences) -> tuple[str, set[str], int]:
    return _joined(reference), set(chain.from_iterable(reference)), sum(map(len, reference))


def _joined(sentences: Sentences) -> str:
    return "\n".join(map(" ".join, sentences))


@lru_cache(maxsize=1 << 16)
def _score(hits: int, reference_length: int, candidate_length: int) -> Score:
    if not hits:
        return Score(0.0, 0.0, 0.0)
    # The script rounds recall and precision before it combines them.
    recall, precision = round(hits / reference_length, 5), round(hits / candidate_length, 5)
    return Score(recall, precision, round(precision * recall / (0.5 * precision + 0.5 * recall or 1), 5))
