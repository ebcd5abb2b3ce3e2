"""Training beside `Seq2SeqTrainer`: the same documents, effective batch and precision.

Each contender has its own process, for its peak memory. The first step is not timed.
"""

import resource
from collections.abc import Callable
from typing import Any

from benchmarks.corpus import fes_examples, parser_with_corpus
from benchmarks.peers import our_steps, seq2seq_trainer_steps
from benchmarks.timing import in_own_process, show
from pipeline_steps.config.model import PAPER, PLAIN, FesSettings
from pipeline_steps.models.checkpoints import load_pretrained


def measure(steps: Callable[..., list[float]], model: str, *arguments: Any) -> tuple[float, float]:
    """Seconds a step, and gigabytes at the peak."""
    ends = steps(load_pretrained(model), *arguments)
    return (ends[-1] - ends[0]) / (len(ends) - 1), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def main() -> None:
    parser = parser_with_corpus(__doc__)
    parser.add_argument("--model", default="facebook/bart-base")
    parser.add_argument("--batch-size", type=int, default=8)
    parser.add_argument("--steps", type=int, default=2)
    parser.add_argument("--trainer-batches", type=int, nargs="*", default=[1, 8])
    parser.add_argument("--bf16", action="store_true")
    options = parser.parse_args()
    examples = fes_examples(options.corpus, options.batch_size * (options.steps + 1), options.model)
    contenders: list[tuple[str, Any, Any]] = [
        ("faithsum baseline", our_steps, PLAIN),
        ("faithsum fes", our_steps, FesSettings()),
        ("faithsum fes_paper", our_steps, PAPER),
        *((f"Seq2SeqTrainer, {size} a pass", seq2seq_trainer_steps, size) for size in options.trainer_batches),
    ]
    show("trainer", "documents a second", "peak GB")
    for name, steps, choice in contenders:
        arguments = steps, options.model, examples, options.batch_size, choice, options.bf16
        seconds, memory = in_own_process(measure, *arguments)
        show(name, options.batch_size / seconds, memory)


if __name__ == "__main__":
    main()
