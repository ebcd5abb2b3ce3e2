"""Our BERTScore beside the `bert-score` package on real pairs, in fp32. Loading the model is not timed."""

import argparse
import time
from pathlib import Path

import numpy as np
from bert_score import BERTScorer

from benchmarks.jsonl import read_jsonl
from pipeline_steps.config.metrics import BertScoreSettings
from pipeline_steps.hub import locate
from pipeline_steps.metrics.bertscore import BertScore


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="cnndm_see2017.jsonl.gz")
    parser.add_argument("--pairs", type=int, default=200)
    options = parser.parse_args()
    pairs = [(row["pointer_gen_cov"], row["reference"]) for row in read_jsonl(options.data)[: options.pairs]]
    settings = BertScoreSettings()
    metric, package = BertScore(settings, "fp32"), BERTScorer(str(locate(settings.model)), settings.layer)

    start = time.perf_counter()
    ours = np.array(metric.compare(pairs))
    middle = time.perf_counter()
    precision, recall, f1 = package.score(*map(list, zip(*pairs, strict=True)))
    quick, slow = middle - start, time.perf_counter() - middle
    print(f"largest difference: {np.abs(ours - np.column_stack([recall, precision, f1])).max():.1e}")
    print(f"ours {quick:.1f} s, package {slow:.1f} s: {slow / quick:.1f} times as fast")


if __name__ == "__main__":
    main()
