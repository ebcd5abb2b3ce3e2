"""ROUGE as a metric: from texts to columns."""

import logging
import re
import unicodedata
from collections.abc import Sequence

from pipeline_steps.config.metrics import SentenceMode
from pipeline_steps.errors import UserError
from pipeline_steps.metrics.examples import Example
from pipeline_steps.metrics.rouge import Score, rouge, tokenize
from pipeline_steps.text.sentences import split_lines, split_sentences

log = logging.getLogger(__name__)
# ROUGE-L compares every word with every other, so its time and memory grow with the two lengths' product.
_MOST_CHARACTERS = 20_000
_ACCENT = re.compile("[À-ÖØ-öø-ɏ\u0300-\u036f\u1e00-\u1eff]")
_REMEDY = "Use bertscore for them, with a multilingual model and --any-language."
_ERASES = f"erases text in other scripts, first met at id %r. ROUGE means nothing for such rows. {_REMEDY}"
_BREAKS = f"breaks words at their accented letters, first met at id %r. ROUGE misjudges such rows. {_REMEDY}"


class BuiltinRouge:
    prefix = "rouge"

    def __init__(self, sentences: SentenceMode) -> None:
        self.split = split_lines if sentences == "lines" else split_sentences
        self._warned: set[str] = set()
        self._columns = [f"{self.prefix}{kind}{side}" for kind in "12L" for side in ("_recall", "_precision", "")]

    def __call__(self, examples: Sequence[Example]) -> list[dict[str, float]]:
        self._warn_of_erased_text(examples)
        for example in examples:
            if len(example.summary) * max(map(len, example.references)) > _MOST_CHARACTERS**2:
                raise UserError(
                    f"At id {example.id!r}, the summary and its reference are past ROUGE's limit of "
                    f"{_MOST_CHARACTERS:,} by {_MOST_CHARACTERS:,} characters. Check the columns."
                )
        return [
            dict(zip(self._columns, [100 * value for score in scores for value in score], strict=True))
            for scores in self.scores(examples)
        ]

    def scores(self, examples: Sequence[Example]) -> Sequence[Sequence[Score]]:
        return [rouge(self._tokens(e.summary), list(map(self._tokens, e.references))) for e in examples]

    def _tokens(self, text: str) -> list[list[str]]:
        return list(map(tokenize, self.split(text)))

    def _warn_of_erased_text(self, examples: Sequence[Example]) -> None:
        for example in examples:
            for text in (example.summary, *example.references):
                if (harm := _harm_to(text)) and harm not in self._warned:
                    self._warned.add(harm)
                    log.warning(f"Warning: ROUGE-1.5.5's tokenizer keeps only a-z and 0-9, so it {harm}", example.id)


def _harm_to(text: str) -> str | None:
    if text.isascii():
        return None
    return _ERASES if _is_mostly_erased(text) else _BREAKS if _is_much_accented(text) else None


def _is_much_accented(text: str) -> bool:
    """More than English is by its foreign names and an odd "café"."""
    if not _ACCENT.search(text):
        return False
    words = unicodedata.normalize("NFC", text).split()
    accented = {word for word in words if word.islower() and _ACCENT.search(word)}
    return len(accented) >= max(2, len(words) / 20)


def _is_mostly_erased(text: str) -> bool:
    kept = text.encode("ascii", "ignore").decode()
    if 4 * (len(text) - len(kept)) < text.count(" "):  # a stray accent or currency sign
        return False
    return 2 * sum(map(str.isalpha, kept)) < sum(map(str.isalpha, text))
