"""What the writers share whose model reads a window of tokens and searches for a summary's."""

from dataclasses import asdict, replace
from typing import Any

from pipeline_steps.config.decoding import DecodingSettings
from pipeline_steps.decoding.beam import Hypothesis, Search
from pipeline_steps.decoding.inference import documents_per_block
from pipeline_steps.decoding.summarizer import Wrapper
from pipeline_steps.guidance.window import WindowReader
from pipeline_steps.hardware import best_device
from pipeline_steps.models.linear import product_dtype
from pipeline_steps.summarizing.sections import sections
from pipeline_steps.summarizing.writer import Writer
from pipeline_steps.tables import CUT_OFF, Row
from pipeline_steps.text.sentences import as_running_text, one_sentence_a_line

_SHORT_SENTENCE, _LONG_SENTENCE = 18, 50  # tokens


class WindowedWriter(Writer):
    """An example's `source` is its tokens."""

    def __init__(self, reader: WindowReader, limits: Search, settings: DecodingSettings) -> None:
        self.reader, self.limits, self.settings = reader, limits, settings
        self.faithful, self.precision = settings.faithful, settings.precision
        self.columns, self.block_size = [CUT_OFF], documents_per_block()

    def hypotheses(self, examples: list[Row], search: Search, wrap: Wrapper | None) -> list[list[Hypothesis]]:
        raise NotImplementedError

    def best(self, examples: list[Row], count: int) -> list[list[Row]]:
        return self._results(examples, [found[:count] for found in self.search(examples)])

    def aim_at(self, sentences: int) -> None:
        """Limits that the user set stand."""
        most = self.settings.max_length or min(self.reader.max_tokens, _LONG_SENTENCE * (sentences + 1))
        least = min(most // 2, _SHORT_SENTENCE * sentences)
        least = least if self.settings.min_length is None else self.settings.min_length
        self.limits = replace(self.limits, min_length=least, max_length=max(most, least + 1))

    def is_too_short(self, example: Row) -> bool:
        return len(example["source"]) < min(self.limits.min_length, self.reader.max_tokens)

    def sections(self, text: str) -> list[str]:
        encoding = self.reader.tokenizer(text, verbose=False).encodings[0]
        if len(encoding) <= self.reader.max_tokens - self.reader.prefix_tokens:
            return [text]
        spans = zip(encoding.offsets, encoding.sequence_ids, strict=True)
        starts = [start for (start, _), part in spans if part == 0]
        return sections(text, starts, self.reader.max_tokens - self.reader.prefix_tokens)

    def guide(self, rows: list[Row]) -> list[Row]:
        """Public summarizers were trained without line breaks, and copy across one without a blank."""
        return [row | {"running_text": as_running_text(row["document"])} for row in rows]

    def describe(self) -> dict[str, Any]:
        return asdict(self.limits) | {"dtype": str(product_dtype(self.precision, best_device()))}

    def log_truncation(self) -> None:
        self.reader.log_truncation()

    def search(self, examples: list[Row], wrap: Wrapper | None = None, **changes: Any) -> list[list[Hypothesis]]:
        """A model that must write more than half as much as it read makes things up, so there it need not."""
        search = replace(self.limits, **changes)
        enough = 0 if self.insists_on_min_length else min(2 * search.min_length, self.reader.max_tokens)
        found: dict[int, list[Hypothesis]] = {}
        for is_short, limits in ((False, search), (True, replace(search, min_length=0))):
            group = [i for i, example in enumerate(examples) if (len(example["source"]) < enough) == is_short]
            found.update(zip(group, self.hypotheses([examples[i] for i in group], limits, wrap), strict=True))
        return [found[index] for index in range(len(examples))]

    def _results(self, examples: list[Row], found: list[list[Hypothesis]]) -> list[list[Row]]:
        return [[self._result(example, one) for one in beams] for example, beams in zip(examples, found, strict=True)]

    def _result(self, example: Row, hypothesis: Hypothesis) -> Row:
        text = self.reader.tokenizer.decode(hypothesis.tokens, skip_special_tokens=True)
        return {"summary": self._in_lines(text), "cut_off": self.limits.cut_off(hypothesis.tokens)}

    def _in_lines(self, text: str) -> str:
        return one_sentence_a_line(text.replace("<n>", " "))  # PEGASUS's line break
