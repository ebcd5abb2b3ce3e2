"""A model that judges whether a passage supports a claim: an entailment model, or FactCC."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Protocol

import torch
from tokenizers import Encoding, Tokenizer
from torch import Tensor

from pipeline_steps.batching import chunks, map_by_length
from pipeline_steps.config.precision import Precision
from pipeline_steps.errors import UserError
from pipeline_steps.hardware import best_device
from pipeline_steps.hub import locate
from pipeline_steps.models.deberta import UnpaddedDeberta, is_v3_classifier

_SUPPORT_LABELS = ("correct", "consistent", "entailment", "entailed", "supported", "supports", "factual")
_PAIRS_AT_ONCE = 4096  # an encoding is many times the size of its text


class Reading(NamedTuple):
    support: float  # log-odds
    contradiction: float  # log-odds; minus infinity if the model has no such label


class Network(Protocol):
    labels: dict[int, str]
    tokenizer: Tokenizer
    window: int

    def logits(self, batch: Sequence[Encoding]) -> Tensor:
        """(pairs, labels)"""


def load_network(name: str, precision: Precision) -> Network:
    # Ours attends one sequence at a time, which would leave a GPU idle.
    if best_device().type == "cpu" and is_v3_classifier(folder := locate(name)):
        return UnpaddedDeberta(folder, precision)
    from pipeline_steps.checking.pretrained import StockClassifier

    return StockClassifier(name, precision)


class SupportClassifier:
    def __init__(self, name: str, precision: Precision, label: str | None = None) -> None:
        self.network = load_network(name, precision)
        self.support = _label_index(name, self.network.labels, label)
        self.contradiction = {text.lower(): index for index, text in self.network.labels.items()}.get("contradiction")
        self.tokenizer = self.network.tokenizer
        self.tokenizer.no_truncation()
        self.tokenizer.no_padding()
        self.room = min(self.network.window, 512) - self.tokenizer.num_special_tokens_to_add(is_pair=True)
        self.tokens_per_pass = 768 if best_device().type == "cpu" else 16384

    def log_odds(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        return [reading.support for reading in self.read(pairs)]

    def read(self, pairs: Sequence[tuple[str, str]]) -> list[Reading]:
        """For each (passage, claim). A long passage counts by its best window."""
        found: dict[tuple[str, str], Reading] = {}
        for distinct in chunks(dict.fromkeys(pairs), _PAIRS_AT_ONCE):
            passages = self.tokenizer.encode_batch([passage for passage, _ in distinct], add_special_tokens=False)
            windows = list(map(self._windows, passages, (claim for _, claim in distinct)))
            inputs = [window for of_pair in windows for window in of_pair]
            read = iter(map_by_length(self._judge, inputs, len, self.tokens_per_pass))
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
        logits = self.network.logits(batch).float().cpu()
        return list(map(Reading, _log_odds(logits, self.support), _log_odds(logits, self.contradiction)))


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
