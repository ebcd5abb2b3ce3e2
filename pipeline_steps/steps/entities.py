from itertools import islice, tee
from pathlib import Path

import pyarrow as pa

from pipeline_steps.config.guidance import EntitySettings
from pipeline_steps.corpus.entities import annotate
from pipeline_steps.guidance.rows import guided_rows
from pipeline_steps.guidance.supplied import with_supplied_candidates
from pipeline_steps.progress import in_blocks
from pipeline_steps.steps.runner import run_step
from pipeline_steps.tables import SPAN, Provenance, count_rows, read_rows, write_table
from pipeline_steps.text.language import check_language
from pipeline_steps.text.spacy_models import load_spacy_model

CANDIDATE = pa.struct([("text", pa.string()), ("label", pa.string()), ("mentions", pa.list_(SPAN))])
SCHEMA = pa.schema([("id", pa.string()), ("sentences", pa.list_(SPAN)), ("candidates", pa.list_(CANDIDATE))])


def main(
    documents: Path,
    output: Path,
    settings: EntitySettings,
    provenance: Provenance,
    supplied_entities: Path | None = None,
    supplied_pairs: Path | None = None,
) -> None:
    """Find each document's sentences, named entities and noun chunks."""
    nlp = load_spacy_model(settings.spacy_model)
    sample = [row["document"] for row in islice(read_rows(documents, ["document"]), 50)]
    check_language(sample, nlp.meta["lang"], str(documents))
    rows, again = tee(guided_rows(documents, ["document"], supplied_entities, supplied_pairs))
    found = annotate(
        nlp, (row["document"] for block in in_blocks(again, 1, count_rows(documents)) for row in block), settings.refine
    )
    annotated = (row | spans for row, spans in zip(rows, found, strict=True))
    is_supplied = supplied_entities or supplied_pairs
    write_table(output, map(with_supplied_candidates, annotated) if is_supplied else annotated, SCHEMA, provenance)


if __name__ == "__main__":
    run_step(main)
