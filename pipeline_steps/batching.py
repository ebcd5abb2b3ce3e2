"""Cutting streams and lists into batches."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def chunks(items: Iterable[T], size: int) -> Iterator[list[T]]:
    stream = iter(items)
    while chunk := list(islice(stream, size)):
        yield chunk


def chunks_by_size(items: Iterable[T], size: Callable[[T], int], enough: int) -> Iterator[list[T]]:
    """Each chunk ends with the item that brings its total size to `enough`."""
    chunk: list[T] = []
    total = 0
    for item in items:
        chunk.append(item)
        total += size(item)
        if total >= enough:
            yield chunk
            chunk, total = [], 0
    if chunk:
        yield chunk


def batches_by_length(lengths: Sequence[int], max_tokens: int, max_items: int | None = None) -> list[list[int]]:
    """Group indices, longest first, so that a batch padded to its longest stays within `max_tokens`."""
    batches: list[list[int]] = []
    for index in sorted(range(len(lengths)), key=lambda i: -lengths[i]):
        last = batches[-1] if batches else []
        if last and len(last) != max_items and (len(last) + 1) * lengths[last[0]] <= max_tokens:
            last.append(index)
        else:
            batches.append([index])
    return batches


def map_by_length(
    function: Callable[[list[T]], Iterable[R]],
    items: Sequence[T],
    length: Callable[[T], int],
    max_tokens: int,
    max_items: int | None = None,
) -> list[R]:
    """Apply `function` to batches of items of similar length. Results keep the items' order."""
    results: dict[int, R] = {}
    for batch in batches_by_length([length(item) for item in items], max_tokens, max_items):
        results.update(zip(batch, function([items[i] for i in batch]), strict=True))
    return [results[index] for index in range(len(items))]
