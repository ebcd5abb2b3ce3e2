"""The report as one page that opens offline, and its tables and figures as files."""

import base64
import platform
from collections.abc import Mapping
from datetime import UTC, datetime
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

import yaml
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from pipeline_steps.files import atomically
from pipeline_steps.locations import REPORT_ASSETS
from pipeline_steps.report.page import analysis_grids, charts, score_grids
from pipeline_steps.report.page.documents import DocumentView
from pipeline_steps.report.page.figure import Palette
from pipeline_steps.report.page.grid import FORMATS, Grid
from pipeline_steps.report.page.published import read_published
from pipeline_steps.report.page.run import Run

DOCUMENT_BYTES = 17_000_000  # with the figures, a page stays under the 20 MB that mail servers accept
_PACKAGES = ("faithsum", "torch", "transformers", "accelerate", "spacy", "snakemake", "pyarrow", "numpy")


def write_report(page: Path, exports: Path, run: Run, costs: tuple[Grid, Grid], models: Mapping[str, str]) -> None:
    lineup, palette = run.lineup, Palette(run.lineup.listed)
    view = DocumentView(run, DOCUMENT_BYTES)
    tallied = run.with_tallies(view.tallies)
    everyone = list(dict.fromkeys(system for system, _ in run.metrics))
    grids = {
        "results": score_grids.main_grid(run, "results", lineup.listed),
        "details": score_grids.results_grid(run, "results_details", lineup.listed, run.metric_names(True)),
        "every_run": score_grids.main_grid(run, "results_by_run", everyone) if lineup.repeats else None,
        "seeds": score_grids.seeds_grid(run),
        "copying": score_grids.copying_grid(tallied),
        "qa": analysis_grids.qa_grid(run),
        "margins": analysis_grids.margins_grid(run),
        "extractor": analysis_grids.extractor_grid(run),
        "costs": costs[0],
        "costs_by_output": costs[1],
    }
    figures = {
        "faithfulness": list(charts.faithfulness_charts(tallied, palette)),
        "margins": list(charts.margin_charts(run, palette)),
        "losses": list(charts.loss_charts(run, palette)),
    }
    sweeps = [
        (sweep, grid, list(charts.sweep_charts(run, sweep, palette)))
        for sweep in lineup.sweeps
        if (grid := score_grids.sweep_grid(run, sweep))
    ]
    with atomically(exports) as draft:
        draft.mkdir()
        for grid in filter(None, [*grids.values(), *(grid for _, grid, _ in sweeps)]):
            for suffix, write in FORMATS.items():
                (draft / f"{grid.name}.{suffix}").write_text(write(grid), encoding="utf-8")
        for group in [*figures.values(), *(sweep_figures for _, _, sweep_figures in sweeps)]:
            for chart in group:
                (draft / f"{chart.name}.svg").write_text(chart.svg, encoding="utf-8")
    templates = Environment(
        loader=FileSystemLoader(REPORT_ASSETS), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    templates.globals["download"] = _download
    text = templates.get_template("report.html").render(
        run=run,
        grids=grids,
        figures=figures,
        sweeps=sweeps,
        view=view,
        layout=_layout(run, view, palette),
        papers=read_published(),
        exports=exports.name,
        built=datetime.now(UTC),
        config=_as_yaml(run.config),
        used=_as_yaml(run.settings_used),
        versions=_versions(),
        models=models,
        style=(REPORT_ASSETS / "report.css").read_text(encoding="utf-8"),
        scripts=[(REPORT_ASSETS / name).read_text(encoding="utf-8") for name in ("tables.js", "documents.js")],
    )
    with atomically(page) as draft:
        draft.write_text(text, encoding="utf-8")


def _download(grid: Grid, suffix: str) -> str:
    """The file as an address, so that a page that was sent on its own still has it."""
    return "data:text/plain;charset=utf-8;base64," + base64.b64encode(FORMATS[suffix](grid).encode()).decode()


def _as_yaml(settings: dict[str, Any]) -> str:
    def without_unset(value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        parts = {key: without_unset(part) for key, part in value.items()}
        return {key: part for key, part in parts.items() if part not in (None, {})}

    return yaml.safe_dump(shown, sort_keys=False, allow_unicode=True) if (shown := without_unset(settings)) else ""


def _layout(run: Run, view: DocumentView, palette: Palette) -> dict[str, Any]:
    """What the positions in the document view's lists stand for."""
    return {
        "systems": [
            {"name": name, "colour": palette[name], "upperBound": name in run.lineup.upper_bounds}
            for name in run.summaries
        ],
        "metrics": [score_grids.title(run, metric) for metric in view.metrics],
        "pairs": list(map(run.label, run.qa_pairs)),
        "attention": [{"name": run.label(name), "parts": len(columns)} for name, columns in view.attention.items()],
    }


def _versions() -> dict[str, str]:
    found = {name: next(iter(distributions(name=name)), None) for name in _PACKAGES}
    return {name: package.version for name, package in found.items() if package} | {"Python": platform.python_version()}
