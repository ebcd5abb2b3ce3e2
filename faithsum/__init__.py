"""Train and evaluate summarizers that stay true to their source."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from faithsum.checking import check, check_all, repair
    from faithsum.scoring import score
    from faithsum.summarizing import Summarizer, Summary
    from pipeline_steps.corpus.reader import read_document
    from pipeline_steps.errors import UserError

__all__ = ["Summarizer", "Summary", "UserError", "check", "check_all", "read_document", "repair", "score"]

# Imported on first use, so that the command line starts at once.
_HOMES = {
    "Summarizer": "faithsum.summarizing",
    "Summary": "faithsum.summarizing",
    "UserError": "pipeline_steps.errors",
    "check": "faithsum.checking",
    "check_all": "faithsum.checking",
    "read_document": "pipeline_steps.corpus.reader",
    "repair": "faithsum.checking",
    "score": "faithsum.scoring",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'faithsum' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
