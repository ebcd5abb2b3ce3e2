"""Noticing a corpus that is plainly not in the spaCy model's language."""

import re
import unicodedata
from collections.abc import Iterable
from importlib import import_module
from itertools import islice

from pipeline_steps.errors import UserError

# Languages in Latin letters, which their commonest words tell apart. Models of others are not checked.
LANGUAGES = {
    "ca": "Catalan",
    "cs": "Czech",
    "da": "Danish",
    "de": "German",
    "en": "English",
    "es": "Spanish",
    "fi": "Finnish",
    "fr": "French",
    "hr": "Croatian",
    "hu": "Hungarian",
    "id": "Indonesian",
    "it": "Italian",
    "nb": "Norwegian",
    "nl": "Dutch",
    "pl": "Polish",
    "pt": "Portuguese",
    "ro": "Romanian",
    "sv": "Swedish",
    "tr": "Turkish",
}
_WORD = re.compile(r"[^\W\d_]+")
_DOCUMENTS = 50
_CHARACTERS_EACH = 2000
_FEWEST_LETTERS = 150
# Stop words of two letters are shared too widely between languages ("in", "de", "no") to count.
_SHORTEST_STOP_WORD = 3
# About a third of the words in English news are stop words by this count.
_TOO_FEW = 0.08
_PLENTY = 0.12


def check_language(texts: Iterable[str], language_code: str, where: str) -> None:
    """Raise `UserError` if the first texts are in another script, or another language fits far better.

    A poor fit alone proves nothing: a list of football results has few common words in any language.
    """
    samples = (text[:_CHARACTERS_EACH].lower() for text in islice(texts, _DOCUMENTS))
    words = [word for sample in samples for word in _WORD.findall(sample)]
    letters = "".join(words)
    if language_code not in LANGUAGES or len(letters) < _FEWEST_LETTERS:
        return
    fit = _stop_word_share(words, language_code)
    if fit >= _TOO_FEW:
        return
    if sum("LATIN" in unicodedata.name(letter, "") for letter in letters) < len(letters) / 2:
        finding = "are not in Latin letters"
    else:
        best_fit, best = max((_stop_word_share(words, code), code) for code in LANGUAGES)
        if best_fit < max(_PLENTY, 3 * fit):
            return
        finding = f"look like {LANGUAGES[best]}"
    raise UserError(
        f"{where}: the documents {finding}, but the spaCy model's language is {LANGUAGES[language_code]}. "
        "Check the document column, or name a spaCy model, QA models and a backbone for their language."
    )


def _stop_word_share(words: list[str], language_code: str) -> float:
    stop_words = import_module(f"spacy.lang.{language_code}.stop_words").STOP_WORDS
    return sum(len(word) >= _SHORTEST_STOP_WORD and word in stop_words for word in words) / len(words)
