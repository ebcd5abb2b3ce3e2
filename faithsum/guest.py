"""Running models inside a user's program, whose settings are as they were afterwards."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from pipeline_steps import startup
from pipeline_steps.cores import sharing_cores
from pipeline_steps.hardware import tuned_for_now


@contextmanager
def as_guest() -> Iterator[None]:
    # Our own commands tell transformers to be quiet before it is imported, and `check` never imports it.
    is_quiet = startup.is_our_process and "transformers" not in sys.modules
    with nullcontext() if is_quiet else _quiet_transformers(), tuned_for_now(), sharing_cores():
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
