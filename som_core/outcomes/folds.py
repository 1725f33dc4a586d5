"""Folds that follow from a row's values: copies share one, and the rows' order plays no part."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from som_core.arrays import Flags, Floats, Indices, run_starts

Hashes = NDArray[np.uint64]

_COMMON_SHARE, _COMMON_ROWS = 0.005, 5
_MOST_COPIES = 30


def row_hashes(columns: Iterable[Floats], n_rows: int) -> Hashes:
    hashes = np.zeros(n_rows, np.uint64)
    for values in columns:
        # Adding 0 makes the two zeros alike. NaN has several bit patterns too.
        hashes ^= np.fmin(values + 0.0, np.inf, dtype=np.float64).view(np.uint64)
        hashes = mixed(hashes)
    return hashes


def mixed(hashes: Hashes) -> Hashes:
    """The SplitMix64 step."""
    hashes = hashes + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        hashes ^= hashes >> np.uint64(shift)
        hashes *= np.uint64(factor)
    hashes ^= hashes >> np.uint64(31)
    return hashes


def common_patterns(hashes: Hashes, outcome: Floats) -> Hashes:
    """Values that many separate cases share, as in a table of two categories.

    In one fold, no fit that scores them would have seen their like. Equal rows whose outcomes
    never differ are taken for copies, unless there are very many.
    """
    patterns, sizes = np.unique(hashes, return_counts=True)
    is_common = sizes >= max(_COMMON_ROWS, _COMMON_SHARE * len(hashes))
    rows, starts = _members(hashes, patterns[is_common], outcome)
    if not (~starts & run_starts(outcome[rows])).any():
        is_common &= sizes > _MOST_COPIES
    return patterns[is_common]


def case_keys(hashes: Hashes, common: Hashes, outcome: Floats) -> Hashes:
    """Equal for copies. The rows of a common pattern each draw their own, and so a fold.

    They draw in the order of their outcomes, so that the table's order plays no part. Taking the
    folds in turn would give each fold the pattern's own rate, and flatter a fit to the others.
    """
    rows, starts = _members(hashes, common, outcome)
    places = np.arange(len(rows))
    keys = hashes.copy()
    keys[rows] = mixed(
        keys[rows] + (places - np.maximum.accumulate(places * starts)).astype(np.uint64)
    )
    return keys


def folds_of(keys: Hashes, count: int) -> Indices:
    return (keys % np.uint64(count)).astype(np.intp)


def _members(hashes: Hashes, patterns: Hashes, outcome: Floats) -> tuple[Indices, Flags]:
    """The rows that have those patterns, by pattern and outcome, and where each pattern starts."""
    rows = np.flatnonzero(np.isin(hashes, patterns))
    rows = rows[np.lexsort((outcome[rows], hashes[rows]))]
    return rows, run_starts(hashes[rows].view(np.intp))
