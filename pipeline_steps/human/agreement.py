"""Agreement between raters."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import combinations
from statistics import fmean

import numpy as np


def cohen_kappa(first: Sequence[int], second: Sequence[int], quadratic: bool = False) -> float | None:
    """None where chance alone would make the two agree."""
    values, codes = np.unique([*first, *second], return_inverse=True)
    observed = np.zeros((len(values), len(values)))
    np.add.at(observed, (codes[: len(first)], codes[len(first) :]), 1 / len(first))
    distance = values[:, None] - values
    penalty = distance**2 if quadratic else distance != 0
    by_chance = (np.outer(observed.sum(1), observed.sum(0)) * penalty).sum()
    return float(1 - (observed * penalty).sum() / by_chance) if by_chance else None


def mean_kappa(answers: Iterable[tuple[str, Hashable, int]], quadratic: bool = False) -> float | None:
    """Over every two raters, on what both rated. An answer is a rater, what they rated, and their value."""
    by_rater: dict[str, dict[Hashable, int]] = {}
    for rater, rated, value in answers:
        by_rater.setdefault(rater, {})[rated] = value
    kappas = []
    for first, second in combinations(by_rater.values(), 2):
        if shared := [rated for rated in first if rated in second]:
            kappas.append(cohen_kappa([first[x] for x in shared], [second[x] for x in shared], quadratic))
    defined = [kappa for kappa in kappas if kappa is not None]
    return fmean(defined) if defined else None
