"""One teacher-forced pass of a trained summarizer: its answers, and its margin over the language model."""

from collections.abc import Iterable, Sequence

import torch

from pipeline_steps.batching import map_by_length
from pipeline_steps.decoding.inference import tokens_per_pass
from pipeline_steps.models.likelihood import token_log_probs
from pipeline_steps.models.summarizer import SummarizerModel
from pipeline_steps.tables import Row

_MOST_DOCUMENTS = 16  # each of their reference tokens has a logit for every word


def probe(model: SummarizerModel, examples: list[Row]) -> list[Row]:
    """Each example's `choices`, an entity for each question, and the `probabilities` of any `target`."""
    return map_by_length(
        lambda batch: _probe_batch(model, batch),
        examples,
        lambda example: len(example["source"]),
        tokens_per_pass(model.backbone.device),
        _MOST_DOCUMENTS,
    )


def overlaps(tokens: Iterable[tuple[int, int]], entities: Sequence[tuple[int, int]]) -> list[bool]:
    """For each token's characters, whether they reach into an entity's."""
    return [any(start < last and first < end for first, last in entities) for start, end in tokens]


@torch.inference_mode()
def _probe_batch(model: SummarizerModel, examples: list[Row]) -> list[Row]:
    source = model.encode(examples)
    found: list[Row] = [{"choices": [], "probabilities": []} for _ in examples]
    asked = [len(example.get("questions", ())) for example in examples]
    if model.fes is not None and any(asked):
        best = model.fes.select_answers(examples, model.fes.read(model.backbone, examples, source)).argmax(1)
        for result, choices in zip(found, best.cpu().split(asked), strict=True):
            result["choices"] = choices.tolist()
    if "target" in examples[0]:
        targets = [example["target"] for example in examples]
        log_probs, _ = token_log_probs(model.teacher_force(examples, source)[0], targets)
        for result, values in zip(found, log_probs.exp().cpu().split(list(map(len, targets))), strict=True):
            result["probabilities"] = values.tolist()
    return found
