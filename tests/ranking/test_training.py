import os
import random
import signal
from dataclasses import replace

import pytest
import torch

from pipeline_steps.config.compute import ComputeSettings
from pipeline_steps.config.model import PAPER, PLAIN, FesSettings
from pipeline_steps.config.ranking import RankedTraining, RankingSettings
from pipeline_steps.errors import UserError
from pipeline_steps.models.checkpoints import adopt
from pipeline_steps.models.likelihood import token_log_probs
from pipeline_steps.models.ranked import RankedModel, ranking_loss
from pipeline_steps.models.summarizer import SummarizerModel
from pipeline_steps.ranking.blending import Blend
from pipeline_steps.ranking.reward import reward
from pipeline_steps.training.loop import Trainer
from tests.tiny import mixed_examples, random_example, tiny_model, wake_new_layers


class Given(torch.nn.Module):
    def target_log_probs(self, examples):
        return torch.tensor([value for example in examples for target in example["targets"] for value in target])


def test_the_loss_is_the_one_worked_out_by_hand():
    # Mean log-probabilities: the reference -2, and the candidates -1, -0.5 and -3.
    first = {"targets": [[-1.0, -3.0], [-1.0], [-0.25, -0.75], [-2.0, -4.0, -3.0]], "rewards": [0.6, 0.2, 0.5]}
    # The pairs fall short by 0.4 + 0.5, by nothing, and by 0.3 + 2.5. One candidate makes no pair.
    second = {"targets": [[-4.0], [-1.0]], "rewards": [0.9]}
    terms = RankedModel(Given(), 2.0, 0.1)([first, second])
    assert terms["ranking_loss"].item() == pytest.approx(3.7 / 3)
    assert terms["likelihood_loss"].item() == pytest.approx(6)
    assert terms["loss"].item() == pytest.approx(2 * 3.7 / 3 + 0.6)


def test_an_unlearned_token_of_the_reference_has_no_loss():
    example = {"targets": [[-1.0, -8.0, -2.0], [-1.0, -1.0], [-0.5, -0.5]], "rewards": [0.3, 0.0], "unlearned": [1]}
    terms = RankedModel(Given(), 1.0, 1.0)([example])
    assert terms["likelihood_loss"].item() == pytest.approx(1)
    assert terms["ranking_loss"].item() == pytest.approx(0.8)


def test_equal_rewards_teach_nothing():
    present = torch.ones(1, 2, dtype=torch.bool)
    assert ranking_loss(torch.tensor([[-1.0, -5.0]]), torch.tensor([[0.3, 0.3]]), present).item() == 0


def test_the_reward_weighs_the_columns_and_charges_for_what_is_missing():
    settings = RankingSettings(reward={"rouge1": 0.5, "copy_rate": -0.2, "nli": 0}, brevity=0.4)
    scored, reference = {"rouge1": 40, "copy_rate": 50}, "One two three four."
    assert reward(scored | {"summary": "A b c d e."}, reference, settings) == pytest.approx(0.1)
    assert reward(scored | {"summary": "A."}, reference, settings) == pytest.approx(0.1 - 0.3)
    assert reward(scored | {"summary": "A b c d e", "cut_off": True}, reference, settings) == pytest.approx(0.1 - 0.4)


@pytest.mark.parametrize("fes", [PLAIN, FesSettings(), PAPER, FesSettings(sentence_attention=True)])
def test_one_encoding_for_all_candidates_gives_what_one_for_each_does(fes):
    model = wake_new_layers(SummarizerModel(adopt(tiny_model("bart")), fes)).eval()
    examples = [
        example | {"targets": [random_example(100 + n + k)["target"] for k in range(1 + n % 3)]}
        for n, example in enumerate(mixed_examples())
    ]
    alone = [
        token_log_probs(model.teacher_force([example | {"target": target}])[0], [target])[0]
        for example in examples
        for target in example["targets"]
    ]
    torch.testing.assert_close(model.target_log_probs(examples), torch.cat(alone), atol=1e-4, rtol=1e-4)


def planted(seed):
    """A candidate is worth less for each token above 40 that it holds."""
    draw = random.Random(seed)
    counts = draw.sample(range(5), 4)
    candidates = [draw.sample(range(41, 64), count) + draw.sample(range(4, 41), 4 - count) for count in counts]
    targets = [[*draw.sample(tokens, 4), 2] for tokens in (draw.sample(range(4, 64), 4), *candidates)]
    example = {"id": str(seed), "source": random_example(seed)["source"], "targets": targets}
    return example | {"rewards": [-0.2 * count for count in counts]}


TRAINING, UNSEEN = [planted(seed) for seed in range(64)], [planted(seed) for seed in range(100, 140)]
SETTINGS = RankedTraining(steps=40, learning_rate=5e-3, max_gradient_norm=1)


def ordered_share(model):
    scores = model.network.eval().target_log_probs(UNSEEN).view(len(UNSEEN), 5, 5).sum(-1)[:, 1:]
    rewards = torch.tensor([example["rewards"] for example in UNSEEN], device=scores.device)
    return (scores[:, :, None] > scores[:, None])[rewards[:, :, None] > rewards[:, None]].float().mean().item()


def new_model():
    return RankedModel(SummarizerModel(adopt(tiny_model("bart", spread=0.05)), PLAIN), 1.0, 0.1)


def test_a_blend_is_the_weighted_mean_and_leaves_the_weights_as_they_were_even_if_saving_fails():
    layer = torch.nn.Linear(1, 1, bias=False)
    torch.nn.init.constant_(layer.weight, 2.0)
    blend = Blend(layer, 0.75)
    torch.nn.init.constant_(layer.weight, 0.1)
    trained = layer.weight.item()
    with pytest.raises(OSError, match="full"), blend.applied():
        assert layer.weight.item() == pytest.approx(0.575)
        raise OSError("The disk is full.")
    assert layer.weight.item() == trained


def test_a_tiny_model_learns_a_planted_order(tmp_path):
    model = new_model()
    assert ordered_share(model) < 0.7
    Trainer(model, SETTINGS, ComputeSettings(), seed=1).fit(TRAINING, TRAINING[:4], tmp_path / "checkpoint.pt")
    assert ordered_share(model) > 0.9


def test_the_highest_reward_picks_the_checkpoint_and_a_stopped_run_ends_as_an_unbroken_one(tmp_path):
    def fit(name, rewards):
        def measure(places):
            if (value := rewards.pop(0)) == 0.7 and name == "stopped":
                os.kill(os.getpid(), signal.SIGTERM)
            return {"reward": value * len(places)}

        model, settings = new_model(), replace(SETTINGS, steps=8, validate_every=2)
        state = Trainer(model, settings, ComputeSettings(), 1, measure).fit(
            TRAINING, TRAINING[:4], tmp_path / name, "reward"
        )
        return state, model.state_dict()

    unbroken, weights = fit("unbroken", [0.0, 0.7, 0.3, 0.9, 0.1])
    assert unbroken.best_step == 6
    rewards = [0.0, 0.7, 0.3, 0.9, 0.1]
    with pytest.raises(UserError, match="saved step 2"):
        fit("stopped", rewards)
    resumed, resumed_weights = fit("stopped", rewards)
    assert resumed.history == unbroken.history
    torch.testing.assert_close(resumed_weights, weights, atol=0, rtol=0)
