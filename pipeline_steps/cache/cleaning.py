"""Finding and deleting the stored results that no run uses."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from pipeline_steps.cache.digests import files_in
from pipeline_steps.cache.pending import holding
from pipeline_steps.cache.store import results_of
from pipeline_steps.errors import UserError
from pipeline_steps.files import remove
from pipeline_steps.locations import RESULTS, checkpoints_of, store_folder


class Unused(NamedTuple):
    folder: Path
    size: int  # bytes that deleting it frees


def clean_store(dry_run: bool) -> list[Unused]:
    store = store_folder()
    if not store.is_dir():
        raise UserError(f"There is no {store.name}/ here. Run this where you run snakemake.")
    runs = [records.parent for records in RESULTS.glob("*/records")]
    with ExitStack() as locks:
        for run in [] if dry_run else {*runs, *(lock.parent for lock in RESULTS.glob("*/.lock"))}:
            locks.enter_context(holding(run))
        used = {store / step / key for run in runs for step, key in _used_by(run)}
        unused = [Unused(entry, _unshared_size(entry)) for entry in sorted(set(store.glob("[!.]*/[!.]*")) - used)]
        for entry in [] if dry_run else unused:
            remove(entry.folder)
    return unused


def _used_by(run: Path) -> Iterator[tuple[str, str]]:
    """A model counts as used until another has finished in its place."""
    for result in results_of(run):
        output, record = result.outputs["output"], result.read_record()
        if record and (output.exists() or checkpoints_of(output).exists()):
            yield record.step, record.key


def _unshared_size(entry: Path) -> int:
    statuses = (file.stat() for file in files_in(entry).values())
    return sum(status.st_size for status in statuses if status.st_nlink == 1)
