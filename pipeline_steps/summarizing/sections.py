"""Cutting a document that exceeds a model's window into sections that fit."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise

from pipeline_steps.checking.evidence import COMMON_STEMS, stems
from pipeline_steps.text.sentences import ends_sentence, line_spans, prose_spans, unwrapped

SLACK = 8  # for the control tokens, and for a first word that splits otherwise without its space
SHORTEST_CLOSE = 20  # tokens; a byline is shorter
_HEADING_WORDS = 10
_BEFORE, _AFTER = 1500, 300  # characters compared across a cut


def sections(text: str, token_starts: list[int], window: int) -> list[str]:
    """Sections that fit, and together are the whole text.

    Summarizers favour what they read first. So a heading opens a section, and so does the sentence at which the
    subject changes most. In a text of over two windows the close has its own, and without headings none exceeds
    half a window.
    """
    room, end = max(1, window - SLACK), len(token_starts)
    breaks = [bisect_left(token_starts, span.end) for span in prose_spans(text)]

    def best_cut(earliest: int, latest: int) -> int | None:
        possible = breaks[bisect_left(breaks, earliest) : bisect_right(breaks, latest)]
        return max(possible, key=lambda cut: _change_of_subject(text, token_starts[cut]), default=None)

    def evenly(start: int, stop: int, most: int) -> Iterator[int]:
        yield start
        while (left := stop - start) > most:
            count, full = math.ceil(left / most), start + most
            aim = start + math.ceil(left / count)
            near = best_cut(max(aim - most // 8, stop - (count - 1) * most), min(aim + most // 8, full))
            start = near or best_cut(start + most // 3 + 1, full) or aim
            yield start

    is_long = end > 2 * room
    close = best_cut(end - room // 8, end - SHORTEST_CLOSE) if is_long else None
    body, headed = close or end, [0]
    for cut in (bisect_right(token_starts, offset) - 1 for offset in _headings(text)):
        if min(cut - headed[-1], body - cut) >= max(1, room // 8):
            headed.append(cut)
    most = max(1, room // 2) if is_long and len(headed) == 1 else room
    cuts = [cut for start, stop in pairwise([*headed, body]) for cut in evenly(start, stop, most)]
    offsets = [0, *(token_starts[cut] for cut in [*cuts, close] if cut), len(text)]
    return [part for start, stop in pairwise(offsets) if (part := text[start:stop].strip())]


def _headings(text: str) -> Iterator[int]:
    """Where a short line starts that follows a sentence, and is none itself."""
    for before, line in pairwise(line_spans(unwrapped(text))):
        words = text[line.start : line.end]
        is_title = len(words.split()) <= _HEADING_WORDS and words[-1].isalnum() and words[0] not in "-*•|>"
        if words.startswith("#") or (is_title and not words[0].islower() and ends_sentence(text[slice(*before)])):
            yield line.start


def _change_of_subject(text: str, offset: int) -> tuple[int, float, int]:
    """Line breaks count most, then the share of the next content words that are new, then lateness."""
    after = set(stems(text[offset : offset + _AFTER])) - COMMON_STEMS
    new = after.difference(stems(text[max(0, offset - _BEFORE) : offset]))
    return min(2, text.count("\n", max(0, offset - 3), offset + 4)), len(new) / max(1, len(after)), offset
