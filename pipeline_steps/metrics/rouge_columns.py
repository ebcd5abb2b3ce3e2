"""ROUGE as a metric: from texts to columns."""

import logging
from collections.abc import Sequence

from pipeline_steps.config.metrics import SentenceMode
from pipeline_steps.errors import UserError
from pipeline_steps.metrics.examples import Example
from pipeline_steps.metrics.rouge import Score, rouge, tokenize
from pipeline_steps.text.sentences import split_lines, split_sentences

log = logging.getLogger(__name__)
# ROUGE-L compares every word with every other, so its time and memory grow with the two lengths' product.
_MOST_CHARACTERS = 20_000


class BuiltinRouge:
    prefix = "rouge"

    def __init__(self, sentences: SentenceMode) -> None:
        self.split = split_lines if sentences == "lines" else split_sentences
        self._warned = False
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
            if not self._warned and any(map(is_mostly_erased, (example.summary, *example.references))):
                self._warned = True
                log.warning(
                    "Warning: ROUGE-1.5.5's tokenizer keeps only a-z and 0-9, so it erases text in other "
                    "scripts, first met at id %r. ROUGE means nothing for such rows. "
                    "Use bertscore with a multilingual model for them.",
                    example.id,
                )


def is_mostly_erased(text: str) -> bool:
    if text.isascii():
        return False
    kept = text.encode("ascii", "ignore").decode()
    if 4 * (len(text) - len(kept)) < text.count(" "):  # a stray accent or currency sign
        return False
    return 2 * sum(map(str.isalpha, kept)) < sum(map(str.isalpha, text))
