"""Cutting a document that exceeds a model's window into sections that fit."""

import math
from bisect import bisect_left, bisect_right
from itertools import pairwise

from pipeline_steps.checking.evidence import FUNCTION_WORDS, stems
from pipeline_steps.text.sentences import prose_spans

SLACK = 8  # for the control tokens, and for a first word that splits otherwise without its space
SHORTEST_CLOSE = 20  # tokens; a byline is shorter
_BEFORE, _AFTER = 1500, 300  # characters compared across a cut


def sections(text: str, token_starts: list[int], window: int) -> list[str]:
    """Sections of about equal length that together are the whole text.

    Summarizers favour what they read first. So a section opens with the sentence at which the subject changes
    most, and the close of a text of over two windows, where it concludes, is a section of its own.
    """
    room, end = max(1, window - SLACK), len(token_starts)
    breaks = [bisect_left(token_starts, span.end) for span in prose_spans(text)]

    def best_cut(earliest: int, latest: int) -> int | None:
        possible = breaks[bisect_left(breaks, earliest) : bisect_right(breaks, latest)]
        return max(possible, key=lambda cut: _change_of_subject(text, token_starts[cut]), default=None)

    close = best_cut(end - room // 8, end - SHORTEST_CLOSE) if end > 2 * room else None
    body = close or end
    cuts = [0]
    while (left := body - cuts[-1]) > room:
        count, full = math.ceil(left / room), cuts[-1] + room
        aim = cuts[-1] + math.ceil(left / count)
        near = best_cut(max(aim - room // 8, body - (count - 1) * room), min(aim + room // 8, full))
        cuts.append(near or best_cut(cuts[-1] + room // 3 + 1, full) or aim)
    offsets = [0, *(token_starts[cut] for cut in [*cuts, close] if cut), len(text)]
    return [part for start, stop in pairwise(offsets) if (part := text[start:stop].strip())]


def _change_of_subject(text: str, offset: int) -> tuple[int, float, int]:
    """Line breaks count most, then the share of the next content words that are new, then lateness."""
    after = set(stems(text[offset : offset + _AFTER])) - FUNCTION_WORDS
    new = after.difference(stems(text[max(0, offset - _BEFORE) : offset]))
    return min(2, text.count("\n", max(0, offset - 3), offset + 4)), len(new) / max(1, len(after)), offset
