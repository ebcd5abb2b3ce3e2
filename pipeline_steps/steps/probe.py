from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa

from pipeline_steps.config.decoding import DecodingSettings
from pipeline_steps.config.guidance import EntitySettings
from pipeline_steps.decoding.inference import documents_per_block
from pipeline_steps.decoding.summarizer import BeamSummarizer
from pipeline_steps.errors import UserError
from pipeline_steps.guidance.examples import in_model_order, summarizer_example, target_text
from pipeline_steps.guidance.rows import guided_rows, require_guidance
from pipeline_steps.guidance.window import WindowReader
from pipeline_steps.models.folder import read_record
from pipeline_steps.progress import in_blocks
from pipeline_steps.report.analyses.answers import ANSWER, judge_answer
from pipeline_steps.report.analyses.probe import overlaps, probe
from pipeline_steps.steps.runner import run_step
from pipeline_steps.tables import Provenance, Row, count_rows, write_table
from pipeline_steps.text.spacy_models import load_spacy_model

SCHEMA = pa.schema(
    [
        ("id", pa.string()),
        ("answers", pa.list_(ANSWER)),
        ("tokens", pa.list_(pa.string())),
        ("margins", pa.list_(pa.float32())),
        ("in_entity", pa.list_(pa.bool_())),
    ]
)


def main(
    documents: Path,
    model: Path,
    output: Path,
    entity_settings: EntitySettings,
    provenance: Provenance,
    entities: Path | None = None,
    qa_pairs: Path | None = None,
    lm_probs: Path | None = None,
) -> None:
    """Let a trained model answer its questions and, given --lm-probs, measure its margins."""
    limits = read_record(model, "train_summarizer").settings["model"]
    sources = WindowReader(str(model), limits["max_source_tokens"])
    targets = WindowReader(str(model), limits["max_target_tokens"])
    # In fp32 everywhere: bf16 would round small margins to zero.
    network = BeamSummarizer.load(model, DecodingSettings(precision="fp32")).model
    rows = guided_rows(documents, ["document", "summary"], entities, lm_probs, qa_pairs=qa_pairs)

    def example(row: Row) -> Row:
        return summarizer_example(require_guidance(row, network.settings), sources) | (
            {"target": row["token_ids"]} if lm_probs else {}
        )

    def answers(row: Row, choices: list[int]) -> list[Row]:
        if not choices:
            return []
        inside, pairs = in_model_order(row, sources.read(row["document"]))
        texts = [row["candidates"][index]["text"] for index in inside]
        return [
            judge_answer(pair["question"], texts[inside.index(pair["candidate"])], choice, texts)
            for pair, choice in zip(pairs, choices, strict=True)
        ]

    def margins(row: Row, probabilities: list[float]) -> Row:
        """Of the tokens that are text: those that open and close a summary are left out."""
        if not (lm_probs and row["summary"]):
            return {"tokens": [], "margins": [], "in_entity": []}
        text = target_text(row["summary"])
        target = targets.read(text)
        if target.tokens != row["token_ids"]:
            raise UserError(f"{lm_probs} has other tokens. Make it with this backbone and max_target_tokens.")
        spans = list(zip(target.starts, target.ends, strict=True))
        named = load_spacy_model(entity_settings.spacy_model)(text[: target.end], disable=["parser"]).ents
        places = range(target.first_word, target.first_word + len(spans))
        return {
            "tokens": [text[start:end] for start, end in spans],
            "margins": [probabilities[place] - row["probabilities"][place] for place in places],
            "in_entity": overlaps(spans, [(entity.start_char, entity.end_char) for entity in named]),
        }

    def probes() -> Iterator[Row]:
        for block in in_blocks(rows, documents_per_block(), count_rows(documents)):
            for row, found in zip(block, probe(network, list(map(example, block))), strict=True):
                judged = answers(row, found["choices"])
                yield {"id": row["id"], "answers": judged, **margins(row, found["probabilities"])}

    write_table(output, probes(), SCHEMA, provenance)


if __name__ == "__main__":
    run_step(main)
