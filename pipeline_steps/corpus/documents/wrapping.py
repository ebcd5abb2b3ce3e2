"""Telling a line that was wrapped at a margin from one that its writer ended."""

import re
from itertools import pairwise

# A speaker, a header or a bullet.
NEW_THOUGHT = re.compile(
    r"(?:\[[\d:]+\] )?[A-Z][\w'’.-]{0,30}(?: [A-Z][\w'’.-]{0,30}){0,2}:(?:\s|$)|(?:[-*•–]|\d{1,2}[.)]) "
)
_LAST_MARK = re.compile(r"""[.!?:]["”')\]’]?$""")
_MARGINS = range(50, 131)
_SHORT_LINE = 30


def ends_thought(line: str) -> bool:
    return bool(_LAST_MARK.search(line[-2:]))


def rejoined(paragraph: str) -> str:
    lines = paragraph.split("\n")
    margin = max(map(len, lines))
    pieces = lines[:1]
    for line, following in pairwise(lines):
        full = margin in _MARGINS and len(line) + len(following.partition(" ")[0]) > 0.85 * margin
        runs_on = len(line) >= _SHORT_LINE and following[:1].islower()
        wrapped = (full or runs_on) and not ends_thought(line) and not NEW_THOUGHT.match(following)
        pieces += [" " if wrapped else "\n", following]
    return "".join(pieces)
