"""`check` on a table of pairs, beside the same model reading the same inputs through transformers.

Our time is all of `check_all`: sentences, evidence, rules and the model. The peer's is the model's alone, on the
token sequences that ours read, sorted by length. Models are loaded before the clock starts.
"""

from collections.abc import Sequence
from functools import partial
from statistics import fmean
from unittest.mock import patch

import torch
from tokenizers import Encoding
from transformers import AutoModelForSequenceClassification

from benchmarks.corpus import parser_with_corpus, read_documents
from benchmarks.timing import in_own_process, show, timed
from faithsum import check_all
from pipeline_steps.batching import map_by_length
from pipeline_steps.checking.classifier import SupportClassifier
from pipeline_steps.checking.pretrained import padded
from pipeline_steps.checking.verdicts import Verdict
from pipeline_steps.config.metrics import NliSettings
from pipeline_steps.config.precision import Precision
from pipeline_steps.hub import locate
from pipeline_steps.tables import Row


def ours(rows: list[Row], precision: Precision) -> tuple[float, list[Verdict], list[list[int]]]:
    """With the sequences that the model read. The last row warms up."""
    check = partial(check_all, precision=precision)
    check(rows[-1:])
    read, judge = [], SupportClassifier._judge

    def recording(classifier: SupportClassifier, batch: Sequence[Encoding]) -> object:
        read.extend(pair.ids for pair in batch)
        return judge(classifier, list(batch))

    with patch.object(SupportClassifier, "_judge", recording):
        seconds, checked = timed(check, rows[:-1])
    return seconds, [sentence for summary in checked for sentence in summary.sentences], read


@torch.inference_mode()
def transformers(sequences: list[list[int]], tokens_per_batch: int) -> float:
    model = AutoModelForSequenceClassification.from_pretrained(locate(NliSettings.model), dtype=torch.float32)

    def logits(batch: list[list[int]]) -> torch.Tensor:
        inputs = padded(batch, model.config.pad_token_id, model.device)
        return model(inputs, inputs != model.config.pad_token_id).logits

    logits(sequences[:1])
    return timed(map_by_length, logits, sequences, len, tokens_per_batch)[0]


def main() -> None:
    parser = parser_with_corpus(__doc__)
    parser.add_argument("--pairs", type=int, default=100)
    parser.add_argument("--peer-batches", type=int, nargs="*", default=[512, 2048], help="in tokens")
    options = parser.parse_args()
    rows = read_documents(options.corpus, options.pairs + 1)
    seconds, exact, read = in_own_process(ours, rows, "fp32")
    show(f"{options.pairs} pairs, {len(read)} sequences, {sum(map(len, read))} tokens", "seconds")
    show("faithsum fp32", seconds)
    seconds, rough, _ = in_own_process(ours, rows, "fast")
    changed = sum(a.verdict != b.verdict for a, b in zip(exact, rough, strict=True))
    shift = fmean(abs(a.score - b.score) for a, b in zip(exact, rough, strict=True))
    show("faithsum fast", seconds, f"{changed} of {len(exact)} verdicts changed, and a score by {shift:.3f} on average")
    for size in options.peer_batches:
        show(f"transformers, {size} tokens a batch", in_own_process(transformers, read, size))


if __name__ == "__main__":
    main()
