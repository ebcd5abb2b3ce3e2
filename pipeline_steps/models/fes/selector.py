"""The QA task's head: which entity answers each question."""

import numpy as np
import torch
from torch import Tensor, nn

from pipeline_steps.models.attention import Attention
from pipeline_steps.models.packing import Packing, to_device
from pipeline_steps.models.transformer import Encoded


class AnswerSelector(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.attention = Attention.new(width, heads, 0.0)
        # From the first step, the product below then measures how alike entity and question are.
        nn.init.eye_(self.attention.value.weight)
        nn.init.eye_(self.attention.output.weight)
        hidden = max(width // 4, 16)
        self.feed_forward = nn.Sequential(nn.Linear(2 * width, hidden), nn.GELU(), nn.Linear(hidden, 1, bias=False))

    def forward(self, entities: Encoded, question_nodes: Tensor, questions: Encoded, owners: list[int]) -> Tensor:
        """`log A` [questions, most entities]. Question i belongs to document `owners[i]`.

        Every entity attends to one question at a time: its graph node and its tokens.
        """
        device = question_nodes.device
        packing = Packing([entities[1].lengths[owner] for owner in owners], device)
        by_document = np.split(np.arange(len(entities[0])), np.cumsum(entities[1].lengths))
        candidates = entities[0].index_select(0, to_device(np.concatenate([by_document[i] for i in owners]), device))
        numbers = np.arange(len(owners))
        node_then_words = np.concatenate([numbers, numbers.repeat(questions[1].lengths)]).argsort(kind="stable")
        memory = torch.cat([question_nodes, self.norm(questions[0])]).index_select(
            0, to_device(node_then_words, device)
        )
        memory_packing = Packing([length + 1 for length in questions[1].lengths], device)
        asked = self.attention(candidates, packing, memory, memory_packing)
        logits = self.feed_forward(torch.cat([candidates, candidates * asked], -1))[:, 0].float()
        logits = packing.pad(logits).masked_fill(~packing.mask, -1e9)
        return nn.functional.pad(logits.log_softmax(-1), (0, entities[1].longest - packing.longest), value=-1e9)
