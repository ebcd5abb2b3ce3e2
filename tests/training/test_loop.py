import math
import os
import signal
import subprocess
import sys
from dataclasses import replace

import pytest
import torch

from pipeline_steps.config.compute import ComputeSettings
from pipeline_steps.config.decoding import DecodingSettings
from pipeline_steps.config.model import FesSettings
from pipeline_steps.config.training import TrainingSettings
from pipeline_steps.decoding.beam import Search
from pipeline_steps.decoding.summarizer import BeamSummarizer
from pipeline_steps.errors import UserError
from pipeline_steps.models.checkpoints import adopt
from pipeline_steps.models.summarizer import SummarizerModel
from pipeline_steps.training.examples import Examples
from pipeline_steps.training.loop import Trainer
from pipeline_steps.training.schedule import Schedule
from tests.tiny import mixed_examples, random_example, tiny_model

SETTINGS = TrainingSettings(steps=8, batch_size=5, learning_rate=1e-3, validate_every=3, precision="fp32")
COMPUTE = ComputeSettings(tokens_per_batch=70)
EXAMPLES = [*mixed_examples(), *(random_example(seed) for seed in range(10, 16))]


def fit(checkpoint, settings=SETTINGS, compute=COMPUTE, training=EXAMPLES):
    model = SummarizerModel(adopt(tiny_model("bart")), FesSettings(entity_attention=True), 0.1)
    return model, Trainer(model, settings, compute, seed=1).fit(training, EXAMPLES[:1], checkpoint)


def losses(state):
    return [row["loss"] for row in state.history]


class Eventful(list):
    """Examples that let something happen when the nth is read."""

    def __init__(self, nth, event):
        super().__init__(EXAMPLES)
        self.countdown, self.event = nth, event

    def __getitem__(self, index):
        self.countdown -= 1
        example = super().__getitem__(index)
        return self.event(example) if self.countdown == 0 else example


@pytest.mark.parametrize("family", ["bart", "pegasus"])
def test_tiny_fes_overfits_eight_documents(family, tmp_path):
    pretrained = tiny_model(family, spread=0.05)
    pretrained.generation_config.forced_bos_token_id = None
    end = pretrained.generation_config.eos_token_id
    examples = [random_example(seed, entities=5, questions=3, end_token=end) for seed in range(8)]
    model = SummarizerModel(adopt(pretrained), FesSettings(entity_attention=True))
    rates = {"learning_rate": 8e-3, "new_layers_learning_rate": 8e-3}
    settings = TrainingSettings(steps=160, batch_size=8, dropout=0, patience=160, **rates)
    state = Trainer(model, settings, ComputeSettings(), seed=1).fit(examples, examples, tmp_path / "last.pt")
    assert state.validation_at(state.best_step)["correct_answers"] == 3
    search = Search.for_model(pretrained.generation_config, model.backbone.start_token, DecodingSettings(), 20)
    found = BeamSummarizer(model.eval(), search, 128).hypotheses(examples)
    assert [best.tokens for best, *_ in found] == [example["target"] for example in examples]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_saves_and_the_next_run_ends_with_the_same_weights(number, tmp_path):
    def send(example):
        os.kill(os.getpid(), number)
        return example

    with pytest.raises(UserError, match="saved step 4"):
        fit(tmp_path / "last.pt", training=Eventful(17, send))
    counted = Eventful(1000, None)
    resumed, state = fit(tmp_path / "last.pt", training=counted)
    unbroken, expected = fit(tmp_path / "other.pt")
    assert 1000 - counted.countdown == 4 * 5
    assert state.history == expected.history
    torch.testing.assert_close(resumed.state_dict(), unbroken.state_dict(), atol=0, rtol=0)


def test_a_loss_that_is_not_finite_names_the_step_and_documents_and_keeps_the_checkpoint(tmp_path):
    def spoil(example):
        return example | {"id": "spoilt", "lm_probs": [math.nan] * len(example["target"])}

    with pytest.raises(UserError, match=r"not finite at step 3, on documents .*spoilt"):
        fit(tmp_path / "last.pt", training=Eventful(12, spoil))
    assert losses(fit(tmp_path / "last.pt")[1]) == losses(fit(tmp_path / "other.pt")[1])


@pytest.mark.parametrize("change", [{"tokens_per_batch": 1}, {"tokens_per_batch": 10_000}])
def test_accumulation_does_not_change_the_curve(change, tmp_path):
    settings = replace(SETTINGS, dropout=0)
    _, state = fit(tmp_path / "last.pt", settings, replace(COMPUTE, **change))
    assert losses(state) == pytest.approx(losses(fit(tmp_path / "last.pt", settings)[1]), abs=1e-4)


def test_gradient_checkpointing_does_not_change_the_curve(tmp_path):
    _, state = fit(tmp_path / "last.pt", compute=replace(COMPUTE, gradient_checkpointing=True))
    assert losses(state) == pytest.approx(losses(fit(tmp_path / "last.pt")[1]), abs=1e-4)


def test_two_processes_give_the_curve_of_one(tmp_path):
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--standalone", "--nproc-per-node=2"]
    environment = os.environ | {"CUDA_VISIBLE_DEVICES": "", "OMP_NUM_THREADS": "1"}
    subprocess.run([*torchrun, "-m", "tests.training.test_loop", tmp_path], check=True, env=environment)
    processes, curve = torch.load(tmp_path / "curve.pt")
    assert processes == 2
    assert curve == pytest.approx(losses(fit(tmp_path / "one.pt", replace(SETTINGS, dropout=0))[1]), abs=1e-4)


def test_training_stops_early_and_returns_to_the_best_weights(tmp_path):
    settings = replace(SETTINGS, steps=200, learning_rate=0.05, patience=2, validate_every=1)
    model, state = fit(tmp_path / "last.pt", settings, training=EXAMPLES[1:])
    validations = [row for row in state.history if row["split"] == "validation" and row["step"]]
    best = min(validations, key=lambda row: row["loss"])
    assert (state.best_step, state.step) == (best["step"], best["step"] + 2)
    assert model.eval()(EXAMPLES[:1])["loss"].item() == pytest.approx(best["loss"])


def test_the_schedule_warms_up_decays_and_sees_every_example_once_an_epoch():
    schedule = Schedule(TrainingSettings(epochs=8, batch_size=4, warmup_steps=500), examples=10, seed=3)
    assert [schedule.rate_factor(step) for step in (1, 2, 3, 12, 20)] == [0.5, 1, 1, 0.5, 1 / 18]
    order = [index for step in range(1, 6) for index in schedule.batch(step)]
    assert sorted(order[:10]) == sorted(order[10:]) == list(range(10))
    assert order[:10] != order[10:]


def test_examples_come_back_from_their_file_without_being_loaded(tmp_path):
    import pyarrow

    rows = [{"id": str(index), "source": list(range(index))} for index in range(700)]
    Examples(tmp_path / "train.arrow", lambda: rows)
    before = pyarrow.total_allocated_bytes()
    reopened = Examples(tmp_path / "train.arrow", lambda: [])
    assert list(reopened) == rows
    assert pyarrow.total_allocated_bytes() == before


if __name__ == "__main__":
    from pathlib import Path

    folder = Path(sys.argv[1])
    _, result = fit(folder / "two.pt", replace(SETTINGS, dropout=0), replace(COMPUTE, save_every_minutes=0))
    if torch.distributed.get_rank() == 0:
        torch.save((torch.distributed.get_world_size(), losses(result)), folder / "curve.pt")


def test_with_dropout_no_compute_setting_changes_a_step_on_a_cpu():
    def loss(**compute):
        model = SummarizerModel(adopt(tiny_model("bart")), FesSettings())
        trainer = Trainer(model, TrainingSettings(), ComputeSettings(**compute), 1)
        if trainer.device.type != "cpu":
            pytest.skip("on a GPU no two runs are alike")
        return [trainer.step(mixed_examples(), step, 1.0)["loss"] for step in (1, 2)]

    assert loss() == loss(tokens_per_batch=40) == pytest.approx(loss(gradient_checkpointing=True), rel=1e-6)
