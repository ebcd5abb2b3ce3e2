"""The scores as a table for a terminal."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table

from pipeline_steps.metrics.catalog import LOWER_IS_BETTER, TITLES
from pipeline_steps.metrics.results import count_marks
from pipeline_steps.tables import Row, read_rows
from pipeline_steps.text.escaping import literal
from pipeline_steps.text.words import counted

_WIDTH = 80
_COLUMN_WIDTH = 14


def print_scores(metrics_file: Path) -> None:
    """A row for each system. Metrics that do not fit side by side continue in a further table."""
    rows = [row for row in read_rows(metrics_file) if not row["detail"]]
    console = Console(highlight=False)
    console.width = min(console.width, _WIDTH)
    if not rows:
        console.print("No scores: the chosen metrics need references, and the corpus has none.")
        return
    cells = {(_system(row), row["metric"]): _cell(row) for row in rows}
    systems = list(dict.fromkeys(map(_system, rows)))
    titles = {row["metric"]: _title(row) for row in rows}
    metrics = list(titles)
    fitting = max((console.width - max(map(len, [*systems, "System"]))) // (_COLUMN_WIDTH + 3), 1)
    for start in range(0, len(metrics), fitting):
        shown = metrics[start : start + fitting]
        table = _table("System", (titles[metric] for metric in shown))
        for system in systems:
            table.add_row(literal(system), *(cells.get((system, metric), "") for metric in shown))
        console.print(table, "")
    legend = f"± half the {rows[0]['confidence']:.0%} interval, over {_documents(rows)}."
    if any(row["p_value"] is not None for row in rows):
        legend += f" * p < 0.05 against {rows[0]['baseline']} (paired t-test)."
    console.print(literal(legend))
    if any(row["upper_bound"] for row in rows):
        console.print("‡ An upper bound: this system read the references.")
    if lower := [titles[metric] for metric in metrics if metric in LOWER_IS_BETTER]:
        console.print(f"Lower is better: {', '.join(lower)}.")
    for sentence in count_marks(read_rows(metrics_file)):
        console.print(literal(sentence))
    _print_stand_ins(console, rows)


def print_system(rows: Sequence[Row]) -> None:
    """One system's rows of the metrics table, a line for each metric."""
    compared = any(row["difference"] is not None for row in rows)
    headers = ["Mean", f"{rows[0]['confidence']:.0%} interval", *(["Difference", "p"] if compared else [])]
    table = _table("Metric", headers)
    for row in rows:
        cells = [_title(row), f"{row['mean']:.2f}", f"{row['low']:.2f} to {row['high']:.2f}"]
        if compared:
            cells += [f"{row['difference']:+.2f}", "" if row["p_value"] is None else f"{row['p_value']:.3g}"]
        table.add_row(*cells)
    console = Console(highlight=False)
    console.print(table, f"\nOver {_documents(rows)}.")
    _print_stand_ins(console, rows)


def _table(first: str, others: Iterable[str]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    table.add_column(first, overflow="fold")
    for header in others:
        table.add_column(header, justify="right", overflow="fold")
    return table


def _system(row: Row) -> str:
    return row["system"] + ("‡" if row["upper_bound"] else "")


def _title(row: Row) -> str:
    metric: str = row["metric"]
    return TITLES.get(metric, metric) + ("†" if row["stand_in"] else "")


def _cell(row: Row) -> str:
    significant = row["p_value"] is not None and row["p_value"] < 0.05
    return f"{row['mean']:.2f}{'*' if significant else ' '}±{(row['high'] - row['low']) / 2:.2f}"


def _documents(rows: Sequence[Row]) -> str:
    return counted(max(row["documents"] for row in rows), "document")


def _print_stand_ins(console: Console, rows: Sequence[Row]) -> None:
    labels = {
        TITLES.get(row["metric"], row["metric"]): row["stand_in"]
        for row in rows
        if row["stand_in"] and not row["detail"]
    }
    for title, models in labels.items():
        console.print(literal(f"† {title} used a stand-in ({models}): not comparable with published scores."))
