"""Finding a document among those of other splits, though it was saved or framed differently.

Two documents are copies if, in their letters and digits alone, nearly all of the shorter stands in the longer,
and the longer adds at most half as much again. Documents that share boilerplate each have text of their own, so
they are not. A min-hash sketch names the few documents worth comparing, which keeps the time linear.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from tempfile import TemporaryFile

import numpy as np

_RUN = 16  # characters that must agree in a row
_MOST_OWN_CHARACTERS, _MOST_OWN_SHARE = 30, 0.02  # of the shorter, such as another dateline
_BINS, _LEAST_EQUAL_BINS, _MOST_COMPARED = 32, 8, 3
_EMPTY = np.iinfo(np.uint32).max
_NOT_LETTERS = bytes(code for code in range(128) if not chr(code).isalnum())
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]+")


class KnownDocuments:
    """Takes about 500 bytes a document. Their texts wait on disk."""

    def __init__(self, documents: Iterable[str], folder: str | None = None) -> None:
        self._texts, self._ends, sketches = TemporaryFile(dir=folder), [0], bytearray()  # noqa: SIM115
        self._exact: set[int] = set()  # a sketch can miss even these, in documents that are mostly boilerplate
        for letters in map(letters_of, documents):
            self._exact.add(hash(letters))
            self._ends.append(self._ends[-1] + self._texts.write(letters))
            sketches += _sketch(letters).tobytes()
        self._sketches = np.frombuffer(sketches, np.uint32).reshape(-1, _BINS)
        self._order = np.argsort(self._sketches, axis=None, kind="stable").astype(np.uint32)
        self._sorted = self._sketches.ravel()[self._order]

    def close(self) -> None:
        self._texts.close()

    def holds(self, document: str) -> bool:
        if hash(letters := letters_of(document)) in self._exact:
            return True
        sketch = _sketch(letters)
        values = sketch[sketch != _EMPTY]
        # A value that many documents share is boilerplate, and says little about which one this is.
        votes: Counter[int] = Counter()
        for first, last in zip(
            self._sorted.searchsorted(values), self._sorted.searchsorted(values, "right"), strict=True
        ):
            for place in self._order[first:last][:_MOST_COMPARED]:
                votes[int(place) // _BINS] += 1 / (last - first)
        return any(
            np.isin(values, self._sketches[index]).sum() >= _LEAST_EQUAL_BINS / _BINS * len(values)
            and are_copies(letters, self._text(index))
            for index, _ in votes.most_common(_MOST_COMPARED)
        )

    def _text(self, index: int) -> bytes:
        self._texts.seek(self._ends[index])
        return self._texts.read(self._ends[index + 1] - self._ends[index])


def letters_of(document: str) -> bytes:
    """Without case, spacing, punctuation or accents. A text that has no letter stays as it is."""
    text = document if document.isascii() else _BEYOND_ASCII.sub(_plain_letters, document)
    return text.lower().encode().translate(None, _NOT_LETTERS) or document.encode()


def are_copies(first: bytes, second: bytes) -> bool:
    shorter, longer = sorted((first, second), key=len)
    if len(shorter) <= _RUN or 2 * len(longer) > 3 * len(shorter):
        return shorter == longer
    covered = np.convolve(np.isin(_runs(shorter), _runs(longer)), np.ones(_RUN, bool))
    return len(shorter) - covered.sum() <= min(_MOST_OWN_CHARACTERS, _MOST_OWN_SHARE * len(shorter))


def _plain_letters(characters: re.Match[str]) -> str:
    text = characters[0]
    with suppress(UnicodeError):  # UTF-8 that was once read as Windows-1252
        text = text.encode("cp1252").decode()
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text)))


def _runs(letters: bytes) -> np.ndarray:
    """A hash of the run that starts at each place."""
    letters = letters.ljust(_RUN)
    eights: np.ndarray = np.ndarray(len(letters) - 7, "<u8", letters, strides=1)
    mixed = eights[:-8] * np.uint64(0x9E3779B97F4A7C15)
    return ((mixed ^ (mixed >> np.uint64(32))) + eights[8:]) * np.uint64(0xC2B2AE3D27D4EB4F)


def _sketch(letters: bytes) -> np.ndarray:
    """The least hash in each of a number of bins."""
    hashes = _runs(letters)
    hashes = ((hashes ^ (hashes >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9) >> np.uint64(32)).astype(np.uint32)
    sketch = np.full(_BINS, _EMPTY, np.uint32)
    np.minimum.at(sketch, hashes % _BINS, hashes)
    return sketch
