"""How well `check` and `nli` agree with people's labels, at the default verdict unless a line says otherwise."""

import argparse
import random
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import accumulate
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from benchmarks.jsonl import read_jsonl
from benchmarks.timing import timed
from pipeline_steps.checking.nli import SupportJudge
from pipeline_steps.checking.verdicts import CheckedSummary
from pipeline_steps.config.metrics import NliSettings

FILES = {name: f"{name}.jsonl.gz" for name in ("ragtruth", "tofueval", "summedits", "qags")}
FILES["aggrefact"] = "aggrefact_ftsota.jsonl.gz"


def read_split(data: Path, name: str, split: str) -> list[dict]:
    """QAGS has no split, and is kept for testing."""
    return [row for row in read_jsonl(data / FILES[name]) if (row["split"] or "test") == split]


def checked(judge: SupportJudge, rows: Sequence[dict]) -> list[dict]:
    results = map(CheckedSummary, judge.judge([(row["document"], row["summary"]) for row in rows]))
    return [row | {"passed": one.supported, "nli": one.score} for row, one in zip(rows, results, strict=True)]


def checked_by_sentence(judge: SupportJudge, rows: Sequence[dict]) -> Iterator[dict]:
    """A labelled sentence passes if every verdict that begins within it does."""
    texts = [[sentence["text"].strip() + "\n\n" for sentence in row["sentences"]] for row in rows]
    verdicts = judge.judge([(row["document"], "".join(of_row)) for row, of_row in zip(rows, texts, strict=True)])
    for row, of_row, found in zip(rows, texts, verdicts, strict=True):
        for sentence, text, end in zip(row["sentences"], of_row, accumulate(map(len, of_row)), strict=True):
            passed = all(verdict.supported for verdict in found if end - len(text) <= verdict.start < end)
            yield {"origin": row["origin"], "label": sentence["label"], "passed": passed}


def by_origin(rows: Sequence[dict]) -> dict[str, list[dict]]:
    return {name: [row for row in rows if row["origin"] == name] for name in sorted({row["origin"] for row in rows})}


def rates(rows: Sequence[dict], passes: Callable[[dict], bool] = lambda row: row["passed"]) -> tuple[float, float]:
    """The balanced accuracy, and the share of the faithful that are flagged."""
    caught, flagged = (np.mean([not passes(row) for row in rows if row["label"] == label]) for label in (0, 1))
    return (caught + 1 - flagged) / 2, flagged


def show_rates(name: str, rows: Sequence[dict]) -> None:
    groups = by_origin(rows)
    for title, group in {name: rows, **{f"  {k}": v for k, v in groups.items() if len(groups) > 1}}.items():
        accuracy, flagged = rates(group)
        print(f"{title}: balanced accuracy {accuracy:.3f}, faithful flagged {flagged:.1%}, n = {len(group)}")
    if len(groups) > 1:
        print(f"  mean of these: {np.mean([rates(group)[0] for group in groups.values()]):.3f}")


def show_own_thresholds(column: str, validation: Sequence[dict], rows: Sequence[dict]) -> None:
    """As is customary on AggreFact, each corpus gets the threshold that is best on its validation rows."""

    def accuracy(group: Sequence[dict], threshold: float) -> float:
        return rates(group, lambda row: row[column] >= threshold)[0]

    found = {}
    for origin, tuning in by_origin(validation).items():
        threshold = max(sorted({row[column] for row in tuning}), key=partial(accuracy, tuning))
        found[origin] = accuracy(by_origin(rows)[origin], threshold)
    found["mean"] = np.mean(list(found.values()))
    print(f"  {column}, a threshold for each corpus:", ", ".join(f"{k} {v:.3f}" for k, v in found.items()))


def with_plain_metrics(rows: Sequence[dict]) -> list[dict]:
    """Adds `copy_rate` and, negated so that higher is better, `unsupported_entities`."""
    from faithsum import score

    summaries, documents = ([row[field] for row in rows] for field in ("summary", "document"))
    scores = score(summaries, documents=documents, metrics="entities,copying", any_language=True).rows
    return [
        row | {"copy_rate": own["copy_rate"], "unsupported_entities": -own["unsupported_entities"]}
        for row, own in zip(rows, scores, strict=True)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with " + ", ".join(FILES.values()))
    parser.add_argument("--split", choices=["val", "test"], default="val")
    parser.add_argument("--only", choices=FILES, help="one data set alone")
    parser.add_argument("--sample", type=int, metavar="N", help="at most N random rows of each data set")
    parser.add_argument("--plain", action="store_true", help="also copy_rate and entities, on QAGS and AggreFact")
    parser.add_argument("--model", default=NliSettings.model)
    parser.add_argument("--precision", default="auto")
    options = parser.parse_args()
    judge = SupportJudge(NliSettings(model=options.model), options.precision)
    judge.judge([("Loading the tagger is not timed.", "Nor Is This.")])
    if not judge.is_fitted:
        print(f"{options.model} is not the default model, so its verdicts are taken without the fitted weights.")
    columns = ["nli", *(["copy_rate", "unsupported_entities"] if options.plain else [])]
    extended = with_plain_metrics if options.plain else list

    def sample(name: str, split: str) -> list[dict]:
        rows = read_split(options.data, name, split)
        return random.Random(0).sample(rows, min(options.sample, len(rows))) if options.sample else rows

    for name in [options.only] if options.only else FILES:
        if not (rows := sample(name, options.split)):
            continue
        seconds, results = timed(lambda: list((checked_by_sentence if name == "tofueval" else checked)(judge, rows)))  # noqa: B023
        if name == "qags":
            for origin, group in by_origin(extended(results)).items():
                for column in columns:
                    correlation = spearmanr([row[column] for row in group], [row["score"] for row in group])[0]
                    print(f"qags {origin}, {column}: Spearman {correlation:.3f}, n = {len(group)}")
        else:
            show_rates(f"{name}, by sentence" if name == "tofueval" else name, results)
        if name == "aggrefact":
            results = extended(results)
            validation = results if options.split == "val" else extended(checked(judge, sample(name, "val")))
            for column in columns:
                show_own_thresholds(column, validation, results)
        print(f"  {seconds / len(rows):.2f} s a summary", flush=True)


if __name__ == "__main__":
    main()
