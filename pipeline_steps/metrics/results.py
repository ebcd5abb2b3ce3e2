"""The two tables of results: a row for each document, and a row for each system and metric."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import asdict

import pyarrow as pa

from pipeline_steps.config.metrics import ScoringSettings
from pipeline_steps.metrics.catalog import DETAILS, MARKS
from pipeline_steps.metrics.statistics import Columns, estimate
from pipeline_steps.tables import Row

METRICS_SCHEMA = pa.schema(
    [
        ("system", pa.string()),
        ("metric", pa.string()),
        ("mean", pa.float64()),
        ("low", pa.float64()),
        ("high", pa.float64()),
        ("confidence", pa.float64()),
        ("documents", pa.int64()),
        ("baseline", pa.string()),
        ("difference", pa.float64()),
        ("p_value", pa.float64()),
        ("stand_in", pa.string()),  # the models that took the place of the metric's own, if any
        ("detail", pa.bool_()),  # a part of a main score, such as its recall
        ("upper_bound", pa.bool_()),  # the system read the references
    ]
)
_STAND_IN = b"stand_in"


def scores_schema(columns: Iterable[str], stand_ins: Mapping[str, str]) -> pa.Schema:
    """A column made with stand-in models carries their names wherever the table goes."""
    fields = [
        pa.field(name, pa.float64(), metadata={_STAND_IN: stand_ins[name]} if name in stand_ins else None)
        for name in columns
    ]
    return pa.schema([("id", pa.string()), *fields])


def stand_ins_in(schema: pa.Schema) -> dict[str, str]:
    return {f.name: f.metadata[_STAND_IN].decode() for f in schema if _STAND_IN in (f.metadata or {})}


def columns_of(scores: pa.Table) -> Columns:
    return {name: scores[name].to_numpy() for name in scores.column_names if name != "id"}


def count_marks(rows: Iterable[Row]) -> list[str]:
    """From rows of `METRICS_SCHEMA`, a sentence for each mark that any summary has."""
    counts: dict[str, list[str]] = {}
    for row in rows:
        if row["metric"] in MARKS and row["mean"]:
            count = round(row["mean"] * row["documents"] / 100)
            counts.setdefault(row["metric"], []).append(f"{row['system']} {count:,} of {row['documents']:,}")
    return [f"Summaries that are {MARKS[mark]}: {', '.join(per_system)}." for mark, per_system in counts.items()]


def compare_systems(
    systems: Mapping[str, Columns],
    baseline: str | None,
    stand_ins: Mapping[str, str],
    settings: ScoringSettings,
    seed: int,
    upper_bounds: Collection[str] = (),
) -> list[Row]:
    """The rows of `METRICS_SCHEMA`. All systems hold the same documents in the same order."""
    rows = []
    for system, columns in systems.items():
        other = systems[baseline] if baseline and baseline != system else None
        for metric, found in estimate(columns, other, settings, seed).items():
            rows.append(
                {"system": system, "metric": metric, **asdict(found)}
                | {"confidence": settings.confidence, "baseline": baseline}
                | {"stand_in": stand_ins.get(metric), "detail": metric in DETAILS}
                | {"upper_bound": system in upper_bounds}
            )
    return rows
