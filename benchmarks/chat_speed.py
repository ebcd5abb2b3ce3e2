"""A chat model as a system, beside transformers' `generate` with the same prompts. Each has its own process."""

from collections.abc import Callable
from functools import partial

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from benchmarks.corpus import parser_with_corpus, read_documents
from benchmarks.timing import in_own_process, show, timed
from pipeline_steps.batching import map_by_length
from pipeline_steps.config.decoding import DecodingSettings
from pipeline_steps.summarizing.stock import CHAT_PROMPT, StockWriter

NEW_TOKENS = 64
Write = Callable[[list[str]], list[str]]


def ours(model: str, precision: str) -> Write:
    writer = StockWriter(model, DecodingSettings(max_length=NEW_TOKENS + 1, precision=precision))
    return lambda texts: [row["summary"] for row in writer.write([{"document": text} for text in texts])]


def transformers(name: str, batch_size: int) -> Write:
    model = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)
    tokenizer = AutoTokenizer.from_pretrained(name, padding_side="left")

    def generate(texts: list[str]) -> list[str]:
        turns = [[{"role": "user", "content": CHAT_PROMPT.format(document=text)}] for text in texts]
        inputs = tokenizer.apply_chat_template(turns, add_generation_prompt=True, padding=True, return_tensors="pt")
        outputs = model.generate(**inputs, max_new_tokens=NEW_TOKENS)
        return tokenizer.batch_decode(outputs[:, inputs["input_ids"].shape[1] :], skip_special_tokens=True)

    return lambda texts: map_by_length(generate, texts, len, 10**9, batch_size)


def measure(load: Callable[[], Write], texts: list[str]) -> list[tuple[float, list[str]]]:
    write = load()
    return [timed(write, texts[:1]), timed(write, texts)]


def main() -> None:
    parser = parser_with_corpus(__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-360M-Instruct")
    parser.add_argument("--documents", type=int, default=8)
    options = parser.parse_args()
    texts = [row["document"] for row in read_documents(options.corpus, options.documents)]
    contenders = {"generate": partial(transformers, options.model, len(texts))}
    contenders |= {f"faithsum {one}": partial(ours, options.model, one) for one in ("fp32", "fast")}
    show("", "seconds for one", f"seconds each of {len(texts)}", "equal to generate's")
    expected = None
    for name, load in contenders.items():
        (alone, _), (seconds, summaries) = in_own_process(measure, load, texts)
        expected = expected or summaries
        show(
            name,
            alone,
            seconds / len(texts),
            sum(a.split() == b.split() for a, b in zip(summaries, expected, strict=True)),
        )


if __name__ == "__main__":
    main()
