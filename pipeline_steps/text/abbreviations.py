"""Where a text defines an abbreviation, by the rule of Schwartz and Hearst (2003)."""

import re
from collections.abc import Iterator

Offsets = tuple[int, int]

_BRACKETED = re.compile(r"(?<=\w) \((?=[\w-]*[A-Z][\w-]*[A-Z])([^\W\d_][\w-]{1,9})\)")
_PHRASE = re.compile(r"[\w'’ -]*$")
_LONGEST_NAME = 120  # characters


def find_definitions(text: str) -> Iterator[tuple[Offsets, Offsets]]:
    """The full name and the abbreviation of each "neural networks (NNs)"."""
    for bracket in _BRACKETED.finditer(text):
        phrase = _PHRASE.search(text, max(0, bracket.start() - _LONGEST_NAME), bracket.start())
        assert phrase is not None
        letters = [letter for letter in bracket[1].removesuffix("s").lower() if letter.isalnum()]
        name = _shortest_ending(phrase[0], letters)
        if name and len(name) > len(bracket[1]) and len(name.split()) <= min(len(letters) + 5, 2 * len(letters)):
            yield (bracket.start() - len(name), bracket.start()), bracket.span(1)


def _shortest_ending(phrase: str, letters: list[str]) -> str | None:
    """The last words of the phrase that begin with the first letter and hold the others in order."""
    for word in reversed(list(re.finditer(r"\w+", phrase))):
        rest = iter(phrase[word.start() :].lower())
        if next(rest) == letters[0] and all(letter in rest for letter in letters[1:]):
            return phrase[word.start() :]
    return None
