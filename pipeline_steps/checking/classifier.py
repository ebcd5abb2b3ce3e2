"""A model that judges whether a passage supports a claim: an entailment model, or FactCC."""

from collections.abc import Sequence

import torch
from tokenizers import Encoding
from torch import Tensor
from transformers import AutoModelForSequenceClassification

from pipeline_steps.batching import map_by_length
from pipeline_steps.checking.pretrained import load_encoder, padded, window_size
from pipeline_steps.config.precision import Precision
from pipeline_steps.errors import UserError
from pipeline_steps.models.deberta import UnpaddedDeberta, is_deberta_v3
from pipeline_steps.models.linear import pack_linears
from pipeline_steps.models.tokenization import load_tokenizer

_SUPPORT_LABELS = ("correct", "consistent", "entailment", "entailed", "supported", "supports", "factual")


class SupportClassifier:
    def __init__(self, name: str, precision: Precision, label: str | None = None) -> None:
        self.model = load_encoder(AutoModelForSequenceClassification, name, precision)
        self.support = _label_index(name, self.model.config.id2label, label)
        tokenizer = load_tokenizer(name)
        self.window = min(window_size(self.model, tokenizer), 512)
        self.room = self.window - tokenizer.num_special_tokens_to_add(pair=True)
        self.filler = tokenizer.pad_token_id
        self.segments = getattr(self.model.config, "type_vocab_size", 0) > 1
        self.tokenizer = tokenizer.backend_tokenizer
        self.tokenizer.no_truncation()
        self.tokenizer.no_padding()
        self.device = self.model.device
        self.unpadded = UnpaddedDeberta(self.model) if is_deberta_v3(self.model.config) else None
        pack_linears(self.model)

    def log_odds(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """The log-odds of support for each (passage, claim). A long passage counts by its best window."""
        windows = {pair: self._windows(*pair) for pair in dict.fromkeys(pairs)}
        inputs = [window for of_pair in windows.values() for window in of_pair]
        odds = iter(map_by_length(self._judge, inputs, len, 16384 if self.device.type == "cuda" else 1536))
        best = {pair: max([next(odds) for _ in of_pair]) for pair, of_pair in windows.items()}
        return [best[pair] for pair in pairs]

    def _windows(self, passage: str, claim: str) -> list[Encoding]:
        first, second = (self.tokenizer.encode(text, add_special_tokens=False) for text in (passage, claim))
        if len(second) > self.room // 2:
            second = self.tokenizer.encode(claim[: second.offsets[self.room // 2 - 1][1]], add_special_tokens=False)
        room = self.room - len(second)
        first.truncate(room, stride=room // 4)
        return [self.tokenizer.post_process(window, second) for window in [first, *first.overflowing]]

    @torch.inference_mode()
    def _judge(self, batch: list[Encoding]) -> list[float]:
        logits = self._logits(batch).float()  # (pairs, labels)
        others = logits.index_fill(1, torch.tensor(self.support, device=self.device), -torch.inf)
        return (logits[:, self.support] - others.logsumexp(1)).tolist()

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
