"""How much of a summary is lifted from its document, and how long it is."""

from collections.abc import Iterator, Sequence

from pipeline_steps.metrics.examples import Example
from pipeline_steps.text.words import words


def ngrams(tokens: Sequence[str], n: int) -> Iterator[tuple[str, ...]]:
    return zip(*(tokens[i:] for i in range(n)), strict=False)


def novel_share(summary: Sequence[str], document: Sequence[str], n: int) -> float:
    """The share of the summary's n-grams that the document lacks. A shorter summary is its own n-gram."""
    n = min(n, len(summary))
    grams = list(ngrams(summary, n))
    novel = set(grams).difference(ngrams(document, n))
    return sum(gram in novel for gram in grams) / len(grams) if grams else 0.0


def copy_rate(summary: Sequence[str], document: Sequence[str]) -> float:
    return 100 - 100 * novel_share(summary, document, 3) if summary else 0.0


def is_document(summary: str, document: str) -> bool:
    """Whether the two differ only in spacing."""
    return "".join(summary.split()) == "".join(document.split())


def measure_copying(examples: Sequence[Example]) -> list[dict[str, float]]:
    rows = []
    for example in examples:
        summary, document = words(example.summary), words(example.document)
        row = {f"novel_{n}grams": 100 * novel_share(summary, document, n) for n in (1, 2, 3)}
        rows.append(row | {"copy_rate": copy_rate(summary, document)})
    return rows


def measure_length(examples: Sequence[Example]) -> list[dict[str, float]]:
    """Punctuation that stands alone, as in tokenized text, is no word."""
    return [{"length": float(sum(1 for w in e.summary.split() if words(w)))} for e in examples]
