"""The direct path from the QA pairs to the decoder: a bias on cross-attention, towards where their answers stand."""

import numpy as np
import torch
from torch import Tensor, nn

from pipeline_steps.models.packing import to_device
from pipeline_steps.models.transformer import SourceBias
from pipeline_steps.tables import Row

MENTION, SENTENCE = 0, 1  # the two kinds of focus
# Adam moves a weight by about its rate each step. A strength has a hundred times as far to go as a matrix's entry.
_STEP_SIZE = 30


def focus_of(example: Row) -> np.ndarray:
    """[source tokens, 2]: how much the pairs point at each token, and at its sentence.

    A pair gives its confidence to each mention of its answer, and shares it among the sentences that hold one.
    Both columns have mean 0 over the text, so that they move attention within it, and draw none from <s>.
    """
    focus = np.zeros((len(example["source"]), 2), dtype=np.float32)
    sentences = np.array(example["sentences"], dtype=int).reshape(-1, 2)
    shares = np.zeros(len(sentences))
    for answer, confidence in zip(example["answers"], example["confidences"], strict=True):
        holds = np.zeros(len(sentences), dtype=bool)
        for start, end in example["entities"][answer]:
            focus[start:end, MENTION] = focus[start:end, MENTION].clip(min=confidence)
            holds |= (sentences[:, 0] <= start) & (start < sentences[:, 1])
        shares += confidence * holds / max(1, holds.sum())
    for (start, end), share in zip(sentences, shares, strict=True):
        focus[start:end, SENTENCE] = np.log1p(share)
    if len(sentences):
        text = focus[sentences[0, 0] : sentences[-1, 1]]
        text -= text.mean(0)
    return focus


def steer(examples: list[Row], strengths: Tensor) -> SourceBias:
    """`b[layer, document, head, token] = strengths[layer, head] . focus[document, token]`."""
    focuses = list(map(focus_of, examples))
    longest = max(map(len, focuses))
    padded = np.stack([np.pad(focus, ((0, longest - len(focus)), (0, 0))) for focus in focuses])
    return torch.einsum("lhk,dtk->ldht", strengths, to_device(padded, strengths.device))


def towards_sentences(strength: float, layers: int, device: torch.device) -> Tensor:
    """Strengths [layers, 1, 2] that draw every head to the answers' sentences."""
    strengths = torch.zeros(layers, 1, 2, device=device)
    strengths[..., SENTENCE] = strength
    return strengths


class Steering(nn.Module):
    """A learned strength for each layer, head and kind of focus. They start at 0, where the model is its backbone."""

    def __init__(self, layers: int, heads: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.zeros(layers, heads, 2))
        # Training's pairs are the oracle's. Without them half of the time, the model does not come to need them.
        self.dropout_rate = 0.5

    @property
    def strengths(self) -> Tensor:
        return _STEP_SIZE * self.weight

    def forward(self, examples: list[Row]) -> SourceBias:
        bias = steer(examples, self.strengths)
        if self.training and self.dropout_rate:
            bias = bias * (torch.rand(len(examples), 1, 1, device=bias.device) >= self.dropout_rate)
        return bias
