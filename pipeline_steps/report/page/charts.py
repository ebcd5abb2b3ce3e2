"""The report's figures."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np
from matplotlib.ticker import MaxNLocator

from pipeline_steps.config.lineup import Sweep
from pipeline_steps.report.analyses.margins import BIN_EDGES
from pipeline_steps.report.page.figure import Chart, Palette, drawing
from pipeline_steps.report.page.run import CLEAN, Run
from pipeline_steps.report.page.score_grids import as_written, sweep_name, sweep_point, title
from pipeline_steps.tables import Row, read_provenance, read_rows

_FAITHFULNESS = ("nli", "factcc", "questeval", "questeval_arithmetic", "questeval_package")
_LOSSES = {
    "summary_loss": "Summary likelihood loss (Ls)",
    "answer_loss": "Question answering loss (Lc)",
    "alignment_loss": "Attention alignment (L_KL)",
    "margin_loss": "Margin loss (Lm)",
    "extractor_loss": "Sentence extractor (L_ext)",
    "abstracter_loss": "Abstracter (L_abs)",
    "coverage_loss": "Coverage (L_cov)",
    "inconsistency_loss": "Inconsistency (L_inc)",
    "ranking_loss": "Ranking loss",
    "likelihood_loss": "Likelihood loss while ranking, per token",
    "train_lm": "Language model",
    "train_extractor": "Answer extractor",
}
_TOKENS = {"all": "All tokens", "entity": "Tokens of named entities", "other": "Other tokens"}
_MOST_POINTS = 120
# A column, what its charts' files end in, and its axis.
_SET_AGAINST = {"copy_rate": ("", "Copy rate (% of trigrams)"), "rouge1": ("-rouge", "ROUGE-1")}


def faithfulness_charts(run: Run, palette: Palette) -> Iterator[Chart]:
    """Copying, and saying what nobody asked for, are the easy ways to be faithful. So each measure is set against
    the copy rate and against ROUGE.
    """
    titles = {metric: title(run, metric) for metric in _FAITHFULNESS} | {CLEAN: "No unsupported name or number"}
    for (across, (suffix, label)), (metric, heading) in product(_SET_AGAINST.items(), titles.items()):
        if not run.summaries or not set(product(run.summaries, (across, metric))) <= run.metrics.keys():
            continue
        chart = Chart(f"faithfulness-{'names' if metric == CLEAN else metric}{suffix}", heading)
        with drawing(chart, label, "% of summaries" if metric == CLEAN else "Score") as axes:
            for place, system in enumerate(run.summaries):
                colour, marker = palette[system], "osD^vP"[place % 6]
                face = "none" if system in run.lineup.upper_bounds else colour
                x, y = run.metrics[system, across], run.metrics[system, metric]
                axes.hlines(y["mean"], x["low"], x["high"], color=colour, alpha=0.5, lw=1.2)
                axes.vlines(x["mean"], y["low"], y["high"], color=colour, alpha=0.5, lw=1.2)
                axes.plot(x["mean"], y["mean"], marker, color=colour, mfc=face, ms=6, mew=1.3, label=run.label(system))
            # Whole scales, since a narrow one makes chance look like a difference. ROUGE never comes near 100.
            best = max(run.metrics[system, across]["mean"] for system in run.summaries)
            axes.set(xlim=(-3, 103 if across == "copy_rate" else max(50, 1.2 * best)), ylim=(-4, 104))
        yield chart


def sweep_charts(run: Run, sweep: Sweep, palette: Palette) -> Iterator[Chart]:
    numeric = all(type(value) in (int, float) for value in sweep.values)
    places = sweep.values if numeric else range(len(sweep.values))
    for metric in run.metric_names():
        found = ((x, sweep_point(run, name, metric)) for x, name in zip(places, sweep.names, strict=True))
        if not (points := sorted((x, *point) for x, point in found if point)):
            continue
        x, low, mean, high = np.array(points).T
        chart = Chart(f"{sweep_name(sweep)}-{metric}", title(run, metric))
        with drawing(chart, sweep.setting, "") as axes:
            colour = palette[sweep.system]
            axes.vlines(x, low, high, color=colour, alpha=0.4, lw=3)
            axes.plot(x, mean, "o-" if numeric else "o", color=colour, label=run.label(sweep.system))
            if numeric and x[0] > 0 and x[-1] >= 20 * x[0]:  # such as learning rates
                axes.set_xscale("log")
                axes.minorticks_off()
            axes.set_xticks(list(places), [as_written(value).rpartition("/")[2] for value in sweep.values])
            axes.margins(x=0.12)
        yield chart


def margin_charts(run: Run, palette: Palette) -> Iterator[Chart]:
    rows = [row for row in run.analysis("margins") if row["system"] in run.lineup.listed]
    for kind, heading in _TOKENS.items():
        if of_kind := [row for row in rows if row["tokens"] == kind]:
            chart = Chart(f"margins-{kind}", heading)
            with drawing(chart, "Margin over the language model", "% of tokens") as axes:
                axes.axvline(0, color="#9aa2ad", lw=0.8)
                for row in of_kind:
                    shares, system = 100 * np.array(row["histogram"]) / row["count"], row["system"]
                    axes.stairs(shares, BIN_EDGES, color=palette[system], lw=1.3, label=run.label(system))
                axes.set_xticks([-1, -0.5, 0, 0.5, 1])
            yield chart


def loss_charts(run: Run, palette: Palette) -> Iterator[Chart]:
    """A chart for each term, with every model that has it."""
    curves: dict[str, list[tuple[str, str, list[Row]]]] = {term: [] for term in _LOSSES}
    for folder in run.trained:
        history = list(read_rows(folder / "history.parquet"))
        terms = {name: name for name in history[0] if name.endswith("_loss")} or {_step_of(folder): "loss"}
        for term, column in terms.items():
            curves.setdefault(term, []).append((folder.name, column, history))
    for term, models in curves.items():
        if not models:
            continue
        chart = Chart(f"loss-{term.removesuffix('_loss')}", _LOSSES.get(term, term))
        with drawing(chart, "Optimizer step", "Loss per document") as axes:
            for model, column, history in models:
                training, validation = (_curve(history, split, column) for split in ("train", "validation"))
                kept = _curve([row for row in history if row["kept"]], "validation", column)
                if term == "ranking_loss":  # validation has no candidates
                    axes.plot(*training, color=palette[model], lw=1, label=model)
                    continue
                axes.plot(*training, color=palette[model], alpha=0.35, lw=1)
                axes.plot(*validation, "o", color=palette[model], ls=palette.line(model), ms=3, label=model)
                axes.plot(*kept, "o", color=palette[model], mfc="none", ms=9)
            axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
        yield chart


def _curve(history: list[Row], split: str, column: str) -> np.ndarray:
    """Steps and values, averaged over runs of neighbouring steps if there are many."""
    points = np.array([(row["step"], row[column]) for row in history if row["split"] == split], dtype=float)
    if not len(points):
        return np.empty((2, 0))
    return np.array([part.mean(0) for part in np.array_split(points, min(len(points), _MOST_POINTS))]).T


def _step_of(folder: Path) -> str:
    provenance = read_provenance(folder / "history.parquet")
    return provenance.step if provenance else folder.name
