"""Running models inside a user's program, whose settings are as they were afterwards."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from pipeline_steps import startup
from pipeline_steps.cores import sharing_cores
from pipeline_steps.hardware import tuned_for_now


@contextmanager
def as_guest() -> Iterator[None]:
    with nullcontext() if startup.is_our_process else _quiet_transformers(), tuned_for_now(), sharing_cores():
        yield


@contextmanager
def _quiet_transformers() -> Iterator[None]:
    from transformers.utils import logging

    verbosity, shows_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()  # its notes are about layers that we leave out or add on purpose
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if shows_bars and not logging.is_progress_bar_enabled():
            logging.enable_progress_bar()
