"""The report's size and speed on all 11,490 CNN/DM test documents: python -m benchmarks.report_size DATA

DATA holds cnndm_tokenized/test.jsonl.gz and system_outputs/cnndm_see2017.jsonl.gz. No model runs: the systems
are the leads of one to seven sentences and See et al.'s two, and each document gets eight made-up QA pairs.
"""

import argparse
import gzip
import json
import tempfile
from pathlib import Path

import pyarrow as pa

from benchmarks.browser import chromium, open_report
from benchmarks.timing import show, timed
from pipeline_steps.config.lineup import Lineup
from pipeline_steps.config.metrics import ScoringSettings
from pipeline_steps.steps import marks, metrics, report, score
from pipeline_steps.tables import Provenance, Row, write_table
from pipeline_steps.text.sentences import split_sentences

LEADS = {f"lead{count}": count for count in range(1, 8)}
SYSTEMS = (*LEADS, "pointer_gen", "pointer_gen_cov")
MADE = Provenance("benchmark")


def read(path: Path) -> list[Row]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def write(table: Path, rows: list[Row]) -> None:
    write_table(table / "part-00000.parquet", rows, pa.Table.from_pylist(rows[:1]).schema, MADE)


def make_tables(data: Path, run: Path) -> None:
    documents = read(data / "cnndm_tokenized/test.jsonl.gz")
    outputs = {row["id"]: row for row in read(data / "system_outputs/cnndm_see2017.jsonl.gz")}
    pairs = []
    for row in documents:
        sentences = split_sentences(row["document"])
        outputs[row["id"]] |= {name: "\n".join(sentences[:count]) for name, count in LEADS.items()}
        for words in map(str.split, sentences[:8]):
            question = f"what {' '.join(words[2:10])}?"
            pairs.append({"id": row["id"], "question": question, "answer": " ".join(words[:2]), "selected": True})
    write(run / "documents/test", documents)
    write(run / "qa_pairs/test", pairs)
    for system in SYSTEMS:
        summaries = run / "summaries" / system
        write(summaries, [{"id": row["id"], "summary": outputs[row["id"]][system]} for row in documents])
        scores = run / "scores" / system / "part-00000.parquet"
        score.main(run / "documents/test", summaries, scores, ["rouge"], ScoringSettings(), MADE)
    metrics.main([run / "scores" / s for s in SYSTEMS], run / "metrics.parquet", ScoringSettings(), 1, MADE)
    tables = run / "documents/test", [run / "summaries" / system for system in SYSTEMS]
    show("seconds for the marks, in one job", timed(marks.main, *tables, run / "marks/part-00000.parquet", MADE)[0])


def build(run: Path) -> None:
    report.main(
        *(run / "documents/test", run / "report.html", run / "report", {"name": "cnndm", "seed": 1}),
        *(Lineup(listed=SYSTEMS), MADE),
        summaries=[run / "summaries" / system for system in SYSTEMS],
        scores=[run / "scores" / system for system in SYSTEMS],
        guided=SYSTEMS[:1],
        qa_pairs=[run / "qa_pairs/test"],
        metrics=run / "metrics.parquet",
        marks=run / "marks",
    )


def measure(report: Path) -> None:
    with chromium() as browser:
        page = browser.new_page()
        opening, _ = timed(open_report, page, report)
        listed = page.inner_text("#count")
        searching, _ = timed(page.fill, "#search", "no such words anywhere")
    show("megabytes", "seconds to open", "seconds to search", "documents")
    show(report.stat().st_size / 1e6, opening, searching, listed.split()[-1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--keep", type=Path, help="build in this folder, or measure the report that is there")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        run = options.keep or Path(scratch)
        if not (run / "report.html").exists():
            make_tables(options.data, run)
            show("seconds to build", timed(build, run)[0])
        measure(run / "report.html")


if __name__ == "__main__":
    main()
