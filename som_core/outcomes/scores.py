"""How well predictions fit outcomes."""

import numpy as np

from som_core.arrays import Flags, Floats, run_starts
from som_core.outcomes.regression import Sample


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


def influences(predicted: Floats, outcome: Floats, *, is_rate: bool) -> Floats:
    """What each row adds to the AUC (DeLong) or to R². Their squares sum to its variance."""
    if not is_rate:
        size = abs(outcome - outcome.mean()).max()
        errors, spreads = (((outcome - each) / size) ** 2 for each in (predicted, outcome.mean()))
        return np.asarray((errors.sum() / spreads.sum() * spreads - errors) / spreads.sum())
    passed, cases = ranks(predicted), outcome > 0  # becomes: rows of the other side below it
    for side, sign in ((cases, 1), (~cases, -1)):
        passed[side] -= ranks(predicted[side])
        passed[side] = sign * (passed[side] - passed[side].mean())
    return np.asarray(passed / np.count_nonzero(cases) / np.count_nonzero(~cases))


def top_totals(predicted: Floats, outcome: Floats, counts: Floats) -> tuple[Floats, Floats]:
    """The outcome's total in so many rows from the top, and the last one's prediction.

    Rows that tie count with their mean, so that the table's order plays no part.
    """
    order = np.argsort(-predicted)
    ends = np.append(np.flatnonzero(run_starts(predicted[order])), len(order))
    totals = np.append(0, outcome[order].cumsum())[ends]
    return np.interp(counts, ends, totals), predicted[order[np.ceil(counts).astype(np.intp) - 1]]


def evidence(effect: Floats, others: Floats, sample: Sample) -> float:
    """The z-score with which an effect improves on the sum of the others."""
    scores, information = sample.working(others)
    centred = effect - np.average(effect, weights=information + 1e-12)
    noise = information * sample.dispersion(scores, information)
    return float(centred @ scores / max(float(centred**2 @ noise), 1e-30) ** 0.5)
