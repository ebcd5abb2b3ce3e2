from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import torch

from pipeline_steps.batching import map_by_length
from pipeline_steps.decoding.inference import for_inference
from pipeline_steps.guidance.examples import target_tokens
from pipeline_steps.guidance.window import WindowReader
from pipeline_steps.models.checkpoints import adopt, load_pretrained
from pipeline_steps.models.folder import read_record
from pipeline_steps.models.language_model import LanguageModel
from pipeline_steps.progress import in_blocks
from pipeline_steps.steps.runner import run_step
from pipeline_steps.tables import Provenance, Row, count_rows, read_rows, write_table

SCHEMA = pa.schema(
    [("id", pa.string()), ("token_ids", pa.list_(pa.int32())), ("probabilities", pa.list_(pa.float32()))]
)
TOKENS_PER_PASS = 2048  # each has a logit for every word


def main(documents: Path, lm: Path, output: Path, provenance: Provenance) -> None:
    """Store the language model's probability of each reference token."""
    reader = WindowReader(str(lm), read_record(lm, "train_lm").settings["max_target_tokens"])
    model = for_inference(LanguageModel(adopt(load_pretrained(lm))), "fp32")

    @torch.inference_mode()
    def probabilities(targets: list[list[int]]) -> tuple[torch.Tensor, ...]:
        return model.log_probs(targets).exp().cpu().split([len(target) for target in targets])

    def rows() -> Iterator[Row]:
        for block in in_blocks(read_rows(documents, ["id", "summary"]), 256, count_rows(documents)):
            targets = [target_tokens(reader, row["summary"] or "") for row in block]
            found = map_by_length(probabilities, targets, len, TOKENS_PER_PASS)
            for row, target, token_probabilities in zip(block, targets, found, strict=True):
                yield {"id": row["id"], "token_ids": target, "probabilities": token_probabilities.tolist()}

    write_table(output, rows(), SCHEMA, provenance)


if __name__ == "__main__":
    run_step(main)
