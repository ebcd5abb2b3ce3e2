"""How much a trained FES model's questions reach its decoder, on a run's validation documents.

The run needs `evaluate: [validation]` and `fes_oracle`.
"""

import argparse
from pathlib import Path
from statistics import fmean

import torch

from benchmarks.timing import show
from pipeline_steps.config.decoding import DecodingSettings
from pipeline_steps.guidance.examples import summarizer_example, target_tokens
from pipeline_steps.guidance.rows import guided_rows
from pipeline_steps.guidance.window import WindowReader
from pipeline_steps.models.likelihood import token_log_probs
from pipeline_steps.models.summarizer import SummarizerModel
from pipeline_steps.models.transformer import Encoded
from pipeline_steps.summarizing.writer import Writer
from pipeline_steps.tables import Row


def read_examples(run: Path, pairs: str, model: SummarizerModel, reader: WindowReader) -> list[Row]:
    documents, entities, selected = (run / table / "validation" for table in ("documents", "entities", pairs))
    rows = guided_rows(model.settings, documents, ["id", "document", "summary"], entities, selected)
    return [summarizer_example(row, reader) | {"target": target_tokens(reader, row["summary"])} for row in rows]


def likelihood_loss(logits: torch.Tensor, example: Row) -> float:
    return -token_log_probs(logits, [example["target"]])[0].sum().item()


def measure(model: SummarizerModel, example: Row, source: Encoded, wanted: list[int]) -> tuple[float, float]:
    """`Ls`, and the share of the guided heads' attention that falls on the `wanted` entities."""
    attended = []
    hooks = [branch.register_forward_hook(lambda _, __, out: attended.append(out[1])) for branch in model.fes.branches]
    logits, _ = model.teacher_force([example], source)
    for hook in hooks:
        hook.remove()
    mass = torch.cat(attended)[:, : model.settings.guided_heads].sum((0, 1))
    return likelihood_loss(logits, example), (mass[wanted].sum() / mass.sum()).item()


@torch.inference_mode()
def compare(run: Path, name: str) -> None:
    writer = Writer(run / "models" / name, DecodingSettings(precision="fp32"))
    model = writer.beam.model
    chosen, oracle = (read_examples(run, pairs, model, writer.reader) for pairs in ("qa_pairs", "qa_pairs_oracle"))
    found: dict[str, list[tuple[float, float]]] = {}
    for index, best in enumerate(oracle):
        if not best["entities"]:
            continue
        source, wanted = model.encode([best]), best["answers"]
        foreign = best | {
            "questions": oracle[index - 1]["questions"],
            "answers": [0] * len(oracle[index - 1]["answers"]),
        }
        for label, example in {"oracle's": best, "extractor's": chosen[index], "another document's": foreign}.items():
            found.setdefault(label, []).append(measure(model, example, source, wanted))
        plain = model.backbone.decode(model.backbone.shift_right([best["target"]]), source)
        loss = likelihood_loss(plain, best)
        found.setdefault("entity attention off; even share", []).append((loss, len(wanted) / len(best["entities"])))
    for label, values in found.items():
        losses, shares = zip(*values, strict=True)
        show(name, label, fmean(losses), 100 * fmean(shares))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    parser.add_argument("models", nargs="*", default=["fes"])
    options = parser.parse_args()
    show("model", "questions", "Ls", "% of guided attention on the oracle's answers")
    for name in options.models:
        compare(options.run, name)


if __name__ == "__main__":
    main()
