"""A question, a name or a topic that a summary is to be about. It is found in a document by its words."""

import re
from collections.abc import Iterator

from pipeline_steps.checking.evidence import SentenceIndex, stems
from pipeline_steps.errors import UserError
from pipeline_steps.tables import Row
from pipeline_steps.text.function_words import FUNCTION_WORDS
from pipeline_steps.text.sentences import prose_spans
from pipeline_steps.text.stemming import stem

_WORD = re.compile(r"[^\W_]+")
# These ask, and name nothing that a document would hold.
_ASKING = frozenset(stems("s say said tell happen mention discuss regarding document text article summarize long"))
_LEAST_WORDS = 160  # a model that is given less has nothing to leave out
_MOST_PAIRS = 8
_CONFIDENCE = 4.0  # a certain pair's is 1. Less often misses the focus, and more makes a model repeat itself


class Focus:
    def __init__(self, text: str) -> None:
        self.text = " ".join(text.split())
        # In capitals, "US" and "WHO" are names.
        words = [word for word in _WORD.findall(text) if _is_short_name(word) or word.casefold() not in FUNCTION_WORDS]
        self.words = {stem(word.casefold()): word for word in words if stem(word.casefold()) not in _ASKING}
        if not self.words:
            raise UserError(f'The focus "{self.text}" names nothing to look for. Give a name, a topic or a question.')

    def lacking(self, text: str) -> list[str]:
        """Its words that the text lacks, if that is most of them, or the last word of a name. Otherwise none."""
        held = set(stems(text))
        missing = [word for term, word in self.words.items() if term not in held]
        if names := self.names:
            return missing if names[-1] in missing else []
        return missing if 2 * len(missing) > len(self.words) else []

    @property
    def names(self) -> list[str]:
        """A phrase's first word may have its capital for being the first."""
        named = [word for word in self.words.values() if word[0].isupper()]
        return named if len(named) == len(self.words) else [w for w in named if not self.text.startswith(w)]

    def is_in(self, text: str) -> bool:
        return not self.lacking(text)

    def excerpt(self, document: str) -> str:
        """The opening, which says what the text is about, and the sentences on the focus amid their neighbours."""
        index = SentenceIndex(document)
        found = self._sentences(index)
        chosen = {*index.opening, *(n for number in found for n in self._around(index, number, 1))}
        for reach in range(2, _LEAST_WORDS):
            if sum(len(index.stems[number]) for number in chosen) >= _LEAST_WORDS:
                break
            chosen.update(n for number in found for n in self._around(index, number, reach))
        return document if len(chosen) == len(index.read) else index.passage(chosen)

    def quote(self, document: str) -> str:
        """The first sentence of those that say most about it."""
        index = SentenceIndex(document)
        return "".join(index.quote(number) for number in self._sentences(index)[:1])

    def with_pairs(self, row: Row) -> Row:
        """With a QA pair for each sentence on the focus, whose answer is the focus's words in that sentence."""
        text, candidates, pairs = row["document"], list(row.get("candidates", ())), list(row.get("pairs", ()))
        sentences = row.get("sentences") or [span._asdict() for span in prose_spans(text)]
        found = [list(self._mentions(text, span["start"], span["end"])) for span in sentences]
        counts = [len({mention["text"] for mention in mentions}) for mentions in found]
        most = max(counts, default=0)
        for mentions in [own for own, count in zip(found, counts, strict=True) if 2 * count >= most > 0][:_MOST_PAIRS]:
            pairs.append({"question": self.text, "candidate": len(candidates), "confidence": _CONFIDENCE})
            candidates.append({"text": self.text, "mentions": mentions})
        return row | {"sentences": sentences, "candidates": candidates, "pairs": pairs}

    def _mentions(self, text: str, start: int, end: int) -> Iterator[Row]:
        for word in _WORD.finditer(text, start, end):
            if (term := stem(word[0].casefold())) in self.words:
                yield {"start": word.start(), "end": word.end(), "text": term}

    def _sentences(self, index: SentenceIndex) -> list[int]:
        """The best first, down to half its weight. A word weighs more the fewer sentences hold it."""
        weights: dict[int, float] = {}
        for term in self.words:
            holders = index.holders.get(term, ())
            for number in holders:
                weights[number] = weights.get(number, 0) + len(holders) ** -0.5
        least = max(weights.values(), default=0) / 2
        return sorted((number for number in weights if weights[number] >= least), key=lambda n: (-weights[n], n))

    def _around(self, index: SentenceIndex, number: int, reach: int) -> list[int]:
        near = range(max(0, number - reach), min(len(index.read), number + reach + 1))
        return [*index.antecedents(near[0]), *near]


def _is_short_name(word: str) -> bool:
    return len(word) > 1 and word.isupper()
