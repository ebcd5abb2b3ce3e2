"""Whether the quick beam search writes the same: fp32 against `generate`, and `fast` against fp32 by its scores."""

from benchmarks.beam_search import ours, transformers
from benchmarks.corpus import parser_with_corpus, read_documents
from benchmarks.timing import show
from faithsum import score
from pipeline_steps.config.decoding import DEFAULT_CHECKPOINT
from pipeline_steps.guidance.window import WindowReader


def main() -> None:
    parser = parser_with_corpus(__doc__)
    parser.add_argument("--model", default=DEFAULT_CHECKPOINT)
    parser.add_argument("--documents", type=int, default=200)
    parser.add_argument("--compared", type=int, default=100, help="how many of them `generate` also summarizes")
    options = parser.parse_args()
    rows, reader = read_documents(options.corpus, options.documents), WindowReader(options.model, 1024)
    sources = [reader.read(row["document"]).tokens for row in rows]

    found = {}
    show("precision", "ROUGE-1", "ROUGE-2", "ROUGE-L", "nli", "equal to fp32")
    for precision in ("fp32", "fast"):
        found[precision] = tokens = ours(options.model, precision)(sources)
        texts = ([row[name] for row in rows] for name in ("summary", "document"))
        scores = score(reader.tokenizer.batch_decode(tokens, True), *texts, metrics="rouge,nli")
        equal = sum(a == b for a, b in zip(tokens, found["fp32"], strict=True))
        show(precision, *(scores[name] for name in ("rouge1", "rouge2", "rougeL", "nli")), f"{equal} of {len(rows)}")

    expected = transformers(options.model, 4)(sources[: options.compared])
    differing = [(a, b) for a, b in zip(found["fp32"], expected, strict=False) if a != b]
    show("equal to generate's, token for token", f"{len(expected) - len(differing)} of {len(expected)}")
    for pair in differing:
        show(*reader.tokenizer.batch_decode(pair, True))


if __name__ == "__main__":
    main()
