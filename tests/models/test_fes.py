import math
from dataclasses import replace

import pytest
import torch

from pipeline_steps.config.model import PLAIN, FesSettings
from pipeline_steps.models.checkpoints import adopt
from pipeline_steps.models.fes.graph import GraphAttention, adjacency
from pipeline_steps.models.fes.losses import alignment_loss, answer_loss, margin_loss
from pipeline_steps.models.packing import Packing
from pipeline_steps.models.pooling import mean_pool
from pipeline_steps.models.summarizer import SummarizerModel
from tests.models.test_transformer import reference_logits
from tests.tiny import mixed_examples, random_example, tiny_model, wake_new_layers

CPU = torch.device("cpu")
BACKBONES = ["bart", "pegasus"]
EVERY_PART = FesSettings(entity_attention=True)


def fes_model(family="bart", settings=EVERY_PART, smoothing=0.0):
    return wake_new_layers(SummarizerModel(adopt(tiny_model(family)), settings, smoothing)).eval()


@pytest.mark.parametrize("family", BACKBONES)
def test_untrained_fes_gives_the_backbones_logits(family):
    logits, _ = SummarizerModel(adopt(tiny_model(family)), EVERY_PART).eval().teacher_force(mixed_examples())
    torch.testing.assert_close(logits, reference_logits(tiny_model(family), mixed_examples()), atol=1e-4, rtol=0)


@pytest.mark.parametrize("family", BACKBONES)
def test_a_batch_is_the_sum_of_its_documents(family):
    model, examples = fes_model(family), mixed_examples()
    alone = [model([example]) for example in examples]
    for name, value in model(examples).items():
        assert value.item() == pytest.approx(sum(terms[name].item() for terms in alone), rel=1e-5), name


def test_summary_loss_is_smoothed_cross_entropy():
    model, examples = fes_model(settings=PLAIN, smoothing=0.1), mixed_examples()
    logits = reference_logits(tiny_model("bart"), examples)
    targets = torch.tensor([token for example in examples for token in example["target"]])
    for training, smoothing in [(False, 0.0), (True, 0.1)]:
        model.training = training  # of this module alone, so dropout stays off
        expected = torch.nn.functional.cross_entropy(logits, targets, reduction="sum", label_smoothing=smoothing)
        assert model(examples)["loss"].item() == pytest.approx(expected.item(), rel=1e-5)


def test_answer_loss_by_hand():
    answers = torch.tensor([[0.5, 0.25, 0.25], [0.1, 0.1, 0.8]])
    assert answer_loss(answers.log(), torch.tensor([1, 2])).item() == pytest.approx(-math.log(0.25 * 0.8))


def test_alignment_loss_by_hand():
    # p = (3/4, 1/4) and q = (1/2, 1/2); the third entity is padding, and the second document has no question.
    forward = 0.75 * math.log(0.75 / 0.5) + 0.25 * math.log(0.25 / 0.5)
    backward = 0.5 * math.log(0.5 / 0.75) + 0.5 * math.log(0.5 / 0.25)
    answers, attention = torch.tensor([[1.5, 0.5, 9], [0, 0, 0]]), torch.tensor([[4.0, 4, 7], [1, 2, 3]])
    mask = torch.tensor([[True, True, False], [False] * 3])
    assert alignment_loss(answers, attention, mask).item() == pytest.approx(forward + backward, rel=1e-5)


def test_margin_loss_by_hand():
    # m = 0.5 and -0.5, so m^5 = 1/32 and -1/32.
    expected = 0.25 * (31 / 32) / 2 + 0.9 * (33 / 32) / 2
    assert margin_loss(torch.tensor([0.75, 0.1]), torch.tensor([0.25, 0.6])).item() == pytest.approx(expected)


def test_the_total_weighs_each_term():
    settings = replace(EVERY_PART, summary_weight=2, answer_weight=10, alignment_weight=3, margin_weight=0.5)
    terms = {name: value.item() for name, value in fes_model(settings=settings)(mixed_examples()).items()}
    parts = [2 * terms["summary_loss"], 10 * terms["answer_loss"], 3 * terms["alignment_loss"]]
    assert all(parts)
    assert terms["loss"] == pytest.approx(sum(parts) + 0.5 * terms["margin_loss"])


PARTS = ["backbone.encoder.layers", "backbone.decoder.layers", "fes.graph", "fes.selector", "fes.branches"]
PARTS += ["fes.steering"]


@pytest.mark.parametrize(
    ("term", "untouched"),
    [
        ("summary_loss", {"fes.selector"}),
        ("margin_loss", {"fes.selector"}),
        ("answer_loss", {"backbone.decoder.layers", "fes.branches", "fes.steering"}),
        ("alignment_loss", set()),
    ],
)
def test_each_loss_reaches_the_parts_it_should(term, untouched):
    model = fes_model()
    model(mixed_examples())[term].backward()
    reached = {name for name, value in model.named_parameters() if value.grad is not None and value.grad.any()}
    assert {part for part in PARTS if not any(name.startswith(part) for name in reached)} == untouched


def test_only_the_guided_heads_are_aligned():
    model = fes_model(settings=replace(EVERY_PART, guided_heads=1))
    model(mixed_examples())["alignment_loss"].backward()
    by_head = model.fes.branches[-1].attention.query.weight.grad.unflatten(0, (4, -1))
    assert [bool(head.any()) for head in by_head] == [True, False, False, False]


def test_each_question_gets_its_own_distribution():
    model, examples = fes_model(), [random_example(0, entities=5, questions=3)]
    graph = model.fes.read(model.backbone, examples, model.backbone.encode([examples[0]["source"]]))
    answers = model.fes.select_answers(examples, graph).exp()
    torch.testing.assert_close(answers.sum(1), torch.ones(3))
    assert torch.pdist(answers).min() > 1e-3


def test_edges_are_the_papers():
    example = {"entities": [[[0, 1], [7, 8]], [[5, 6]]], "sentences": [[0, 4], [4, 9]], "questions": [[1]]}
    assert adjacency(example).astype(int).tolist() == [
        [1, 0, 1, 1, 0],
        [0, 1, 0, 1, 0],
        [1, 0, 1, 0, 1],
        [1, 1, 0, 1, 1],
        [0, 0, 1, 1, 1],
    ]


def test_graph_attention_node_by_node():
    torch.manual_seed(0)
    layer, nodes = GraphAttention(4, 1), torch.randn(3, 4)
    edges = torch.tensor([[1, 1, 0], [1, 1, 1], [0, 1, 1]]).bool()
    found = layer(nodes, Packing([3], CPU), edges[None])
    for i in range(3):
        neighbours = [j for j in range(3) if edges[i, j]]
        raw = [(layer.own_score(nodes[i]) + layer.neighbour_score(nodes[j])).item() for j in neighbours]
        weights = [math.exp(z if z > 0 else 0.2 * z) for z in raw]
        total = sum(w / sum(weights) * layer.message(nodes[j]) for w, j in zip(weights, neighbours, strict=True))
        torch.testing.assert_close(found[i], torch.where(total > 0, total, total.exp() - 1))


def test_a_node_is_the_mean_of_all_its_mentions_tokens():
    states = torch.arange(7.0)[:, None]
    pooled = mean_pool((states, Packing([3, 4], CPU)), [[[[0, 2]]], [[[0, 1], [2, 4]]]])
    assert pooled[:, 0].tolist() == pytest.approx([0.5, (3 + 5 + 6) / 3])


@pytest.mark.parametrize(
    ("change", "missing_terms", "missing_part"),
    [
        ({"questions": False}, {"answer_loss", "alignment_loss"}, ("fes.selector", "fes.steering")),
        ({"steering": False}, set(), "fes.steering"),
        ({"entity_attention": False}, {"alignment_loss"}, "fes.branches"),
        ({"margin_weight": 0}, {"margin_loss"}, None),
    ],
)
def test_an_ablation_removes_exactly_what_it_names(change, missing_terms, missing_part):
    whole, ablated = fes_model(), fes_model(settings=replace(EVERY_PART, **change))
    losses = [{name for name in model(mixed_examples()) if name.endswith("_loss")} for model in (whole, ablated)]
    assert losses[1] == losses[0] - missing_terms
    expected = {name for name in whole.state_dict() if not (missing_part and name.startswith(missing_part))}
    assert set(ablated.state_dict()) == expected
