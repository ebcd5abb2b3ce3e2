"""Which stages each system gets. Nothing runs."""

import dataclasses

import pytest

from pipeline_steps.config.loading import load_config
from pipeline_steps.config.systems import OWN_SECTIONS
from pipeline_steps.errors import UserError
from pipeline_steps.planning.execution import check_files
from pipeline_steps.planning.plan import Plan
from pipeline_steps.systems.lineup import lineup_of
from tests.workflow.planning import DATA, paths, planned_jobs, recipe, upstream

OUTSIDE = {"outputs": DATA["test"]}
PAIRS = {"system": "fes_oracle", "setting": "qa.pairs", "values": [6, 8, 10]}


def flattened(value, key=""):
    if not isinstance(value, dict):
        return {key: value}
    return {k: v for name, part in value.items() for k, v in flattened(part, f"{key}.{name}".lstrip(".")).items()}


def options_of(jobs, system):
    """Its training's settings and tables, and those of its summaries."""
    generate = dict(jobs.get(f"summaries/{system}", {"model": [f"models/{system}"]}))
    train = jobs[generate.pop("model")[0]] | {"models": None}
    return flattened({"generate": generate, "train": train | {"qa_settings": "qa_settings" in train or None}})


def differences(first, second):
    return {key: second.get(key) for key in first | second if first.get(key) != second.get(key)}


NO_PAIRS = dict.fromkeys(["train.qa_settings", "train.qa_pairs", "train.extractor", "generate.qa_pairs"])
RANDOM = {"train.qa_pairs": ["qa_pairs_random/train", "qa_pairs_random/validation"], "train.extractor": None}
ABLATIONS = {
    ("fes", "fes_oracle"): {"generate.qa_pairs": ["qa_pairs_oracle/test"]},
    ("fes", "fes_paper"): {"train.fes.steering": False, "train.fes.entity_attention": True},
    ("fes_paper", "fes_no_multitask"): {"train.fes.questions": False} | NO_PAIRS,
    ("fes_paper", "fes_no_qa_attention"): {"train.fes.entity_attention": False},
    ("fes", "fes_no_margin"): {"train.fes.margin_weight": 0, "train.lm_probs": None},
    ("fes", "fes_random_pairs"): RANDOM | {"generate.qa_pairs": ["qa_pairs_random/test"]},
}


def test_an_ablation_differs_from_its_base_in_exactly_what_it_names():
    jobs = planned_jobs(systems=["fes", *(ablation for _, ablation in ABLATIONS)])
    for (base, ablation), expected in ABLATIONS.items():
        assert differences(options_of(jobs, base), options_of(jobs, ablation)) == expected
    assert len(paths(jobs, "train_summarizer")) == len(ABLATIONS)
    assert paths(jobs, "train_extractor") | paths(jobs, "train_lm") == {"models/extractor", "models/lm"}


def test_the_qa_only_model_is_probed_and_writes_nothing():
    jobs = planned_jobs(systems=["fes_no_qa_attention", "fes_qa_only"])
    found = differences(options_of(jobs, "fes_no_qa_attention"), options_of(jobs, "fes_qa_only"))
    assert {key: value for key, value in found.items() if key.startswith("train")} == {
        **{"train.fes.summary_weight": 0, "train.fes.margin_weight": 0, "train.lm_probs": None}
    }
    assert paths(jobs, "generate") == {"summaries/fes_no_qa_attention"}
    assert jobs["analyses"]["probed"] == ["fes_no_qa_attention", "fes_qa_only"]
    alone = planned_jobs(systems=["fes_qa_only"])
    assert not paths(alone, "metrics") | paths(alone, "train_lm")
    assert paths(alone, "report") == {"report.html"}


def test_additions_change_no_job_of_another_system():
    before = planned_jobs()
    systems = ["other", "fes_no_margin", "fes_qa_only", "fes_oracle", "lead3", "baseline", "fes", "unified"]
    after = planned_jobs(systems=systems, custom_systems={"other": OUTSIDE}, seeds=[2], sweeps=[PAIRS])
    assert {path for path in before if before[path] != after[path]} == {
        "metrics.parquet",
        "analyses",
        "marks/test",
        "report.html",
    }


def changed(section):
    """With another value for each setting that has a plain one."""
    if dataclasses.is_dataclass(section):
        values = {name: changed(value) for name, value in vars(section).items()}
        return {name: value for name, value in values.items() if value is not None}
    return section + 1 if type(section) is int else None


def test_a_system_s_own_setting_has_the_effect_that_it_would_have_for_the_whole_run():
    """Guards the list of what each shared table varies with."""
    config = load_config({"data": DATA})
    changes = {name: {name: changed(getattr(config, name))} for name in OWN_SECTIONS}
    changes["model"] = {"model": {"max_source_tokens": 99}}
    changes["target"] = {"model": {"max_target_tokens": 99}}
    changes["backbone"] = {"model": {"backbone": "a/b"}}
    changes["asking"] = {"qa": {"generator": {"model": "a/c"}}}
    changes["pairs"] = {"qa": {"pairs": changes["seed"]["seed"]}}  # the same value for another setting
    bases = ["fes", "fes_oracle", "fes_random_pairs", "unified"]
    custom = {f"{name}.{base}": {"base": base, "settings": changes[name]} for name in changes for base in bases}
    together = planned_jobs(systems=[*bases, *custom], custom_systems=custom)
    for name, change in changes.items():
        alone = planned_jobs(systems=bases, **change)
        for base in bases:
            assert recipe(together, f"summaries/{name}.{base}") == recipe(alone, f"summaries/{base}"), (name, base)


def test_no_summary_or_model_waits_for_the_analyses():
    jobs = planned_jobs(systems=["baseline", "fes"])
    assert set(jobs) - upstream(jobs, "metrics.parquet") == {
        *(
            "lm_probs/test",
            "oracle_labels/test",
            "probes/baseline",
            "probes/fes",
            "analyses",
            "marks/test",
            "report.html",
        )
    }
    assert paths(planned_jobs(systems=["lead3", "baseline"]), "train_lm") == set()


def test_a_sweep_trains_once_for_each_value_that_needs_it():
    beams = {"setting": "decoding.beams", "values": [2, 6]}
    jobs = planned_jobs(systems=["fes"], sweeps=[PAIRS, PAIRS | {"system": "fes"}, beams])
    assert paths(jobs, "train_summarizer") == {"models/fes", "models/fes-qa.pairs-6", "models/fes-qa.pairs-10"}
    assert len(paths(jobs, "generate")) == 8
    assert paths(jobs, "train_lm") == {"models/lm"}
    assert not [path for path in paths(jobs, "probe") if "beams" in path]
    pairs = jobs[jobs["summaries/fes_oracle-qa.pairs-6"]["qa_pairs"][0]]
    assert (pairs["settings"]["pairs"], jobs[pairs["ranks"][0]]["step"]) == (6, "oracle_labels")
    lineup = jobs["report.html"]["lineup"]
    assert lineup["sweeps"][0]["names"] == lineup["upper_bounds"]
    assert lineup["upper_bounds"] == ["fes_oracle-qa.pairs-6", "fes_oracle", "fes_oracle-qa.pairs-10"]


def test_a_swept_value_is_read_as_its_setting_s_type():
    sweep = {"setting": "training.learning_rate", "values": ["1e-5", "3e-5"]}  # as YAML reads them
    (found,) = lineup_of(load_config({"data": DATA, "sweeps": [sweep]})).sweeps
    assert (found.values, found.names) == ((1e-5, 3e-5), ("fes-training.learning_rate-1e-5", "fes"))


def test_seeds_repeat_only_what_is_trained():
    custom = {"public": {"checkpoint": "facebook/bart-large-cnn"}, "other": OUTSIDE}
    systems = ["lead3", "fes_oracle", "fes", "unified", *custom]
    jobs = planned_jobs(systems=systems, custom_systems=custom, seeds=[1, 2], evaluate=["test", "validation"])
    assert jobs["report.html"]["lineup"]["repeats"] == {name: [name, f"{name}-seed-2"] for name in systems[1:4]}
    assert paths(jobs, "train_summarizer") == {"models/fes", "models/fes-seed-2"}
    assert jobs["analyses"]["scores"] == jobs["metrics.parquet"]["scores"]
    trained = upstream(jobs, *(f"summaries/{name}-seed-2" for name in systems[1:4]))
    assert {jobs[path]["seed"] for path in trained if jobs[path]["step"].startswith("train_")} == {2}
    assert "summaries/other" in jobs and "summaries_validation/other" not in jobs
    assert paths(jobs, "report") == {"report.html", "report_validation.html"}


def test_a_steered_checkpoint_trains_only_the_extractor_and_the_oracle_s_is_an_upper_bound():
    custom = {pairs: {"checkpoint": "a/b", "pairs": pairs} for pairs in ("oracle", "random")}
    custom["predicted"] = {"base": "oracle", "pairs": "extractor"}
    jobs = planned_jobs(systems=list(custom), custom_systems=custom)
    assert {path for path in jobs if path.startswith("models/")} == {"models/extractor"}
    assert "models/extractor" not in upstream(jobs, "summaries/oracle")
    assert jobs["metrics.parquet"]["upper_bounds"] == ["oracle"]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"sweeps": [{"setting": "qa.pair", "values": [6]}]}, 'unknown key "qa.pair". Did you mean "pairs"'),
        ({"sweeps": [{"setting": "qa.pairs", "values": [0]}]}, '"qa.pairs" is 0'),
        ({"sweeps": [{"setting": "qa.pairs", "values": [6, "6"]}]}, "are the same"),
        ({"sweeps": [{"setting": "qa.pairs", "value": [6]}]}, 'Did you mean "values"'),
        ({"sweeps": [{"setting": "qa", "values": [6]}]}, "should hold keys"),
        ({"sweeps": [{"setting": "data.limit.train", "values": [6]}]}, 'cannot change "data"'),
        ({"sweeps": [PAIRS | {"system": "fess"}]}, 'Did you mean "fes"'),
        ({"sweeps": [PAIRS, PAIRS]}, "twice"),
        ({"seeds": [2], "custom_systems": {"fes-seed-2": {}}}, "is taken"),
        ({"custom_systems": {"a": OUTSIDE | {"pairs": "oracle"}}}, "runs nothing"),
        ({"custom_systems": {"a": OUTSIDE, "b": {"base": "a"}}}, "is a file of outputs"),
        (
            {"systems": ["a"], "custom_systems": {"a": {"outputs": "no.csv"}}},
            "custom_systems.a: no.csv does not",
        ),
        (
            {"systems": ["fes", "fes_qa_only"], "scoring": {"baseline": "fes_qa_only"}},
            "has no test summaries",
        ),
    ],
)
def test_a_faulty_system_is_refused_before_anything_runs(keys, message):
    with pytest.raises(UserError, match=message):
        check_files(Plan(load_config({"data": DATA} | keys)))
