"""Finding the names in a text that a document lacks."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any

from pipeline_steps.text.abbreviations import find_definitions
from pipeline_steps.text.dates import find_dates
from pipeline_steps.text.function_words import FUNCTION_WORDS
from pipeline_steps.text.sentences import Span, sentence_spans
from pipeline_steps.text.spacy_models import load_spacy_model
from pipeline_steps.text.stemming import stem
from pipeline_steps.text.synonyms import CODES, SYNONYMS

_WORD = re.compile(r"(?:[^\W\d_]\.){2,}|(?:[^\W\d_][\u0300-\u036f]*)+")  # "U.S." is one word
# Titles, times of day, and the Penn Treebank's brackets.
_NOT_NAMES = {"mr", "mrs", "ms", "miss", "dr", "prof", "sir", "st", "jr", "am", "pm", "lrb", "rrb"}
_CONNECTIVES = {"of", "and", "for", "the", "on", "in"}
_PEOPLES = ("ians", "ian", "ans", "an", "ese", "ish", "is", "i", "ns", "n")
_NAMED = {"PERSON", "NORP", "FAC", "ORG", "GPE", "LOC", "PRODUCT", "EVENT", "WORK_OF_ART"}
_CURRENCY_CODES = {"$": "usd", "€": "eur", "£": "gbp"}
_AMERICAN = {"our": "or", "tre": "ter", "ence": "ense", "isation": "ization", "mme": "m"}
_BRITISH = re.compile(rf"(?<=\w\w\w)(?:{'|'.join(_AMERICAN)})(?=s?$)")
_CAMEL_PART = re.compile(r"[A-Z][a-z]{2,}")
_OPENS = re.compile(r"""[:"“‘`(]\s?$|\s'$""")
_CLIPPED = re.compile(r"\.(?!\s*$)")
_PHRASE_END = re.compile(r"[.,;:!?()\n]")
_LONGEST_ACRONYM, _LONGEST_WORD, _LONGEST_SENTENCE = 8, 100, 10_000
_OVERLONG = re.compile(rf"(?<!\S)\S{{{_LONGEST_WORD},}}")


def _plain(word: str) -> str:
    """Without case, accents and full stops."""
    letters = unicodedata.normalize("NFKD", word.casefold())
    return letters.replace(".", "") if word.isascii() else "".join(filter(str.isalpha, letters))


def _root(plain: str) -> str:
    """The same for a word's forms, and for its British and American spellings."""
    return stem(_BRITISH.sub(lambda ending: _AMERICAN[ending.group()], plain[:_LONGEST_WORD]))


class StatedNames:
    """What is asked for only when the document lacks a word is worked out only then."""

    def __init__(self, document: str) -> None:
        self.document, self.written = document, _WORD.findall(document)
        self.plain = {word: _plain(word) for word in set(self.written)}
        self.words = set(self.plain.values())

    def states(self, word: str) -> bool:
        plain = _plain(word)
        return (
            plain in self.words
            or plain in self._variants
            or _root(plain) in self._variants
            or not self._places.isdisjoint(_people_roots(plain))
            or not self._peoples.isdisjoint(_place_roots(plain))
            or CODES.get(word) in self.words
            or self._abbreviates(word)
            or (not word.istitle() and not word.islower() and plain in self._joined_pairs)
        )

    def _abbreviates(self, word: str) -> bool:
        letters = word.removesuffix("s")
        if len(letters) < 2 or not letters.isupper():
            return False
        plain = _plain(letters)
        return plain in self._acronyms or plain in self._runs_of_initials

    @cached_property
    def _variants(self) -> set[str]:
        running = f" {' '.join(map(self.plain.__getitem__, self.written))} "
        same = (
            names for names in SYNONYMS if any(n in self.words or (" " in n and f" {n} " in running) for n in names)
        )
        parts = (part for word in self.plain if not word.islower() for part in _CAMEL_PART.findall(word))
        of_dates = {name for date in find_dates(self.document) for day in date.readings for name in day.names()}
        return {
            *map(_root, self.words),
            *map(str.lower, parts),
            *(name for names in same for name in names),
            *(CODES[code] for code in self.plain.keys() & CODES.keys()),
            *(name for sign, name in _CURRENCY_CODES.items() if sign in self.document),
            *of_dates,
            *(name[:3] for name in of_dates),
        }

    @cached_property
    def _capitalized(self) -> set[str]:
        return {plain for word, plain in self.plain.items() if not word.islower()} or self.words

    @cached_property
    def _places(self) -> set[str]:
        return {root for word in self._capitalized for root in _place_roots(word)}

    @cached_property
    def _peoples(self) -> set[str]:
        return {root for word in self._capitalized for root in _people_roots(word)}

    @cached_property
    def _acronyms(self) -> set[str]:
        return {plain for word, plain in self.plain.items() if word.isupper() and len(word) > 1}

    @cached_property
    def _unexplained(self) -> set[str]:
        return self._acronyms - {_plain(self.document[slice(*short)]) for _, short in find_definitions(self.document)}

    @cached_property
    def _joined_pairs(self) -> set[str]:
        """For MeToo, where the document says Me Too."""
        return {self.plain[first] + self.plain[second] for first, second in pairwise(self.written)}

    @cached_property
    def _runs_of_initials(self) -> set[str]:
        """Those of names, and those of phrases long enough to be no accident: "weapons of mass destruction"."""
        runs = {run for name in _initials(self.written).split() for run in _parts(name, shortest=2)}
        for phrase in _PHRASE_END.split(self.document.lower()):
            words = _WORD.findall(phrase)
            for kept in (words, [word for word in words if word != "of"]):
                letters = "".join(" " if word in FUNCTION_WORDS and word != "of" else word[0] for word in kept)
                runs.update(run for part in letters.split() for run in _parts(part, shortest=3))
        return runs

    @cached_property
    def _clippings(self) -> set[str]:
        """The beginnings of its names, for "Sat." and "Calif."."""
        return {word[:length] for word in self._capitalized for length in (3, 4, 5) if len(word) > length + 1}

    def lacking(self, text: str) -> Iterator[Span]:
        """Each run of name words that the document lacks. So "Hill" passes for "Clint Hill"."""
        for start, end in sentence_spans(text):
            run = None
            for word in self._lacking_words(text[start:end]):
                if run and text[run.end : start + word.start()] in (" ", "-"):
                    run = Span(run.start, start + word.end())
                    continue
                if run:
                    yield run
                run = Span(start + word.start(), start + word.end())
            if run:
                yield run

    def _lacking_words(self, sentence: str) -> Iterator[re.Match[str]]:
        words = list(_WORD.finditer(sentence))
        written = [word.group() for word in words]
        # In lower case, headline case or capitals, a word's case says nothing.
        lower = sentence.lstrip()[1:].islower()
        upper = len(words) > 5 and sum(w[0].isupper() for w in written) > 0.85 * len(words)
        defined = self._defined(sentence)
        for index, word in enumerate(words):
            name = word.group()
            if len(name) < 2 or not (lower or name[0].isupper()) or _plain(name) in _NOT_NAMES:
                continue
            opens = index == 0 or _OPENS.search(sentence, max(word.start() - 2, words[index - 1].end()), word.start())
            caseless = upper or name[0].islower()
            needs_tagger = caseless or (opens and not name.isupper())
            if (needs_tagger and name.lower() in FUNCTION_WORDS) or self.states(name) or word.start() in defined:
                continue
            if _CLIPPED.match(sentence, word.end()) and name.lower() in self._clippings:
                continue
            if name[0].isupper() and self._spells_out_acronym(written, index):
                continue
            if not needs_tagger or _is_tagged_as_name(sentence, word, caseless):
                yield word

    def _defined(self, sentence: str) -> set[int]:
        """The offsets of each "full name (abbreviation)" whose abbreviation the document leaves unexplained."""
        offsets: set[int] = set()
        for full, short in find_definitions(sentence):
            if _plain(sentence[slice(*short)]) in self._unexplained:
                offsets.update(range(full[0], short[1]))
        return offsets

    def _spells_out_acronym(self, words: list[str], index: int) -> bool:
        """As in World Health Organization, where the document says WHO."""
        first = max(index - 6, 0)
        return any(
            _initials(words[start:end]) in self._acronyms
            for start in range(first, index + 1)
            for end in range(index + 1, index + 7)
        )


def _is_tagged_as_name(sentence: str, word: re.Match[str], caseless: bool) -> bool:
    tokens = _tagged(sentence[:_LONGEST_SENTENCE]).char_span(*word.span(), alignment_mode="expand") or ()
    return any(_is_name(token, caseless) for token in tokens if not token.is_stop)


@lru_cache(maxsize=256)  # a document's candidate summaries share many sentences
def _tagged(sentence: str) -> Any:
    # The tokenizer's time grows with the square of a word's length.
    return load_spacy_model()(_OVERLONG.sub(lambda word: " " * len(word.group()), sentence))


def _is_name(token: Any, caseless: bool) -> bool:
    if caseless:
        return token.pos_ == "PROPN"
    return token.ent_type_ in _NAMED or (token.pos_ == "PROPN" and token.dep_ != "compound")


def _initials(words: list[str]) -> str:
    """The first letters of capitalized words, with a blank wherever a name ends."""
    return "".join(w[0].lower() if w[0].isupper() else " " for w in words if w not in _CONNECTIVES)


def _parts(letters: str, shortest: int) -> Iterator[str]:
    for length in range(shortest, min(len(letters), _LONGEST_ACRONYM) + 1):
        yield from (letters[start : start + length] for start in range(len(letters) - length + 1))


def _people_roots(word: str) -> set[str]:
    """Syrian and Syria, or Chinese and China, share a root."""
    return {root for suffix in _PEOPLES if word.endswith(suffix) and len(root := word[: -len(suffix)]) > 3}


def _place_roots(word: str) -> set[str]:
    return {word, word[:-1]} if word.endswith(("a", "e", "o", "y")) else {word}
