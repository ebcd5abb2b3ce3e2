"""Loading a Hugging Face encoder for scoring."""

from collections.abc import Sequence
from typing import Any

import torch
from tokenizers import Encoding
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoConfig, AutoModelForSequenceClassification
from transformers.utils import logging

from pipeline_steps.config.precision import Precision
from pipeline_steps.errors import UserError, first_line, untrained
from pipeline_steps.hardware import best_device, resolve_dtype
from pipeline_steps.hub import locate
from pipeline_steps.models.linear import pack_linears
from pipeline_steps.models.tokenization import load_tokenizer


def read_config(name: str) -> Any:
    try:
        return AutoConfig.from_pretrained(locate(name))
    except (OSError, ValueError) as error:
        raise UserError(f'"{name}" holds no model that transformers can read. Name a model\'s own folder.') from error


def load_encoder(kind: Any, name: str, precision: Precision, **changes: Any) -> Any:
    """`kind` is one of transformers' Auto classes. Weights that the checkpoint lacks are never made up."""
    logging.disable_progress_bar()
    read_config(name)
    device = best_device()
    try:
        model, report = kind.from_pretrained(
            locate(name),
            dtype=resolve_dtype(precision, device),
            output_loading_info=True,
            trust_remote_code=False,
            **changes,
        )
    except ValueError as error:
        raise UserError(f'The model "{name}" does not suit this metric: {first_line(error)}') from error
    # Masked language models are saved without a pooler, which a bare encoder's token vectors do not use.
    if missing := sorted(key for key in report["missing_keys"] if not key.startswith("pooler.")):
        raise untrained(name, missing[0])
    return model.to(device).eval()


def window_size(model: Any, tokenizer: Any) -> int:
    # RoBERTa's first two positions are not for text, and some tokenizers state no limit.
    positions = getattr(model.config, "max_position_embeddings", 512)
    return min(tokenizer.model_max_length, positions - (2 if "roberta" in model.config.model_type else 0))


def padded(sequences: Sequence[Sequence[int]], filler: int, device: torch.device) -> Tensor:
    return pad_sequence([torch.tensor(s) for s in sequences], batch_first=True, padding_value=filler).to(device)


class StockClassifier:
    """Any classifier of text pairs that transformers knows."""

    def __init__(self, name: str, precision: Precision) -> None:
        self.model, tokenizer = load_encoder(AutoModelForSequenceClassification, name, precision), load_tokenizer(name)
        self.labels, self.window = self.model.config.id2label, window_size(self.model, tokenizer)
        self.tokenizer, self.filler = tokenizer.backend_tokenizer, tokenizer.pad_token_id
        self.device = self.model.device
        pack_linears(self.model, precision)

    def logits(self, batch: Sequence[Encoding]) -> Tensor:
        inputs = {
            "input_ids": padded([pair.ids for pair in batch], self.filler, self.device),
            "attention_mask": padded([pair.attention_mask for pair in batch], 0, self.device),
        }
        if getattr(self.model.config, "type_vocab_size", 0) > 1:
            inputs["token_type_ids"] = padded([pair.type_ids for pair in batch], 0, self.device)
        return self.model(**inputs).logits
