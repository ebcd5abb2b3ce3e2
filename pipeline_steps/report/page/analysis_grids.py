"""The analyses' tables."""

from pipeline_steps.report.page.grid import Cell, Grid
from pipeline_steps.report.page.run import Run
from pipeline_steps.report.page.score_grids import UPPER_BOUND, system_cell
from pipeline_steps.tables import Row

_RANKERS = {"extractor": "Extractor", "first": "First k", "most_frequent": "Most frequent k"}
_INTERVALS = "Intervals resample documents."


def qa_grid(run: Run) -> Grid | None:
    found = run.analysis("qa")
    rows = [
        [
            system_cell(run, row["system"]),
            *(_estimate(row, "exact_match"), _number(row["chance_exact_match"], ".2f")),
            *(_estimate(row, "f1"), _number(row["chance_f1"], ".2f")),
            _number(row["questions"]),
        ]
        for row in found
    ]
    headers = ["System", "Exact match (%)", "By chance (%)", "F1", "By chance", "Questions"]
    notes = ["Chance picks one of the entities in the model's window at random.", _INTERVALS]
    return Grid("qa", headers, rows, notes + _bound_note(found), found) if found else None


def margins_grid(run: Run) -> Grid | None:
    found = [{key: row[key] for key in row if key != "histogram"} for row in run.analysis("margins")]
    by_system: dict[str, dict[str, Row]] = {}
    for row in found:
        by_system.setdefault(row["system"], {})[row["tokens"]] = row
    shown = [(kind, name) for name in ("below_zero", "mean") for kind in ("all", "entity", "other")]
    rows = [
        [
            system_cell(run, system),
            *(_estimate(kinds.get(kind), name, 2 + (name == "mean")) for kind, name in shown),
        ]
        for system, kinds in by_system.items()
    ]
    headers = ["System", *(f"{'Mean' if name == 'mean' else '% below 0'}, {kind}" for kind, name in shown)]
    notes = ["Over all reference tokens, those inside a named entity, and the others.", _INTERVALS]
    return Grid("margins", headers, rows, notes + _bound_note(found), found) if found else None


def extractor_grid(run: Run) -> Grid | None:
    found = run.analysis("extractor")
    by_system: dict[str, dict[str, Row]] = {}
    for row in found:
        by_system.setdefault(row["system"], {})[row["ranker"]] = row
    rows = [
        [
            Cell(system),
            _number(of_system["extractor"]["k"]),
            *(_estimate(of_system[name], "precision") for name in _RANKERS),
        ]
        for system, of_system in by_system.items()
    ]
    notes = ["The share of the k best candidates that the oracle labels as positive.", _INTERVALS]
    return (
        Grid("extractor", ["Extractor of", "k", *(f"{name} (%)" for name in _RANKERS.values())], rows, notes, found)
        if found
        else None
    )


def _number(value: float, form: str = ",") -> Cell:
    return Cell(format(value, form), value)


def _estimate(row: Row | None, name: str, digits: int = 2) -> Cell:
    if row is None:
        return Cell("")
    value, low, high = (f"{row[key]:z.{digits}f}" for key in (name, f"{name}_low", f"{name}_high"))
    return Cell(value, row[name], note=f"{low} to {high}")


def _bound_note(rows: list[Row]) -> list[str]:
    return [UPPER_BOUND] if any(row["upper_bound"] for row in rows) else []
