"""Checking the texts that Python callers pass, as the reader checks those in files."""

from collections.abc import Sequence
from typing import Any

from pipeline_steps.corpus.limits import MAX_DOCUMENT_CHARACTERS, too_long
from pipeline_steps.errors import UserError
from pipeline_steps.text.language import require_english
from pipeline_steps.text.sentences import sentence_spans
from pipeline_steps.text.words import words


def as_text(value: Any, what: str) -> str:
    """None and NaN, which is how pandas stores a gap, are empty."""
    if value is None or (isinstance(value, float) and value != value):
        return ""
    if not isinstance(value, str):
        raise UserError(f"{what} is of type {type(value).__name__}. Pass the text itself, as a string.")
    if len(value) > MAX_DOCUMENT_CHARACTERS:
        raise too_long(what, "text")
    # Tokenizers refuse a lone surrogate.
    return value if value.isascii() else value.encode(errors="replace").decode()


def require_english_claims(summary: str, sources: Sequence[str], what: str) -> None:
    """Sentence by sentence too, since each gets a verdict. One that is made of its sources' words quotes them."""
    known: set[str] = set()
    for text in (summary, *(summary[start:end] for start, end in sentence_spans(summary))):
        try:
            require_english(text, what if text == summary else f"{what}'s sentence {text[:40]!r}")
        except UserError:
            known = known or {word for source in sources for word in words(source)}
            if not known.issuperset(words(text)):
                raise
