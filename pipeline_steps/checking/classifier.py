"""A model that judges whether a passage supports a claim: an entailment model, or FactCC."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import torch
from tokenizers import Encoding
from torch import Tensor
from transformers import AutoModelForSequenceClassification

from pipeline_steps.batching import chunks, map_by_length
from pipeline_steps.checking.pretrained import load_encoder, padded, window_size
from pipeline_steps.config.precision import Precision
from pipeline_steps.errors import UserError
from pipeline_steps.models.deberta import UnpaddedDeberta, is_deberta_v3
from pipeline_steps.models.linear import pack_linears
from pipeline_steps.models.tokenization import load_tokenizer

_SUPPORT_LABELS = ("correct", "consistent", "entailment", "entailed", "supported", "supports", "factual")
_PAIRS_AT_ONCE = 4096  # an encoding is many times the size of its text


class Reading(NamedTuple):
    support: float  # log-odds
    contradiction: float  # log-odds; minus infinity if the model has no such label


class SupportClassifier:
    def __init__(self, name: str, precision: Precision, label: str | None = None) -> None:
        self.model = load_encoder(AutoModelForSequenceClassification, name, precision)
        self.support = _label_index(name, self.model.config.id2label, label)
        labels = {text.lower(): index for index, text in self.model.config.id2label.items()}
        self.contradiction = labels.get("contradiction")
        tokenizer = load_tokenizer(name)
        self.window = min(window_size(self.model, tokenizer), 512)
        self.room = self.window - tokenizer.num_special_tokens_to_add(pair=True)
        self.filler = tokenizer.pad_token_id
        self.segments = getattr(self.model.config, "type_vocab_size", 0) > 1
        self.tokenizer = tokenizer.backend_tokenizer
        self.tokenizer.no_truncation()
        self.tokenizer.no_padding()
        self.device = self.model.device
        # It attends one sequence at a time, which leaves a GPU idle.
        unpadded = is_deberta_v3(self.model.config) and self.device.type == "cpu"
        self.unpadded = UnpaddedDeberta(self.model) if unpadded else None
        pack_linears(self.model, precision)

    def log_odds(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        return [reading.support for reading in self.read(pairs)]

    def read(self, pairs: Sequence[tuple[str, str]]) -> list[Reading]:
        """For each (passage, claim). A long passage counts by its best window."""
        found: dict[tuple[str, str], Reading] = {}
        for distinct in chunks(dict.fromkeys(pairs), _PAIRS_AT_ONCE):
            passages = self.tokenizer.encode_batch([passage for passage, _ in distinct], add_special_tokens=False)
            windows = list(map(self._windows, passages, (claim for _, claim in distinct)))
            inputs = [window for of_pair in windows for window in of_pair]
            read = iter(map_by_length(self._judge, inputs, len, 16384 if self.device.type == "cuda" else 1536))
            for pair, of_pair in zip(distinct, windows, strict=True):
                found[pair] = max([next(read) for _ in of_pair], key=lambda reading: reading.support)
        return [found[pair] for pair in pairs]

    def _windows(self, passage: Encoding, text: str) -> list[Encoding]:
        claim = self.tokenizer.encode(text, add_special_tokens=False)
        if len(claim) > self.room // 2:
            claim = self.tokenizer.encode(text[: claim.offsets[self.room // 2 - 1][1]], add_special_tokens=False)
        room = self.room - len(claim)
        passage.truncate(room, stride=room // 4)
        return [self.tokenizer.post_process(window, claim) for window in [passage, *passage.overflowing]]

    @torch.inference_mode()
    def _judge(self, batch: list[Encoding]) -> list[Reading]:
        logits = self._logits(batch).float().cpu()  # (pairs, labels)
        return list(map(Reading, _log_odds(logits, self.support), _log_odds(logits, self.contradiction)))

    def _logits(self, batch: list[Encoding]) -> Tensor:
        tokens = [pair.ids for pair in batch]
        if self.unpadded:
            return self.unpadded.logits(tokens)
        inputs = {
            "input_ids": padded(tokens, self.filler, self.device),
            "attention_mask": padded([pair.attention_mask for pair in batch], 0, self.device),
        }
        if self.segments:
            inputs["token_type_ids"] = padded([pair.type_ids for pair in batch], 0, self.device)
        return self.model(**inputs).logits


def _log_odds(logits: Tensor, label: int | None) -> list[float]:
    if label is None:
        return [-math.inf] * len(logits)
    others = logits.index_fill(1, torch.tensor(label), -torch.inf)
    return (logits[:, label] - others.logsumexp(1)).tolist()


def _label_index(name: str, labels: dict[int, str], wanted: str | None) -> int:
    accepted = (wanted.lower(),) if wanted else _SUPPORT_LABELS
    found = [index for index, label in labels.items() if label.lower() in accepted]
    if len(found) != 1 or len(labels) < 2:
        raise UserError(
            f'The model "{name}" has the labels {", ".join(labels.values())}, and it is unclear which means '
            '"supported". For FactCC, name it in scoring.factcc.consistent_label. '
            'For nli, choose a model with the label "entailment".'
        )
    return found[0]
