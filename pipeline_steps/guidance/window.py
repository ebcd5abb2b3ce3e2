"""The part of a document that a model reads, and its tokens."""

import logging
from bisect import bisect_left, bisect_right
from dataclasses import dataclass

from pipeline_steps.models.configs import read_config, task_prefix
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
        config = read_config(model)
        self.tokenizer, self.prefix = load_tokenizer(model), task_prefix(config)
        self.prefix_tokens = len(self.tokenizer.tokenize(self.prefix))
        self.max_tokens = min(max_tokens, getattr(config, "max_position_embeddings", max_tokens))
        self.read_count = self.cut_count = 0

    def read(self, text: str, is_document: bool = True) -> Window:
        """A document comes after the model's prefix, if it has one."""
        prefix = self.prefix if is_document else ""
        encoding = self.tokenizer(prefix + text, truncation=True, max_length=self.max_tokens).encodings[0]
        offsets, skipped = encoding.offsets, len(prefix)
        words = [index for index, part in enumerate(encoding.sequence_ids) if part == 0]
        words = [index for index in words if offsets[index][1] > skipped] if prefix else words
        starts, ends = ([max(0, offsets[index][side] - skipped) for index in words] for side in (0, 1))
        was_cut = bool(encoding.overflowing)
        self.read_count += 1
        self.cut_count += was_cut
        return Window(
            encoding.ids, max(ends, default=0) if was_cut else len(text), words[0] if words else 0, starts, ends
        )

    def log_truncation(self, what: str = "documents") -> None:
        log.info("%d of %d %s were truncated to %d tokens.", self.cut_count, self.read_count, what, self.max_tokens)
