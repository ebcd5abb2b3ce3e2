"""Tokenizers for which users' text stays text: a literal `</s>` never becomes a control token."""

from typing import Any

from tokenizers import models, pre_tokenizers
from transformers import AutoTokenizer

from pipeline_steps.errors import UserError
from pipeline_steps.hub import locate

# transformers types its tokenizers too loosely to be of use here.
Tokenizer = Any


def load_tokenizer(name: str) -> Tokenizer:
    folder = locate(name)
    # Without these, transformers makes up a tokenizer that knows no word.
    if not any(file for pattern in ("tokenizer.json", "vocab.*", "*.model") for file in folder.glob(pattern)):
        raise UserError(f"{folder / 'tokenizer.json'} is missing. Copy the model's whole folder.")
    tokenizer: Tokenizer = AutoTokenizer.from_pretrained(folder, split_special_tokens=True, trust_remote_code=False)
    backend = tokenizer.backend_tokenizer
    if isinstance(backend.model, models.Unigram):
        # SentencePiece keeps control tokens among its pieces, so it would match them in plain text.
        steps = [backend.pre_tokenizer, pre_tokenizers.Split("<", "isolated")]
        backend.pre_tokenizer = pre_tokenizers.Sequence([step for step in steps if step is not None])
    return tokenizer
