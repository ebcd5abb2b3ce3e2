"""Finding a run's tables, and a document's rows in them."""

from pathlib import Path

from pipeline_steps import locations
from pipeline_steps.config.data import SPLITS
from pipeline_steps.tables import Row, open_shard, shard_files

# The DAG's order. A variant such as qa_pairs_oracle follows its stage.
_STAGES = (
    "documents",
    "set_aside",
    "entities",
    "oracle_labels",
    "answer_ranks",
    "qa_pairs",
    "lm_probs",
    "draft_candidates",
    "candidates",
    "models",
    "summaries",
    "scores",
)


def is_table(path: Path) -> bool:
    return tables_under(path) == [path]


def tables_under(path: Path) -> list[Path]:
    """Folders of shards, and Parquet files that stand alone."""
    if not path.is_dir():
        return [path]
    files = (file.relative_to(path) for file in path.rglob("*.parquet"))
    finished = (file for file in files if not any(part.startswith(".") for part in file.parts))
    tables = {file.parent if locations.is_shard(file) else file for file in finished}
    return [path / table for table in sorted(tables, key=lambda table: (_stage_of(table), table))]


def run_folder(path: Path) -> Path | None:
    """The results/NAME folder that a path lies in."""
    absolute = path.resolve()
    for folder in (absolute, *absolute.parents):
        if any(next((folder / "documents" / split).glob("part-*.parquet"), None) for split in SPLITS):
            return folder
    return None


def split_of(table: Path, run: Path) -> str | None:
    """Whose documents a table holds. None for one that is not about a single split."""
    return locations.split_of(table.resolve().relative_to(run))


def rows_with_id(table: Path, document_id: str) -> list[Row]:
    """Reads the id column, then only the row groups that hold the id."""
    found: list[Row] = []
    for file in shard_files(table):
        with open_shard(file) as parquet:
            if "id" not in parquet.schema_arrow.names:
                continue
            for group in range(parquet.num_row_groups):
                ids = parquet.read_row_group(group, ["id"], use_threads=False)["id"].to_pylist()
                if places := [place for place, value in enumerate(ids) if str(value) == document_id]:
                    rows = parquet.read_row_group(group, use_threads=False)
                    found += (rows.slice(place, 1).to_pylist()[0] for place in places)
    return found


def _stage_of(table: Path) -> int:
    return next((n for n, stage in enumerate(_STAGES) if str(table).startswith(stage)), len(_STAGES))
