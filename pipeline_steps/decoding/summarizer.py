"""Summaries from a model folder or a public checkpoint."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch

from pipeline_steps.config.decoding import DecodingSettings
from pipeline_steps.decoding.batched import encode_in_passes, map_searches
from pipeline_steps.decoding.beam import Hypothesis, Search, Stepper
from pipeline_steps.decoding.inference import for_inference
from pipeline_steps.decoding.replayed import decoder_class
from pipeline_steps.decoding.sampling import find_hypotheses
from pipeline_steps.models.configs import generation_of
from pipeline_steps.models.fes.steering import steer, towards_sentences
from pipeline_steps.models.stored_summarizer import open_summarizer
from pipeline_steps.models.summarizer import SummarizerModel
from pipeline_steps.models.transformer import SourceBias
from pipeline_steps.tables import Row

# Changes what a decoder offers the search, for a batch of examples.
Wrapper = Callable[[Stepper, list[Row]], Stepper]


class BeamSummarizer:
    def __init__(
        self,
        model: SummarizerModel,
        search: Search,
        max_source_tokens: int,
        pair_strength: float = DecodingSettings.pair_strength,
    ) -> None:
        self.model, self.search, self.max_source_tokens = model, search, max_source_tokens
        self.pair_strength = pair_strength

    @classmethod
    def load(cls, name: str | Path, settings: DecodingSettings) -> "BeamSummarizer":
        model, pretrained, _, window, longest = open_summarizer(name)
        search = Search.for_model(generation_of(pretrained), model.backbone.start_token, settings, longest)
        return cls(for_inference(model, settings.precision), search, window, settings.pair_strength)

    @torch.inference_mode()
    def hypotheses(
        self, examples: list[Row], search: Search | None = None, wrap: Wrapper | None = None
    ) -> list[list[Hypothesis]]:
        """For each example, the beam's finished summaries, best first."""
        search = search or self.search
        run = partial(self._search, search, wrap)
        return map_searches(run, examples, lambda example: len(example["source"]), self.model.backbone, search)

    @torch.inference_mode()
    def inconsistency_rate(self, example: Row, summary: Hypothesis) -> float:
        """Hsu et al.'s equation 9, from 0 to 100, for a model with sentence attention."""
        return float(self.model.teacher_force([example | {"target": summary.tokens}])[1]["inconsistency_rate"])

    def _search(self, search: Search, wrap: Wrapper | None, examples: list[Row]) -> list[list[Hypothesis]]:
        backbone, fes = self.model.backbone, self.model.fes
        source = encode_in_passes(backbone, [example["source"] for example in examples])
        branches = entities = None
        bias = self._steering(examples)
        if fes is not None and (fes.branches is not None or fes.sentence_attention is not None):
            graph = fes.read(backbone, examples, source)
            branches, entities = fes.branches, graph.entities
            if fes.sentence_attention is not None:
                by_sentence = fes.sentence_attention.read(examples, graph.sentences).bias[:, None]
                bias = by_sentence.expand(len(backbone.decoder.layers), -1, -1, -1) + (0 if bias is None else bias)
        kind = decoder_class(backbone.device, len(examples) * search.beams)
        decoder = kind(backbone, source, search.beams, search.max_length, branches, entities, bias)
        return find_hypotheses(wrap(decoder, examples) if wrap else decoder, examples, search, backbone.device)

    def _steering(self, examples: list[Row]) -> SourceBias | None:
        """Under teacher forcing the reference itself leads attention to its sentences, so training cannot learn
        how much a search needs to be led. That part is a setting, and the only one for a model that knows no pairs.
        """
        backbone, fes = self.model.backbone, self.model.fes
        learned = None if fes is None else fes.steering
        if not any(example.get("answers") for example in examples) or (self.model.settings.questions and not learned):
            return None
        strengths = towards_sentences(self.pair_strength, len(backbone.decoder.layers), backbone.device)
        return steer(examples, strengths if learned is None else strengths + learned.strengths)
