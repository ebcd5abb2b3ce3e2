"""The examples of docs/extending.md, as they stand there."""

import re
import shutil

import pytest
import yaml

from faithsum.run_folder import make_run_folder
from tests.tiny import demo_rows
from tests.workflow.runs import ROOT, Run, stages_in

EXAMPLES = re.findall(r"```\w+\n# ([\w.]+).*\n([^`]*)```", (ROOT / "docs/extending.md").read_text())


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    run = Run(tmp_path_factory.mktemp("extended"), "demo")
    make_run_folder(run.folder, None)
    for name, text in EXAMPLES:
        if name == "config.yaml":
            run.configure(**yaml.safe_load(text))
        else:
            with (run.folder / name).open("a") as file:
                file.write(text)
    run.configure(compute={"shard_size": 8})
    run.snakemake("all", "long_summaries", "results/demo/qa_pairs/test")
    return run


def test_a_rule_reads_a_table_s_folder_and_its_own_key(extended):
    assert (extended.results / "long_summaries.txt").read_text().split() == [row["id"] for row in demo_rows("test")]
    assert "Nothing to be done" in extended.snakemake("all", "long_summaries", "results/demo/qa_pairs/test")


def test_supplied_entities_and_pairs_become_the_tables(extended):
    document, [candidate] = demo_rows("test")[0]["document"], extended.rows("entities/test")[0]["candidates"]
    assert {document[span["start"] : span["end"]] for span in candidate["mentions"]} == {"Anika Raghavan"}
    assert [(pair["question"], pair["candidate"], pair["selected"]) for pair in extended.rows("qa_pairs/test")] == [
        ("Who won?", 0, True),
        ("Where does she live?", None, False),
    ]


def test_a_stage_a_kind_of_system_and_a_metric_reach_the_report(extended):
    for row, written in zip(demo_rows("test"), extended.rows("summaries/longest_words"), strict=True):
        assert len(written["summary"].rpartition(" ")[2]) == max(map(len, row["document"].split()))
    commas = {row["system"]: row for row in extended.rows("metrics.parquet") if row["metric"] == "commas"}
    assert commas["longest_words"]["mean"] >= 2 and commas["longest_words"]["p_value"] is not None
    assert "Commas" in (extended.results / "report/results.md").read_text()


@pytest.mark.parametrize(
    ("file", "first"),
    [
        ("find_keywords.py", "keywords/test"),
        ("keyword_system.py", "summaries/longest_words"),
        ("commas.py", "scores/lead3"),
    ],
)
def test_an_edit_to_a_user_s_file_reruns_from_there(extended, tmp_path, file, first):
    run = Run(shutil.copytree(extended.folder, tmp_path / "copy"), "demo")
    (run.folder / file).write_text("EDIT = 1\n" + (run.folder / file).read_text())
    planned = run.planned()
    assert first in planned and "summaries/lead3" not in planned


def test_a_user_s_rule_follows_a_table_that_is_made_again_or_comes_from_the_store(extended, tmp_path):
    run = Run(shutil.copytree(extended.folder, tmp_path / "copy"), "demo")
    for limit, made in [(3, {"documents/test", "summaries/lead3"}), (None, set())]:
        run.configure(data={"limit": {"test": limit}})
        assert stages_in(run.snakemake("long_summaries")) & {"documents/test", "summaries/lead3"} == made
        assert len((run.results / "long_summaries.txt").read_text().split()) == (limit or 12)
