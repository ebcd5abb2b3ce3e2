"""Finding the names in a text that a document lacks."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Any

from pipeline_steps.text.sentences import Span, sentence_spans
from pipeline_steps.text.spacy_models import load_spacy_model
from pipeline_steps.text.stemming import stem

_WORD = re.compile(r"(?:[^\W\d_]\.){2,}|(?:[^\W\d_][\u0300-\u036f]*)+")  # "U.S." is one word
# Titles, times of day, and the Penn Treebank's brackets.
_NOT_NAMES = {"mr", "mrs", "ms", "miss", "dr", "prof", "sir", "st", "jr", "am", "pm", "lrb", "rrb"}
_CONNECTIVES = {"of", "and", "for", "the", "on", "in"}
_PEOPLES = ("ians", "ian", "ans", "an", "ese", "ish", "is", "i", "ns", "n")
_SAME = [
    names.split("/")
    for names in (
        "us/usa/america/american/americans/united states",
        "uk/britain/british/briton/britons/united kingdom",
        "england/english", "scotland/scottish/scots", "wales/welsh", "ireland/irish", "france/french",
        "spain/spanish", "netherlands/holland/dutch", "denmark/danish", "sweden/swedish", "poland/polish",
        "finland/finnish", "norway/norwegian", "greece/greek", "switzerland/swiss", "portugal/portuguese",
        "turkey/turkish", "belgium/belgian", "thailand/thai", "philippines/filipino", "lebanon/lebanese",
        "afghanistan/afghan", "tv/television", "ceo/chief executive",
        "jan/january", "feb/february", "apr/april", "aug/august", "sep/sept/september", "oct/october",
        "nov/november", "dec/december", "sen/senator", "gov/governor", "gen/general", "sgt/sergeant",
    )
]  # fmt: skip
_NAMED = {"PERSON", "NORP", "FAC", "ORG", "GPE", "LOC", "PRODUCT", "EVENT", "WORK_OF_ART"}


def _plain(word: str) -> str:
    """Without case, accents and full stops."""
    letters = unicodedata.normalize("NFKD", word.casefold())
    return letters.replace(".", "") if word.isascii() else "".join(filter(str.isalpha, letters))


class StatedNames:
    def __init__(self, document: str) -> None:
        written = _WORD.findall(document)
        plain = list(map(_plain, written))
        self.words = {*plain, *map(stem, plain)}
        running = f" {' '.join(plain)} "
        self.words.update(n for names in _SAME if any(f" {name} " in running for name in names) for n in names)
        capitalized = {p for word, p in zip(written, plain, strict=True) if not word.islower()} or set(plain)
        self.places = {root for word in capitalized for root in _place_roots(word)}
        self.peoples = {root for word in capitalized for root in _people_roots(word)}
        self.acronyms = {_plain(word) for word in written if word.isupper() and len(word) > 1}
        self.initials = _initials(written)

    def states(self, word: str) -> bool:
        plain = _plain(word)
        return (
            plain in self.words
            or stem(plain) in self.words
            or not self.places.isdisjoint(_people_roots(plain))
            or not self.peoples.isdisjoint(_place_roots(plain))
            or (word.isupper() and plain in self.initials)
        )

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
        tagged = None
        for index, word in enumerate(words):
            name = word.group()
            if len(name) < 2 or not (lower or name[0].isupper()) or _plain(name) in _NOT_NAMES:
                continue
            if self.states(name) or self._spells_out_acronym(written, index):
                continue
            opens = index == 0 or re.search(r"""[:"“‘`(]\s?$|\s'$""", sentence[words[index - 1].end() : word.start()])
            caseless = upper or name[0].islower()
            if caseless or (opens and not name.isupper()):
                tagged = tagged or load_spacy_model()(sentence[:10_000])
                tokens = tagged.char_span(*word.span(), alignment_mode="expand") or ()
                if not any(_is_name(token, caseless) for token in tokens if not token.is_stop):
                    continue
            yield word

    def _spells_out_acronym(self, words: list[str], index: int) -> bool:
        """As in World Health Organization, where the document says WHO."""
        first = max(index - 6, 0)
        return any(
            _initials(words[start:end]) in self.acronyms
            for start in range(first, index + 1)
            for end in range(index + 1, index + 7)
        )


def _is_name(token: Any, caseless: bool) -> bool:
    if caseless:
        return token.pos_ == "PROPN"
    return token.ent_type_ in _NAMED or (token.pos_ == "PROPN" and token.dep_ != "compound")


def _initials(words: list[str]) -> str:
    """The first letters of capitalized words, with a blank wherever a name ends."""
    return "".join(w[0].lower() if w[0].isupper() else " " for w in words if w not in _CONNECTIVES)


def _people_roots(word: str) -> set[str]:
    """Syrian and Syria, or Chinese and China, share a root."""
    return {root for suffix in _PEOPLES if word.endswith(suffix) and len(root := word[: -len(suffix)]) > 3}


def _place_roots(word: str) -> set[str]:
    return {word, word[:-1]} if word.endswith(("a", "e", "o", "y")) else {word}
