"""Results, in a run's folder and in the store, which keeps each under its key.

The two share large files through hard links. So a result takes its space once, deleting either copy leaves the
other whole, and a run's folder can be copied or moved like any other.
"""

import json
import logging
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from pipeline_steps.cache.digests import LARGE_FILE, digest_of, digest_of_bytes, files_in
from pipeline_steps.files import atomically, remove
from pipeline_steps.locations import is_shard, store_folder

log = logging.getLogger(__name__)
DISPLACED = "displaced"  # the store's folder for what no job is known to have written


class Record(NamedTuple):
    step: str
    key: str
    outputs: dict[str, dict[str, str]]  # the digest of each output's files


@dataclass(frozen=True)
class Result:
    """Where one job's files are, or would be."""

    outputs: dict[str, Path]
    log: Path
    benchmark: Path
    record_file: Path

    @classmethod
    def in_run(cls, run: Path, outputs: dict[str, Path]) -> "Result":
        path = outputs["output"].relative_to(run)
        name = path.with_suffix("") if is_shard(path) else path
        return cls(outputs, run / f"logs/{name}.log", run / f"benchmarks/{name}.tsv", run / f"records/{path}.json")

    @classmethod
    def in_store(cls, step: str, key: str, names: Iterable[str]) -> "Result":
        entry = store_folder() / step / key
        return cls({name: entry / name for name in names}, entry / "log", entry / "benchmark", entry / "record.json")

    def read_record(self) -> Record | None:
        try:
            return Record(**json.loads(self.record_file.read_text()))
        except (OSError, ValueError, TypeError):
            return None

    def write_record(self, step: str, key: str) -> Record:
        record = Record(step, key, {name: _digests_of(path) for name, path in self.outputs.items()})
        with atomically(self.record_file) as draft:
            draft.write_text(json.dumps(record._asdict()))
        return record

    def verified(self) -> Record | None:
        """Its record, if the outputs are still the files that it lists. Notes may have been added."""
        record = self.read_record()
        for name, path in self.outputs.items():
            if not (record and name in record.outputs and path.exists()):
                return None
            listed = record.outputs[name]
            found = {
                file: digest for file, digest in _digests_of(path).items() if file in listed or is_shard(Path(file))
            }
            if found != listed:
                return None
        return record

    def has_key(self, key: str) -> bool:
        return bool((record := self.read_record()) and record.key == key and self.verified())

    def save(self, record: Record) -> None:
        self._copy_to(Result.in_store(record.step, record.key, self.outputs), record)

    def restore(self, step: str, key: str) -> bool:
        """Take the result from the store, if it is there."""
        stored = Result.in_store(step, key, self.outputs)
        if record := stored.verified():
            stored._copy_to(self, record)
        return record is not None

    def preserve(self) -> None:
        """See that the store holds all that is here, before it is replaced."""
        record = self.verified()
        if record and not Result.in_store(record.step, record.key, self.outputs).verified():
            self.save(record)
        for name, path in self.outputs.items():
            if (found := _digests_of(path)) and not (record and record.outputs[name] == found):
                place = store_folder() / DISPLACED / digest_of(found) / path.name
                _share(path, place, found)
                if self.record_file.exists():
                    log.warning("%s was changed after it was made. It is kept as %s.", path, place)

    def withdraw(self) -> None:
        self.preserve()
        for path in self.outputs.values():
            remove(path)
            with suppress(OSError):  # unless that was its table's last shard
                path.parent.rmdir()

    def _copy_to(self, other: "Result", record: Record) -> None:
        (store_folder() / record.step).mkdir(parents=True, exist_ok=True)
        with FileLock(store_folder() / record.step / ".lock"):  # runs share the store
            for name, path in self.outputs.items():
                _share(path, other.outputs[name], record.outputs[name])
            for source, target in ((self.log, other.log), (self.benchmark, other.benchmark)):
                if source.is_file():
                    _share(source, target, [""])
            _share(self.record_file, other.record_file, [""])


def results_of(run: Path) -> Iterator[Result]:
    """All that have a record, each with its main output alone."""
    for file in sorted((run / "records").rglob("*.json")):
        yield Result.in_run(run, {"output": run / file.relative_to(run / "records").with_suffix("")})


def _digests_of(path: Path) -> dict[str, str]:
    return {name: digest_of_bytes(file) for name, file in files_in(path).items()}


def _share(source: Path, target: Path, names: Iterable[str]) -> None:
    """Small files, which people edit, are copied. So is everything on a disk without hard links."""
    with atomically(target) as draft:
        for name in names:
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            if (source / name).stat().st_size >= LARGE_FILE:
                with suppress(OSError):
                    os.link(source / name, draft / name)
            if not (draft / name).exists():
                shutil.copyfile(source / name, draft / name)
        draft.touch()  # users' own rules go by times
