"""The raters here are scripted."""

import csv
import json
import shutil

import openpyxl
import pytest
from typer.testing import CliRunner

from faithsum.cli import app
from faithsum.human_evaluation import export_evaluation, import_evaluation
from pipeline_steps.errors import UserError
from pipeline_steps.human.agreement import cohen_kappa
from pipeline_steps.human.design import Block, Item
from pipeline_steps.human.protocols import PROTOCOLS
from pipeline_steps.human.sheets import write_sheet
from pipeline_steps.tables import read_rows


def export(run, folder, protocol="pairwise", systems=("lead3",), raters=2, seed=1):
    export_evaluation(run, folder, protocol, systems, None, 10, raters, seed)
    return sorted((folder / "sheets").iterdir())


def cells(sheet):
    return list(openpyxl.load_workbook(sheet).active.values)


def fill(sheet, rate):
    """`rate(document, *summaries)` sees only what a rater does."""
    book = openpyxl.load_workbook(sheet)
    texts = sum(cell.value.startswith("summary") for cell in book.active[1])
    for item, *rest in book.active.iter_rows(min_row=3):
        if not item.value:
            document = rest[0].value
            continue
        for cell, answer in zip(rest[texts:], rate(document, *(c.value for c in rest[:texts])), strict=False):
            cell.value = answer
    book.save(sheet)


def prefers_lead(document, first, second):
    return ("a" if "Ana Ruiz opened" in first else " B "), "Tie"


def careful(document, summary):
    number = document.split("bridge ")[1].split(".")[0]
    trap = summary.startswith("Bridge") and summary != f"Bridge {number} is open."
    return (1, 5, 5) if trap else (5, 2, 4) if "Ana Ruiz opened" in summary else (3, 4, 4)


def by_name(imported, column):
    return {(row["system"], row["aspect"]): row[column] for row in imported.results}


def test_sheets_are_blind_shuffled_and_repeatable(made_up_run, tmp_path):
    first, second = export(made_up_run, tmp_path / "a", systems=["lead3", "fes"])
    assert not any(name in str(cells(first)) for name in ("lead3", "fes", "baseline"))
    key = list(read_rows(tmp_path / "a/key.parquet"))
    orders = [[row["id"] for row in key if row["rater"] == sheet.stem] for sheet in (first, second)]
    assert sorted(orders[0]) == sorted(orders[1]) and orders[0] != orders[1] and len(orders[0]) == 20
    assert {row["side"] for row in key} == {"A", "B"}
    assert {row["system"] for row in key[::2]} == {"lead3", "fes"}
    assert cells(export(made_up_run, tmp_path / "b", systems=["lead3", "fes"])[0]) == cells(first)
    with pytest.raises(UserError, match="may hold raters' work"):
        export(made_up_run, tmp_path / "a")


def test_pairwise_answers_are_unblinded_through_the_commands(made_up_run, tmp_path):
    runner = CliRunner()
    made = runner.invoke(app, ["export-sheets", str(made_up_run), str(tmp_path), "--systems", "lead3"])
    assert made.exit_code == 0, made.output
    fill(tmp_path / "sheets/rater-1.xlsx", prefers_lead)
    fill(
        tmp_path / "sheets/rater-2.xlsx",
        lambda d, a, b: ("tie",) if "bridge 1" in d else prefers_lead(d, a, b),
    )
    printed = runner.invoke(app, ["import-sheets", str(tmp_path), "--json"]).stdout
    informative, factual = map(json.loads, printed.splitlines())
    assert [informative[name] for name in ("win", "tie", "loss", "answers", "kappa")] == [
        87.5,
        12.5,
        0,
        24,
        0,
    ]
    assert (factual["tie"], factual["answers"], factual["kappa"]) == (100, 21, None)
    assert "87.5%" in runner.invoke(app, ["import-sheets", str(tmp_path)]).stdout


@pytest.mark.parametrize(
    ("suffix", "separator", "encoding"),
    [("csv", ",", "utf-8-sig"), ("csv", ";", "cp1252"), ("txt", "\t", "utf-16")],
)
def test_a_sheet_saved_as_text_gives_the_same_result(made_up_run, tmp_path, suffix, separator, encoding):
    (sheet,) = export(made_up_run, tmp_path, "ratings", ["lead3", "fes"], raters=1)
    blank = shutil.copy(sheet, tmp_path / "blank.xlsx")
    fill(sheet, careful)
    expected = import_evaluation(tmp_path, [], 0).results
    with sheet.with_name(f"mine.{suffix}").open("w", encoding=encoding, errors="replace", newline="") as file:
        rows = ([f"{cell},00" if isinstance(cell, int) else cell for cell in row] for row in cells(sheet))
        csv.writer(file, delimiter=separator).writerows(rows)
    shutil.copy(blank, sheet)
    assert import_evaluation(tmp_path, [], 0).results == expected


def test_trapped_raters_are_left_out(made_up_run, tmp_path):
    sheets = export(made_up_run, tmp_path, "ratings", ["lead3", "fes_oracle"], raters=4)
    fill(sheets[0], careful)
    fill(sheets[1], careful)
    fill(sheets[2], lambda *_: (3, 1, 1))
    fill(
        sheets[3],
        lambda document, summary: (4, 1, 1) if "Document 1 " in document else careful(document, summary),
    )
    strict = import_evaluation(tmp_path, [], 0)
    means = by_name(strict, "mean")
    assert [means[system, "informativity"] for system in ("lead3", "fes_oracle", "(reference)")] == [5, 3, 3]
    assert set(by_name(strict, "answers").values()) == {20}
    assert by_name(strict, "kappa")["lead3", "conciseness"] == 1
    assert by_name(strict, "upper_bound")["fes_oracle", "conciseness"]
    assert "rater-3 fell for 10 traps, and is left out." in strict.notes
    lenient = import_evaluation(tmp_path, [], 1)
    assert set(by_name(lenient, "answers").values()) == {29}
    assert by_name(lenient, "mean") == means


def test_bad_sheets_are_refused_with_their_row(made_up_run, tmp_path):
    first, second = export(made_up_run, tmp_path / "a")
    with pytest.raises(UserError, match="no answers"):
        import_evaluation(tmp_path / "a", [], 0)
    fill(first, lambda *_: ("both",))
    with pytest.raises(UserError, match=r"rater-1.xlsx, row 5: informativeness is 'both'. Write one of A, B, tie"):
        import_evaluation(tmp_path / "a", [], 0)
    fill(first, lambda *_: ("A",))
    fill(shutil.copy(first, second), lambda *_: ("B",))
    with pytest.raises(UserError, match="differ in informativeness"):
        import_evaluation(tmp_path / "a", [], 0)
    export(made_up_run, tmp_path / "b", seed=2)
    with pytest.raises(UserError, match="not in this export's key"):
        import_evaluation(tmp_path / "b", [first], 0)
    with pytest.raises(UserError, match='Did you mean "lead3"'):
        export(made_up_run, tmp_path / "c", systems=["lead"])


def test_a_long_document_and_a_formula_stay_text(tmp_path):
    document = " ".join(f"word{number}" for number in range(9000))
    blocks = [Block(document, [Item({"item": "x"}, ("=1+1\x07",))])]
    write_sheet(tmp_path / "sheet.xlsx", PROTOCOLS["ratings"], blocks)
    *passages, last = (row[1] for row in openpyxl.load_workbook(tmp_path / "sheet.xlsx").active.iter_rows(min_row=4))
    assert " ".join(cell.value for cell in passages).split()[4:] == document.split()
    assert (last.value, last.data_type) == ("=1+1 ", "s")


def test_kappa_matches_values_worked_by_hand():
    # Agreement is 0.7, and 0.5 by chance.
    assert cohen_kappa([1] * 25 + [0] * 25, [1] * 20 + [0] * 5 + [1] * 10 + [0] * 15) == pytest.approx(0.4)
    # The mean squared distance is 1/3, and 51/9 by chance.
    assert cohen_kappa([1, 2, 5], [1, 3, 5], quadratic=True) == pytest.approx(1 - (1 / 3) / (51 / 9))
    assert cohen_kappa([2, 2], [2, 2]) is None
