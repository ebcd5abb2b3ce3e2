"""Running models inside a user's program, whose settings are as they were afterwards."""

from collections.abc import Iterator
from contextlib import contextmanager

from pipeline_steps.cores import sharing_cores
from pipeline_steps.hardware import tuned_for_now


@contextmanager
def as_guest() -> Iterator[None]:
    with tuned_for_now(), sharing_cores():
        yield
