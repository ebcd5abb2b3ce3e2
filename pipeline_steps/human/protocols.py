"""The two papers' human evaluations: what a rater is shown and asked, and the key that unblinds it."""

from dataclasses import dataclass
from typing import Literal

import pyarrow as pa

ProtocolName = Literal["pairwise", "ratings"]
KEY_FILE, SHEETS_FOLDER = "key.parquet", "sheets"
# The brackets keep these apart from any system's name.
REFERENCE, TRAP = "(reference)", "(trap)"
# A row is one item of one rater's sheet. In a pairwise item, `side` is where `system` stands.
KEY_SCHEMA = pa.schema([(name, pa.string()) for name in ("item", "rater", "id", "system", "baseline", "side")])


@dataclass(frozen=True)
class Protocol:
    texts: tuple[str, ...]  # the columns that a rater reads
    aspects: dict[str, str]  # those to fill in, each with its question
    choices: tuple[str, ...]
    task: str
    remarks: tuple[str, ...] = ()  # columns of free text


PROTOCOLS: dict[ProtocolName, Protocol] = {
    "pairwise": Protocol(
        texts=("summary_a", "summary_b"),
        aspects={
            "informativeness": "Which summary tells more of what matters in the document?",
            "factual_consistency": "Which summary keeps closer to the document's facts?",
        },
        choices=("A", "B", "tie"),
        task=(
            "Read each document, then each pair of summaries under it. Answer A, B or tie. Copy any wrong "
            "words into the error columns: intrinsic if they distort the document, and extrinsic if they "
            "add to it."
        ),
        remarks=("intrinsic_errors_a", "extrinsic_errors_a", "intrinsic_errors_b", "extrinsic_errors_b"),
    ),
    "ratings": Protocol(
        texts=("summary",),
        aspects={
            "informativity": "How much of what matters in the document does the summary tell?",
            "conciseness": "Is it clear, with nothing said twice or without need?",
            "readability": "Is it fluent and grammatical?",
        },
        choices=("1", "2", "3", "4", "5"),
        task="Read each document, then rate every summary under it from 1 (worst) to 5 (best).",
    ),
}
