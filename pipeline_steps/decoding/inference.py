"""Readying a model for inference, and sizing its batches."""

from typing import TypeVar

import torch
from torch import Tensor, nn

from pipeline_steps.config.precision import Precision
from pipeline_steps.hardware import best_device, gpu_memory, resolve_dtype, tune_process
from pipeline_steps.models.linear import pack_linears, product_dtype
from pipeline_steps.models.top_words import top_words
from pipeline_steps.models.transformer import Transformer

M = TypeVar("M", bound=nn.Module)
_REFINED_WORDS = 8


def for_inference(model: M, precision: Precision) -> M:
    """In bf16 or int8, a `Transformer` keeps its sums, norms and best logits in fp32, which costs little time."""
    device = best_device()
    dtype = resolve_dtype(precision, device)
    tune_process()
    transformers = [module for module in model.modules() if isinstance(module, Transformer)]
    model.to(device, torch.float32 if transformers else dtype).eval().requires_grad_(False)
    for transformer in transformers:
        if product_dtype(precision, device) != torch.float32 and isinstance(transformer.head, nn.Linear):
            transformer.head = RefinedHead(transformer.head)
    pack_linears(model, precision)
    if device.type == "cpu":
        for parameter in model.parameters():
            parameter.data = parameter.data.clone()  # or these few keep the checkpoint's whole file mapped
    return model


class RefinedHead(nn.Module):
    """bf16 rounds a logit near 10 to a sixteenth, which reorders beams. So the best words are scored again."""

    def __init__(self, head: nn.Linear) -> None:
        super().__init__()
        self.rough, self.weight = head, head.weight
        self.bias = head.weight.new_zeros(head.out_features) if head.bias is None else head.bias

    def forward(self, states: Tensor) -> Tensor:
        logits = self.rough(states).float()
        _, words = top_words(logits, _REFINED_WORDS)
        return logits.scatter_(-1, words, (self.weight[words] * states[..., None, :]).sum(-1) + self.bias[words])


def tokens_per_pass(device: torch.device) -> int:
    """For a pass over whole sequences. A CPU is quickest when the activations stay in its cache."""
    return 2048 if device.type == "cpu" else 32768


def documents_per_block() -> int:
    """How many documents to hold at once, to sort by length and cut into batches."""
    return 96 if best_device().type == "cpu" else 1024


def cache_budget(device: torch.device, are_prompts: bool = False) -> int:
    """Bytes that one batch's keys and values may take. Short prompts are padded, and a few dozen keep a CPU busy."""
    if device.type == "cpu":
        return 2**28 if are_prompts else 3 * 2**30
    return gpu_memory(device) // 3
