"""Columns that restate an outcome. A column that merely predicts it well is none of these."""

import numpy as np

from som_core.arrays import Flags, Floats, Indices
from som_core.outcomes.scores import correlation, ranks
from som_core.segments.scores import cross_table

_SLIPS, _SLIPS_IN_A_COPY = 0.02, 0.1  # rows that may disagree, for each row of the rarer side
_LEAST_FILLED = 0.3  # of the cases, in a column that only cases have
_MOST_CASES = 0.6  # of the rows, for such a column to stand out
_BEYOND_CHANCE = 8  # rows that chance would have put on the wrong side
_NO_GAP = 0.25  # standard deviations
_MANY_CASES = 100
_NEAR_COPY, _SAME_ORDER = 0.99, 0.9  # correlations
_RANKED_ROWS, _ENOUGH_ROWS = 2000, 20


def levels_restate(levels: Indices, cases: Flags) -> bool:
    """Whether each row's level, from 0, tells if it is a case. A level of one row tells nothing."""
    counts = cross_table(levels, cases.astype(np.intp), (int(levels.max()) + 1, 2))
    sizes, rarer = counts.sum(axis=1), int(counts.sum(axis=0).argmin())
    wrong = counts.min(axis=1).sum() + counts[sizes == 1, rarer].sum()
    slips = _SLIPS_IN_A_COPY if np.count_nonzero(sizes) <= 2 else _SLIPS
    return bool(wrong <= slips * counts[:, rarer].sum())


def filled_for_cases(filled: Flags, cases: Flags) -> bool:
    """Whether a column has an entry only once the event has happened, or only if it has not."""
    n_rows, n_filled = len(cases), np.count_nonzero(filled)
    if not 0 < n_filled < n_rows:
        return False
    for side in (cases, ~cases):
        n_side, both = np.count_nonzero(side), np.count_nonzero(filled & side)
        by_chance = n_filled * (1 - n_side / n_rows)
        is_telling = n_side <= _MOST_CASES * n_rows and by_chance >= _BEYOND_CHANCE
        if is_telling and both >= _LEAST_FILLED * n_side and n_filled - both <= _SLIPS * by_chance:
            return True
    return levels_restate(filled.astype(np.intp), cases)


def is_cut_from(values: Floats, cases: Flags) -> bool:
    """Whether the cases are exactly the rows on one side of a threshold.

    In a small table, two kinds of thing may well lie apart. They then leave a gap, and a cut none.
    """
    known = ~np.isnan(values)
    inside, outside = values[known & cases], values[known & ~cases]
    fewer = min(len(inside), len(outside))
    if fewer < _BEYOND_CHANCE or 2 * known.sum() < len(known):
        return False
    gap = max(inside.min() - outside.max(), outside.min() - inside.max())
    if gap <= 0:
        return False
    steps = np.diff(np.unique(values[known]))
    is_narrow = gap <= max(_NO_GAP * values[known].std(), 1.001 * steps.min())
    return bool(is_narrow or fewer >= _MANY_CASES)


def is_near_copy(values: Floats, outcome: Floats) -> bool:
    """A multiple of the outcome, or anything else that puts the rows in its order."""
    known = np.flatnonzero(~np.isnan(values))
    if len(known) < min(_ENOUGH_ROWS, len(values)):
        return False
    linear = abs(correlation(values[known], outcome[known]))
    some = known[:: len(known) // _RANKED_ROWS + 1]
    ordinal = abs(correlation(ranks(values[some]), ranks(outcome[some])))
    return ordinal >= _NEAR_COPY or (linear >= _NEAR_COPY and ordinal >= _SAME_ORDER)


def are_bands_of(levels: Indices, outcome: Floats) -> bool:
    """Whether the levels, from 0, are ranges of the outcome that do not overlap."""
    sizes = np.bincount(levels)
    if np.count_nonzero(sizes) < 2 or np.sort(sizes)[-2] < _BEYOND_CHANCE:
        return False
    lows, highs = np.full(len(sizes), np.inf), np.full(len(sizes), -np.inf)
    np.minimum.at(lows, levels, outcome)
    np.maximum.at(highs, levels, outcome)
    order = np.argsort(lows)[: np.count_nonzero(sizes)]
    return bool((highs[order[:-1]] < lows[order[1:]]).all())
