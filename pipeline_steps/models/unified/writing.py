"""From the models' lower-case words back to ordinary text. Case and spacing come from the document."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from pipeline_steps.models.unified.vocabulary import BEFORE_CAPITAL, Vocabulary
from pipeline_steps.models.unified.words import Word

_ENDS = frozenset(".!?")
_QUOTES = frozenset("\"'")
_JOINS_LAST = frozenset((*".,;:!?%)]}/", "...", "n't", "'s", "'re", "'ve", "'ll", "'d", "'m"))
_JOINS_NEXT = frozenset("([{$£€#@/")


def write_summary(
    words: Sequence[str],
    origins: Sequence[int | None],
    source: Sequence[Word],
    document: str,
    vocabulary: Vocabulary,
) -> str:
    """One sentence a line. `origins` are the words' places in `source`, None for those that it lacks."""
    spelled = _spellings(words, origins, source, document, vocabulary)
    text = "".join(gap + word for gap, word in zip(_gaps(words, origins, source), spelled, strict=True))
    return text if document.islower() else "\n".join(map(_capitalized, text.split("\n")))


def _spellings(
    words: Sequence[str],
    origins: Sequence[int | None],
    source: Sequence[Word],
    document: str,
    vocabulary: Vocabulary,
) -> Iterator[str]:
    """As the document has each word, without a capital that only opened a sentence."""
    inside = {
        place: word
        for place, (before, word) in enumerate(pairwise(source), 1)
        if before.sentence == word.sentence and before.text not in BEFORE_CAPITAL
    }
    elsewhere = {word.text: document[word.start : word.end] for word in reversed(inside.values())}
    for index, (word, origin) in enumerate(zip(words, origins, strict=True)):
        written = "" if origin is None else document[source[origin].start : source[origin].end]
        same_context = origin and index and origins[index - 1] == origin - 1
        if word in _QUOTES:
            yield word
        elif written and (origin in inside or same_context or not written.istitle()):
            yield written
        elif word in elsewhere or word not in vocabulary.ids:
            yield elsewhere.get(word, written)
        else:
            yield vocabulary.rows[vocabulary.ids[word]]["written"]


def _gaps(words: Sequence[str], origins: Sequence[int | None], source: Sequence[Word]) -> Iterator[str]:
    """What stands before each word: nothing, a space or a line break."""
    open_quotes: set[str] = set()
    ended = opened = False
    for index, (word, origin) in enumerate(zip(words, origins, strict=True)):
        possessive = word == "'" and index > 0 and words[index - 1].endswith("s")
        joins = word in _JOINS_LAST or word in open_quotes or possessive
        gap = "" if joins or opened or not index else "\n" if ended else " "
        if origin and index and origins[index - 1] == origin - 1:  # copied together
            before, here = source[origin - 1], source[origin]
            gap = "" if before.end == here.start else " " if before.sentence == here.sentence else "\n"
            joins = not gap or (joins and gap == " " and not _touches_next(source, origin))
        yield gap
        opened = word in _JOINS_NEXT or (word in _QUOTES and not joins)
        if word in _QUOTES:
            open_quotes = open_quotes | {word} if opened else open_quotes - {word}
        ended = word in _ENDS or (ended and joins and word in (*_QUOTES, ")"))


def _touches_next(source: Sequence[Word], place: int) -> bool:
    return place + 1 < len(source) and source[place].end == source[place + 1].start


def _capitalized(line: str) -> str:
    first = next((index for index, character in enumerate(line) if character.isalnum()), 0)
    if line[first + 1 : first + 2].isupper():  # as in "iPhone"
        return line
    return line[:first] + line[first : first + 1].upper() + line[first + 1 :]
