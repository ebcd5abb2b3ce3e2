"""Beam search. Its scores and stopping rules are those of transformers' `generate`."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import torch
from torch import Tensor

from pipeline_steps.config.decoding import DecodingSettings
from pipeline_steps.models.top_words import top_words

IMPOSSIBLE = -1e9


@dataclass(frozen=True, kw_only=True)
class Search:
    """Lengths count the start token."""

    start_token: int
    end_token: int
    beams: int
    max_length: int
    min_length: int = 0
    length_penalty: float = 1.0
    no_repeat_ngram: int = 0
    early_stopping: bool | str = False
    forced_first_token: int | None = None
    force_end: bool = False
    temperature: float = 0.0  # above 0, each beam is a sample
    seed: int = 0

    @classmethod
    def for_model(cls, generation: Any, start_token: int, settings: DecodingSettings, longest: int) -> "Search":
        """The settings, over the model's `own` generation config, over our defaults."""

        def first(*choices: Any) -> Any:
            return next(choice for choice in choices if choice is not None)

        # A limit that the user sets pushes the model's other limit out of its way.
        most = min(longest, first(settings.max_length, generation.max_length, 142))
        least = first(settings.min_length, generation.min_length, 0)
        if settings.min_length is None and least >= most:
            least = most // 2
        elif settings.max_length is None and least >= most:
            most = min(longest, 2 * least)
        return cls(
            start_token=start_token,
            end_token=generation.eos_token_id[0]
            if isinstance(generation.eos_token_id, list)
            else generation.eos_token_id,
            beams=first(settings.beams, generation.num_beams, 4),
            max_length=most,
            min_length=least,
            length_penalty=first(settings.length_penalty, generation.length_penalty, 1.0),
            no_repeat_ngram=first(settings.no_repeat_ngram, generation.no_repeat_ngram_size, 0),
            early_stopping=first(generation.early_stopping, False),
            forced_first_token=generation.forced_bos_token_id,
            force_end=generation.forced_eos_token_id is not None,
        )

    def cut_off(self, tokens: list[int]) -> bool:
        """Whether a finished hypothesis stopped because it had to."""
        return len(tokens) + 1 == self.max_length and (self.force_end or tokens[-1] != self.end_token)


class Hypothesis(NamedTuple):
    tokens: list[int]  # without the start token
    score: float


class Stepper(Protocol):
    """A decoder that holds the state of every beam of a batch of documents."""

    def step(self, tokens: Tensor, parents: Tensor) -> Tensor:
        """Log-probabilities [documents, beams, vocabulary], which the search may overwrite.

        Beam b of document d is the last step's beam `parents[d, b]`, followed by `tokens[d, b]`.
        """
        ...

    def keep(self, rows: list[int]) -> None:
        """Go on with these documents, in this order. Most keep their place."""
        ...


@torch.inference_mode()
def beam_search(stepper: Stepper, documents: int, search: Search, device: torch.device) -> list[list[Hypothesis]]:
    """Each document's finished hypotheses, best first."""
    beams = search.beams
    finished: list[list[Hypothesis]] = [[] for _ in range(documents)]
    active = list(range(documents))
    tokens = torch.full((documents, beams, 1), search.start_token, device=device)
    parents = torch.zeros((documents, beams), dtype=torch.long, device=device)
    scores = torch.full((documents, beams), IMPOSSIBLE, device=device)
    scores[:, 0] = 0

    for length in range(1, search.max_length):
        log_probs = stepper.step(tokens[..., -1], parents)
        apply_rules(log_probs, tokens, search)
        # At most `beams` of these end, so enough go on.
        top_scores, top_parents, top_tokens = _best_continuations(log_probs, scores, 2 * beams)
        extended = torch.cat([tokens.take_along_dim(top_parents[..., None], 1), top_tokens[..., None]], -1)
        ended = (top_tokens == search.end_token) | (length + 1 == search.max_length)

        accepted = (ended & (top_scores > IMPOSSIBLE / 2))[:, :beams].nonzero(as_tuple=True)
        if len(accepted[0]):
            final_scores = (top_scores[accepted] / length**search.length_penalty).tolist()
            sequences = extended[accepted][:, 1:].tolist()
            for row, sequence, score in zip(accepted[0].tolist(), sequences, final_scores, strict=True):
                best = [*finished[active[row]], Hypothesis(sequence, score)]
                finished[active[row]] = sorted(best, key=lambda hypothesis: -hypothesis.score)[:beams]

        scores, chosen = top_scores.masked_fill(ended, IMPOSSIBLE).topk(beams)
        tokens, parents = extended.take_along_dim(chosen[..., None], 1), top_parents.gather(1, chosen)

        going = [
            not _is_done(finished[document], best_score, length, search)
            for document, best_score in zip(active, scores[:, 0].tolist(), strict=True)
        ]
        if not any(going):
            break
        if not all(going):
            rows, active = drop_finished(stepper, active, going)
            tokens, parents, scores = tokens[rows], parents[rows], scores[rows]
    return finished


def apply_rules(log_probs: Tensor, tokens: Tensor, search: Search) -> None:
    length, size = tokens.shape[-1], search.no_repeat_ngram
    if 0 < size <= length:
        ngrams = tokens.unfold(-1, size, 1)
        repeats = (ngrams[..., :-1] == tokens[..., None, length - size + 1 :]).all(-1)
        log_probs.scatter_add_(-1, ngrams[..., -1], torch.where(repeats, -torch.inf, 0.0))
    if length < search.min_length:
        log_probs[..., search.end_token] = -torch.inf
    forced = search.forced_first_token if length == 1 else None
    if search.force_end and length + 1 == search.max_length:
        forced = search.end_token
    if forced is not None:
        log_probs.fill_(-torch.inf)[..., forced] = 0


def _best_continuations(log_probs: Tensor, scores: Tensor, count: int) -> tuple[Tensor, Tensor, Tensor]:
    """The score, beam and token [documents, count] of each document's best continuations."""
    log_probs, words = top_words(log_probs, count)
    best, places = (log_probs + scores[..., None]).flatten(1).topk(count)
    return best, places // words.shape[-1], words.flatten(1).gather(1, places)


def _is_done(finished: list[Hypothesis], best_running: float, length: int, search: Search) -> bool:
    if len(finished) < search.beams:
        return False
    if search.early_stopping is True or search.beams == 1:
        return True
    if search.early_stopping == "never" and search.length_penalty > 0:
        length = search.max_length - 1
    return best_running / length**search.length_penalty <= finished[-1].score


def drop_finished(stepper: Stepper, active: list[int], going: list[bool]) -> tuple[list[int], list[int]]:
    """The rows that go on, and their documents. The last rows move into the gaps, so that few caches are copied."""
    count = sum(going)
    still_going = [row for row in range(count, len(going)) if going[row]]
    rows = [row if going[row] else still_going.pop() for row in range(count)]
    stepper.keep(rows)
    return rows, [active[row] for row in rows]
