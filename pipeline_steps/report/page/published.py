"""The papers' own figures. They are never mixed with measured ones."""

from typing import NamedTuple

import yaml

from pipeline_steps.locations import REPORT_ASSETS
from pipeline_steps.report.page.grid import Cell, Grid


class Paper(NamedTuple):
    preset: str  # the one with the paper's corpus and settings
    title: str
    grids: list[Grid]


def read_published() -> list[Paper]:
    papers = yaml.safe_load((REPORT_ASSETS / "published.yaml").read_text(encoding="utf-8"))
    return [Paper(preset, paper["title"], list(map(_grid, paper["tables"]))) for preset, paper in papers.items()]


def _grid(table: dict) -> Grid:
    form = f".{table.get('digits', 2)}f"
    rows = [
        [Cell(name, note="upper bound" if "oracle" in name else ""), *(Cell(format(v, form), v) for v in values)]
        for name, values in table["rows"].items()
    ]
    return Grid("published", ["As published", *table["columns"]], rows)
