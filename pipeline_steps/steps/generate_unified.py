from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path

import pyarrow as pa

from pipeline_steps.config.decoding import DecodingSettings
from pipeline_steps.decoding.inference import documents_per_block
from pipeline_steps.decoding.unified import UnifiedSummarizer
from pipeline_steps.guidance.sentence_rows import sentence_rows
from pipeline_steps.progress import in_blocks
from pipeline_steps.steps.runner import run_step
from pipeline_steps.summarizing.unified_writer import write_unified
from pipeline_steps.tables import CUT_OFF, SPAN, SUMMARIES, Provenance, Row, count_rows, write_table

OF_EXTRACTOR = [("sentence_probabilities", pa.list_(pa.float32())), ("extracted", pa.list_(pa.int32()))]
OF_ABSTRACTER = [CUT_OFF, ("word_attention", pa.list_(pa.struct([*SPAN, ("weight", pa.float32())])))]
OF_BOTH = [("inconsistency_rate", pa.float64())]


def main(
    documents: Path,
    entities: Path,
    model: Path,
    output: Path,
    provenance: Provenance,
    settings: DecodingSettings | None = None,
    extract: bool = False,
    oracle_labels: Path | None = None,
) -> None:
    """Summarize with a unified model, or with `--extract true`, take the sentences that its extractor picks.

    Only an abstracter that was trained on the oracle's sentences reads their labels.
    """
    settings = settings or DecodingSettings()
    summarizer = UnifiedSummarizer.load(model, settings, extract)
    extracts, writes = summarizer.model.extractor is not None, summarizer.search is not None
    columns = OF_EXTRACTOR * extracts + OF_ABSTRACTER * writes + OF_BOTH * (extracts and writes)
    if summarizer.search:
        provenance = replace(provenance, settings=provenance.settings | {"used": asdict(summarizer.search)})

    def summaries() -> Iterator[Row]:
        rows = sentence_rows(documents, ["document"], entities, oracle_labels)
        for block in in_blocks(rows, documents_per_block(), count_rows(documents)):
            for row, result in zip(block, write_unified(summarizer, block, settings.faithful), strict=True):
                yield {"id": row["id"]} | result

    write_table(output, summaries(), pa.schema([*SUMMARIES, *columns]), provenance)
    summarizer.reader.log_truncation()


if __name__ == "__main__":
    run_step(main)
