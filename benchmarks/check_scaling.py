"""Processor time of `check` on growing inputs, pieced together from RAGTruth's and TofuEval's validation rows."""

import argparse
import time
from pathlib import Path

from benchmarks.faithfulness import read_split
from benchmarks.timing import show
from faithsum import check
from pipeline_steps.text.sentences import split_sentences


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that benchmarks.faithfulness reads")
    data = parser.parse_args().data
    pairs = {
        row["document"]: row["summary"] for name in ("ragtruth", "tofueval") for row in read_split(data, name, "val")
    }
    document = "\n\n".join(pairs)
    sentences = [sentence for summary in pairs.values() for sentence in split_sentences(" ".join(summary.split()))]
    inputs = {
        f"{2000 * n:,} characters, {n} sentences": (document[: 2000 * n], "\n".join(sentences[:n]))
        for n in (50, 100, 200)
    }
    inputs["a word of 100,000 characters in the document"] = (f"It rained. {'a' * 100_000}", "It rained.")
    inputs["the same in the summary"] = ("It rained.", f"It rained {'a' * 100_000}.")
    check("Loading the models is not timed.", "Nor Is This.")
    for name, pair in inputs.items():
        start = time.process_time()
        check(*pair)
        show(name, time.process_time() - start)


if __name__ == "__main__":
    main()
