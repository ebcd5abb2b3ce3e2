"""The metrics that ask whether the document supports a summary: `entities` and `nli`."""

from collections.abc import Sequence
from functools import lru_cache

from pipeline_steps.checking.claims import read_mentions, unsupported_mentions
from pipeline_steps.checking.verdicts import CheckedSummary
from pipeline_steps.config.metrics import ScoringSettings
from pipeline_steps.metrics.examples import Example


def count_unsupported(examples: Sequence[Example]) -> list[dict[str, float]]:
    rows = []
    read = lru_cache(maxsize=1)(read_mentions)  # a document's candidates follow each other
    for example in examples:
        kinds = [mention.kind for mention in unsupported_mentions(example.summary, read(example.document))]
        counts = {"unsupported_names": kinds.count("name"), "unsupported_numbers": kinds.count("number")}
        rows.append({"unsupported_entities": 100.0 if kinds else 0.0, **counts})
    return rows


class Entailment:
    def __init__(self, settings: ScoringSettings) -> None:
        from pipeline_steps.checking.nli import SupportJudge  # `entities` runs without torch

        self.judge = SupportJudge(settings.nli, settings.precision, settings.sentences)

    def __call__(self, examples: Sequence[Example]) -> list[dict[str, float]]:
        checked = map(CheckedSummary, self.judge.judge([(e.document, e.summary) for e in examples]))
        return [{"nli": 100 * one.score, "nli_supported": 100.0 if one.supported else 0.0} for one in checked]
