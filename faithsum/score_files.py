"""What `faithsum score` reads and writes."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from faithsum.scoring import Scores, matched, parse_settings
from pipeline_steps.config.metrics import ScoringSettings
from pipeline_steps.corpus import columns as names
from pipeline_steps.corpus.columns import Column, Columns
from pipeline_steps.corpus.line_files import is_line_file, read_lines
from pipeline_steps.corpus.reader import DOCUMENT_COLUMNS, ID_COLUMN, Record, read_records, scoring_columns
from pipeline_steps.corpus.sources import InputFile
from pipeline_steps.errors import UserError
from pipeline_steps.hub import locate
from pipeline_steps.metrics.catalog import find_metric, requirements
from pipeline_steps.metrics.examples import Example

# In a corpus, `summary` is the reference.
_REFERENCE_COLUMNS = (ID_COLUMN, Column("reference", names.REFERENCE_NAMES, ("summary", *names.GOLD_NAMES)))
SUMMARY_COLUMNS = scoring_columns(reference=False, document=False)


def read_examples(file: Path, metrics: Sequence[str], references: Path | None, documents: Path | None) -> list[Example]:
    """All rows, so that a bad one is found before any model is loaded."""
    needs = {find_metric(name).needs for name in metrics}
    columns = scoring_columns(
        reference="reference" in needs and not references, document="document" in needs and not documents
    )
    by_line = (references or documents) and columns == SUMMARY_COLUMNS
    records = _read(file, columns) if by_line else list(read_records([file], columns))
    golds = sources = records
    if references and "reference" in needs:
        golds = read_beside(records, file, references, _REFERENCE_COLUMNS)
    if documents and "document" in needs:
        sources = read_beside(records, file, documents, DOCUMENT_COLUMNS)
    return [
        Example(record.id, record.summary, gold.references, source.document)
        for record, gold, source in zip(records, golds, sources, strict=True)
    ]


def read_beside(rows: Sequence[Record | Example], file: Path, other: Path, columns: Columns) -> list[Record]:
    """The other file's rows, in the order of `rows`."""
    records = _read(other, columns)
    return matched([row.id for row in rows], [record.id for record in records], records, str(file), str(other))


def _read(path: Path, columns: Columns) -> list[Record]:
    """A table, or a plain file with a text on each line."""
    if not is_line_file(path):
        return list(read_records([path], columns))
    file, column = InputFile(path, path.stem), columns[-1]
    records = []
    for number, text in enumerate(read_lines(path), 1):
        if not (text.strip() or column.may_be_empty):
            raise UserError(f"{path}, line {number}: the {column.role} is empty. Fill it in.")
        records.append(Record(file, number, str(number), text, text, (text,)))
    return records


def read_settings(config: Path | None) -> ScoringSettings:
    """The `scoring` section of a YAML file, such as a run's resolved config."""
    if config is None:
        return ScoringSettings()
    import yaml

    try:
        content: Any = yaml.safe_load(config.read_bytes())
    except yaml.YAMLError as error:
        raise UserError(f"{config} is not valid YAML: {error}") from error
    if not isinstance(content, dict) or "scoring" not in content:
        raise UserError(f"{config} has no `scoring:` section. Put the settings under that key.")
    return parse_settings(content["scoring"], f"{config}, scoring")


def write_scores(output: Path, scores: Scores, metrics: Sequence[str]) -> None:
    from pipeline_steps.metrics.results import scores_schema
    from pipeline_steps.tables import Provenance, write_table

    # The cache names a model's folder after its commit.
    models = {name: locate(name).name for name in requirements(metrics, scores.settings).models}
    provenance = Provenance("score", {"metrics": metrics, "settings": asdict(scores.settings)}, models)
    write_table(output, scores.rows, scores_schema(scores.means, scores.stand_ins), provenance)
