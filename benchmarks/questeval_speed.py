"""`questeval_arithmetic` beside the `questeval` package, with the same models and prompts, in fp32.

flan-t5-base stands in for the published checkpoints. Loading the models is not timed.
"""

import argparse
import time
from pathlib import Path

from benchmarks.jsonl import read_jsonl
from pipeline_steps.config.metrics import QuestEvalSettings, ScoringSettings
from pipeline_steps.metrics.examples import Example
from pipeline_steps.metrics.questeval import ArithmeticQuestEval
from pipeline_steps.metrics.questeval_package import PackageQuestEval, package_environment


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="a .jsonl.gz with `document` and `summary`")
    parser.add_argument("--pairs", type=int, default=10)
    parser.add_argument("--words", type=int, default=400, help="take the documents nearest to this length")
    parser.add_argument("--model", default="google/flan-t5-base")
    options = parser.parse_args()
    rows = sorted(read_jsonl(options.data), key=lambda row: abs(len(row["document"].split()) - options.words))
    examples = [Example(row["id"], row["summary"], (), row["document"]) for row in rows[: options.pairs]]
    # The package's spaCy model is older than ours, and would find other answers to ask about.
    [spacy_config] = package_environment().glob("lib/python3.9/site-packages/en_core_web_sm/*/config.cfg")
    settings = QuestEvalSettings(
        question_model=options.model, answer_model=options.model, spacy_model=str(spacy_config.parent)
    )

    metric = ArithmeticQuestEval(ScoringSettings(questeval=settings, precision="fp32"))
    start = time.perf_counter(), time.process_time()
    exchanges = metric.exchanges(examples)
    scores = [row["questeval_arithmetic"] / 100 for row in metric.grade(examples, exchanges)]
    seconds = {"wall": time.perf_counter() - start[0], "processor": time.process_time() - start[1]}
    del metric  # the package needs the memory
    theirs = PackageQuestEval(settings).run(examples)

    ours = [[*probe, answer.text] for exchange in exchanges for probe, answer in zip(*exchange, strict=True)]
    expected = [triple for exchange in theirs["exchanges"] for triple in exchange]
    for a, b in zip(ours, expected, strict=False):
        if a != b:
            print(f"ours {a}, package {b}")
    gap = max(abs(a - b) for a, b in zip(scores, theirs["scores"], strict=True))
    same = sum(a == b for a, b in zip(ours, expected, strict=False))
    print(f"same question and answers: {same} of {len(expected)} (ours has {len(ours)})")
    print(f"ending in a question mark: {sum(question.endswith('?') for question, *_ in ours)}")
    print(f"largest score difference: {gap:.1e}")
    for clock, slow in theirs["seconds"].items():
        quick = seconds[clock]
        print(f"{clock} time: ours {quick:.1f} s, package {slow:.1f} s: {slow / quick:.1f} times as fast")


if __name__ == "__main__":
    main()
