"""The part of a document that a model reads, and its tokens."""

import logging
from bisect import bisect_left, bisect_right
from dataclasses import dataclass

from transformers import AutoConfig

from pipeline_steps.hub import locate
from pipeline_steps.models.tokenization import load_tokenizer
from pipeline_steps.tables import Row

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Window:
    tokens: list[int]
    end: int  # the characters before this offset were read
    first_word: int  # the index of the first token that is text
    starts: list[int]  # character offsets of the tokens that are text
    ends: list[int]

    def token_span(self, span: Row) -> list[int]:
        """The tokens that overlap some characters, or the nearest one if the tokenizer dropped those."""
        first = min(bisect_right(self.ends, span["start"]), max(0, len(self.ends) - 1))
        last = max(bisect_left(self.starts, span["end"]), first + 1)
        return [self.first_word + first, self.first_word + last]

    def mentions(self, candidate: Row) -> list[Row]:
        return [mention for mention in candidate["mentions"] if mention["end"] <= self.end]

    def inside(self, candidates: list[Row]) -> list[int]:
        return [index for index, candidate in enumerate(candidates) if self.mentions(candidate)]


class WindowReader:
    def __init__(self, model: str, max_tokens: int) -> None:
        self.tokenizer = load_tokenizer(model)
        positions = getattr(AutoConfig.from_pretrained(locate(model)), "max_position_embeddings", max_tokens)
        self.max_tokens = min(max_tokens, positions)
        self.read_count = self.cut_count = 0

    def read(self, text: str) -> Window:
        encoding = self.tokenizer(text, truncation=True, max_length=self.max_tokens).encodings[0]
        words = [index for index, part in enumerate(encoding.sequence_ids) if part == 0]
        offsets = encoding.offsets
        starts, ends = [offsets[index][0] for index in words], [offsets[index][1] for index in words]
        was_cut = bool(encoding.overflowing)
        self.read_count += 1
        self.cut_count += was_cut
        return Window(encoding.ids, ends[-1] if was_cut else len(text), words[0] if words else 0, starts, ends)

    def log_truncation(self, what: str = "documents") -> None:
        log.info("%d of %d %s were truncated to %d tokens.", self.cut_count, self.read_count, what, self.max_tokens)
