"""What `faithsum score` reads and writes."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple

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
_SUMMARY_COLUMNS = scoring_columns(reference=False, document=False)


class _Rows(NamedTuple):
    path: Path
    records: list[Record]

    @property
    def ids(self) -> list[str]:
        return [record.id for record in self.records]

    @property
    def is_one_text(self) -> bool:
        """A lone .story file, say."""
        return len(self.records) == 1 and self.records[0].row is None

    @property
    def has_ids(self) -> bool:
        return not self.is_one_text and not all(record.numbered for record in self.records)


def read_systems(
    file: Path, metrics: Sequence[str], references: Path | None, documents: Path | None, baseline: Path | None
) -> dict[str, list[Example]]:
    """All rows of "system", and of any "baseline", so that a bad one is found before any model is loaded."""
    needs = {find_metric(name).needs for name in metrics}
    columns = scoring_columns(
        reference="reference" in needs and not references, document="document" in needs and not documents
    )
    golds = _read(references, _REFERENCE_COLUMNS) if references and "reference" in needs else None
    sources = _read(documents, DOCUMENT_COLUMNS) if documents and "document" in needs else None
    if (references or documents) and columns == _SUMMARY_COLUMNS:
        own = _read(file, columns, max(len(rows.records) if rows else 0 for rows in (golds, sources)))
    else:
        own = _Rows(file, list(read_records([file], columns)))
    systems = {"system": own} | ({"baseline": _read(baseline, _SUMMARY_COLUMNS, len(own.records))} if baseline else {})
    if any(rows and rows.is_one_text for rows in (golds, sources)):
        systems = {name: _as_one_summary(rows) for name, rows in systems.items()}
    own = systems["system"]
    # The first file that has ids sets the order, so that two tables beside a file of lines still pair by id.
    keyed = next((rows for rows in (own, golds, sources, *systems.values()) if rows and rows.has_ids), own)
    beside = list(zip(keyed.ids, _paired(keyed, golds or own), _paired(keyed, sources or own), strict=True))
    return {
        name: [
            Example(key, record.summary, gold.references, source.document)
            for record, (key, gold, source) in zip(_paired(keyed, rows), beside, strict=True)
        ]
        for name, rows in systems.items()
    }


def _paired(keyed: _Rows, other: _Rows) -> list[Record]:
    """The other file's rows in the order of the first's."""
    other_ids = keyed.ids if not other.has_ids and len(other.records) == len(keyed.records) else other.ids
    return matched(keyed.ids, other_ids, other.records, str(keyed.path), str(other.path))


def _as_one_summary(rows: _Rows) -> _Rows:
    if not is_line_file(rows.path):
        return rows
    return _Rows(rows.path, [replace(rows.records[0], summary="\n".join(record.summary for record in rows.records))])


def _read(path: Path, columns: Columns, expected: int = 0) -> _Rows:
    """A table, a folder, or a plain file with a text on each line."""
    if not is_line_file(path):
        records = list(read_records([path], columns))
        if all(record.row is None and record.id.isdecimal() for record in records):
            records.sort(key=lambda record: int(record.id))  # 2.story before 10.story
        return _Rows(path, records)
    file, column = InputFile(path, path.stem), columns[-1]
    records = []
    for number, text in enumerate(read_lines(path, expected), 1):
        if not (text.strip() or column.may_be_empty):
            raise UserError(f"{path}, line {number}: the {column.role} is empty. Fill it in.")
        records.append(Record(file, number, str(number), text, text, (text,), numbered=True))
    return _Rows(path, records)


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
