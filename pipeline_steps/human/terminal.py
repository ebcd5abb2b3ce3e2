"""A human evaluation's results as tables for a terminal."""

from collections.abc import Sequence
from itertools import groupby

from rich.console import Console

from pipeline_steps.human.tally import OUTCOMES
from pipeline_steps.inspection.layout import columns, heading
from pipeline_steps.tables import Row


def print_evaluation(results: Sequence[Row], baseline: str | None) -> None:
    """A table for each aspect. Pairwise results have a `baseline`."""
    console = Console(highlight=False)
    headers = ["Win", "Tie", "Loss", "p"] if baseline else ["Mean", "95% interval"]
    for aspect, group in groupby(results, key=lambda row: row["aspect"]):
        rows = list(group)
        kappa = "no kappa" if rows[0]["kappa"] is None else f"kappa {rows[0]['kappa']:.2f}"
        title = aspect.replace("_", " ").capitalize() + (f" against {baseline}" if baseline else "")
        console.print(heading(title, kappa), columns(["System", *headers, "Documents"], map(_cells, rows)))


def _cells(row: Row) -> list[str]:
    if "mean" in row:
        measures = [f"{row['mean']:.2f}", f"{row['low']:.2f} to {row['high']:.2f}"]
    else:
        measures = [f"{row[outcome]:.1f}%" for outcome in OUTCOMES]
        measures.append("" if row["p_value"] is None else f"{row['p_value']:.3g}")
    return [row["system"] + (" (upper bound)" if row["upper_bound"] else ""), *measures, str(row["documents"])]
