import pytest

from pipeline_steps.config.lineup import Lineup, Sweep
from pipeline_steps.config.metrics import ScoringSettings
from pipeline_steps.steps import analyses, metrics, report
from pipeline_steps.tables import Provenance
from tests.report.made_up import ATTACK, LISTED, ROUGE, write_run


@pytest.fixture(scope="session")
def made_up_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    write_run(folder)
    scoring, made = ScoringSettings(resamples=100), Provenance("test")
    scores = [folder / "scores" / system for system in ROUGE]
    metrics.main(scores, folder / "metrics.parquet", scoring, 1, made, upper_bounds=["fes_oracle"])
    return folder


@pytest.fixture(scope="session")
def built_report(made_up_run):
    folder, made = made_up_run, Provenance("test", models={"some/backbone": "abc123"})
    sweep = Sweep(system="fes", setting="qa.pairs", values=(8, 12), names=("fes", "fes-qa.pairs-12"))
    repeats = {"fes": ("fes", "fes-seed-2")}
    lineup = Lineup(listed=LISTED, upper_bounds=("fes_oracle",), repeats=repeats, sweeps=(sweep,))
    documents, scored, probed = folder / "documents/test", folder / "metrics.parquet", ("fes", "fes_oracle")
    probes = [folder / "probes" / system for system in probed]
    tables = {"metrics": scored, "scores": [folder / "scores" / system for system in ROUGE]}
    analyses.main(documents, folder / "analyses", lineup, ScoringSettings(), 1, made, probed, probes, **tables)
    report.main(
        *(
            documents,
            folder / "report.html",
            folder / "report",
            {"name": "trial", "seed": 1, "note": ATTACK, "decoding": {"beams": None}},
        ),
        *(lineup, made),
        summaries=[folder / "summaries" / system for system in LISTED],
        scores=[folder / "scores" / system for system in LISTED],
        guided=("fes",),
        qa_pairs=[folder / "qa_pairs/test"],
        entities=folder / "entities/test",
        metrics=scored,
        analyses=folder / "analyses",
        trained=[folder / "models/fes"],
    )
    return folder / "report.html"


@pytest.fixture(scope="module")
def browser():
    pytest.importorskip("playwright")
    from benchmarks.browser import chromium, find_chromium

    if not find_chromium():
        pytest.skip("Chromium is not installed")
    with chromium() as started:
        yield started
