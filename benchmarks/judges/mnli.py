"""A metric that no reward uses: `bart-large-mnli`'s probability that the document entails a summary's sentence.

A summary gets its sentences' mean. The judge reads a document's first 200 words, which is about what the models of
ranking.yaml read.
"""

from statistics import fmean

from scipy.special import expit

from pipeline_steps.metrics.catalog import Metric

MODEL = "facebook/bart-large-mnli"
WORDS = 200


class Mnli:
    def __init__(self, precision):
        from pipeline_steps.checking.classifier import SupportClassifier

        self.classifier = SupportClassifier(MODEL, precision)

    def __call__(self, examples):
        claims = [
            [(" ".join(example.document.split()[:WORDS]), line) for line in example.summary.splitlines()]
            for example in examples
        ]
        odds = iter(self.classifier.log_odds([claim for of_summary in claims for claim in of_summary]))
        return [{"mnli": 100 * fmean(expit(next(odds)) for _ in of_summary)} for of_summary in claims]


METRIC = Metric(Mnli, "document", {"mnli": "MNLI"}, (), lambda scoring: [scoring.precision], lambda _: [MODEL])
