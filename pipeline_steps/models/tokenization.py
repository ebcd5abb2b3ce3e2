"""Tokenizers for which users' text stays text: a literal `</s>` never becomes a control token."""

from pathlib import Path
from typing import Any

import tokenizers
from tokenizers import models, pre_tokenizers

from pipeline_steps.errors import UserError
from pipeline_steps.hub import locate

# transformers types its tokenizers too loosely to be of use here.
Tokenizer = Any


def load_tokenizer(name: str) -> Tokenizer:
    from transformers import AutoTokenizer  # `check` starts without it

    folder = locate(name)
    # Without these, transformers makes up a tokenizer that knows no word.
    if not any(file for pattern in ("tokenizer.json", "vocab.*", "*.model") for file in folder.glob(pattern)):
        raise UserError(f"{folder / 'tokenizer.json'} is missing. Copy the model's whole folder.")
    tokenizer: Tokenizer = AutoTokenizer.from_pretrained(folder, split_special_tokens=True, trust_remote_code=False)
    _split_control_pieces(tokenizer.backend_tokenizer)
    return tokenizer


def read_tokenizer_file(folder: Path) -> tokenizers.Tokenizer:
    backend = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
    backend.encode_special_tokens = True
    _split_control_pieces(backend)
    return backend


def _split_control_pieces(backend: tokenizers.Tokenizer) -> None:
    """SentencePiece keeps control tokens among its pieces, so it would match them in plain text."""
    if isinstance(backend.model, models.Unigram):
        steps = [backend.pre_tokenizer, pre_tokenizers.Split("<", "isolated")]
        backend.pre_tokenizer = pre_tokenizers.Sequence([step for step in steps if step is not None])
