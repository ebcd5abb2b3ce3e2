import logging
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path

import pyarrow as pa

from pipeline_steps.config.decoding import DecodingSettings
from pipeline_steps.decoding.inference import documents_per_block
from pipeline_steps.errors import UserError
from pipeline_steps.guidance.rows import guided_rows
from pipeline_steps.progress import in_blocks
from pipeline_steps.steps.runner import run_step
from pipeline_steps.summarizing.writer import Writer
from pipeline_steps.tables import CUT_OFF, SUMMARIES, Provenance, Row, count_rows, write_table

log = logging.getLogger("pipeline_steps")


def main(
    documents: Path,
    output: Path,
    settings: DecodingSettings,
    provenance: Provenance,
    model: Path | None = None,
    checkpoint: str = "",
    entities: Path | None = None,
    qa_pairs: Path | None = None,
) -> None:
    """Summarize with a trained model's folder, or with a public checkpoint. References are never read."""
    name = str(model or checkpoint)
    if not name:
        raise UserError("There is no model to summarize with. Pass --model or --checkpoint.")
    writer = Writer(name, settings)
    summarizer = writer.beam
    used = asdict(summarizer.search) | {"dtype": str(summarizer.model.backbone.dtype)}
    log.info("Decoding with %s.", ", ".join(f"{key} {value}" for key, value in used.items()))
    rows = guided_rows(summarizer.model.settings, documents, ["id", "document"], entities, qa_pairs)

    schema = pa.schema([*SUMMARIES, CUT_OFF])
    if summarizer.model.settings.sentence_attention:
        schema = schema.append(pa.field("inconsistency_rate", pa.float64()))

    def summaries() -> Iterator[Row]:
        for block in in_blocks(rows, documents_per_block(), count_rows(documents)):
            for row, result in zip(block, writer.write(block), strict=True):
                yield {"id": row["id"]} | result

    write_table(output, summaries(), schema, replace(provenance, settings=provenance.settings | {"used": used}))
    writer.reader.log_truncation()


if __name__ == "__main__":
    run_step(main)
