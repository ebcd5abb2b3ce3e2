"""What `faithsum export-sheets` and `faithsum import-sheets` read and write."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from pipeline_steps.config.validation import suggestion
from pipeline_steps.errors import UserError
from pipeline_steps.files import atomically
from pipeline_steps.human.design import design_sheets
from pipeline_steps.human.filled import read_filled
from pipeline_steps.human.protocols import (
    KEY_FILE,
    KEY_SCHEMA,
    PROTOCOLS,
    REFERENCE,
    SHEETS_FOLDER,
    ProtocolName,
)
from pipeline_steps.human.sheets import write_sheet
from pipeline_steps.human.tally import RESULT_SCHEMAS, screen, tally
from pipeline_steps.tables import Provenance, Row, join_rows, read_provenance, read_rows, write_table
from pipeline_steps.text.words import counted

_STEP = "export-sheets"
# As in the papers.
_RATERS = {"pairwise": 2, "ratings": 5}


class Imported(NamedTuple):
    protocol: ProtocolName
    baseline: str | None
    results: list[Row]
    notes: list[str]


def export_evaluation(
    run: Path,
    folder: Path,
    protocol: ProtocolName,
    systems: Sequence[str],
    baseline: str | None,
    documents: int,
    raters: int | None,
    seed: int,
) -> tuple[int, int]:
    """Returns the number of sheets, and of documents in each."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError(f"{folder} is in use, and may hold raters' work. Name a new folder.")
    if not (run / "summaries").is_dir():
        raise UserError(f"{run} has no summaries/. Name the folder of a finished run, such as results/demo.")
    scored = list(read_rows(list(run.glob("metrics.parquet"))))
    upper_bounds = sorted({row["system"] for row in scored if row.get("upper_bound")})
    present = sorted(table.name for table in (run / "summaries").iterdir() if any(table.glob("*.parquet")))
    if protocol == "pairwise":
        baseline = baseline or (scored[0]["baseline"] if scored else "baseline")
    elif baseline:
        raise UserError("Ratings have no baseline. Leave --baseline out, or use --protocol pairwise.")
    chosen = list(dict.fromkeys([*systems, *filter(None, [baseline])]))
    for system in chosen:
        if system not in present:
            raise UserError(f'{run} has no summaries by "{system}". {suggestion(system, present)}')
    if len(chosen) <= bool(baseline):
        raise UserError(f"--systems names nothing to evaluate. Choose from: {', '.join(present)}.")
    rows: list[Row] = [row | {"outputs": {}} for row in read_rows(run / "documents" / "test")]
    for system in chosen:
        for row in join_rows(rows, read_rows(run / "summaries" / system, ["id", "summary"])):
            row["outputs"][system] = row["summary"] or ""
    sheets = design_sheets(rows, baseline, documents, raters or _RATERS[protocol], seed)
    settings = {"run": str(run), "protocol": protocol, "systems": chosen, "baseline": baseline, "seed": seed}
    with atomically(folder.resolve()) as draft:
        key = (item.key for blocks in sheets.values() for block in blocks for item in block.items)
        write_table(draft / KEY_FILE, key, KEY_SCHEMA, Provenance(_STEP, settings | {"upper_bounds": upper_bounds}))
        (draft / SHEETS_FOLDER).mkdir()
        for rater, blocks in sheets.items():
            write_sheet(draft / SHEETS_FOLDER / f"{rater}.xlsx", PROTOCOLS[protocol], blocks)
    return len(sheets), min(documents, len(rows))


def import_evaluation(folder: Path, sheets: Sequence[Path], traps_allowed: int) -> Imported:
    """Writes results.parquet and answers.parquet into the export's folder."""
    export = read_provenance(folder / KEY_FILE) if (folder / KEY_FILE).is_file() else None
    if export is None or export.step != _STEP:
        raise UserError(f"{folder} has no {KEY_FILE} of an export. Name the folder that `faithsum {_STEP}` made.")
    name, locations = export.settings["protocol"], sheets or [folder / SHEETS_FOLDER]
    protocol, key = PROTOCOLS[name], {row["item"]: row for row in read_rows(folder / KEY_FILE)}
    answers = kept = read_filled(locations, protocol, key)
    if not answers:
        raise UserError(f"There are no answers in {', '.join(map(str, locations))}. Name the filled sheets.")
    given = sum(aspect in row for row in answers for aspect in protocol.aspects)
    notes = [f"{given:,} of {len(key) * len(protocol.aspects):,} answers are filled in."]
    if name == "ratings":
        kept, trapped, left_out, unchecked = screen(answers, traps_allowed)
        for rater, times in trapped.items():
            fate = "is left out" if rater in left_out else "counts on the other documents only"
            notes.append(f"{rater} fell for {counted(times, 'trap')}, and {fate}.")
        if unchecked:
            notes.append(f"Documents whose trap a rater did not rate count for nothing: {unchecked}.")
        if not kept:
            raise UserError(f"No ratings are left. {' '.join(notes[1:])} Get more, or raise --traps-allowed.")
    results = [
        row | {"upper_bound": row["system"] in export.settings["upper_bounds"]}
        for row in tally(name, kept, [*export.settings["systems"], REFERENCE])
    ]
    provenance = Provenance("import-sheets", export.settings | {"traps_allowed": traps_allowed})
    counting = {row["item"] for row in kept}
    filled = [(column, pa.string()) for column in (*protocol.aspects, *protocol.remarks)]
    write_table(
        folder / "answers.parquet",
        (row | {"counted": row["item"] in counting} for row in answers),
        pa.schema([*KEY_SCHEMA, *filled, ("counted", pa.bool_())]),
        provenance,
    )
    write_table(folder / "results.parquet", results, RESULT_SCHEMAS[name], provenance)
    return Imported(name, export.settings["baseline"], results, notes)
