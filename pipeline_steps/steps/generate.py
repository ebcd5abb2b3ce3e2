import logging
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa

from pipeline_steps.config.decoding import DecodingSettings
from pipeline_steps.errors import UserError
from pipeline_steps.guidance.rows import guided_rows
from pipeline_steps.progress import in_blocks
from pipeline_steps.steps.runner import run_step
from pipeline_steps.systems.kinds import find_kind, kind_of_model
from pipeline_steps.tables import SUMMARIES, Provenance, Row, count_rows, write_table

log = logging.getLogger("pipeline_steps")


def main(
    documents: Path,
    output: Path,
    provenance: Provenance,
    kind: str = "",
    options: dict[str, Any] | None = None,
    settings: DecodingSettings | None = None,
    model: Path | None = None,
    checkpoint: str = "",
    entities: Path | None = None,
    qa_pairs: Path | None = None,
    oracle_labels: Path | None = None,
    tables: list[Path] | None = None,
    all_documents: Path | None = None,
) -> None:
    """Summarize with a trained model's folder, a public checkpoint or a --kind of system. References are not read."""
    name = str(model or checkpoint)
    if not (name or kind):
        raise UserError("There is nothing to summarize with. Pass --model, --checkpoint or --kind.")
    options = (options or {}) | ({"all_documents": all_documents} if all_documents else {})
    writer = (find_kind(kind) if kind else kind_of_model(name)).load(name, settings or DecodingSettings(), **options)
    if used := writer.describe():
        log.info("Decoding with %s.", ", ".join(f"{key} {value}" for key, value in used.items()))
        provenance = replace(provenance, settings=provenance.settings | {"used": used})
    rows = guided_rows(documents, ["document"], entities, oracle_labels, *tables or [], qa_pairs=qa_pairs)

    def summaries() -> Iterator[Row]:
        for block in in_blocks(rows, writer.block_size, count_rows(documents)):
            for row, result in zip(block, writer.write(block), strict=True):
                yield {"id": row["id"]} | result

    write_table(output, summaries(), pa.schema([*SUMMARIES, *writer.columns]), provenance)
    writer.log_truncation()


if __name__ == "__main__":
    run_step(main)
