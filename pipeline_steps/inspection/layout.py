"""The pieces that `faithsum inspect` prints. Everything passes through `literal`, so text stays text."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from pipeline_steps.text.escaping import literal


def as_text(value: Any, limit: int | None = None) -> str:
    """A value on the way to a cell, cut after `limit` characters."""
    text = value if isinstance(value, str) else json.dumps(_rounded(value), ensure_ascii=False, default=str)
    if limit is None or len(text) <= limit:
        return text
    unit = "items" if isinstance(value, list) else "characters"
    return f"{text[:limit]}... ({len(value if isinstance(value, list) else text):,} {unit})"


def heading(title: str, note: str = "") -> RenderableType:
    return Group("", Text.assemble(literal(title, "bold"), literal(f"  {note}" if note else "", "dim")))


def fields(pairs: Iterable[tuple[str, str]]) -> Table:
    """Names down the left, values beside them."""
    table = Table.grid(padding=(0, 2))
    table.add_column(style="cyan", overflow="fold")
    table.add_column(overflow="fold")
    for name, value in pairs:
        table.add_row(literal(name), literal(value))
    return table


def columns(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for header in headers:
        table.add_column(literal(header), overflow="fold")
    for row in rows:
        table.add_row(*map(literal, row))
    return table


def _rounded(value: Any) -> Any:
    if isinstance(value, float):
        return float(f"{value:.4g}") if abs(value) < 1000 else round(value, 1)
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    return [_rounded(item) for item in value] if isinstance(value, list) else value
