"""The margin `m_t` of a summarizer over the language model, on the reference's tokens."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa

from pipeline_steps.config.metrics import ScoringSettings
from pipeline_steps.report.analyses.ratios import ratio, with_interval
from pipeline_steps.tables import Row

BIN_EDGES = np.arange(-20, 21) / 20
MARGINS_SCHEMA = pa.schema(
    [
        ("system", pa.string()),
        ("upper_bound", pa.bool_()),
        ("tokens", pa.string()),  # all, entity or other
        ("count", pa.int64()),
        *with_interval("below_zero"),  # per cent
        *with_interval("mean"),
        ("histogram", pa.list_(pa.int64())),  # counts between BIN_EDGES
    ]
)


def summarize_margins(probes: Iterable[Row], settings: ScoringSettings, seed: int) -> list[Row]:
    """A row for each kind of token that occurs."""
    kinds: dict[str, list[np.ndarray]] = {"all": [], "entity": [], "other": []}
    for probe in probes:
        if probe["margins"]:
            margins, in_entity = np.array(probe["margins"]), np.array(probe["in_entity"])
            for kind, of_kind in zip(kinds, (margins, margins[in_entity], margins[~in_entity]), strict=True):
                kinds[kind].append(of_kind)
    rows = []
    for kind, documents in kinds.items():
        if sum(counts := list(map(len, documents))):
            histogram = np.histogram(np.concatenate(documents), BIN_EDGES)[0]
            rows.append(
                {"tokens": kind, "count": sum(counts), "histogram": histogram.tolist()}
                | ratio("below_zero", [100 * (of_kind < 0).sum() for of_kind in documents], counts, settings, seed)
                | ratio("mean", [of_kind.sum() for of_kind in documents], counts, settings, seed)
            )
    return rows
