"""Checking one summary against its document, from Python."""

from functools import lru_cache
from typing import TYPE_CHECKING

from faithsum.texts import as_text
from pipeline_steps.checking.verdicts import CheckedSummary
from pipeline_steps.config.metrics import NliSettings, ScoringSettings
from pipeline_steps.config.precision import Precision
from pipeline_steps.errors import UserError
from pipeline_steps.metrics.catalog import stand_ins

if TYPE_CHECKING:
    from pipeline_steps.checking.nli import SupportJudge


def check(
    document: str, summary: str, *, model: str = NliSettings.model, precision: Precision = "auto"
) -> CheckedSummary:
    """Judge each sentence of `summary` against `document`. The model is loaded once, on the first call.

    `model` is an entailment classifier, by hub name or folder. Bad input raises `UserError`.
    """
    document, summary = as_text(document, "The document"), as_text(summary, "The summary")
    for text, what in ((document, "document"), (summary, "summary")):
        if not any(map(str.isalnum, text)):
            raise UserError(f"The {what} holds no words. Give its text.")
    settings = NliSettings(model=model)
    from faithsum.guest import as_guest  # imports torch, which bad input need not wait for

    with as_guest():
        [verdicts] = _judge(settings, precision).judge([(document, summary)])
    return CheckedSummary(verdicts, stand_ins(["nli"], ScoringSettings(nli=settings)).get("nli"))


@lru_cache(maxsize=1)
def _judge(settings: NliSettings, precision: Precision) -> "SupportJudge":
    from pipeline_steps.checking.nli import SupportJudge

    return SupportJudge(settings, precision)
