"""Training examples in a memory-mapped Arrow file."""

from collections.abc import Callable, Iterable
from pathlib import Path

import pyarrow as pa
from filelock import FileLock

from pipeline_steps.batching import chunks
from pipeline_steps.files import atomically
from pipeline_steps.tables import Row

ROWS_PER_BATCH = 256
_INTEGERS = pa.list_(pa.int32())
_TYPES = {
    "id": pa.string(),
    "source": _INTEGERS,
    "target": _INTEGERS,
    "targets": pa.list_(_INTEGERS),
    "unlearned": _INTEGERS,
    "rewards": pa.list_(pa.float32()),
    "lm_probs": pa.list_(pa.float32()),
    "sentences": pa.list_(_INTEGERS),
    "entities": pa.list_(pa.list_(_INTEGERS)),
    "questions": pa.list_(_INTEGERS),
    "answers": _INTEGERS,
    "confidences": pa.list_(pa.float32()),
    "candidates": _INTEGERS,
    "sentence_words": pa.list_(_INTEGERS),
    "word_sentences": _INTEGERS,
    "labels": pa.list_(pa.bool_()),
}


class Examples:
    def __init__(self, path: Path, make: Callable[[], Iterable[Row]]) -> None:
        """Open `path`, which the first process to come fills from `make()`. A resumed run finds it there."""
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                _write(path, make())
        self._map = pa.memory_map(str(path))
        self._file = pa.ipc.open_file(self._map)
        self._count = sum(self._file.get_batch(i).num_rows for i in range(self._file.num_record_batches))

    def close(self) -> None:
        """On NFS, a folder with a mapped file cannot be deleted."""
        del self._file
        self._map.close()

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: int) -> Row:
        if index >= self._count:
            raise IndexError(index)
        batch, row = divmod(index, ROWS_PER_BATCH)
        return self._file.get_batch(batch).slice(row, 1).to_pylist()[0]


def example_length(example: Row) -> int:
    length = len(example.get("source", ())) + len(example.get("target", ()))
    # Many candidates' logits take about as much memory again as their layers do.
    length += 2 * sum(map(len, example.get("targets", ())))
    return length or sum(map(len, example.get("sentence_words", ())))


def _write(path: Path, rows: Iterable[Row]) -> None:
    batches = chunks(rows, ROWS_PER_BATCH)
    first = next(batches, [])
    schema = pa.schema([(name, _TYPES[name]) for name in (first[0] if first else ["id"])])
    with atomically(path) as draft, pa.ipc.new_file(draft, schema) as writer:
        writer.write_batch(pa.RecordBatch.from_pylist(first, schema))
        for batch in batches:
            writer.write_batch(pa.RecordBatch.from_pylist(batch, schema))
