"""Where "high" and "low" are true: of a segment's rows, and of its place among the segments."""

from collections.abc import Collection, Sequence
from functools import cached_property
from math import ceil

import numpy as np

from som_core.arrays import Floats, Indices
from som_sheets.segments.naming.conditions import is_most
from som_sheets.segments.result import Degree

_OUTER_SHARE = 1 / 3  # of the segments, that may be called high in one column; likewise low
_REAL_GAP = 0.05  # between mean percentile ranks: about a sixth of a standard deviation
_RANKED_ROWS = 1000


class Comparison:
    """One column over all the rows of all the segments."""

    def __init__(self, values: Floats, members: Sequence[Indices]) -> None:
        self._parts = [values.take(rows) for rows in members]
        has_blanks = bool(np.isnan(values).any())
        known = [part[~np.isnan(part)] for part in self._parts] if has_blanks else self._parts
        self._known = np.concatenate(known) if has_blanks else values
        self._median = median(self._known)
        self._averages = np.array(
            [(part.mean(), median(part)) if len(part) else (np.nan, np.nan) for part in known]
        )

    def degrees(self, segments: Collection[int], side: int) -> dict[int, Degree]:
        """For those of `segments` that can be called high (`side` 1), low (-1) or mid (0).

        No other segment is then beyond a high or a low one, by its mean or by its median,
        and none that goes without the word is about level with it.
        """
        if not side:
            middle = {each for each in segments if self._is_mid(each)}
            return dict.fromkeys(_closed({each: self._level_with(each) for each in middle}), "mid")
        most = ceil(_OUTER_SHARE * len(self._parts))
        ahead = {each: self.ahead_of(each, side) for each in segments if self._is_on(each, side)}
        rivals = {each: ahead[each] | self._level_with(each) for each in ahead}
        called = _closed({each: rivals[each] for each in ahead if len(ahead[each]) < most})
        usual: Degree = "high" if side > 0 else "low"
        found = dict.fromkeys(called, usual)
        first = [each for each in called if not rivals[each]]
        if len(called) > 1 and len(first) == 1:
            found[first[0]] = "highest" if side > 0 else "lowest"
        return found

    def ahead_of(self, segment: int, side: int) -> set[int]:
        margins = side * (self._averages - self._averages[segment])
        return set(np.flatnonzero((margins > 0).any(axis=1)).tolist())

    def _level_with(self, segment: int) -> set[int]:
        gaps = abs(self._percentiles - self._percentiles[segment])
        return set(np.flatnonzero(gaps < _REAL_GAP).tolist()) - {segment}

    @cached_property
    def _percentiles(self) -> Floats:
        """Each segment's mean rank among all rows, from 0 to 1. Extremes do not move it."""
        every, found = np.sort(_some(self._known)), np.full(len(self._parts), np.nan)
        for at, part in enumerate(self._parts):
            if len(values := _some(part[~np.isnan(part)])):
                ends = every.searchsorted(values) + every.searchsorted(values, "right")
                found[at] = ends.mean() / (2 * len(every))
        return found

    def _is_mid(self, segment: int) -> bool:
        """Most rows lie between the table's quartiles, and there are segments on both sides."""
        margins = self._averages - self._averages[segment]
        if not ((margins > 0).all(axis=1).any() and (margins < 0).all(axis=1).any()):
            return False
        part, (low, high) = self._parts[segment], self._quartiles
        return is_most((part >= low) & (part <= high))

    @cached_property
    def _quartiles(self) -> tuple[float, float]:
        """Taken inwards where they fall between two rows."""
        last = len(self._known) - 1
        low, high = (np.partition(self._known, at)[at] for at in (-(-last // 4), 3 * last // 4))
        return float(low), float(high)

    def _is_on(self, segment: int, side: int) -> bool:
        part = self._parts[segment]
        if side > 0:
            return is_most(part > self._median)
        # Where many rows tie at the median, being at it is not low.
        return is_most(part <= self._median) and bool(self._averages[segment, 1] < self._median)


def _closed(needs: dict[int, set[int]]) -> set[int]:
    """The most segments that can have a word, if each needs some others to have it too."""
    called = set(needs)
    while lacking := {each for each in called if not needs[each] <= called}:
        called -= lacking
    return called


def _some(values: Floats) -> Floats:
    return values[:: len(values) // _RANKED_ROWS + 1]


def median(values: Floats) -> float:
    """Of values without blanks. With one pivot, NumPy's selection is several times quicker."""
    middle = len(values) // 2
    parted = np.partition(values, middle)
    return float(
        parted[middle] if len(values) % 2 else (parted[:middle].max() + parted[middle]) / 2
    )
