from pathlib import Path

import pytest
import yaml

from faithsum.run_folder import make_run_folder
from pipeline_steps.config.loading import load_config, preset_names
from pipeline_steps.config.training import TrainingSettings
from pipeline_steps.errors import UserError
from pipeline_steps.locations import ASSETS
from pipeline_steps.planning.plan import Plan

CHECKOUT = yaml.safe_load((ASSETS / "config.yaml").read_text())
CORPUS = {"data": {"train": "a.csv", "validation": "b.csv", "test": "c.csv"}}


def test_the_checkout_runs_the_demo():
    config = load_config(CHECKOUT)
    assert (config.name, config.preset, config.data.train) == ("demo", "demo", "data/demo/train.jsonl")


@pytest.mark.parametrize(
    ("file", "name"),
    [
        *((None, "run"), ("config.yaml", "run"), ("my news.yaml", "my_news"), ("b/config.yaml", "b")),
        *(("demo.yaml", "my_demo"), ("xsum.yaml", "my_xsum"), ("cnndm/config.yml", "my_cnndm")),
    ],
)
def test_a_users_corpus_inherits_neither_the_demos_schedule_nor_its_folder(file, name):
    config = load_config(CHECKOUT | CORPUS, file and Path(file))
    assert (config.name, config.preset, config.training) == (name, None, TrainingSettings())


def test_keys_go_over_the_preset_and_the_preset_over_the_defaults():
    training = load_config({"preset": "xsum", "training": {"batch_size": 8}}).training
    assert (training.batch_size, training.warmup_steps, training.learning_rate) == (8, 125, 3e-5)


@pytest.mark.parametrize("preset", preset_names())
def test_every_preset_is_valid_and_names_its_run(preset):
    assert load_config({"preset": preset}).name == preset


def test_values_as_people_type_them():
    keys = yaml.safe_load("name: 2024\nsystems: lead3, fes\nqa:\ntraining: {learning_rate: 3e-4}")
    config = load_config(keys)
    assert (config.name, config.systems, config.training.learning_rate) == ("2024", ("lead3", "fes"), 3e-4)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"sytems": ["fes"]}, 'unknown key "sytems". Did you mean "systems"?'),
        ({"qa": {"generator": {"Model": "x"}}}, 'unknown key "qa.generator.Model". Did you mean "model"?'),
        ({"qa": {"mode": "all"}}, "'on_demand' or 'pool'"),
        ({"qa": {"generator": {"prompt": "Ask: {text}"}}}, "must hold {answer} and {context}"),
        ({"decoding": {"beams": 0}}, '"decoding.beams" is 0'),
        ({"decoding": 4}, "It should hold keys, such as beams"),
        ({"systems": ["FES"]}, 'Did you mean "fes"?'),
        ({"systems": ["fes", "fes"]}, "twice"),
        ({"metrics": ["rogue"]}, 'Did you mean "rouge"?'),
        ({"metrics": ["mine.py"]}, "mine.py does not exist"),
        ({"custom_systems": {"a": {"kind": "kinds"}}}, 'no kind of system "kinds"'),
        ({"preset": "cnn_dm"}, 'Did you mean "cnndm"?'),
        ({"name": "../elsewhere"}, "cannot name a folder"),
        ({"custom_systems": {"a": {"base": "a"}}}, "its own base"),
        ({"custom_systems": {"a": {"settings": {"qa": {"pair": 2}}}}}, 'unknown key "qa.pair"'),
    ],
)
def test_a_fault_is_named(keys, message):
    with pytest.raises(UserError) as refusal:
        Plan(load_config(keys))
    assert message in str(refusal.value)


def test_init_never_overwrites(tmp_path):
    make_run_folder(tmp_path, "smoke")
    written = (tmp_path / "config.yaml").read_text()
    assert load_config(yaml.safe_load(written)).preset == "smoke"
    with pytest.raises(UserError, match="nothing was changed"):
        make_run_folder(tmp_path, "xsum")
    assert (tmp_path / "config.yaml").read_text() == written
