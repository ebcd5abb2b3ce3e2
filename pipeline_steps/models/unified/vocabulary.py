"""The words that the models know, and the ids through which they copy the others."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path

import pyarrow as pa

from pipeline_steps.models.unified.words import normal_form, written_words
from pipeline_steps.tables import Provenance, Row, read_rows, write_table

FILE = "vocabulary.parquet"
SCHEMA = pa.schema([("word", pa.string()), ("written", pa.string()), ("count", pa.int64())])
UNKNOWN, START, END = range(3)
# No text is cut into these words.
_MARKERS = ("<unknown>", "<start>", "<end>")
# A capital after these says nothing about a word's own spelling.
BEFORE_CAPITAL = frozenset((".", "!", "?", ":", '"', "'"))


class Vocabulary:
    """Row i is word i: the `word`, how it is usually `written` inside a sentence, and its `count`."""

    def __init__(self, rows: list[Row]) -> None:
        self.rows = rows
        self.ids = {row["word"]: index for index, row in enumerate(rows)}

    @classmethod
    def count(cls, texts: Iterable[str], size: int) -> "Vocabulary":
        """The most frequent words, `size` with the markers. Ties go by the alphabet."""
        anywhere: Counter[str] = Counter()
        inside: Counter[str] = Counter()
        for line in (line for text in texts for line in text.splitlines()):
            words = written_words(line)
            anywhere.update(words)
            inside.update(word for last, word in pairwise(words) if normal_form(last) not in BEFORE_CAPITAL)
        counts: Counter[str] = Counter()
        commonest_form: dict[str, str] = {}
        for written in sorted(anywhere, key=lambda written: (-inside[written], -anywhere[written], written)):
            counts[normal_form(written)] += anywhere[written]
            commonest_form.setdefault(normal_form(written), written)
        kept = sorted(counts, key=lambda word: (-counts[word], word))[: size - len(_MARKERS)]
        return cls([{"word": w, "written": commonest_form.get(w, w), "count": counts[w]} for w in (*_MARKERS, *kept)])

    @classmethod
    def load(cls, folder: Path) -> "Vocabulary":
        return cls(list(read_rows(folder / FILE)))

    def save(self, folder: Path, provenance: Provenance) -> None:
        write_table(folder / FILE, self.rows, SCHEMA, provenance)

    def __len__(self) -> int:
        return len(self.rows)

    def copyable(self, source: Sequence[str]) -> dict[str, int]:
        """One document's extended ids: its unknown words, numbered on from the vocabulary's last."""
        unknown = dict.fromkeys(word for word in source if word not in self.ids)
        return {word: index for index, word in enumerate(unknown, len(self))}

    def encode(self, words: Iterable[str], copyable: dict[str, int]) -> list[int]:
        return [self.ids.get(word) or copyable.get(word, UNKNOWN) for word in words]
