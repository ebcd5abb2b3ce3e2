"""FactCC (Kryściński et al., 2020): the share of a summary's sentences that a classifier calls consistent."""

from collections.abc import Sequence

from pipeline_steps.checking.classifier import SupportClassifier
from pipeline_steps.config.metrics import ScoringSettings
from pipeline_steps.metrics.examples import Example
from pipeline_steps.text.sentences import split_lines, split_sentences


class FactCC:
    def __init__(self, settings: ScoringSettings) -> None:
        factcc = settings.factcc
        self.classifier = SupportClassifier(factcc.model, settings.precision, factcc.consistent_label)
        self.split = split_lines if settings.sentences == "lines" else split_sentences

    def __call__(self, examples: Sequence[Example]) -> list[dict[str, float]]:
        """A sentence is consistent if it is so with any window of the document."""
        pairs = [[(e.document, sentence) for sentence in self.split(e.summary)] for e in examples]
        odds = iter(self.classifier.log_odds([pair for of_summary in pairs for pair in of_summary]))
        return [{"factcc": 100 * sum(next(odds) > 0 for _ in of_summary) / len(of_summary)} for of_summary in pairs]
