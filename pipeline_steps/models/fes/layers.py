"""FES's layers together: from an encoded document to entity nodes, logits and the QA losses."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from pipeline_steps.config.model import FesSettings
from pipeline_steps.models.fes.entity_attention import EntityAttention
from pipeline_steps.models.fes.graph import GraphEncoder
from pipeline_steps.models.fes.losses import alignment_loss, answer_loss
from pipeline_steps.models.fes.selector import AnswerSelector
from pipeline_steps.models.fes.sentence_attention import SentenceAttention
from pipeline_steps.models.fes.steering import Steering
from pipeline_steps.models.packing import Packing, pack
from pipeline_steps.models.transformer import Encoded, Transformer
from pipeline_steps.tables import Row


class Graph(NamedTuple):
    entities: Encoded
    sentences: Encoded
    question_nodes: Tensor
    questions: Encoded


class FesLayers(nn.Module):
    """An example has token spans (`sentences`, `entities`), and for each pair its place in `questions`, in
    `answers`, which index `entities`, and in `confidences`.
    """

    def __init__(self, backbone: Transformer, settings: FesSettings) -> None:
        super().__init__()
        width, layers = backbone.width, backbone.decoder.layers
        heads = layers[0].get_submodule("self_attention").heads
        assert isinstance(heads, int)
        self.guided_heads = settings.guided_heads
        self.graph = GraphEncoder(width, heads, settings.graph_rounds, backbone.encoder.embedding.dropout_rate)
        self.selector = AnswerSelector(width, heads) if settings.questions else None
        self.branches = (
            nn.ModuleList(EntityAttention(width, heads) for _ in layers) if settings.entity_attention else None
        )
        self.sentence_attention = SentenceAttention(width) if settings.sentence_attention else None
        self.steering = Steering(len(layers), heads) if settings.steers else None

    def read(self, backbone: Transformer, examples: list[Row], source: Encoded) -> Graph:
        asked = [question for example in examples for question in example["questions"]]
        questions = backbone.encode(asked) if asked else (source[0][:0], Packing([], backbone.device))
        entities, sentences, question_nodes = self.graph(examples, source, questions)
        return Graph(entities, sentences, question_nodes, questions)

    def select_answers(self, examples: list[Row], graph: Graph) -> Tensor:
        """`log A` [questions, most entities]."""
        assert self.selector is not None
        return self.selector(graph.entities, graph.question_nodes, graph.questions, _owners(examples))

    def forward(
        self, backbone: Transformer, examples: list[Row], source: Encoded, inputs: tuple[Tensor, Packing]
    ) -> tuple[Tensor, dict[str, Tensor]]:
        """The logits under teacher forcing, and the terms of the QA task."""
        graph = self.read(backbone, examples, source)
        attended: dict[int, Tensor] = {}

        def guide(layer: int, states: Tensor) -> Tensor:
            assert self.branches is not None
            update, attended[layer] = self.branches[layer](states, inputs[1].by_document, graph.entities)
            return update

        guided = guide if self.branches is not None and graph.entities[1].longest > 0 else None
        bias = None if self.steering is None else self.steering(examples)
        if self.sentence_attention is None:
            logits, terms = backbone.decode(inputs, source, guided, bias), {}
        else:
            logits, terms = self.sentence_attention(backbone, examples, graph.sentences, source, inputs, guided, bias)
        if self.selector is None:
            return logits, terms
        return logits, terms | self.answer_terms(examples, graph, attended)

    def answer_terms(self, examples: list[Row], graph: Graph, attended: dict[int, Tensor]) -> dict[str, Tensor]:
        """`Lc`, its counts, and `L_KL` against each decoder layer's attention over the entities."""
        names = [
            "answer_loss",
            "questions",
            "correct_answers",
            *(["alignment_loss"] if self.branches is not None else []),
        ]
        terms = dict.fromkeys(names, graph.question_nodes.new_zeros((), dtype=torch.float32))
        if len(graph.question_nodes):
            log_answers = self.select_answers(examples, graph)
            gold, per_document = pack([example["answers"] for example in examples], log_answers.device)
            terms["answer_loss"] = answer_loss(log_answers, gold)
            terms["questions"] = per_document.mask.sum().float()
            terms["correct_answers"] = (log_answers.argmax(1) == gold).sum().float()
            if attended:
                answer_mass = per_document.pad(log_answers.exp()).sum(1)
                attention_mass = torch.stack(list(attended.values()))[:, :, : self.guided_heads].sum((0, 2))
                counted = graph.entities[1].mask & per_document.mask[:, :1]
                terms["alignment_loss"] = alignment_loss(answer_mass, attention_mass, counted)
        return terms


def _owners(examples: list[Row]) -> list[int]:
    return [index for index, example in enumerate(examples) for _ in example["questions"]]
