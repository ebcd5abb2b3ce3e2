"""From unblinded answers to a row for each system and aspect."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from pipeline_steps.config.metrics import ScoringSettings
from pipeline_steps.human.agreement import mean_kappa
from pipeline_steps.human.protocols import PROTOCOLS, TRAP, ProtocolName
from pipeline_steps.metrics.statistics import bootstrap_intervals, paired_t_test
from pipeline_steps.tables import Row

TRAP_INFORMATIVITY = 3  # a rater who gives the trap this much did not read the document
OUTCOMES = {"win": 1, "tie": 0, "loss": -1}


def _schema(*measures: str) -> pa.Schema:
    names = [("system", pa.string()), ("aspect", pa.string()), ("upper_bound", pa.bool_())]
    counts = [("documents", pa.int64()), ("answers", pa.int64())]
    return pa.schema([*names, *counts, *((name, pa.float64()) for name in (*measures, "kappa"))])


RESULT_SCHEMAS: dict[ProtocolName, pa.Schema] = {
    "pairwise": _schema(*OUTCOMES, "p_value"),
    "ratings": _schema("mean", "low", "high"),
}


class Screened(NamedTuple):
    kept: list[Row]
    trapped: dict[str, int]  # how many traps caught each rater
    left_out: list[str]  # raters
    unchecked: int  # sets of ratings whose trap has no informativity


def screen(answers: Sequence[Row], traps_allowed: int) -> Screened:
    """A rater's ratings of a document count if they passed its trap, and fell for few enough others."""
    traps = {
        (row["rater"], row["id"]): int(row["informativity"]) < TRAP_INFORMATIVITY
        for row in answers
        if row["system"] == TRAP and "informativity" in row
    }
    trapped = Counter(rater for (rater, _), passed in traps.items() if not passed)
    left_out = [rater for rater, times in trapped.items() if times > traps_allowed]
    real = [row for row in answers if row["system"] != TRAP and row["rater"] not in left_out]
    kept = [row for row in real if traps.get((row["rater"], row["id"]))]
    return Screened(kept, dict(trapped), left_out, len({(row["rater"], row["id"]) for row in real} - set(traps)))


def tally(name: ProtocolName, answers: Sequence[Row], systems: Sequence[str]) -> Iterator[Row]:
    """Kappa is the aspect's, over all systems."""
    for aspect in PROTOCOLS[name].aspects:
        valued = [(row, _value(row, aspect)) for row in answers if aspect in row]
        kappa = mean_kappa(((r["rater"], (r["id"], r["system"]), v) for r, v in valued), name == "ratings")
        for system in systems:
            by_document: dict[str, list[int]] = {}
            for row, value in valued:
                if row["system"] == system:
                    by_document.setdefault(row["id"], []).append(value)
            if not by_document:
                continue
            values = [value for ratings in by_document.values() for value in ratings]
            means = np.array([fmean(ratings) for ratings in by_document.values()])
            result: Row = {
                "system": system,
                "aspect": aspect,
                "documents": len(means),
                "answers": len(values),
            }
            if name == "pairwise":
                result |= {outcome: 100 * values.count(value) / len(values) for outcome, value in OUTCOMES.items()}
                result["p_value"] = paired_t_test(means)
            else:
                [(low, high)] = bootstrap_intervals(means[None], ScoringSettings(), seed=0)
                result |= {"mean": float(means.mean()), "low": low, "high": high}
            yield result | {"kappa": kappa}


def _value(row: Row, aspect: str) -> int:
    if not row["side"]:
        return int(row[aspect])
    return OUTCOMES["tie" if row[aspect] == "tie" else "win" if row[aspect] == row["side"] else "loss"]
