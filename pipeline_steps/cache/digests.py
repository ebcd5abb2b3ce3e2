"""Digests of what files hold. No path or time is part of one."""

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from pipeline_steps.hub import CHECKPOINT_FILES
from pipeline_steps.locations import is_shard, store_folder
from pipeline_steps.tables import in_shard_order, open_shard

LARGE_FILE = 2**20
_LENGTH = 32
_NOTES = ("readme", "license", "licence")
_known: dict[str, str] = {}

# By name below their folder. A file on its own has the name "".
Files = Mapping[str, Path]


def digest_of(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:_LENGTH]


def files_in(path: Path) -> dict[str, Path]:
    """Without hidden ones, such as drafts and Snakemake's time stamps."""
    if path.is_file():
        return {"": path}
    names = (file.relative_to(path).as_posix() for file in sorted(path.rglob("*")) if file.is_file())
    return {name: path / name for name in names if "/." not in f"/{name}"}


def stamp_of(file: Path) -> list[int]:
    """Changes whenever the file is written to or replaced, whatever its modification time is set to."""
    status = file.stat()
    return [status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns]


def digest_of_bytes(file: Path) -> str:
    def read() -> str:
        with file.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()[:_LENGTH]

    return _remembered(stamp_of(file), [file], read)


def digest_of_contents(files: Files) -> str:
    """Tables count by their rows, however those are sharded and whatever provenance they carry."""
    shards = in_shard_order(name for name in map(Path, files) if is_shard(name))
    if shards or ("" in files and _is_parquet(files[""])):
        return _digest_of_rows([files[str(shard)] for shard in shards] or [files[""]])
    kept = {name: file for name, file in files.items() if not name.lower().startswith(_NOTES)}
    return digest_of({name: _digest_of_file(file) for name, file in kept.items()})


def digest_of_model(folder: Path) -> str:
    if (folder / "config.cfg").is_file():  # a spaCy pipeline
        return digest_of_contents(files_in(folder))
    return digest_of_contents({file.name: file for pattern in CHECKPOINT_FILES for file in folder.glob(pattern)})


def _is_parquet(file: Path) -> bool:
    with file.open("rb") as stream:  # the store's names have no suffix
        return file.suffix == ".parquet" or stream.read(4) == b"PAR1"


def _digest_of_file(file: Path) -> str:
    return _digest_of_rows([file]) if _is_parquet(file) else digest_of_bytes(file)


def _digest_of_rows(shards: Sequence[Path]) -> str:
    def read() -> str:
        streams: dict[str, Any] = {}
        for shard in shards:
            with open_shard(shard) as parquet:
                for batch in parquet.iter_batches(1024, use_threads=False):
                    for field, column in zip(batch.schema, batch.columns, strict=True):
                        for name, content in _flat_parts(f"{field.name} {field.metadata or ''}", column):
                            streams.setdefault(name, hashlib.sha256()).update(content)
        return digest_of({name: stream.hexdigest() for name, stream in streams.items()})

    return _remembered(list(map(digest_of_bytes, shards)), shards, read)


def _flat_parts(name: str, values: pa.Array) -> Iterator[tuple[str, bytes]]:
    """A column as named runs of bytes, which come to the same when joined wherever its rows were cut."""
    yield f"{name}?", _bytes_of(values.is_valid())
    values = values.drop_null()
    if pa.types.is_struct(values.type):
        for field, part in zip(values.type, values.flatten(), strict=True):
            yield from _flat_parts(f"{name}.{field.name}", part)
    elif hasattr(values, "value_lengths") and hasattr(values, "flatten"):
        yield f"{name}#", _bytes_of(values.value_lengths())
        yield from _flat_parts(f"{name}[]", values.flatten())
    elif pa.types.is_primitive(values.type):
        yield name, _bytes_of(values)
    else:
        texts = values.cast(pa.large_string())
        yield f"{name}#", _bytes_of(pc.binary_length(texts))
        joined = pc.binary_join(pa.LargeListArray.from_arrays([0, len(texts)], texts), pa.scalar("", texts.type))
        yield name, joined[0].as_buffer()


def _bytes_of(values: pa.Array) -> bytes:
    return values.to_numpy(zero_copy_only=False).tobytes()


def _remembered(question: Any, files: Sequence[Path], compute: Callable[[], str]) -> str:
    """Large files are read once, not by every job and every run."""
    name = digest_of(question)
    if name not in _known:
        memo = store_folder() / ".digests" / name
        with suppress(OSError):
            if len(answer := memo.read_text()) == _LENGTH:  # another job may be writing it
                return _known.setdefault(name, answer)
        _known[name] = compute()
        if sum(file.stat().st_size for file in files) >= LARGE_FILE:
            with suppress(OSError):  # a step that runs alone has no store
                memo.parent.mkdir(exist_ok=True)
                memo.write_text(_known[name])
    return _known[name]
