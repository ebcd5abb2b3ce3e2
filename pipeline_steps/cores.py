"""Using no more threads than there are cores to be had.

torch's threads spin while they wait for each other. If one of them has to share its core, every operation waits
for its turn, and a model runs ten times slower than on one thread.
"""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch

_STATISTICS = Path("/proc/stat")
_WINDOW_SECONDS = 0.2  # the kernel counts idle time in hundredths


class _Gauge:
    def __init__(self) -> None:
        self.most_threads = 0  # while this is 0, the threads are left alone
        self.read_at, self.had, self.cores = 0.0, 0.0, 0

    def read(self) -> None:
        """The cores that we had, or that stood idle, since the last reading."""
        now, allowed = time.monotonic(), {f"cpu{number}" for number in os.sched_getaffinity(0)}
        rows = map(str.split, _STATISTICS.read_text().splitlines())
        idle = sum(int(row[4]) + int(row[5]) for row in rows if row[0] in allowed) / os.sysconf("SC_CLK_TCK")
        had = time.process_time() + idle
        if self.read_at and idle:  # some sandboxes count nothing
            self.cores = max(1, int((had - self.had) / (now - self.read_at) + 0.4))
        self.read_at, self.had = now, had


_gauge = _Gauge()


@contextmanager
def sharing_cores() -> Iterator[None]:
    threads, before = torch.get_num_threads(), _gauge.most_threads
    _gauge.most_threads = before or (threads if threads > 1 and _STATISTICS.exists() else 0)
    try:
        fit_threads()
        yield
    finally:
        _gauge.most_threads = before
        torch.set_num_threads(threads)


def fit_threads() -> None:
    """Cheap enough to call before every layer."""
    if _gauge.most_threads:
        if time.monotonic() - _gauge.read_at > _WINDOW_SECONDS:
            _gauge.read()
        if (threads := min(_gauge.most_threads, _gauge.cores or _gauge.most_threads)) != torch.get_num_threads():
            torch.set_num_threads(threads)
