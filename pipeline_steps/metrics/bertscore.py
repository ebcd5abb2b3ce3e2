"""BERTScore (Zhang et al., 2020) as the `bert-score` package gives it, without idf or rescaling."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import normalize
from transformers import AutoModel

from pipeline_steps.batching import chunks, map_by_length
from pipeline_steps.checking.pretrained import load_encoder, padded, read_config, window_size
from pipeline_steps.config.metrics import BertScoreSettings
from pipeline_steps.config.precision import Precision
from pipeline_steps.decoding.inference import tokens_per_pass
from pipeline_steps.errors import UserError
from pipeline_steps.metrics.examples import Example
from pipeline_steps.metrics.rouge import Score
from pipeline_steps.models.linear import pack_linears
from pipeline_steps.models.tokenization import load_tokenizer


class BertScore:
    def __init__(self, settings: BertScoreSettings, precision: Precision) -> None:
        config = read_config(settings.model)
        if config.is_encoder_decoder or settings.layer > config.num_hidden_layers:
            raise UserError(
                f'BERTScore needs an encoder of at least {settings.layer} layers, and "{settings.model}" '
                "is not one. Name another model or layer in scoring.bertscore."
            )
        self.model = load_encoder(AutoModel, settings.model, precision, num_hidden_layers=settings.layer)
        self.device = self.model.device
        self.tokenizer = load_tokenizer(settings.model)
        self.window = window_size(self.model, self.tokenizer)
        self.lead = " " if settings.leading_space else ""
        pack_linears(self.model, precision)

    def __call__(self, examples: Sequence[Example]) -> list[dict[str, float]]:
        """With several references, each of the three values is its best, as in the package."""
        scores = iter(self.compare([(e.summary, reference) for e in examples for reference in e.references]))
        rows = []
        for example in examples:
            best = Score(*map(max, zip(*(next(scores) for _ in example.references), strict=True)))
            columns = ("bertscore_recall", "bertscore_precision", "bertscore")
            row = {column: 100 * value for column, value in zip(columns, best, strict=True)}
            unread = self._count_unread([example.summary, *example.references])
            rows.append(row | {"bertscore_cut": 100.0 if unread else 0.0, "bertscore_unread_tokens": unread})
        return rows

    def _count_unread(self, texts: Sequence[str]) -> int:
        whole = self.tokenizer(self._shown(texts), truncation=False, verbose=False).input_ids
        return sum(max(len(tokens) - self.window, 0) for tokens in whole)

    def _shown(self, texts: Sequence[str]) -> list[str]:
        return [text.strip() and self.lead + text.strip() for text in texts]

    @torch.inference_mode()
    def compare(self, pairs: Sequence[tuple[str, str]]) -> list[Score]:
        """Each (candidate, reference). Like the package, this reads a text as far as the model's window."""
        scores = []
        for batch in chunks(pairs, 512):
            texts = list(dict.fromkeys(text for pair in batch for text in pair))
            tokens = self.tokenizer(self._shown(texts), truncation=True, max_length=self.window).input_ids
            embedded = map_by_length(self._embed, tokens, len, tokens_per_pass(self.device))
            vectors = dict(zip(texts, embedded, strict=True))
            scores += [_greedy_match(vectors[candidate], vectors[reference]) for candidate, reference in batch]
        return scores

    def _embed(self, batch: list[list[int]]) -> list[Tensor]:
        """Unit vectors (tokens, width) for each text."""
        tokens = padded(batch, self.tokenizer.pad_token_id, self.device)
        mask = padded([[1] * len(text) for text in batch], 0, self.device)
        states = normalize(self.model(tokens, attention_mask=mask).last_hidden_state.float(), dim=-1).cpu()
        return [text_states[: len(text)] for text_states, text in zip(states, batch, strict=True)]


def _greedy_match(candidate: Tensor, reference: Tensor) -> Score:
    """The opening and closing tokens may be matched, but their own matches do not count."""
    if min(len(candidate), len(reference)) <= 2:
        return Score(0.0, 0.0, 0.0)
    similarity = candidate @ reference.T
    recall, precision = (similarity.amax(axis)[1:-1].mean().item() for axis in (0, 1))
    return Score(recall, precision, 2 * precision * recall / (precision + recall or 1))
