"""Means over a map's units and their neighbours."""

import numpy as np

from som_core.arrays import Floats, Indices
from som_core.fast.smoothing import Smoother
from som_core.lattice import Lattice
from som_core.neighbourhoods import gaussian

_RADIUS, _WIDE_RADIUS = 0.8, 2.5
_WIDE_WEIGHT, _OVERALL_WEIGHT = 1e-3, 1e-6  # They fill in where no row is near.
_ROWS_FOR_A_GUESS = 5
_PRIOR_ROWS = 1.0
_TOP_SHARE = 0.2
_MOST_LEVELS = 30


def _smoothed(totals: Floats, lattice: Lattice, radius: float) -> Floats:
    return Smoother(lattice, gaussian, np.arange(lattice.n_units)).smooth(totals, radius)


def unit_means(columns: Floats, winners: Indices, lattice: Lattice) -> Floats:
    """(n_units, n_columns), from (n_rows, n_columns) with blanks. Every unit gets a value."""
    hits = np.bincount(winners, minlength=lattice.n_units)
    sums, sizes = np.zeros((2, columns.shape[1], lattice.n_units))
    for at, column in enumerate(columns.T):
        sums[at], sizes[at] = np.bincount(winners, column, lattice.n_units), hits
        if np.isnan(sums[at]).any():
            known = ~np.isnan(column)
            sums[at] = np.bincount(winners[known], column[known], lattice.n_units)
            sizes[at] = np.bincount(winners[known], minlength=lattice.n_units)

    def spread(totals: Floats) -> Floats:
        near, wide = (_smoothed(totals, lattice, radius) for radius in (_RADIUS, _WIDE_RADIUS))
        overall = totals.mean(axis=1, keepdims=True)
        return np.asarray(near + _WIDE_WEIGHT * wide + _OVERALL_WEIGHT * overall)

    return np.ascontiguousarray((spread(sums) / np.maximum(spread(sizes), 1e-30)).T)


def guessing(levels: Indices, winners: Indices, lattice: Lattice) -> tuple[float, float]:
    """How well a row's level is guessed from the other rows on and around its unit.

    The AUC, and the lift in the fifth of the rows guessed likeliest. Both are means over the
    commonest levels, each against the rest. Of two levels, they are the rarer one's.
    """
    totals = np.bincount(levels)
    judged = np.argsort(-totals, kind="stable")[: min(np.count_nonzero(totals), _MOST_LEVELS)]
    judged = judged[1:] if len(judged) <= 2 else judged
    judged = judged[totals[judged] > 1]  # A row that is alone has none to be guessed from.
    if not len(judged):
        return 0.5, 1.0
    hits = np.bincount(winners, minlength=lattice.n_units)
    counts = np.array([np.bincount(winners[levels == it], minlength=len(hits)) for it in judged])
    radius = max(_RADIUS, (_ROWS_FOR_A_GUESS * len(hits) / len(levels) / (2 * np.pi)) ** 0.5)
    around, *near = _smoothed(np.vstack([hits, counts]).astype(float), lattice, radius)
    figures = []
    for own, cases in zip(counts, near, strict=True):
        # A row has a weight of 1 on its own unit, and is taken out again.
        prior, others = _PRIOR_ROWS * own.sum() / len(levels), around - 1 + _PRIOR_ROWS
        guesses = np.concatenate([cases - 1, cases]) + prior
        guesses /= np.tile(np.maximum(others, _PRIOR_ROWS), 2)
        figures.append(
            _auc_and_lift(guesses.round(9), np.append(own, 0 * own), np.append(own, hits - own))
        )
    auc, lift = np.mean(figures, axis=0).tolist()
    return auc, lift


def _auc_and_lift(guesses: Floats, cases: Indices, sizes: Indices) -> tuple[float, float]:
    """From the gains curve of groups of rows, each with one guess."""
    steps = np.unique(-guesses, return_inverse=True)[1]
    caught, rows = (np.append(0, np.bincount(steps, each).cumsum()) for each in (cases, sizes))
    others, caught = rows - caught, caught / caught[-1]
    auc = np.diff(others) @ (caught[1:] + caught[:-1]) / 2 / others[-1]
    return float(auc), float(np.interp(_TOP_SHARE * rows[-1], rows, caught) / _TOP_SHARE)
