"""Every feature through the rule, the command and Python, on one document and on many, in seconds.

Run it where `make demo` has run: it takes the demo's models from the store. A rule's time is that of the whole
`snakemake` call, and a command's is from start to exit. Python's is of the call alone, once its model is loaded.
"""

import re
import subprocess
import sys
import tempfile
import uuid
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import yaml

import faithsum
from benchmarks import saved_as
from benchmarks.corpus import parser_with_corpus, read_documents
from benchmarks.timing import in_own_process, show, timed
from pipeline_steps.config.decoding import DEFAULT_CHECKPOINT
from pipeline_steps.config.loading import DEMO_CORPUS
from pipeline_steps.config.metrics import NliSettings
from pipeline_steps.tables import Row

CHAT = "HuggingFaceTB/SmolLM2-360M-Instruct"
RESULTS = "results/features"
STAND_INS = {
    "factcc": {"model": NliSettings.model},
    "questeval": dict.fromkeys(("question_model", "answer_model"), "google/flan-t5-base"),
}
BRIEF_RANKING = {"candidates": {"share": 0.05, "samples": 2}, "validation_documents": 1, "training": {"steps": 1}}
Call = Callable[[list[Row], Path], object]


@dataclass
class Feature:
    name: str
    many: int
    target: str | None  # of Snakemake, under the run's folder
    keys: dict[str, Any]  # of the config
    command: list[str] | None  # the input's path follows
    load: Callable[[], Call] | None
    suffix: str = "jsonl"
    words: int | None = None  # the demo's models read 256 tokens, and only the rule stops there


def summarizer(model: str, faithful: bool, max_length: int | None) -> Call:
    loaded = faithsum.Summarizer(model, faithful=faithful, max_length=max_length)
    return lambda rows, _: list(loaded.summarize_all(row["document"] for row in rows))


def scorer(metric: str) -> Call:
    def score(rows: list[Row], _: Path) -> object:
        texts = ([row[name] for row in rows] for name in ("summary", "reference", "document"))
        return faithsum.score(*texts, metrics=metric, settings=STAND_INS)

    return score


def checker() -> Call:
    return lambda rows, _: faithsum.check_all(rows)


def reader() -> Call:
    return lambda _, folder: list(map(faithsum.read_document, folder.iterdir()))


def writing(name: str, many: int, model: str, faithful: bool = False, max_length: int | None = None) -> Feature:
    is_trained = model.startswith(RESULTS)
    system = {"base": Path(model).name} if is_trained else {"checkpoint": model}
    system["settings"] = {"decoding": {"faithful": faithful, "max_length": max_length}}
    keys = {"systems": ["timed"], "custom_systems": {"timed": system}}
    command = ["summarize", "--model", model, "--faithful" if faithful else "--no-faithful"]
    command += ["--max-length", str(max_length)] if max_length else []
    load = partial(summarizer, model, faithful, max_length)
    return Feature(name, many, "summaries/timed", keys, command, load, words=150 if is_trained else 500)


def features(scratch: Path) -> Iterator[Feature]:
    yield writing("summarize", 6, DEFAULT_CHECKPOINT, faithful=True)
    yield writing("fes", 12, f"{RESULTS}/models/fes")
    yield writing("baseline_ranked", 12, f"{RESULTS}/models/baseline_ranked")
    yield writing("chat", 3, CHAT, max_length=64)
    yield Feature("check", 12, None, {}, ["check"], checker)
    (config := scratch / "scoring.yaml").write_text(yaml.safe_dump({"scoring": STAND_INS}))
    sizes = dict.fromkeys(("rouge", "pyrouge", "copying", "length"), 1000) | {"entities": 200}
    for metric, many in (sizes | {"nli": 12, "bertscore": 24, "factcc": 4, "questeval": 2}).items():
        keys = {"systems": ["given"], "metrics": [metric], "scoring": STAND_INS}
        command = ["score", "--json", "--metrics", metric, "--config", str(config)]
        words = 60 if metric == "questeval" else None
        yield Feature(metric, many, "scores/given", keys, command, partial(scorer, metric), words=words)
    for suffix in saved_as.TABLES:
        command = ["score", "--json", "--metrics", "length"]
        yield Feature(f".{suffix}", 1000, "documents/test", {"systems": ["lead3"]}, command, None, suffix)
    for suffix in saved_as.DOCUMENTS:
        yield Feature(f".{suffix}", 100, "documents/test", {"systems": ["lead3"]}, None, reader, suffix)


def run(*arguments: object) -> None:
    finished = subprocess.run([sys.executable, "-m", *map(str, arguments)], capture_output=True, text=True)
    assert finished.returncode == 0 or (arguments[1] == "check" and finished.returncode == 1), finished.stderr


def snakemake(scratch: Path, target: str, test: Path, keys: dict[str, Any]) -> None:
    data = DEMO_CORPUS | {"test": str(test), "summary_column": "summary"}
    config = {"name": Path(RESULTS).name, "preset": "demo", "data": data, "compute": {"shard_threads": None}}
    config |= {"ranking": BRIEF_RANKING, "custom_systems": {"given": {"outputs": str(scratch / "given.jsonl")}}}
    (file := scratch / "run.yaml").write_text(yaml.safe_dump(config | keys))
    run("snakemake", f"{RESULTS}/{target}", "--cores", "all", "--configfile", file)


def in_python(load: Callable[[], Call], inputs: list[tuple[list[Row], Path]]) -> list[float]:
    call = load()
    call(*inputs[0])
    return [timed(call, *given)[0] for given in inputs[1:]]


def measure(feature: Feature, rows: list[Row], scratch: Path) -> None:
    """Each reference is scored against its document's opening. New ids keep the store from knowing the results."""
    inputs, folder = [], scratch / feature.name.strip(".")
    for part, chosen in {"warm": rows[-1:], "one": rows[:1], "many": rows[1 : 1 + feature.many]}.items():
        texts = (re.split(r"(?<=\S) ", row["document"])[: feature.words] for row in chosen)
        chosen = [
            row | {"id": uuid.uuid4().hex, "document": " ".join(words), "reference": " ".join(words[:50])}
            for row, words in zip(chosen, texts, strict=True)
        ]
        (folder / part).mkdir(parents=True)
        inputs.append((chosen, saved_as.save(folder / part, feature.suffix, chosen)))

    def through_rule(chosen: list[Row], path: Path) -> float:
        saved_as.jsonl(scratch / "given.jsonl", [{"id": row["id"], "summary": row["summary"]} for row in chosen])
        return timed(snakemake, scratch, feature.target, path, feature.keys)[0]

    columns = [
        feature.target and [through_rule(*given) for given in inputs[1:]],
        feature.command and [timed(run, "faithsum", *feature.command, path)[0] for _, path in inputs[1:]],
        feature.load and in_own_process(in_python, feature.load, inputs),
    ]
    show(feature.name, feature.many, *(", ".join(f"{x:.3g}" for x in column or ()) for column in columns))


def main() -> None:
    parser = parser_with_corpus(__doc__)
    parser.add_argument("--only", default="", help="time the features whose names match this regular expression")
    options = parser.parse_args()
    rows = read_documents(options.corpus, 1002)
    show("feature", "many", "rule", "command", "Python")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        for feature in (feature for feature in features(scratch) if re.search(options.only, feature.name)):
            if feature.name in ("fes", "baseline_ranked"):  # training is not timed
                keys = {"systems": [feature.name], "custom_systems": {}}
                snakemake(scratch, f"models/{feature.name}", Path(DEMO_CORPUS["test"]), keys)
            measure(feature, rows, scratch)


if __name__ == "__main__":
    main()
