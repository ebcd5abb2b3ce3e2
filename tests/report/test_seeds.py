import numpy as np
import pytest
from scipy.stats import ttest_rel

from pipeline_steps.config.metrics import ScoringSettings
from pipeline_steps.metrics.results import compare_systems
from pipeline_steps.report.analyses.seeds import summarize_seeds

SETTINGS = ScoringSettings(resamples=200)
REPEATS = {"baseline": ("baseline", "baseline-seed-2"), "fes": ("fes", "fes-seed-2")}


def over_seeds(values, baseline="baseline", repeats=REPEATS):
    scores = {name: {"nli": column} for name, column in values.items()}
    metrics = compare_systems(scores, baseline, {}, SETTINGS, 1)
    return {row["system"]: row for row in summarize_seeds(metrics, scores, repeats, SETTINGS, 1)}


@pytest.mark.parametrize("seed", range(5))
def test_the_test_is_scipy_s_on_each_document_s_mean_over_seeds(seed):
    a, b, c, d = np.random.default_rng(seed).uniform(0, 100, (4, 30))
    found = over_seeds({"baseline": a, "baseline-seed-2": b, "fes": c, "fes-seed-2": d})
    fes, expected = found["fes"], ttest_rel((c + d) / 2, (a + b) / 2)
    assert fes["p_value"] == pytest.approx(expected.pvalue)
    assert fes["difference"] == pytest.approx(fes["mean"] - found["baseline"]["mean"])
    assert [fes["difference_low"], fes["difference_high"]] == pytest.approx(list(expected.confidence_interval()), abs=4)
    assert "p_value" not in found["baseline"]


def test_one_unlucky_seed_of_the_baseline_is_no_gain():
    scores = np.arange(20.0)
    found = over_seeds({"baseline": scores - 2, "baseline-seed-2": scores + 2, "fes": scores, "fes-seed-2": scores})
    assert (found["fes"]["difference"], found["fes"]["p_value"]) == (0, 1)


def test_a_baseline_that_is_not_trained_has_its_one_run_and_an_unjudged_document_is_left_out():
    values = {"lead3": [1, 2, 3], "fes": [2, 6, None], "fes-seed-2": [4, 6, 90]}
    found = over_seeds(values, "lead3", {"fes": REPEATS["fes"]})
    assert (found["fes"]["baseline"], found["fes"]["difference"]) == ("lead3", 3)


def test_a_metric_that_the_baseline_lacks_is_not_tested():
    values = {"lead3": [None, None], "fes": [2, 6], "fes-seed-2": [4, 6]}
    found = over_seeds(values, "lead3", {"fes": REPEATS["fes"]})["fes"]
    assert found["mean"] == 4.5 and "difference" not in found
