"""Noticing a corpus, or one text, that is plainly not in a model's language.

Languages are told apart by script and by their commonest words. Identifiers that go by spelling take
lists of drugs, dishes or foreign names for another language.
"""

import re
import runpy
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cache
from importlib.util import find_spec
from itertools import islice, pairwise
from pathlib import Path

from pipeline_steps.errors import UserError

ANY_LANGUAGE_HELP = "Accept text that is not in English. Use it with a model that reads that language."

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

# Stop words of those languages that are also everyday words, or abbreviations, in English.
_ALSO_ENGLISH = (
    "ad bag bald bar bare bat bent bin bio biz bland car care cat cent certain cite co come comment con die dies "
    "different dig dire diverse dock dog door email embargo end era etc eventual ex exact face fan fare favor final "
    "fine fire folk font gang gene god gross gut ha ham hat hen hi hit hop ill inclusive iv lad land later like "
    "local logo male man mayor men mere met min mode multi net nice non oh ok op opt pan plus po pod possible pot "
    "pour premier press pro pure relative sale sea seize sense sent sex sin solo son sons soy state stop store sub "
    "sue suit tag tale tan tempo tend tens till toe ton tons total um van want war ya zero"
)
_ASIDE = re.compile(r'\([^()\n]*\)|"[^"\n]*"|“[^“”\n]*”|`[^`\n]*`|://\S+')
_WORD_OR_BREAK = re.compile(r"[^\W\d_]+|[.!?:|\n]")
_UNSPACED_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN")
_SAMPLE = 1000  # characters, from each of a long text's start, middle and end
_FOREIGN_LEAD = 3  # foreign words for each English one
_LEAST_EVIDENCE = 2.5  # different telltale words, of which those of two letters count half
_LEAST_SHARE = 0.15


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


def require_english(text: str, where: str) -> None:
    """Raise `UserError` if one text, even a short one, is plainly in another language."""
    if finding := _foreign(text):
        raise UserError(
            f"{where} is not in English, the model's language: it {finding}. Translate it, or pass --any-language "
            "(any_language=True in Python) to go on, best with a model for that language."
        )


def is_english(text: str) -> bool:
    return not _foreign(text)


def _foreign(text: str) -> str | None:
    words = _telling_words(_sample(text))
    return _other_script(words) or _other_language(words)


def _sample(text: str) -> str:
    if len(text) <= 3 * _SAMPLE:
        return text
    return "\n".join(text[start : start + _SAMPLE] for start in (0, len(text) // 2, len(text) - _SAMPLE))


def _telling_words(text: str) -> list[str]:
    """The words in lower case, without the names, quotations and asides that English takes from anywhere."""
    if not text.isascii():  # a vowel sign would split a word of Hindi
        text = "".join(c for c in unicodedata.normalize("NFC", text) if not unicodedata.category(c).startswith("M"))
    if _WORD.search(unquoted := _ASIDE.sub(" ", text)):
        text = unquoted
    tokens = [".", *_WORD_OR_BREAK.findall(text.lower() if text.isupper() else text), "."]
    return [
        word.lower()
        for (before, word), after in zip(pairwise(tokens), tokens[2:], strict=False)
        if word.isalpha() and not (word[0].isupper() and (before.isalpha() or after[0].isupper()))
    ]


def _other_script(words: list[str]) -> str | None:
    counts: Counter[str] = Counter()
    for word in words:
        script = "LATIN" if word.isascii() else unicodedata.name(word[len(word) // 2], "").partition(" ")[0]
        # A letter alone is a symbol, as in a formula.
        counts[script] += len(word) if script in _UNSPACED_SCRIPTS else 2 * (len(word) > 1)
    latin = counts.pop("LATIN", 0)
    return "is not in Latin letters" if counts.total() > _FOREIGN_LEAD * latin else None


def _other_language(words: list[str]) -> str | None:
    english = _stop_words("en")
    counts = Counter(word for word in words if len(word) > 1)
    accented = {word for word in counts if not word.isascii() and "LATIN" in unicodedata.name(max(word), "")}
    code = max(LANGUAGES, key=lambda code: sum(map(len, counts.keys() & _telltales(code))))
    telltales = counts.keys() & _telltales(code)
    foreign = sum(counts[word] for word in telltales | accented)
    native = sum(counts[word] for word in counts.keys() & english - _stop_words(code))
    is_mostly_foreign = foreign > _FOREIGN_LEAD * native and foreign >= _LEAST_SHARE * len(words)
    if not is_mostly_foreign or _evidence(telltales | accented) < _LEAST_EVIDENCE:
        return None
    return f"looks like {LANGUAGES[code]}" if _evidence(telltales) >= _LEAST_EVIDENCE else "has foreign words"


def _evidence(words: Iterable[str]) -> float:
    return sum(1 if len(word) >= _SHORTEST_STOP_WORD else 0.5 for word in words)


@cache
def _telltales(language_code: str) -> frozenset[str]:
    return _stop_words(language_code) - _stop_words("en") - set(_ALSO_ENGLISH.split())


def _stop_word_share(words: list[str], language_code: str) -> float:
    stop_words = _stop_words(language_code)
    return sum(len(word) >= _SHORTEST_STOP_WORD and word in stop_words for word in words) / len(words)


@cache
def _stop_words(language_code: str) -> frozenset[str]:
    """spaCy's list, read from its file because importing spaCy takes seconds."""
    spacy = Path(find_spec("spacy").origin).parent  # type: ignore[arg-type, union-attr]
    return frozenset(runpy.run_path(str(spacy / "lang" / language_code / "stop_words.py"))["STOP_WORDS"])
