from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from pipeline_steps.config.lineup import Lineup
from pipeline_steps.config.metrics import ScoringSettings
from pipeline_steps.errors import UserError
from pipeline_steps.files import atomically
from pipeline_steps.metrics.results import columns_of
from pipeline_steps.report.analyses.extractor import EXTRACTOR_SCHEMA, summarize_ranks
from pipeline_steps.report.analyses.margins import MARGINS_SCHEMA, summarize_margins
from pipeline_steps.report.analyses.qa import QA_SCHEMA, summarize_answers
from pipeline_steps.report.analyses.seeds import SEEDS_SCHEMA, summarize_seeds
from pipeline_steps.steps.runner import run_step
from pipeline_steps.tables import Provenance, Row, join_rows, read_rows, shard_files, write_table


def main(
    documents: Path,
    output: Path,
    lineup: Lineup,
    settings: ScoringSettings,
    seed: int,
    provenance: Provenance,
    probed: tuple[str, ...] = (),
    probes: list[Path] | None = None,
    ranked: dict[str, int] | None = None,
    ranks: list[Path] | None = None,
    oracle_labels: list[Path] | None = None,
    entities: Path | None = None,
    metrics: Path | None = None,
    scores: list[Path] | None = None,
) -> None:
    """Write the tables qa, margins, extractor and seeds into a folder. One that does not apply has no rows.

    --probed names the system of each of --probes. --ranked gives the system and k of each of --ranks.
    --scores are the folders that --metrics was made from, each named after its system.
    """
    if len(probed) != len(probes or []) or not len(ranked or {}) == len(ranks or []) == len(oracle_labels or []):
        raise UserError("Give a table of --probes for each of --probed, and --ranks and labels for each of --ranked.")

    def of_probes(summarize: Callable[..., list[Row]], columns: list[str]) -> Iterator[Row]:
        for system, table in zip(probed, probes or [], strict=True):
            for row in summarize(read_rows(table, columns), settings, seed):
                yield row | {"system": system}

    def of_ranks() -> Iterator[Row]:
        for (system, k), scores, labels in zip((ranked or {}).items(), ranks or [], oracle_labels or [], strict=True):
            rows = join_rows(
                read_rows(documents, ["id", "summary"]),
                read_rows(entities or [], ["id", "candidates"]),
                read_rows(labels, ["id", "candidate_labels"]),
                read_rows(scores, ["id", "candidate_scores"]),
            )
            for row in summarize_ranks(rows, k, settings, seed):
                yield row | {"system": system}

    def of_seeds() -> Iterator[Row]:
        columns = {table.name: columns_of(pq.read_table(shard_files(table))) for table in scores or []}
        return summarize_seeds(read_rows(metrics or []), columns, lineup.repeats or {}, settings, seed)

    tables: dict[str, tuple[Iterable[Row], pa.Schema]] = {
        "qa": (of_probes(summarize_answers, ["answers"]), QA_SCHEMA),
        "margins": (of_probes(summarize_margins, ["margins", "in_entity"]), MARGINS_SCHEMA),
        "extractor": (of_ranks(), EXTRACTOR_SCHEMA),
        "seeds": (of_seeds(), SEEDS_SCHEMA),
    }
    with atomically(output) as draft:
        for name, (rows, schema) in tables.items():
            marked = (row | {"upper_bound": row["system"] in lineup.upper_bounds} for row in rows)
            write_table(draft / f"{name}.parquet", marked, schema, provenance)


if __name__ == "__main__":
    run_step(main)
