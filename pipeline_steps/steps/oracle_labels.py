from pathlib import Path

import pyarrow as pa

from pipeline_steps.guidance.oracle import label_candidates, label_sentences
from pipeline_steps.guidance.window import WindowReader
from pipeline_steps.metrics.rouge import tokenize
from pipeline_steps.steps.runner import run_step
from pipeline_steps.tables import Provenance, Row, join_rows, read_rows, write_table
from pipeline_steps.text.sentences import split_sentences

SCHEMA = pa.schema(
    [
        ("id", pa.string()),
        ("candidate_scores", pa.list_(pa.float32())),
        ("candidate_labels", pa.list_(pa.bool_())),
        ("ranking", pa.list_(pa.int32())),
        ("sentence_scores", pa.list_(pa.float32())),
        ("sentence_labels", pa.list_(pa.bool_())),
    ]
)


def main(
    documents: Path,
    entities: Path,
    output: Path,
    backbone: str,
    max_source_tokens: int,
    pairs: int,
    provenance: Provenance,
) -> None:
    """Score each candidate answer and each sentence against the reference."""
    reader = WindowReader(backbone, max_source_tokens)

    def label(row: Row) -> Row:
        text, candidates = row["document"], row["candidates"]
        reference = [tokenize(sentence) for sentence in split_sentences(row["summary"] or "")]
        inside = reader.read(text).inside(candidates)
        answers = label_candidates([candidate["text"] for candidate in candidates], inside, reference, pairs)
        sentences = label_sentences([tokenize(text[s["start"] : s["end"]]) for s in row["sentences"]], reference)
        return dict(zip(SCHEMA.names, [row["id"], *answers, *sentences], strict=True))

    write_table(output, map(label, join_rows(read_rows(documents), read_rows(entities))), SCHEMA, provenance)
    reader.log_truncation()


if __name__ == "__main__":
    run_step(main)
