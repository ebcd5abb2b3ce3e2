"""The `metrics` rule."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from pipeline_steps.config.metrics import ScoringSettings
from pipeline_steps.config.validation import suggestion
from pipeline_steps.errors import UserError
from pipeline_steps.metrics.results import METRICS_SCHEMA, columns_of, compare_systems, stand_ins_in
from pipeline_steps.steps.runner import run_step
from pipeline_steps.tables import Provenance, read_provenance, shard_files, write_table


def main(
    scores: list[Path],
    output: Path,
    settings: ScoringSettings,
    seed: int,
    provenance: Provenance,
    upper_bounds: tuple[str, ...] = (),
    systems: tuple[str, ...] = (),
) -> None:
    """Compare systems: each metric's mean, interval and p-value. Without --systems, a table's folder names it."""
    if systems and len(systems) != len(scores):
        raise UserError("Give one of --systems for each table of --scores.")
    shards: dict[str, list[pa.Table]] = {}
    for place, file in ((place, file) for place, table in enumerate(scores) for file in shard_files(table)):
        shards.setdefault(systems[place] if systems else file.absolute().parent.name, []).append(pq.read_table(file))
        if scored := read_provenance(file):
            provenance.models.update(scored.models)
    if not shards:
        raise UserError("--scores names no shard. Pass the files or folders under scores/.")
    tables = {system: pa.concat_tables(parts) for system, parts in shards.items()}
    baseline = settings.baseline or ("baseline" if "baseline" in tables else next(iter(tables)))
    if baseline not in tables:
        raise UserError(
            f'scoring.baseline is "{baseline}", which is not among the systems. ' + suggestion(baseline, list(tables))
        )
    for system, table in tables.items():
        if table["id"] != tables[baseline]["id"]:
            raise UserError(
                f'"{system}" and "{baseline}" were not scored on the same documents. '
                "Pass scores of one split and one run."
            )
    columns = {system: columns_of(table) for system, table in tables.items()}
    labels = {name: label for table in tables.values() for name, label in stand_ins_in(table.schema).items()}
    rows = compare_systems(columns, baseline, labels, settings, seed, upper_bounds)
    write_table(output, rows, METRICS_SCHEMA, provenance)


if __name__ == "__main__":
    run_step(main)
