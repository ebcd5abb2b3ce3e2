import base64
import csv
import json
import random
import zlib
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from pipeline_steps.config.lineup import Lineup
from pipeline_steps.config.metrics import ScoringSettings
from pipeline_steps.report.page import page
from pipeline_steps.report.page.documents import pack
from pipeline_steps.report.page.grid import Cell, Grid, as_csv, as_latex, as_markdown
from pipeline_steps.steps import metrics, report, score
from pipeline_steps.tables import SUMMARIES, Provenance
from tests.report.made_up import LISTED, write


def exported(built_report, name):
    return (built_report.parent / "report" / name).read_text(encoding="utf-8")


def records(built_report, name):
    return list(csv.DictReader(exported(built_report, name).splitlines()))


def unpack(text):
    return list(map(json.loads, zlib.decompress(base64.b64decode(text)).splitlines()))


def test_the_results_hold_the_listed_systems_with_their_marks(built_report):
    rows = {row["system"]: row for row in records(built_report, "results.csv")}
    assert tuple(rows) == LISTED
    assert float(rows["fes"]["rouge1_low"]) < float(rows["fes"]["rouge1"]) == 40 < float(rows["fes"]["rouge1_high"])
    assert [name for name, row in rows.items() if row["upper_bound"] == "True"] == ["fes_oracle"]
    assert rows["fes"]["factcc_stand_in"] == "some/nli_model"
    markdown = MarkdownIt().enable("table").render(exported(built_report, "results.md"))
    assert "<strong>40.00</strong>**" in markdown
    assert "fes_oracle (upper bound)" in markdown
    assert "FactCC used a stand-in (some/nli_model)" in markdown
    latex = exported(built_report, "results.tex")
    assert r"fes\_oracle {\scriptsize(upper bound)} & 50.00$^{**}$" in latex
    assert latex.count("{") == latex.count("}")


def test_seeds_sweeps_and_costs(built_report):
    (seeds,) = records(built_report, "seeds.csv")
    assert (float(seeds["rouge1"]), float(seeds["rouge1_deviation"])) == pytest.approx((42, 8**0.5))
    assert (float(seeds["rouge1_difference"]), float(seeds["rouge1_p_value"])) == (7, 0)
    assert r"42.00 ± 2.83\*\*" in exported(built_report, "seeds.md")
    sweep = records(built_report, "sweep-fes-qa.pairs.csv")
    assert [(row["qa.pairs"], float(row["rouge1"])) for row in sweep] == [("8", 40), ("12", 38)]
    assert "| train_summarizer | 1 | 1.5 min | 3,480 MB |" in exported(built_report, "costs.md")


def test_each_figure_is_an_svg_file_and_is_in_the_page(built_report):
    figures = {file.stem: file.read_text("utf-8") for file in built_report.parent.glob("report/*.svg")}
    assert set(figures) == {
        *("faithfulness-factcc", "faithfulness-names", "faithfulness-factcc-rouge", "faithfulness-names-rouge"),
        *("loss-summary", "loss-answer"),
        *("margins-all", "margins-entity", "margins-other"),
        *("sweep-fes-qa.pairs-rouge1", "sweep-fes-qa.pairs-factcc"),
    }
    assert all(svg in built_report.read_text("utf-8") for svg in figures.values())
    words = set(ElementTree.fromstring(figures["faithfulness-factcc"]).itertext())
    assert {"FactCC†", "fes_oracle (upper bound)"} <= words


def test_names_stay_text_in_every_format():
    name = "=1+1 a|b *c* <i>_d_ 5% & #{x}"
    grid = Grid("any", ["Name"], [[Cell(name)]], [], [{"name": name}])
    assert as_csv(grid).splitlines()[1] == f"'{name}"
    assert "=1+1 a|b *c* &lt;i&gt;_d_ 5% &amp; #{x}" in MarkdownIt().enable("table").render(as_markdown(grid))
    assert r"=1+1 a$|$b *c* $<$i$>$\_d\_ 5\% \& \#\{x\} \\" in as_latex(grid)


@pytest.mark.parametrize("budget", [0, 100, 5_000, 200_000, 10**7])
def test_packing_keeps_the_first_rows_that_fit(budget):
    draws = random.Random(budget)
    rows = [{"text": "é" + draws.randbytes(draws.randrange(900)).hex()} for _ in range(900)]
    packed = pack(rows, budget)
    assert unpack(packed.text) == rows[: packed.count]
    assert len(packed.text) <= max(budget, 20)
    assert packed.count == len(rows) or len(packed.text) > budget - 2500


def test_a_corpus_without_references_that_outgrows_the_page(tmp_path, monkeypatch):
    draws, made = random.Random(0), Provenance("test")
    rows = [{"id": str(n), "document": draws.randbytes(2000).hex(), "summary": None} for n in range(20)]
    documents = write(tmp_path / "documents/test/part-00000.parquet", rows)
    outputs = write(tmp_path / "summaries/mine/part-00000.parquet", (r | {"summary": ""} for r in rows), SUMMARIES)
    scores = tmp_path / "scores/mine"
    score.main(documents, outputs, scores / "part-00000.parquet", ["rouge"], ScoringSettings(), made)
    metrics.main([scores], tmp_path / "metrics.parquet", ScoringSettings(), 1, made)
    monkeypatch.setattr(page, "DOCUMENT_BYTES", 22_000)
    report.main(
        *(
            documents,
            tmp_path / "report.html",
            tmp_path / "report",
            {"preset": "xsum"},
            Lineup(listed=("mine",)),
        ),
        *(made, [outputs], [scores]),
        metrics=tmp_path / "metrics.parquet",
    )
    text = " ".join((tmp_path / "report.html").read_text("utf-8").split())
    assert "the chosen metrics need references" in text
    assert "summaries of all 20 documents, and the whole text of the first 5." in text
    assert "47.77" in text and "46.91" not in text


def test_the_share_of_clean_summaries_has_an_interval_and_a_test(built_report):
    rows = {row["system"]: row for row in records(built_report, "copying.csv")}
    tested = [row for row in rows.values() if row["without_unsupported_p_value"]]
    assert len(tested) == len(rows) - 1
    for row in rows.values():
        low, mean, high = (float(row[f"without_unsupported{part}"]) for part in ("_low", "", "_high"))
        assert low <= mean <= high and (low < high) == (0 < mean < 100)
