"""Summaries drawn at random, on the same decoders and under the same rules as beam search."""

import zlib

import numpy as np
import torch
from torch import Tensor

from pipeline_steps.decoding.beam import Hypothesis, Search, Stepper, apply_rules, beam_search, drop_finished
from pipeline_steps.models.packing import to_device
from pipeline_steps.models.top_words import top_words
from pipeline_steps.tables import Row

CONSIDERED = 32  # of the likeliest tokens; the rest are mostly noise


def find_hypotheses(
    stepper: Stepper, examples: list[Row], search: Search, device: torch.device
) -> list[list[Hypothesis]]:
    """`search.beams` samples of each example if the search has a temperature, and else its finished beams."""
    if not search.temperature:
        return beam_search(stepper, len(examples), search, device)
    return sample(stepper, [_draws(example["source"], search) for example in examples], search, device)


def _draws(source: list[int], search: Search) -> np.ndarray:
    """A document's own random numbers, so that its samples do not depend on its batch."""
    seeds = [search.seed, zlib.crc32(np.array(source, dtype=np.int64).tobytes())]
    return np.random.default_rng(seeds).random((search.max_length, search.beams), dtype=np.float32)


@torch.inference_mode()
def sample(stepper: Stepper, draws: list[np.ndarray], search: Search, device: torch.device) -> list[list[Hypothesis]]:
    """`draws` are each document's uniform numbers [steps, samples]."""
    uniform = to_device(np.stack(draws), device)
    finished: list[list[Hypothesis]] = [[] for _ in draws]
    active = list(range(len(draws)))
    tokens = torch.full((len(draws), search.beams, 1), search.start_token, device=device)
    scores = torch.zeros(len(draws), search.beams, device=device)
    running = torch.ones_like(scores, dtype=torch.bool)

    for length in range(1, search.max_length):
        parents = torch.arange(search.beams, device=device).expand(len(active), -1)
        log_probs = stepper.step(tokens[..., -1], parents)
        apply_rules(log_probs, tokens, search)
        log_prob, token = _draw(log_probs, uniform[:, length], search.temperature)
        tokens, scores = torch.cat([tokens, token[..., None]], -1), scores + log_prob
        ends = running & ((token == search.end_token) | (length + 1 == search.max_length))
        ended = zip(ends.nonzero()[:, 0].tolist(), tokens[ends][:, 1:].tolist(), scores[ends].tolist(), strict=True)
        for row, sequence, score in ended:
            finished[active[row]].append(Hypothesis(sequence, score / length**search.length_penalty))
        running &= ~ends
        going = running.any(1).tolist()
        if not any(going):
            break
        if not all(going):
            rows, active = drop_finished(stepper, active, going)
            tokens, scores, running, uniform = tokens[rows], scores[rows], running[rows], uniform[rows]
    return [sorted(samples, key=lambda hypothesis: -hypothesis.score) for samples in finished]


def _draw(log_probs: Tensor, uniform: Tensor, temperature: float) -> tuple[Tensor, Tensor]:
    """Each sample's next token and its log-probability, by inverting the cumulative distribution."""
    best, words = top_words(log_probs, CONSIDERED)
    cumulative = (best / temperature).softmax(-1).cumsum(-1)
    chosen = (cumulative < uniform[..., None] * cumulative[..., -1:]).sum(-1, keepdim=True)
    return best.gather(-1, chosen)[..., 0], words.gather(-1, chosen)[..., 0]
