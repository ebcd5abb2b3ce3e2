import pyarrow as pa
import pytest

from pipeline_steps.config.metrics import FactCCSettings, ScoringSettings
from pipeline_steps.errors import UserError
from pipeline_steps.metrics.catalog import METRICS, requirements, stand_ins
from pipeline_steps.report.score_table import print_scores
from pipeline_steps.steps import metrics, score
from pipeline_steps.tables import Provenance, read_provenance, read_rows, write_table

DEFAULTS = ScoringSettings()


@pytest.fixture
def scored(tmp_path):
    def run(system, summaries, reference="a b c d", names=("rouge", "length"), settings=DEFAULTS, **more):
        ids = [f"d{n}" for n in range(len(summaries))]
        tables = {
            "documents": {"id": ids, "document": ["a b"] * len(ids), "summary": [reference] * len(ids)},
            "summaries": {"id": ids, "summary": summaries, **more},
        }
        for name, table in tables.items():
            write_table(tmp_path / name, pa.table(table).to_pylist(), pa.table(table).schema, Provenance(name))
        output = tmp_path / "scores" / system / "part-00000.parquet"
        provenance = Provenance("score", models={"some/model": "abc"})
        score.main(tmp_path / "documents", tmp_path / "summaries", output, list(names), settings, provenance)
        return output

    return run


def compare(shards, settings=DEFAULTS):
    output = shards[0].parents[2] / "metrics.parquet"
    metrics.main(shards, output, settings, 1, Provenance("metrics"))
    return output, {(row["system"], row["metric"]): row for row in read_rows(output)}


def test_systems_are_compared_with_the_baseline(scored):
    fes = scored("fes", ["a b c d"] * 300, inconsistency_rate=[4.0] * 300)
    output, rows = compare([fes, scored("baseline", ["a b x y", "", "a b c d"] * 100)])
    assert next(iter(rows)) == ("fes", "rouge1")
    assert (rows["baseline", "rouge1"]["mean"], rows["baseline", "rouge1"]["p_value"]) == (50, None)
    assert rows["fes", "rouge1"]["difference"] == 50 and rows["fes", "rouge1"]["p_value"] < 1e-9
    assert (rows["fes", "inconsistency_rate"]["mean"], rows["fes", "inconsistency_rate"]["p_value"]) == (
        4,
        None,
    )
    assert read_provenance(output).models == {"some/model": "abc"}


def test_without_references_only_the_other_metrics_are_given(scored):
    assert list(compare([scored("lead3", ["a b"], reference=None)])[1]) == [
        ("lead3", "length"),
        ("lead3", "is_document"),
    ]


def test_other_documents_and_unknown_baselines_are_refused(scored):
    with pytest.raises(UserError, match="not scored on the same documents"):
        compare([scored("a", ["x"]), scored("b", ["x", "y"])])
    with pytest.raises(UserError, match='Did you mean "lead3"'):
        compare([scored("lead3", ["x"])], ScoringSettings(baseline="lead"))


def test_the_table_fits_80_columns_and_labels_stand_ins(scored, credulous, capsys):
    options = {"names": ["rouge", "factcc", "copying", "length"]}
    options["settings"] = ScoringSettings(factcc=FactCCSettings(model=credulous))
    output, rows = compare([scored(name, ["a b", "a"], **options) for name in ("[b]x", "fes_no_qa_attention")])
    assert (rows["[b]x", "factcc"]["stand_in"], rows["[b]x", "rouge1"]["stand_in"]) == (credulous, None)
    print_scores(output)
    printed = capsys.readouterr().out
    assert max(map(len, printed.splitlines())) <= 80
    assert all(text in printed for text in ("FactCC†", "stand-in", "[b]x", "fes_no_qa_attention", "Words"))


def test_the_catalog():
    assert all(file.is_file() for file in requirements(METRICS, DEFAULTS).code)
    assert requirements(["rouge", "length"], DEFAULTS)[:3] == ([], False, False)
    assert requirements(["bertscore", "entities"], DEFAULTS)[:3] == (["FacebookAI/roberta-large"], True, True)
    assert stand_ins(METRICS, DEFAULTS) == {}


def test_summaries_that_were_cut_off_or_are_the_document_are_counted_under_the_scores(scored, capsys):
    shards = [scored("fes", ["a\nb", "a", "b", "b"], cut_off=[False, True, True, True]), scored("lead3", ["a"] * 4)]
    assert [(row["cut_off"], row["is_document"]) for row in read_rows(shards[0])][:2] == [(0, 100), (100, 0)]
    print_scores(compare(shards)[0])
    assert capsys.readouterr().out.splitlines()[-2:] == [
        "Summaries that are cut off by the length limit: fes 3 of 4.",
        "Summaries that are the document itself: fes 1 of 4.",
    ]
