"""What happens around a step's work: in a run, its result is stored; alone, it replaces only its own output."""

import json
import logging
import resource
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path

from filelock import FileLock, Timeout

from pipeline_steps.cache.call import Call, option_of, source_files
from pipeline_steps.cache.digests import files_in, stamp_of
from pipeline_steps.cache.pending import forced_mark, refusal_file
from pipeline_steps.cache.store import Result
from pipeline_steps.errors import UserError
from pipeline_steps.files import atomically, remove, tidy
from pipeline_steps.locations import checkpoints_of, store_folder
from pipeline_steps.tables import provenance_of

log = logging.getLogger(__name__)
_LISTING = ".faithsum"  # in a folder that a step wrote alone, the names of its files
_PAGE_MARK = b'<meta name="generator" content="faithsum">'


@contextmanager
def only_job(call: Call, key: str) -> Iterator[None]:
    """Wait for any job that is doing the same work: another run's, or one that outlived its preemption."""
    (folder := store_folder() / call.step).mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / f".{key}.lock")
    try:
        held = lock.acquire(timeout=0)
    except Timeout:
        log.info("Another job is making the same result. Waiting for it.")
        held = lock.acquire()
    with held:
        yield


def reuse(call: Call, key: str) -> bool:
    assert call.run
    refusal_file(call.run, call.output).unlink(missing_ok=True)  # of an earlier attempt
    result = Result.in_run(call.run, call.outputs)
    result.preserve()
    if forced_mark(call.run, call.output).exists() or not result.restore(call.step, key):
        return False
    log.info("Reused, as it was made before.")
    return True


@contextmanager
def in_run(call: Call, key: str) -> Iterator[None]:
    assert call.run
    result, started = Result.in_run(call.run, call.outputs), time.monotonic()
    stamps = _stamps(call)
    is_as_keyed = not stamps or call.key() == key
    yield
    if not is_as_keyed or _stamps(call) != stamps:
        for path in call.outputs.values():
            remove(path)
        raise UserError(f"{', '.join(call.sources)} changed while it was read. Run the same command again.")
    _write_benchmark(result.benchmark, time.monotonic() - started)
    result.save(result.write_record(call.step, key))
    forced_mark(call.run, call.output).unlink(missing_ok=True)
    tidy(checkpoints_of(call.output))


@contextmanager
def alone(call: Call) -> Iterator[None]:
    read = [path for paths in call.inputs.values() for path in paths] + list(_named_in(call.settings))
    for name, output in call.outputs.items():
        option = f"{option_of(name)} {output}"
        if output.exists() and not _was_written_by(call.step, output):
            raise UserError(f"{option} exists, and is not just what `{call.step}` wrote. Name a new path.")
        if any(path.resolve().is_relative_to(output.resolve()) for path in read):
            raise UserError(f"{option} would replace an input. Name a new path.")
    yield
    for output in filter(Path.is_dir, call.outputs.values()):
        (output / _LISTING).write_text(json.dumps([call.step, *files_in(output)]))
    tidy(checkpoints_of(call.output))


def _was_written_by(step: str, output: Path) -> bool:
    if output.is_dir():
        found = {file.relative_to(output).as_posix() for file in output.rglob("*") if not file.is_dir()}
        with suppress(OSError, ValueError):
            writer, *listed = json.loads((output / _LISTING).read_text())
            return writer == step and found <= {_LISTING, *listed}
        return not found
    if made := provenance_of(output):
        return made.step == step
    with output.open("rb") as stream:
        return _PAGE_MARK in stream.read(1024)


def _named_in(settings: object) -> Iterator[Path]:
    if isinstance(settings, dict):
        for name, value in settings.items():
            if name in ("path", "file", "backbone", "checkpoint", "encoder") and isinstance(value, str):
                yield Path(value).expanduser()
            yield from _named_in(value)


def _stamps(call: Call) -> list[list[int]]:
    return [stamp_of(file) for source in call.sources for file in source_files(source)]


def _write_benchmark(path: Path, seconds: float) -> None:
    """With the names of Snakemake's columns. Its own file would be overwritten by a job that reuses a result."""
    usages = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    megabytes, busy = max(usage.ru_maxrss for usage in usages) / 1024, sum(usage[0] + usage[1] for usage in usages)
    with atomically(path) as draft:
        row = f"{seconds:.2f}\t{timedelta(seconds=round(seconds))}\t{megabytes:.2f}\t{busy:.2f}"
        draft.write_text(f"s\th:m:s\tmax_rss\tcpu_time\n{row}\n")
