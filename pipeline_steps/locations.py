"""Where the project's own files are, in a checkout and in an installed package, and where a run's are."""

import re
from pathlib import Path

PACKAGE = Path(__file__).parent
# A wheel carries the Snakefile, workflow/, envs/ and the demo corpus inside the package.
ASSETS = PACKAGE / "assets" if (PACKAGE / "assets").is_dir() else PACKAGE.parent
PRESETS = ASSETS / "workflow" / "presets"
REPORT_ASSETS = ASSETS / "workflow" / "report"

RESULTS = Path("results")
# These are named after a system, or stand alone. For validation their names end in `_validation`.
_EVALUATIONS = re.compile(r"(summaries|scores|probes|metrics|analyses|report)(_validation)?(\.\w+)?")


def store_folder() -> Path:
    """Beside the results, so on their disk, but not among them, so that restoring a backup leaves it whole."""
    results = RESULTS.resolve()
    return results.with_name(f"{results.name}-store")


def checkpoints_of(model: Path) -> Path:
    """Outside the model's folder, which Snakemake deletes when a job starts or fails."""
    return model.parent / ".checkpoints" / model.name


def for_split(name: str, split: str) -> str:
    return name if split == "test" else f"{name}_{split}"


def is_shard(path: Path) -> bool:
    return bool(re.fullmatch(r"part-\d+\.parquet", path.name))


def split_of(path: Path) -> str | None:
    """Whose documents a path below a run's folder is about. None for one that is not about a single split."""
    stage, *below = path.parts or ("",)
    if evaluation := _EVALUATIONS.fullmatch(stage):
        return "validation" if evaluation[2] else "test"
    if stage in ("candidates", "draft_candidates"):
        return "train"
    names = (name.removesuffix(".parquet") for name in below if stage != "models")
    return next((name for name in names if name in ("train", "validation", "test")), None)
