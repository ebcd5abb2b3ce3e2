"""All that the report shows of one evaluated split."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from pipeline_steps.config.lineup import Lineup
from pipeline_steps.config.metrics import ScoringSettings
from pipeline_steps.config.validation import validate
from pipeline_steps.metrics.results import compare_systems
from pipeline_steps.metrics.statistics import Columns
from pipeline_steps.tables import Row, provenance_of, read_rows

CLEAN = "without_unsupported"  # 100 for a summary with no name or number that its document lacks


@dataclass(frozen=True)
class Run:
    split: str
    config: dict[str, Any]
    lineup: Lineup
    documents: Path
    summaries: dict[str, Path]  # by system, as are the next two
    scores: dict[str, Path]
    qa_pairs: dict[str, Path]
    entities: Path | None
    metrics_file: Path | None
    analyses: Path | None
    trained: list[Path]
    marks: Path | None = None
    tallied: tuple[Row, ...] = ()  # further rows of metrics, which the report measured itself

    @cached_property
    def metrics(self) -> dict[tuple[str, str], Row]:
        """By system and metric."""
        return {(row["system"], row["metric"]): row for row in [*self.tallied, *read_rows(self.metrics_file or [])]}

    @cached_property
    def over_seeds(self) -> dict[tuple[str, str], Row]:
        return {(row["system"], row["metric"]): row for row in self.analysis("seeds")}

    def with_tallies(self, tallies: Mapping[str, Columns]) -> "Run":
        """With each system's further scores among its metrics, estimated and tested as the others were."""
        settings = validate(ScoringSettings, self.config.get("scoring", {}), "scoring")
        baseline = next((row["baseline"] for row in self.metrics.values() if row["baseline"] in tallies), None)
        rows = compare_systems(tallies, baseline, {}, settings, self.config.get("seed", 1), self.lineup.upper_bounds)
        return replace(self, tallied=tuple(rows))

    @property
    def settings_used(self) -> dict[str, Any]:
        """What unset settings came to: each system's search, and each model's steps."""
        made = {system: provenance_of(table) for system, table in self.summaries.items()}
        decoding = {system: one.settings["used"] for system, one in made.items() if one and "used" in one.settings}
        training = {}
        for folder in self.trained:
            history = list(read_rows(folder / "history.parquet", ["step", "kept"]))
            kept = max((row["step"] for row in history if row["kept"]), default=None)
            training[folder.name] = {"steps": max(row["step"] for row in history), "kept step": kept}
        return {"decoding": decoding, "training": training}

    def metric_names(self, detail: bool = False) -> list[str]:
        return list(dict.fromkeys(row["metric"] for row in self.metrics.values() if row["detail"] == detail))

    def analysis(self, name: str) -> list[Row]:
        return list(read_rows(self.analyses / f"{name}.parquet")) if self.analyses else []

    def label(self, system: str) -> str:
        return system + (" (upper bound)" if system in self.lineup.upper_bounds else "")

    def stand_in(self, metric: str) -> str | None:
        return next((row["stand_in"] for row in self.metrics.values() if row["metric"] == metric), None)
