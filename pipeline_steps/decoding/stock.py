"""Any sequence-to-sequence or chat model, run by transformers' own `generate`."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer
from transformers.utils.logging import disable_progress_bar

from pipeline_steps.batching import map_by_length
from pipeline_steps.config.decoding import DecodingSettings
from pipeline_steps.decoding.beam import Hypothesis, Search
from pipeline_steps.decoding.inference import RefinedHead, cache_budget
from pipeline_steps.errors import UserError, first_line
from pipeline_steps.hardware import best_device, resolve_dtype, tune_process
from pipeline_steps.hub import locate
from pipeline_steps.models.configs import generation_of, read_config, window_of
from pipeline_steps.models.cropped_attention import crop_attention
from pipeline_steps.models.linear import pack_linears, product_dtype
from pipeline_steps.models.tokenization import load_tokenizer

# Their layers are known to work with ours in place of their products. Other families run as they come.
TUNED_FAMILIES = (
    "llama",
    "mistral",
    "qwen2",
    "qwen3",
    "phi3",
    "bart",
    "mbart",
    "pegasus",
    "led",
    "t5",
    "mt5",
    "longt5",
)
_REPLY_TOKENS = 256
_MOST_BEAMS = {"cpu": 16, "cuda": 256}
_BRACKETED = re.compile(r"[<\[].+[>\]]")


class StockModel:
    def __init__(self, name: str, settings: DecodingSettings) -> None:
        config, self.tokenizer = read_config(name), load_tokenizer(name)
        self.is_chat, self.device = not config.is_encoder_decoder, best_device()
        if self.is_chat and not self.tokenizer.chat_template:
            raise UserError(
                f'"{name}" is a {config.model_type} model without a chat template, so it cannot be asked to write. '
                "Name a sequence-to-sequence model, or a chat model."
            )
        self.template = AutoTokenizer.from_pretrained(locate(name), trust_remote_code=False)
        self.model = _load(name, AutoModelForCausalLM if self.is_chat else AutoModelForSeq2SeqLM, settings)
        self.window = window_of(config.get_text_config())
        self.search = self._search(settings)
        self.speeds: dict[str, Any] = {}
        if config.model_type in TUNED_FAMILIES and self.device.type == "cpu":
            self._speed_up(settings)
        ends = self.model.generation_config.eos_token_id
        self.ends = set(ends) if isinstance(ends, list) else {ends}
        self.filler = self.search.end_token if self.tokenizer.pad_token_id is None else self.tokenizer.pad_token_id

    @property
    def room(self) -> int:
        """Tokens for a prompt. A chat model's reply shares its context."""
        return self.window - self.search.max_length * self.is_chat

    def encode(self, prompt: str) -> list[int]:
        """A control token in the text stays text, so that a document cannot end its turn."""
        if not self.is_chat:
            return self.tokenizer(prompt, verbose=False).input_ids
        for token in self.template.added_tokens_decoder.values():
            if token.special or _BRACKETED.fullmatch(token.content):
                prompt = prompt.replace(token.content, f"{token.content[0]} {token.content[1:]}")
        turn = [{"role": "user", "content": prompt}]
        text = self.template.apply_chat_template(
            turn, add_generation_prompt=True, tokenize=False, enable_thinking=False
        )
        return self.template(text, add_special_tokens=False, verbose=False).input_ids

    def hypotheses(self, prompts: Sequence[list[int]], search: Search, scored: bool = False) -> list[list[Hypothesis]]:
        """Each prompt's beams, best first. If `scored`, a score is the mean log-probability of the tokens."""
        config = self.model.config.get_text_config()
        bytes_per_token = 2 * config.num_hidden_layers * config.hidden_size * self.model.dtype.itemsize
        return map_by_length(
            partial(self._generate, search, scored),
            prompts,
            lambda prompt: search.beams * (len(prompt) + search.max_length),
            cache_budget(self.device) // bytes_per_token,
            max(1, _MOST_BEAMS[self.device.type] // search.beams),
        )

    def _search(self, settings: DecodingSettings) -> Search:
        generation = generation_of(self.model)
        if generation.max_new_tokens:
            generation.max_length = 1 + generation.max_new_tokens
        if generation.min_new_tokens:
            generation.min_length = 1 + generation.min_new_tokens
        if self.is_chat:  # its own limit is its context's
            generation.max_length, generation.num_beams = _REPLY_TOKENS, generation.num_beams or 1
        longest = getattr(self.model.config, "max_decoder_position_embeddings", self.window // (1 + self.is_chat))
        search = Search.for_model(generation, 0, settings, longest)
        generation.max_length = generation.min_length = None  # each call gives its own
        return search

    def _speed_up(self, settings: DecodingSettings) -> None:
        if product_dtype(settings.precision, self.device) == torch.int8:
            self.model.lm_head = RefinedHead(self.model.lm_head)
        pack_linears(self.model, settings.precision)
        if self.is_chat:
            crop_attention(self.model)
            # The default cache is copied whole for each new token.
            self.speeds = {"cache_implementation": "static", "disable_compile": True}

    @torch.inference_mode()
    def _generate(self, search: Search, scored: bool, prompts: list[list[int]]) -> Iterator[list[Hypothesis]]:
        side = "left" if self.is_chat else "right"
        pad = partial(torch.nn.utils.rnn.pad_sequence, batch_first=True, padding_side=side)
        rows = [torch.tensor(prompt, device=self.device) for prompt in prompts]
        inputs = {
            "input_ids": pad(rows, padding_value=self.filler),
            "attention_mask": pad(list(map(torch.ones_like, rows))),
        }
        if self.model.config.model_type == "led":  # for summaries, its first token attends to the whole text
            inputs["global_attention_mask"] = torch.zeros_like(inputs["input_ids"]).index_fill(
                1, rows[0].new_zeros(1), 1
            )
        options = self._options(search) | {"return_dict_in_generate": True, "output_scores": scored}
        found = self.model.generate(**inputs, **options)
        written = found.sequences[:, inputs["input_ids"].shape[1] if self.is_chat else 1 :]
        log_probs = torch.zeros_like(written)
        if scored:
            beams = getattr(found, "beam_indices", None)
            log_probs = self.model.compute_transition_scores(found.sequences, found.scores, beams, beams is None)
        hypotheses = list(map(self._hypothesis, written.tolist(), log_probs.tolist()))
        return (hypotheses[first : first + search.beams] for first in range(0, len(hypotheses), search.beams))

    def _options(self, search: Search) -> dict[str, Any]:
        """It never samples, so that a run can be repeated."""
        options = {"max_new_tokens": search.max_length - 1, "min_new_tokens": max(0, search.min_length - 1)}
        options |= {"num_beams": search.beams, "num_return_sequences": search.beams, "do_sample": False}
        options |= {"no_repeat_ngram_size": search.no_repeat_ngram, "pad_token_id": self.filler}
        return options | ({"length_penalty": search.length_penalty} if search.beams > 1 else self.speeds)

    def _hypothesis(self, tokens: list[int], log_probs: list[float]) -> Hypothesis:
        end = next((place for place, token in enumerate(tokens) if token in self.ends), None)
        tokens = tokens if end is None else [*tokens[:end], self.search.end_token]
        return Hypothesis(tokens, sum(log_probs[: len(tokens)]) / len(tokens))


def _load(name: str, kind: Any, settings: DecodingSettings) -> Any:
    disable_progress_bar()
    tune_process()
    dtype = resolve_dtype(settings.precision, best_device())
    try:
        model = kind.from_pretrained(locate(name), dtype=dtype, trust_remote_code=False)
    except ValueError as error:
        raise UserError(f'The model "{name}" cannot write text: {first_line(error)} Name another.') from None
    return model.to(best_device()).eval().requires_grad_(False)
