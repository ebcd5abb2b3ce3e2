"""How many of a run's summaries an entailment model rejects that has no part in faithful decoding.

A summary is rejected if, for one of its sentences, no window of the document makes entailment the likelier label.
A sentence that stands in the document word for word passes unread.
"""

import argparse
from pathlib import Path

from scipy.stats import binomtest

from benchmarks.timing import show
from pipeline_steps.checking.classifier import SupportClassifier
from pipeline_steps.hardware import tune_process
from pipeline_steps.tables import read_rows

JUDGE = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0"


class Judge:
    def __init__(self, model: str) -> None:
        self.classifier, self.verdicts = SupportClassifier(model, "fast"), {}

    def rejects(self, document: str, summary: str) -> bool:
        return not summary.strip() or not all(self.entails(document, line) for line in summary.splitlines())

    def entails(self, document: str, sentence: str) -> bool:
        pair = " ".join(document.split()), " ".join(sentence.split())
        if pair not in self.verdicts:
            self.verdicts[pair] = pair[1] in pair[0] or self.classifier.log_odds([pair])[0] > 0
        return self.verdicts[pair]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="such as results/any_model")
    parser.add_argument("systems", nargs="+", help="each is compared with NAME_faithful")
    parser.add_argument("--judge", default=JUDGE)
    options = parser.parse_args()
    tune_process()
    judge, documents = Judge(options.judge), [row["document"] for row in read_rows(options.run / "documents" / "test")]
    show("system", "documents", "rejected, plain", "rejected, faithful", "p, by McNemar's exact test")
    for system in options.systems:
        tables = (read_rows(options.run / "summaries" / name) for name in (system, f"{system}_faithful"))
        plain, faithful = (list(map(judge.rejects, documents, (row["summary"] for row in rows))) for rows in tables)
        changed = [before for before, after in zip(plain, faithful, strict=True) if before != after]
        p = binomtest(sum(changed), len(changed)).pvalue if changed else 1.0
        show(system, len(documents), sum(plain), sum(faithful), f"{p:.2g}")


if __name__ == "__main__":
    main()
