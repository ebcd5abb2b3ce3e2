"""Bringing a run's folder to hold what is current, and nothing that is not."""

import logging
from pathlib import Path

from pipeline_steps.cache.adoption import earlier_key
from pipeline_steps.cache.call import Call
from pipeline_steps.cache.digests import Files, files_in
from pipeline_steps.cache.store import Result, results_of
from pipeline_steps.errors import UserError
from pipeline_steps.locations import is_shard, split_of
from pipeline_steps.tables import provenance_of

log = logging.getLogger(__name__)


class RunFolder:
    """Unless `writes` is set, as for a dry run, it changes nothing, and reads in the store what it would take."""

    def __init__(self, path: Path) -> None:
        self.path, self.writes = path, False
        self.restored: list[Path] = []
        self._files: dict[Path, dict[str, Path]] = {}
        self._adopted: dict[Path, str] = {}

    def files_of(self, path: Path) -> Files:
        return self._files.get(path) or files_in(path)

    def check(self, call: Call) -> None:
        """A result that its own run reads as a setting would be replaced by what is made from it."""
        for path in (*map(Path, call.sources), *filter(Path.is_dir, call.models)):
            if path.resolve().is_relative_to(self.path.resolve()) and provenance_of(path):
                raise UserError(f"{path} is a result of this same run. Copy it elsewhere, or set another `name`.")

    def adopt(self, call: Call) -> None:
        result = Result.in_run(self.path, call.outputs)
        if key := earlier_key(call, result):
            self._adopted[call.output] = key
            if self.writes:
                result.write_record(call.step, key)

    def settle(self, call: Call) -> bool:
        """Whether the call's result is here, or could be taken from the store. Its inputs must be current."""
        if not all(self.files_of(path) for paths in call.inputs.values() for path in paths):
            return False
        key, result = call.key(self.files_of), Result.in_run(self.path, call.outputs)
        stored = Result.in_store(call.step, key, call.outputs)
        is_here = result.has_key(key) or self._adopted.get(call.output) == key
        is_stored = stored.has_key(key)
        if self.writes:
            if call.step == "ingest":
                self._withdraw_split(call.output, still_current=is_here)
            if is_here and not is_stored:
                result.preserve()
            elif is_stored and not is_here:
                result.preserve()
                result.restore(call.step, key)
                self.restored.append(call.output)
        if is_here or is_stored:
            self.found(call, result if is_here or self.writes else stored)
        return is_here or is_stored

    def found(self, call: Call, result: Result | None = None) -> None:
        for name, path in call.outputs.items():
            self._files[path] = files = files_in(result.outputs[name] if result else path)
            self._files |= {path / file: {"": place} for file, place in files.items()}
            if is_shard(path) and files:
                self._files.setdefault(path.parent, {})[path.name] = files[""]

    def clear(self, call: Call) -> None:
        """Make way for a job. A model stays until its training starts."""
        if self.writes:
            result = Result.in_run(self.path, call.outputs)
            if call.step == "ingest" and not result.verified():
                self._withdraw_split(call.output, still_current=False)
            if call.output.parent.name == "models":
                result.preserve()
            else:
                result.withdraw()

    def _withdraw_split(self, documents: Path, still_current: bool) -> None:
        """Take away what is about other documents than these, whether or not the config still asks for it."""
        recorded = (result.outputs["output"] for result in results_of(self.path))
        for path in sorted({*recorded, *self.path.glob("*/*/part-*.parquet")}):
            place = path.relative_to(self.path)
            if split_of(place) != documents.name or place.parts[0] in ("documents", "supplied") or not path.exists():
                continue
            if not still_current or (is_shard(path) and not (documents / path.name).exists()):
                result = Result.in_run(self.path, {"output": path})
                record = result.read_record()
                if record or provenance_of(path):  # else a user's own rule wrote it
                    exports = {"exports": path.with_suffix("")} if record and "exports" in record.outputs else {}
                    Result.in_run(self.path, result.outputs | exports).withdraw()
