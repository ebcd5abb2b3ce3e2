"""How much a trained FES model's pairs reach its decoder, and which of them should, on a run's validation documents.

The run needs `evaluate: [validation]` and `fes_oracle`.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

import torch
from scipy.stats import ttest_rel

from benchmarks.timing import show
from faithsum import score
from pipeline_steps.config.decoding import DecodingSettings
from pipeline_steps.guidance.examples import in_model_order, target_tokens
from pipeline_steps.guidance.rows import guided_rows
from pipeline_steps.models.likelihood import token_log_probs
from pipeline_steps.report.analyses.probe import probe
from pipeline_steps.summarizing.seq2seq import Seq2SeqWriter
from pipeline_steps.tables import Row, read_provenance, shard_files

ORACLE = "the oracle's"


def read_guided(run: Path, pairs: str) -> list[Row]:
    documents, *tables, selected = (
        run / name / "validation" for name in ("documents", "entities", "answer_ranks", pairs)
    )
    return [row for row in guided_rows(documents, ["document", "summary"], *tables, qa_pairs=selected) if row["pairs"]]


def answered_by_the_model(writer: Seq2SeqWriter, examples: list[Row]) -> list[Row]:
    """With the entities that the QA head picks in place of the pairs' answers."""
    found = probe(writer.beam.model, examples)
    return [example | {"answers": result["choices"]} for example, result in zip(examples, found, strict=True)]


def guidances(run: Path, writer: Seq2SeqWriter) -> Iterator[tuple[str, list[Row], list[Row]]]:
    """Each kind's name, rows and examples."""
    oracle, predicted = ({row["id"]: row for row in read_guided(run, name)} for name in ("qa_pairs_oracle", "qa_pairs"))
    rows = [row for name, row in predicted.items() if name in oracle]
    best, chosen = [writer.read(oracle[row["id"]]) for row in rows], list(map(writer.read, rows))
    yield "none", rows, [example | {"confidences": [0.0] * len(example["answers"])} for example in chosen]
    yield ORACLE, rows, best
    yield "the extractor's selected answers", rows, chosen
    yield "the QA head's answers to those questions", rows, answered_by_the_model(writer, chosen)

    everything = []
    for row, example in zip(rows, chosen, strict=True):
        inside, _ = in_model_order(row, writer.reader.read(row["document"]))
        probabilities = [row["candidate_scores"][index] for index in inside]
        questions = example["questions"][:1] * len(inside)  # only the answers steer
        everything.append(
            example | {"questions": questions, "answers": range(len(inside)), "confidences": probabilities}
        )
    yield "the extractor's probability of every candidate", rows, everything

    foreign = [
        example
        | {name: other[name] for name in ("questions", "confidences")}
        | {"answers": [0] * len(other["answers"])}
        for example, other in zip(best, [*best[1:], best[0]], strict=True)
    ]
    yield "another article's questions, answered by the QA head", rows, answered_by_the_model(writer, foreign)


def likelihood_loss(writer: Seq2SeqWriter, row: Row, example: Row) -> float:
    target = target_tokens(writer.reader, row["summary"])[:160]
    logits, _ = writer.beam.model.teacher_force([example | {"target": target}])
    return -token_log_probs(logits, [target])[0].sum().item()


@torch.inference_mode()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    parser.add_argument("system", nargs="?", default="fes", help="one that is named as its model is")
    options = parser.parse_args()
    made = read_provenance(shard_files(options.run / "summaries_validation" / options.system)[0])
    writer = Seq2SeqWriter(options.run / "models" / options.system, DecodingSettings(**made.settings["settings"]))
    losses, rouge = {}, {}
    for name, rows, examples in guidances(options.run, writer):
        losses[name] = [likelihood_loss(writer, row, example) for row, example in zip(rows, examples, strict=True)]
        summaries = [found[0]["summary"] for found in writer.best(examples, 1)]
        rouge[name] = score(summaries, [row["summary"] for row in rows])["rouge1"]
    show("pairs", "Ls", "p against the oracle's", "ROUGE-1")
    for name, own in losses.items():
        show(name, fmean(own), f"{ttest_rel(own, losses[ORACLE]).pvalue:.1g}" if name != ORACLE else "", rouge[name])


if __name__ == "__main__":
    main()
