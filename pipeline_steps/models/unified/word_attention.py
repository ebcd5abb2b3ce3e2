"""Additive attention with coverage, which is most of the abstracter's work.

`v . tanh(x)` is `2 v . sigmoid(2 x)` plus a constant, which a softmax ignores. So the scores here are
`v . sigmoid(key + query + w c)`, and the caller doubles each term: on some CPUs sigmoid is ten times quicker.
"""

from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import pad

from pipeline_steps.batching import batches_by_length

# Numbers in one step's features: as many as stay in a CPU's cache, or keep a GPU busy.
FEATURES_AT_ONCE = {"cpu": 2**19, "cuda": 2**28}


def combine_attention(scores: Tensor, log_beta: Tensor) -> Tensor:
    """Equation 1: `alpha'` [..., words], for `alpha = softmax(scores)`. In logs, no `beta` is too small."""
    return (scores + log_beta).softmax(-1)


def features(keys: Tensor, query: Tensor, coverage: Tensor, w: Tensor | None, out: Tensor) -> Tensor:
    """`out` [..., words, width], from keys of that shape, a query [..., width] and coverage [..., words]."""
    torch.add(keys, query[..., None, :], out=out)
    if w is not None:
        out.addcmul_(coverage[..., None], w)
    return out.sigmoid_()


def attention_scores(
    keys: Tensor, queries: Tensor, bias: Tensor, v: Tensor, w: Tensor | None, sizes: list[tuple[int, int]]
) -> Tensor:
    """Every step's scores [documents, steps, words], before `bias` [documents, words] is added.

    Coverage sums the attention that includes the bias. `sizes` are each document's steps and words.
    """
    most = FEATURES_AT_ONCE[keys.device.type] // keys.shape[-1]
    groups = batches_by_length([words for _, words in sizes], most)
    order = torch.tensor([index for group in groups for index in group], device=keys.device)
    parts = (x[order].float().split([len(group) for group in groups]) for x in (keys, queries, bias))
    v, w, scores = v.float(), None if w is None else w.float(), []
    with torch.autocast(keys.device.type, enabled=False):
        for group, group_keys, group_queries, group_bias in zip(groups, *parts, strict=True):
            steps, words = (max(sizes[index][axis] for index in group) for axis in (0, 1))
            group_scores = _Steps.apply(group_keys[:, :words], group_queries[:, :steps], group_bias[:, :words], v, w)
            scores.append(pad(group_scores, (0, keys.shape[1] - words, 0, queries.shape[1] - steps)))
    return torch.cat(scores)[order.argsort()]


class _Steps(torch.autograd.Function):
    """Autograd would keep every step's features, gigabytes a batch. This recomputes them in one buffer."""

    @staticmethod
    def forward(ctx: Any, keys: Tensor, queries: Tensor, bias: Tensor, v: Tensor, w: Tensor | None) -> Tensor:
        buffer = keys.new_empty(keys.shape)
        coverages = bias.new_zeros(queries.shape[1] + 1, *bias.shape)
        scores = []
        for t, query in enumerate(queries.unbind(1)):
            scores.append(features(keys, query, coverages[t], w, buffer) @ v)
            if w is not None:
                torch.add(coverages[t], combine_attention(scores[t], bias), out=coverages[t + 1])
        stacked = torch.stack(scores, 1)
        ctx.save_for_backward(keys, queries, bias, v, w, coverages, stacked)
        return stacked

    @staticmethod
    def backward(ctx: Any, to_scores: Tensor) -> tuple[Tensor | None, ...]:
        """`to_x` is the gradient of x. Those that pass through the features get their factor `v` last."""
        keys, queries, bias, v, w, coverages, scores = ctx.saved_tensors
        buffer = keys.new_empty(keys.shape)
        rows = buffer.flatten(0, 1)
        to_keys, to_queries = torch.zeros_like(buffer), torch.empty_like(queries)
        to_bias, to_coverage, to_v, to_w = (x.new_zeros(x.shape) for x in (bias, bias, v, v))
        attention = combine_attention(scores, bias[:, None])
        for t in reversed(range(queries.shape[1])):
            to_step = to_scores[:, t]
            if w is not None:  # this step's attention is part of every later step's coverage
                weighted = attention[:, t] * to_coverage
                to_biased = weighted - attention[:, t] * weighted.sum(-1, keepdim=True)
                to_bias += to_biased
                to_step = to_step + to_biased
            features(keys, queries[:, t], coverages[t], w, buffer)
            to_v += to_step.flatten() @ rows
            torch.ops.aten.sigmoid_backward(to_step[..., None], buffer, grad_input=buffer)
            to_keys += buffer
            to_queries[:, t] = buffer.sum(1)
            if w is not None:
                to_w += coverages[t].flatten() @ rows
                to_coverage += buffer @ (v * w)
        return to_keys * v, to_queries * v, to_bias, to_v, None if w is None else to_w * v
