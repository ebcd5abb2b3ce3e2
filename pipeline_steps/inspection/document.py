"""One document through every stage that has run."""

from collections.abc import Iterator
from difflib import get_close_matches
from itertools import islice
from pathlib import Path

import pyarrow.parquet as pq
from rich.console import RenderableType
from rich.text import Text

from pipeline_steps.config.data import SPLITS
from pipeline_steps.errors import UserError
from pipeline_steps.inspection.layout import as_text, columns, fields, heading
from pipeline_steps.inspection.lookup import rows_with_id, run_folder, split_of, tables_under
from pipeline_steps.metrics.catalog import DETAILS, TITLES
from pipeline_steps.tables import Row, read_rows, shard_files
from pipeline_steps.text.escaping import literal
from pipeline_steps.text.words import counted

_ANSWERS_SHOWN = 10
_CELL_CHARACTERS = 240
_IDS_TO_SUGGEST_FROM = 2000

Parts = Iterator[RenderableType]


def show_document(path: Path, document_id: str) -> Parts:
    run = run_folder(path)
    parts = list(_in_run(run, path, document_id) if run else _in_tables(path, document_id))
    if not parts:
        raise UserError(_explain_absence(path, run, document_id))
    return iter(parts)


def _in_tables(path: Path, document_id: str) -> Parts:
    """Outside a run there are only the rows themselves."""
    for table in tables_under(path):
        for row in rows_with_id(table, document_id):
            yield heading(str(table))
            yield fields((name, as_text(value)) for name, value in row.items())


def _in_run(run: Path, path: Path, document_id: str) -> Parts:
    tables = tables_under(run)
    # Each split has ids of its own, so one id may name a document in several.
    for split in _splits_meant(path, run):
        in_split = {table.relative_to(run): table for table in tables if split_of(table, run) == split}
        stages = {name: rows for name, table in in_split.items() if (rows := rows_with_id(table, document_id))}
        if stages:
            yield from _stages(stages, split, has_pairs=Path("qa_pairs", split) in in_split)


def _splits_meant(path: Path, run: Path) -> tuple[str, ...]:
    split = split_of(path, run)
    return (split,) if split else SPLITS


def _stages(stages: dict[Path, list[Row]], split: str, has_pairs: bool) -> Parts:
    """`stages` maps a table's place in the run to the document's rows in it."""

    def take(stage: str) -> Row:
        return stages.pop(Path(stage, split), [{}])[0]

    for row in stages.pop(Path("set_aside", f"{split}.parquet"), []):
        yield heading(f"Set aside from {split}")
        yield fields((name, as_text(value, _CELL_CHARACTERS)) for name, value in row.items())
    if not (document := take("documents")):
        return
    take("marks")  # the report's, which knows whose they are
    entities, oracle, predicted = take("entities"), take("oracle_labels"), take("answer_ranks")
    candidates = entities.get("candidates", [])

    sizes = [split, counted(len(document["document"]), "character")]
    if entities:
        sizes += [
            counted(len(entities["sentences"]), "sentence"),
            counted(len(candidates), "candidate answer"),
        ]
    yield heading(f"Document {document['id']}", ", ".join(sizes))
    yield _highlighted(document["document"], candidates)
    yield heading("Reference")
    yield literal(document["summary"] or "None.")
    if oracle and entities:
        yield from _oracle_sentences(document["document"], entities["sentences"], oracle)
    if candidates and (oracle or predicted):
        yield from _answers(candidates, oracle, predicted)

    pair_tables = [name for name, rows in stages.items() if {"question", "verified"} <= rows[0].keys()]
    if has_pairs and Path("qa_pairs", split) not in pair_tables:
        yield heading("QA pairs", "none for this document")
    for name in pair_tables:
        yield from _pairs(name, stages.pop(name))
    for name in [name for name, rows in stages.items() if "probabilities" in rows[0]]:
        yield from _language_model(name, stages.pop(name)[0]["probabilities"])
    for name in [name for name in stages if name.parts[0].startswith("summaries")]:
        scores = stages.pop(Path(str(name).replace("summaries", "scores", 1)), [{}])[0]
        yield from _system(name.name, stages.pop(name)[0], scores)
    for name in [name for name in stages if name.parts[0] == "candidates"]:
        stages.pop(Path("draft_candidates", name.name), None)
        yield from _candidates(name.name, stages.pop(name))
    for name, rows in stages.items():
        yield heading(str(name))
        for row in rows:
            yield fields((key, as_text(value, _CELL_CHARACTERS)) for key, value in row.items() if key != "id")


def _highlighted(document: str, candidates: list[Row]) -> Text:
    """Mentions in colour, and in brackets for output that has none. Of nested mentions, the outer one."""
    spans = [(m["start"], m["end"]) for candidate in candidates for m in candidate["mentions"]]
    text, position = Text(), 0
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        if start >= position:
            text.append_text(literal(document[position:start]))
            text.append_text(literal(f"[{document[start:end]}]", "yellow"))
            position = end
    return text.append_text(literal(document[position:]))


def _oracle_sentences(document: str, sentences: list[Row], oracle: Row) -> Parts:
    chosen = [
        (str(number), document[span["start"] : span["end"]])
        for number, (span, label) in enumerate(zip(sentences, oracle["sentence_labels"] or [], strict=False), 1)
        if label
    ]
    if chosen:
        yield heading("Oracle sentences")
        yield fields(chosen)


def _answers(candidates: list[Row], oracle: Row, predicted: Row) -> Parts:
    """The best of each ranking, with each answer's place and score in both."""
    rankings = {name: row for name, row in [("Oracle", oracle), ("Predicted", predicted)] if row.get("ranking")}
    best = dict.fromkeys(index for row in rankings.values() for index in row["ranking"][:_ANSWERS_SHOWN])

    def cells(row: Row, index: int) -> list[str]:
        if index not in row["ranking"]:
            return ["-", "-"]
        return [str(row["ranking"].index(index) + 1), f"{row['candidate_scores'][index]:.3f}"]

    if best:
        yield heading("Answers", f"the first {_ANSWERS_SHOWN} of each ranking")
        yield columns(
            ["Answer", "Type", *(title for name in rankings for title in (f"{name} rank", "Score"))],
            (
                [candidates[index]["text"], candidates[index]["label"]]
                + [cell for row in rankings.values() for cell in cells(row, index)]
                for index in best
            ),
        )


def _pairs(table: Path, pairs: list[Row]) -> Parts:
    def outcome(pair: Row) -> str:
        if pair["verified"]:
            return "kept" if pair["selected"] else "verified, not selected"
        refusal = f"refused: {pair.get('refusal') or 'not verified'}"
        return f"{refusal}; kept anyway" if pair["selected"] else refusal

    kept, refused = sum(pair["selected"] for pair in pairs), sum(not pair["verified"] for pair in pairs)
    yield heading("QA pairs", f"{table}: {kept} kept, {refused} refused")
    yield columns(
        ["Question", "Answer", "Round trip", "Outcome"],
        ([p["question"] or "", p["answer"], p.get("predicted_answer") or "", outcome(p)] for p in pairs),
    )


def _language_model(table: Path, probabilities: list[float] | None) -> Parts:
    if probabilities:
        mean = sum(probabilities) / len(probabilities)
        yield heading("Language model", str(table))
        yield literal(f"Mean probability {mean:.3f} over {counted(len(probabilities), 'reference token')}.")


def _system(name: str, summary: Row, scores: Row) -> Parts:
    yield heading(f"Summary by {name}")
    yield literal(summary["summary"] or "Empty.")
    # Without the parts of a score, such as rouge1_recall.
    values = {key: value for key, value in (summary | scores).items() if key.rpartition("_")[0] not in scores}
    if numbers := [f"{key} {value:.2f}" for key, value in values.items() if isinstance(value, int | float)]:
        yield literal("  ".join(numbers), "cyan")


def _candidates(system: str, rows: list[Row]) -> Parts:
    yield heading(f"Candidates of {system}")
    scores = [name for name, value in rows[0].items() if isinstance(value, float) and name not in DETAILS]
    cells = ([row["summary"], row["origin"], *(f"{row[name] or 0:.0f}" for name in scores)] for row in rows)
    yield columns(["Summary", "Origin", *(TITLES.get(name, name) for name in scores)], cells)


def _explain_absence(path: Path, run: Path | None, document_id: str) -> str:
    tables = [run / "documents" / split for split in _splits_meant(path, run)] if run else tables_under(path)
    tables = [t for t in tables if t.exists() and "id" in pq.read_schema(shard_files(t)[0]).names]
    if not tables:
        return f"{path} has no id column. Leave out --id, or name one run's folder."
    for split in SPLITS if run else ():
        other = Path(run or "", "documents", split)
        if other.exists() and rows_with_id(other, document_id):
            return f"{document_id!r} is in the {split} split, not in {path}. Name the run's folder."
    rows = (row for table in tables for row in islice(read_rows(table, ["id"]), _IDS_TO_SUGGEST_FROM))
    ids = [str(row["id"]) for row in rows]
    examples = get_close_matches(document_id, ids) or ids[:3]
    advice = f"Try {', '.join(map(repr, examples))}." if examples else "Name a table that has rows."
    return f"No document in {path} has the id {document_id!r}. {advice}"
