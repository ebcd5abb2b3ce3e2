"""Text from a prompt, on our own decoder or on transformers'."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import torch

from pipeline_steps.config.decoding import DecodingSettings
from pipeline_steps.config.precision import Precision
from pipeline_steps.decoding.batched import encode_in_passes, map_searches
from pipeline_steps.decoding.beam import Search, beam_search
from pipeline_steps.decoding.inference import for_inference
from pipeline_steps.decoding.replayed import decoder_class
from pipeline_steps.decoding.stock import StockModel
from pipeline_steps.models.checkpoints import adopt, load_pretrained
from pipeline_steps.models.tokenization import load_tokenizer

MAX_PROMPT_TOKENS = 512


class Completion(NamedTuple):
    text: str
    mean_probability: float  # the geometric mean over its tokens
    watched_probability: float  # that the text begins with the watched token


class PromptedModel:
    def __init__(self, name: str, prompt: str, beams: int, max_length: int, precision: Precision) -> None:
        pretrained = load_pretrained(name)
        self.model = for_inference(adopt(pretrained), precision)
        self.tokenizer = load_tokenizer(name)
        settings = DecodingSettings(beams=beams, max_length=max_length, min_length=0)
        self.search = Search.for_model(pretrained.generation_config, self.model.start_token, settings, max_length)
        # A `</s>` in the prompt is a separator; one in the text that fills it is text.
        controls = "|".join(map(re.escape, self.tokenizer.all_special_tokens))
        self.parts = re.split(rf"\s*({controls})\s*", prompt)
        *self.opening, self.closing = self.tokenizer("").input_ids

    @torch.inference_mode()
    def complete(self, fields: Sequence[dict[str, str]], watched_token: int = 0) -> list[Completion]:
        """What the model writes for each filling of the prompt."""

        def run(prompts: list[list[int]]) -> Iterable[Completion]:
            source = encode_in_passes(self.model, prompts)
            kind = decoder_class(self.model.device, len(prompts) * self.search.beams)
            decoder = kind(self.model, source, self.search.beams, self.search.max_length)
            found = beam_search(decoder, len(prompts), self.search, self.model.device)
            watched = decoder.first_log_probs[:, watched_token].exp().tolist()
            for ((tokens, score), *_), probability in zip(found, watched, strict=True):
                text = self.tokenizer.decode(tokens, skip_special_tokens=True).strip()
                yield Completion(text, math.exp(score * len(tokens) ** (self.search.length_penalty - 1)), probability)

        return map_searches(run, list(map(self.encode, fields)), len, self.model, self.search, are_prompts=True)

    def encode(self, filling: dict[str, str]) -> list[int]:
        """The prompt's tokens. If they are too many, the context loses its end."""
        tokens = self._tokens(filling)
        if (excess := len(tokens) - MAX_PROMPT_TOKENS) > 0:
            context = self.tokenizer(filling["context"], add_special_tokens=False, return_offsets_mapping=True)
            end = context.offset_mapping[-excess - 1][1] if excess < len(context.offset_mapping) else 0
            tokens = self._tokens(filling | {"context": filling["context"][:end]})
        return [*tokens[:-1][: MAX_PROMPT_TOKENS - 1], self.closing]

    def _tokens(self, filling: dict[str, str]) -> list[int]:
        tokens = list(self.opening)
        for index, part in enumerate(self.parts):
            if index % 2:
                tokens.append(self.tokenizer.convert_tokens_to_ids(part))
            else:
                tokens += self.tokenizer(part.format(**filling), add_special_tokens=False).input_ids
        return [*tokens, self.closing]


class PromptedStockModel:
    def __init__(self, name: str, prompt: str, beams: int, max_length: int, precision: Precision) -> None:
        settings = DecodingSettings(beams=beams, max_length=max_length, min_length=0, precision=precision)
        self.model, self.prompt = StockModel(name, settings), prompt

    def complete(self, fields: Sequence[dict[str, str]]) -> list[Completion]:
        """The first line of each reply, since a chat model goes on to answer its own question."""
        found = self.model.hypotheses(list(map(self._encode, fields)), self.model.search, scored=True)
        texts = (self.model.tokenizer.decode(best.tokens, skip_special_tokens=True).strip() for best, *_ in found)
        return [
            Completion(text.partition("\n")[0].strip(' "'), math.exp(best.score), math.nan)
            for text, (best, *_) in zip(texts, found, strict=True)
        ]

    def _encode(self, filling: dict[str, str]) -> list[int]:
        """If the tokens are too many, the context loses its end."""
        tokens, context = self.model.encode(self.prompt.format(**filling)), filling["context"]
        if len(tokens) > self.model.room and context:
            return self._encode(filling | {"context": context[: len(context) * 3 // 4]})
        return tokens[: self.model.room]
