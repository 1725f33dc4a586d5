"""How well predictions fit outcomes."""

import numpy as np

from som_core.arrays import Flags, Floats, run_starts
from som_core.outcomes.regression import Sample

_LEAST_SLOPE, _MOST_SLOPE = 0.05, 2.0
_CALIBRATION_STEPS = 12


def ranks(values: Floats) -> Floats:
    """From 0. Equal values share their mean rank."""
    order = values.argsort()
    starts = np.flatnonzero(run_starts(values[order]))
    sizes = np.diff(starts, append=len(values))
    ranked = np.empty(len(values))
    ranked[order] = (starts + (sizes - 1) / 2).repeat(sizes)
    return ranked


def correlation(first: Floats, second: Floats) -> float:
    """Pearson's, or 0 where one of the two does not vary."""
    first, second = (each / (abs(each).max() or 1) for each in (first, second))
    first, second = first - first.mean(), second - second.mean()
    return float(first @ second / max(np.sqrt((first @ first) * (second @ second)), 1e-30))


def auc(predicted: Floats, cases: Flags) -> float:
    """The chance that a case ranks above a row that is none (Mann and Whitney)."""
    n_cases = int(cases.sum())
    above = ranks(predicted)[cases].mean() - (n_cases - 1) / 2
    return float(above / (len(cases) - n_cases))


def r_squared(predicted: Floats, outcome: Floats) -> float:
    spread = abs(outcome - outcome.mean()).max()
    return float(1 - (((outcome - predicted) / spread) ** 2).mean() / (outcome / spread).var())


def top_totals(predicted: Floats, outcome: Floats, counts: Floats) -> tuple[Floats, Floats]:
    """The outcome's total in so many rows from the top, and the last one's prediction.

    Rows that tie count with their mean, so that the table's order plays no part.
    """
    order = np.argsort(-predicted)
    ends = np.append(np.flatnonzero(run_starts(predicted[order])), len(order))
    totals = np.append(0, outcome[order].cumsum())[ends]
    return np.interp(counts, ends, totals), predicted[order[np.ceil(counts).astype(np.intp) - 1]]


def calibration(sums: Floats, sample: Sample) -> tuple[float, float]:
    """Platt scaling: one intercept and one slope for all rows. It never changes their ranking."""
    design = np.array([np.ones(len(sums)), sums], float)
    line, prior = np.array([sample.baseline, 1.0]), np.diag([1e-9, 1.0])
    for step in range(_CALIBRATION_STEPS):
        scores, information = sample.working(line @ design)
        slope_is_free = step < _CALIBRATION_STEPS / 2 or _LEAST_SLOPE < line[1] < _MOST_SLOPE
        hessian = (
            (design * information) @ design.T + prior + np.diag([0, 0 if slope_is_free else 1e18])
        )
        change = np.linalg.solve(hessian, design @ scores - prior @ (line - [0, 1]))
        line += change / max(1, 2 * abs(change[1]), abs(change[0]))
        line[1] = np.clip(line[1], _LEAST_SLOPE, _MOST_SLOPE)
    return float(line[0]), float(line[1])


def evidence(effect: Floats, sums: Floats, sample: Sample) -> float:
    """The z-score with which an effect, which is part of the sums, improves on the rest of them."""
    scores, information = sample.working(sums - effect)
    centred = effect - np.average(effect, weights=information + 1e-12)
    noise = information * sample.dispersion(scores, information)
    return float(centred @ scores / max(float(centred**2 @ noise), 1e-30) ** 0.5)
