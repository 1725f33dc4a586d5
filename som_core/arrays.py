"""Names for the array types, and small array tools."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]


def run_starts(values: Floats | Indices) -> Flags:
    """True for each value that differs from the one before it."""
    starts = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=starts[1:])
    return starts


def slices(length: int, most: int) -> list[slice]:
    """Cut `length` items into the fewest equal parts of no more than `most`, or of one item."""
    count = -(-length // max(most, 1))
    return [slice(length * part // count, length * (part + 1) // count) for part in range(count)]


def middle(rows: Floats) -> Floats:
    """A cheap centre that outliers cannot move: the median of some evenly spread rows.

    It is NaN only in a column where all of them are.
    """
    some = np.sort(rows[:: len(rows) // 32 + 1], axis=0)
    centre: Floats = some[(some == some).sum(axis=0) // 2, np.arange(some.shape[1])]
    return centre


def squared_lengths(offsets: Floats) -> Floats:
    """Of each row, over the columns present. `offsets` is overwritten."""
    np.square(offsets, out=offsets)
    squares: Floats = np.fmax(offsets, 0, out=offsets).sum(axis=1)
    return squares
