"""The tables of scores: the results, their spread over seeds, and each sweep."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from pipeline_steps.config.lineup import Sweep
from pipeline_steps.metrics.catalog import LOWER_IS_BETTER, METRICS, PERCENTAGES, TITLES
from pipeline_steps.metrics.results import count_marks
from pipeline_steps.report.page.grid import Cell, Grid
from pipeline_steps.report.page.run import CLEAN, Run
from pipeline_steps.tables import Row

UPPER_BOUND = "An upper bound is given the reference of the document that it is scored on."
_WITHOUT_A_BEST = {*METRICS["copying"].columns, *METRICS["length"].columns}


class Point(NamedTuple):
    low: float
    mean: float
    high: float


def title(run: Run, metric: str) -> str:
    """`rouge1_recall` is "ROUGE-1 recall". A dagger marks a stand-in."""
    if metric == CLEAN:
        return "% clean"
    main, _, side = metric.rpartition("_")
    part = f"{TITLES[main]} {side}" if main in TITLES else metric.replace("_", " ").capitalize()
    unit = " (%)" if metric in PERCENTAGES else ""
    return TITLES.get(metric, part) + unit + ("†" if run.stand_in(metric) else "")


def system_cell(run: Run, system: str) -> Cell:
    return Cell(system, note="upper bound" if system in run.lineup.upper_bounds else "")


def results_grid(run: Run, name: str, systems: Sequence[str], metrics: Sequence[str]) -> Grid | None:
    systems = [system for system in systems if any((system, metric) in run.metrics for metric in metrics)]
    if not systems:
        return None
    columns = [_score_column(run, systems, metric) for metric in metrics]
    rows = [[system_cell(run, system), *cells] for system, *cells in zip(systems, *columns, strict=True)]
    found = [row for (system, metric), row in run.metrics.items() if system in systems and metric in metrics]
    notes = [f"Means with their {found[0]['confidence']:.0%} bootstrap intervals over documents."]
    if any(row["p_value"] is not None for row in found):
        notes += [_test_note(found[0])]
    if any(cell.best for row in rows for cell in row):
        notes += ["Bold is the best mean" + (", upper bounds aside" if _has_bound(run, systems) else "") + "."]
    records = [_record(run, system, metrics) for system in systems]
    headers = ["System", *(title(run, metric) for metric in metrics)]
    return Grid(name, headers, rows, notes + _caveats(run, systems, metrics), records)


def main_grid(run: Run, name: str, systems: Sequence[str]) -> Grid | None:
    """The main scores, and under them the count of summaries that were cut off or are their document."""
    grid = results_grid(run, name, systems, run.metric_names())
    marks = count_marks(row for row in run.metrics.values() if row["system"] in systems)
    return grid and replace(grid, notes=grid.notes + marks)


def copying_grid(run: Run) -> Grid | None:
    grid = results_grid(run, "copying", list(run.summaries), ["copy_rate", CLEAN])
    notes = [
        "Copy rate is the share of a summary's trigrams that its document has.",
        "A clean summary has no name or number that its document lacks.",
    ]
    return grid and replace(grid, notes=notes + grid.notes)


def seeds_grid(run: Run) -> Grid | None:
    metrics = run.metric_names()
    repeated = {system for system, _ in run.over_seeds}
    rows, records = [], []
    for system in (systems := [system for system in run.lineup.listed if system in repeated]):
        found = [run.over_seeds.get((system, metric)) for metric in metrics]
        count = next(filter(None, found))["seeds"]
        rows.append([system_cell(run, system), Cell(str(count), count), *map(_spread_cell, found)])
        records.append({"system": system, "upper_bound": _has_bound(run, [system]), "seeds": count})
        for row in filter(None, found):
            records[-1] |= {row["metric"]: row["mean"]}
            records[-1] |= {f"{row['metric']}_{part}": row.get(part) for part in ("deviation", "difference", "p_value")}
    notes = ["Mean ± standard deviation over seeds."]
    if tested := next((row for row in run.over_seeds.values() if row.get("p_value") is not None), None):
        notes += [f"{_test_note(tested)} Each document's scores are first averaged over the seeds."]
    notes += _caveats(run, systems, metrics)
    headers = ["System", "Seeds", *(title(run, metric) for metric in metrics)]
    return Grid("seeds", headers, rows, notes, records) if rows else None


def sweep_name(sweep: Sweep) -> str:
    return f"sweep-{sweep.system}-{sweep.setting}"


def sweep_grid(run: Run, sweep: Sweep) -> Grid | None:
    grid = main_grid(run, sweep_name(sweep), sweep.names)
    if grid is None:
        return None
    values = dict(zip(sweep.names, sweep.values, strict=True))
    rows = [[_value_cell(values[row[0].text]), *row] for row in grid.rows]
    records = [{sweep.setting: values[record["system"]]} | record for record in grid.records]
    return Grid(grid.name, [sweep.setting, *grid.headers], rows, grid.notes, records, text_columns=2)


def sweep_point(run: Run, system: str, metric: str) -> Point | None:
    """The mean and deviation over seeds if the run has several, else the mean and its interval."""
    if row := run.over_seeds.get((system, metric)):
        return Point(row["mean"] - row["deviation"], row["mean"], row["mean"] + row["deviation"])
    row = run.metrics.get((system, metric))
    return Point(row["low"], row["mean"], row["high"]) if row else None


def as_written(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _value_cell(value: Any) -> Cell:
    return Cell(as_written(value), value if type(value) in (int, float) else None)


def _spread_cell(row: Row | None) -> Cell:
    if row is None:
        return Cell("")
    text = f"{row['mean']:.2f} ± {row['deviation']:.2f}"
    return _with_test(Cell(text, row["mean"], hint=f"{row['seeds']} seeds"), row)


def _with_test(cell: Cell, row: Row) -> Cell:
    if (p := row.get("p_value")) is None:
        return cell
    return replace(
        cell,
        stars="*" * ((p < 0.05) + (p < 0.01)),
        test="p < 0.001" if p < 0.001 else f"p = {p:.2g}",
        hint=f"{cell.hint}, {row['difference']:+.2f} against {row['baseline']}, p = {p:.2g}",
    )


def _test_note(row: Row) -> str:
    return f"* p < 0.05, ** p < 0.01 against {row['baseline']} (two-tailed paired t-test)."


def _score_column(run: Run, systems: Sequence[str], metric: str) -> list[Cell]:
    rows = {system: run.metrics[system, metric] for system in systems if (system, metric) in run.metrics}
    rivals = [row["mean"] for system, row in rows.items() if system not in run.lineup.upper_bounds]
    best = None
    if len(set(rivals)) > 1 and metric not in _WITHOUT_A_BEST:
        best = min(rivals) if metric in LOWER_IS_BETTER else max(rivals)
    least = min((row["low"] for row in rows.values()), default=0)
    span = max((row["high"] for row in rows.values()), default=0) - least

    def cell(row: Row) -> Cell:
        low, mean, high = (100 * (row[key] - least) / (span or 1) for key in ("low", "mean", "high"))
        untested = Cell(
            f"{row['mean']:.2f}",
            row["mean"],
            note=f"{row['low']:.2f} to {row['high']:.2f}",
            best=row["mean"] == best and row["system"] not in run.lineup.upper_bounds,
            bar=(low, mean, high) if span else None,
            hint=f"{row['documents']:,} documents",
        )
        return _with_test(untested, row)

    return [cell(rows[system]) if system in rows else Cell("") for system in systems]


def _record(run: Run, system: str, metrics: Sequence[str]) -> Row:
    record: Row = {"system": system, "upper_bound": _has_bound(run, [system])}
    for metric in metrics:
        row = run.metrics.get((system, metric), {})
        parts = ["low", "high", "p_value", *(["stand_in"] if run.stand_in(metric) else [])]
        record |= {metric: row.get("mean"), **{f"{metric}_{part}": row.get(part) for part in parts}}
    return record


def _has_bound(run: Run, systems: Sequence[str]) -> bool:
    return any(system in run.lineup.upper_bounds for system in systems)


def _caveats(run: Run, systems: Sequence[str], metrics: Sequence[str]) -> list[str]:
    notes = [UPPER_BOUND] if _has_bound(run, systems) else []
    if lower := [title(run, metric) for metric in metrics if metric in LOWER_IS_BETTER]:
        notes += [f"Lower is better: {', '.join(lower)}."]
    return notes + [
        f"† {title(run, metric)[:-1]} used a stand-in ({models}): not comparable with published scores."
        for metric in metrics
        if (models := run.stand_in(metric))
    ]
