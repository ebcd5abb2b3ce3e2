"""Train the unified systems at a reduced size, and check the paper's claims on held-out documents.

The corpus is CNN/DM's tokenized test set, which is shuffled and split here. So this is not the paper's split.
"""

import argparse
import gzip
import random
import subprocess
import sys
from pathlib import Path
from statistics import mean

import numpy as np

from benchmarks.timing import show
from pipeline_steps.locations import ASSETS
from pipeline_steps.metrics.copying import ngrams
from pipeline_steps.metrics.rouge import rouge, tokenize
from pipeline_steps.metrics.statistics import paired_t_test
from pipeline_steps.tables import join_rows, read_rows
from pipeline_steps.text.words import words

SIZES = {"test": 500, "validation": 200, "train": 4000}
CONFIG = Path(__file__).with_suffix(".yaml").resolve()


def train(corpus, folder):
    with gzip.open(corpus, "rt", encoding="utf-8") as file:
        lines = file.readlines()
    random.Random(0).shuffle(lines)
    (folder / "reduced").mkdir(parents=True, exist_ok=True)
    for split, size in SIZES.items():
        (folder / "reduced" / f"{split}.jsonl").write_text("".join(lines[:size]), encoding="utf-8")
        del lines[:size]
    (folder / "config.yaml").write_text("seed: 1\n")
    options = ["--cores", "1", "--snakefile", ASSETS / "Snakefile", "--configfile", CONFIG]
    subprocess.run([sys.executable, "-m", "snakemake", *options], cwd=folder, check=True)


def repeated_trigrams(summary):
    trigrams = list(ngrams(words(summary), 3))
    return 100 * (1 - len(set(trigrams)) / len(trigrams)) if trigrams else 0.0


def random_sentences(row, length, draw):
    """In the document's order, and with exactly `length` words: the last one drawn is cut."""
    sentences = [tokenize(row["document"][span["start"] : span["end"]]) for span in row["sentences"]]
    chosen = {}
    for index in draw.sample(range(len(sentences)), len(sentences)):
        chosen[index] = sentences[index][: length - sum(map(len, chosen.values()))]
    return [chosen[index] for index in sorted(chosen) if chosen[index]]


def report_systems(results):
    means = {}
    for row in read_rows(results / "metrics.parquet"):
        means.setdefault((row["system"], row["upper_bound"]), {})[row["metric"]] = row["mean"]
    show("system", "ROUGE-1 / 2 / L", "recall", "words", "repeated trigrams %", "inconsistency %")
    for (system, upper_bound), figures in means.items():
        summaries = read_rows(results / "summaries" / system, ["summary"])
        show(
            f"`{system}`" + " (upper bound)" * upper_bound,
            *(" / ".join(f"{figures[f'rouge{n}{side}']:.1f}" for n in "12L") for side in ("", "_recall")),
            f"{figures['length']:.0f}",
            f"{mean(repeated_trigrams(row['summary']) for row in summaries):.1f}",
            f"{figures['inconsistency_rate']:.1f}" if "inconsistency_rate" in figures else "",
        )


def report_extractor(results):
    draw, found = random.Random(0), {"extractor": [], "random sentences": []}
    rows = join_rows(read_rows(results / "documents/test"), read_rows(results / "entities/test"))
    for row, extraction in zip(rows, read_rows(results / "summaries" / "extractor"), strict=True):
        reference, extracted = (list(map(tokenize, x["summary"].splitlines())) for x in (row, extraction))
        chance = random_sentences(row, sum(map(len, extracted)), draw)
        for recalls, sentences in zip(found.values(), (extracted, chance), strict=True):
            recalls.append([100 * score.recall for score in rouge(sentences, [reference])])
    ours, chance = (np.array(recalls) for recalls in found.values())
    show("same length", "ROUGE-1 recall", "ROUGE-2 recall", "ROUGE-L recall")
    for name, recalls in zip(found, (ours, chance), strict=True):
        show(name, *recalls.mean(0).tolist())
    show("p", *(f"{paired_t_test(column):.0e}" for column in (ours - chance).T))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to run")
    parser.add_argument("--corpus", help="a .jsonl.gz file; without it, only report on a finished run")
    options = parser.parse_args()
    if options.corpus:
        train(options.corpus, options.folder)
    results = options.folder / "results" / "reduced"
    report_systems(results)
    report_extractor(results)


if __name__ == "__main__":
    main()
