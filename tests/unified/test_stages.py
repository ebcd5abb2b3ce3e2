"""Which regimes a config asks for, and what reruns when it changes."""

import pytest

from pipeline_steps.config.loading import load_config
from pipeline_steps.errors import UserError
from pipeline_steps.planning.plan import Plan
from tests.workflow.planning import planned_jobs

SYSTEMS = list(load_config({"preset": "unified"}).systems)


def models(**keys):
    trainings = Plan(load_config({"systems": SYSTEMS} | keys)).trainings
    return {name: training for name, training in trainings.items() if training.rule == "train_unified"}


def test_the_preset_has_the_papers_regimes():
    found = {}
    for name, regime in models(preset="unified").items():
        design, training = regime.settings["design"], regime.settings["settings"]
        assert (training.optimizer, training.schedule) == ("adagrad", "constant")
        reads = design.abstracter and (design.abstracter.reads, design.abstracter.source_words)
        start = [earlier.name for earlier in regime.start]
        found[name] = (training.steps, training.batch_size, training.learning_rate, reads, start)
    both = ["sentence_extractor", "abstracter"]
    assert found == {
        "sentence_extractor": (27_000, 64, 0.15, None, []),
        "abstracter_before_coverage": (88_000, 16, 0.15, ("oracle", 400), []),
        "abstracter": (1000, 16, 0.15, ("oracle", 400), ["abstracter_before_coverage"]),
        "pointer_generator_before_coverage": (230_000, 16, 0.15, ("article", 400), []),
        "pointer_generator": (3000, 16, 0.15, ("article", 400), ["pointer_generator_before_coverage"]),
        "unified_two_stage": (10_000, 16, 0.15, ("extracted", 400), both),
        "unified": (50_000, 8, 0.01, ("article", 600), both),
        "unified_no_inconsistency": (50_000, 8, 0.01, ("article", 600), both),
    }


@pytest.mark.parametrize(
    ("change", "redone"),
    [
        ({"weights": {"inconsistency": 2}}, {"unified"}),
        ({"top_words": 5}, {"unified", "unified_no_inconsistency"}),
        ({"steps": {"two_stage": 5}}, {"unified_two_stage"}),
        (
            {"widths": {"extractor": 8}},
            {"sentence_extractor", "unified_two_stage", "unified", "unified_no_inconsistency"},
        ),
    ],
)
def test_a_setting_retrains_only_the_regimes_that_use_it(change, redone):
    before, after = models(), models(unified=change)
    assert {name for name in before if before[name].identity != after[name].identity} == redone


def test_a_custom_system_gets_its_own_models_and_shares_the_rest():
    custom = {
        "narrow": {"base": "unified", "settings": {"unified": {"widths": {"extractor": 8}}}},
        "greedy": {"base": "narrow", "settings": {"decoding": {"beams": 1}}},
    }
    before, after = models(), models(systems=[*SYSTEMS, "greedy"], custom_systems=custom)
    assert all(after[name].identity == stage.identity for name, stage in before.items())
    assert {name.split("-")[0] for name in after.keys() - before.keys()} == {"narrow", "sentence_extractor"}


def test_only_upper_bounds_see_labels_of_the_test_set_and_they_are_marked():
    jobs = planned_jobs(systems=[*SYSTEMS, "fes", "fes_unified", "fes_oracle"])
    assert jobs["metrics.parquet"]["upper_bounds"] == ["abstracter_oracle", "oracle_sentences", "fes_oracle"]
    reading = [name for name in SYSTEMS if "oracle_labels" in jobs[f"summaries/{name}"]]
    assert reading == ["abstracter_oracle", "oracle_sentences"]


@pytest.mark.parametrize("custom", [{"abstracter": {}}, {"mine": {"base": "unified", "pairs": "oracle"}}])
def test_a_custom_system_that_cannot_be_built_is_refused(custom):
    with pytest.raises(UserError, match="custom_systems"):
        Plan(load_config({"custom_systems": custom}))
