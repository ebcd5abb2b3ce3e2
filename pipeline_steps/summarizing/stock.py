"""Summaries by any model that transformers can run: a sequence-to-sequence model, or a chat model."""

from typing import Any

from pipeline_steps.config.decoding import DecodingSettings
from pipeline_steps.decoding.beam import Hypothesis, Search
from pipeline_steps.decoding.stock import StockModel
from pipeline_steps.decoding.summarizer import Wrapper
from pipeline_steps.errors import UserError
from pipeline_steps.guidance.window import WindowReader
from pipeline_steps.summarizing.focus import Focus
from pipeline_steps.summarizing.windowed import WindowedWriter
from pipeline_steps.tables import Row
from pipeline_steps.text.sentences import sentences_and_items
from pipeline_steps.text.words import counted

DOCUMENT = "{document}"
CHAT_PROMPT = f"{DOCUMENT}\n\nSummarize the text above in a few sentences. Say only what it says."
_SPARE_TOKENS = 4  # words split otherwise where the document meets the prompt


class StockWriter(WindowedWriter):
    def __init__(self, name: str, settings: DecodingSettings, prompt: str | None = None) -> None:
        if prompt is not None and str(prompt).count(DOCUMENT) != 1:
            raise UserError(f"The prompt must hold {DOCUMENT} once, where the text goes. It is {prompt!r}.")
        self.name, self.model = name, StockModel(name, settings)
        super().__init__(WindowReader(name, self.model.room), self.model.search, settings)
        self.takes_requests = self.model.is_chat
        self._set_prompt(prompt or (CHAT_PROMPT if self.model.is_chat else None))

    def hypotheses(self, examples: list[Row], search: Search, wrap: Wrapper | None) -> list[list[Hypothesis]]:
        return self.model.hypotheses([example["prompt"] for example in examples], search)

    def samples(self, examples: list[Row], count: int, temperature: float, seed: int) -> list[list[Row]]:
        raise self._cannot("ranked")

    def read(self, row: Row) -> Row:
        if "pairs" in row:
            raise self._cannot("steered by pairs")
        text: str = row.get("running_text") or row["document"]
        window = self.reader.read(text)
        prompt = self.model.encode(self.prompt.replace(DOCUMENT, text[: window.end])) if self.prompt else window.tokens
        return {"document": row["document"], "source": window.tokens, "prompt": prompt}

    def guide(self, rows: list[Row]) -> list[Row]:
        return rows if self.takes_requests else super().guide(rows)

    def aim_at(self, sentences: int) -> None:
        if self.takes_requests:
            self._set_prompt(f"{self.prompt} Write no more than {counted(sentences, 'sentence')}.")
        else:
            super().aim_at(sentences)

    def focus_on(self, focus: Focus) -> None:
        super().focus_on(focus)
        if self.takes_requests:
            self._set_prompt(f"{self.prompt} Keep to this: {focus.text.replace(DOCUMENT, 'the document')}")

    def describe(self) -> dict[str, Any]:
        return super().describe() | {"prompt": self.prompt}

    def _set_prompt(self, prompt: str | None) -> None:
        self.prompt = prompt
        if prompt:
            self.reader.max_tokens = self.model.room - len(self.model.encode(prompt)) - _SPARE_TOKENS
            if self.reader.max_tokens < 2 * _SPARE_TOKENS:
                raise UserError(f'The prompt leaves "{self.name}" no room for a document. Shorten it, or the summary.')

    def _in_lines(self, text: str) -> str:
        return "\n".join(sentences_and_items(text)) if self.takes_requests else super()._in_lines(text)

    def _cannot(self, what: str) -> UserError:
        return UserError(
            f'"{self.name}" cannot be {what}: its architecture, its generation settings or its prompt need '
            "transformers' own search. Name a BART, PEGASUS or T5 checkpoint without those."
        )
