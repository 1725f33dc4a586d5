"""Segments inside groups: each group is split by k-means, as finely as holds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product

import numpy as np

from som_core.arrays import Floats, Indices
from som_core.segments.groups import one_hot, squared_distances
from som_core.segments.k_means import initial_centres, lloyd, nearest
from som_core.segments.scores import adjusted_rand

RESAMPLES = 12
MOST_SEGMENTS = 8  # by default, unless there are more groups

_STARTS = 2  # for each resample
_REFITTED = 4  # of the resamples' solutions, those that fit all rows best
# The adjusted Rand index within a group. The second will do to reach four segments.
_STABLE, _FAIRLY_STABLE = 0.8, 0.5
_LEAST_SHARE, _FEWEST_ROWS = 0.04, 30  # of a segment
_COMPACT = 0.25  # of the table's variance: a group with less stays whole
# Two parts can be told apart in words if some feature's means differ by this much, in standard
# deviations within them and of the table. The first leaves two thirds of each on its own side.
_APART_WITHIN, _APART_IN_TABLE = 1.0, 0.6
_BEYOND_CHANCE = 0.1  # of an eigenvalue
_SLICES = (4, 5)  # of one cloud: two halves say little
_ROWS_EACH = 4  # on average, or pairs of equal rows would pass for segments


@dataclass(frozen=True, eq=False)
class Split:
    """One group in some parts."""

    centres: Floats  # (n_parts, n_axes)
    gain: float = 0  # in the sum of squares
    is_usable: bool = True  # Its parts are large enough, and can be told apart in words.
    resampled: Sequence[Floats] = ()  # the centres that each resample gives
    agreements: Sequence[float] = (1,) * RESAMPLES  # with each resample

    @cached_property
    def stability(self) -> float:
        return float(np.mean(self.agreements))

    @property
    def holds(self) -> bool:
        return self.is_usable and self.stability >= _STABLE

    @property
    def is_fair(self) -> bool:
        return self.is_usable and self.stability >= _FAIRLY_STABLE


class Splitter:
    """`points` are `rows` along their principal axes. Both are shuffled."""

    def __init__(self, rows: Floats, points: Floats, groups: Indices) -> None:
        self._rows, self._points, self.groups = rows, points, groups
        self._members = [np.flatnonzero(groups == each) for each in range(groups.max() + 1)]
        self._spreads = rows.std(axis=0)
        self._split = cache(self._made)

    def finest(self, resample: int | None = None) -> list[Split]:
        """A split for each group. With `resample`, as a run on other rows might choose.

        That run judges by two resamples, which vary about as much as the mean of all does from
        one sample of rows to the next.
        """

        def stability(split: Split) -> float:
            if resample is None:
                return split.stability
            return (split.agreements[resample - 1] + split.agreements[resample - 2]) / 2

        divisions = self._divisions(lambda it: it.is_usable and stability(it) >= _STABLE)
        if max(divisions) >= _SLICES[0]:
            return divisions[max(divisions)]
        if len(self._members) == 1:
            most = max(3, len(self._rows) // _ROWS_EACH)
            slices = [self._split(0, min(count, most)) for count in _SLICES]
            return [max(slices, key=lambda split: (split.is_usable, stability(split)))]
        fair = self._divisions(lambda it: it.is_usable and stability(it) >= _FAIRLY_STABLE)
        return fair.get(_SLICES[0], divisions[max(divisions)])

    def into(self, count: int) -> list[Split]:
        """By splits that hold where those will do, and else by the greatest gains."""
        if len(self._members) == 1:
            return [self._split(0, count)]
        divisions = self._divisions(lambda it: it.holds)
        if count_of(finest := self.finest()) == count or count in divisions:
            return divisions.get(count, finest)
        parts = [1] * len(self._members)
        while sum(parts) < count:
            gains = [
                self._split(*it).gain - self._split(it[0], it[1] - 1).gain for it in _next(parts)
            ]
            parts[int(np.argmax(gains))] += 1
        return [self._split(*each) for each in enumerate(parts)]

    def _divisions(self, holds: Callable[[Split], bool]) -> dict[int, list[Split]]:
        """For each number of segments that can be had, the splits that gain most."""
        options = [list(filter(holds, each)) for each in self._candidates]
        most = max(MOST_SEGMENTS, len(options))
        divisions = [list(each) for each in product(*options) if count_of(each) <= most]
        divisions.sort(key=lambda splits: sum(split.gain for split in splits))
        return {count_of(splits): splits for splits in divisions}

    @cached_property
    def _candidates(self) -> list[list[Split]]:
        """Finer splits of a group are tried until two in a row are of no use."""
        whole, candidates = self._points.var(axis=0).sum(), []
        for group, members in enumerate(self._members):
            most = min(MOST_SEGMENTS - len(self._members) + 1, len(members) // self._least_rows)
            is_compact = self._points[members].var(axis=0).sum() < _COMPACT * whole
            if (
                len(self._members) > 1
                and most > 1
                and (is_compact or _is_noise(self._rows[members]))
            ):
                most = 1
            splits = [self._split(group, 1)]
            while len(splits) < most and any(each.is_fair for each in splits[-2:]):
                splits.append(self._split(group, len(splits) + 1))
            candidates.append(splits)
        return candidates

    @property
    def _least_rows(self) -> int:
        return max(_FEWEST_ROWS, round(_LEAST_SHARE * len(self._rows)))

    def _made(self, group: int, count: int) -> Split:
        """The best that the bootstrap resamples find, fitted again to all the group's rows."""
        members = self._members[group]
        centre = self._points[members].mean(axis=0)
        if count == 1:
            return Split(centre[None])
        rng, points = np.random.default_rng([group, count]), self._points[members] - centre
        # Half as many rows differ from the sample as much as a second sample would.
        size = max(_ROWS_EACH * count, len(points) // 2)
        drawn, ones = points[rng.integers(len(points), size=(RESAMPLES, size))], np.ones(size)
        resampled = lloyd(drawn, ones, initial_centres(drawn, ones, _STARTS, count, rng), 1e-3)
        squares = squared_distances(resampled, points)
        best = resampled[squares.min(axis=1).sum(axis=1).argsort()[:_REFITTED]]
        (centres,) = lloyd(points[None], np.ones(len(points)), best[None])
        used, parts = np.unique(nearest(points, centres), return_inverse=True)
        return Split(
            centres[used] + centre,
            float(np.bincount(parts) @ (centres[used] ** 2).sum(axis=1)),
            len(used) == count and self._is_usable(self._rows[members], parts),
            list(resampled + centre),
            [adjusted_rand(parts, each) for each in squares.argmin(axis=1)],
        )

    def _is_usable(self, rows: Floats, parts: Indices) -> bool:
        sizes = np.bincount(parts)
        if sizes.min() < self._least_rows:
            return False
        shares = one_hot(parts, len(sizes)).T / sizes[:, None].astype(np.float32)
        means = shares @ rows
        variances = (shares @ rows**2 - means**2).clip(0)
        first, second = np.triu_indices(len(sizes), 1)
        within = np.sqrt((variances[first] + variances[second]) / 2)
        needed = np.maximum(_APART_WITHIN * within, _APART_IN_TABLE * self._spreads)
        return bool((abs(means[first] - means[second]) > needed + 1e-6).any(axis=1).all())


def _is_noise(rows: Floats) -> bool:
    """Whether the columns are unrelated, so that a split would only cut one of them in two.

    The correlations of unrelated columns have no eigenvalue past the Marchenko-Pastur bound.
    """
    spreads = rows.std(axis=0)
    scores = (rows - rows.mean(axis=0))[:, spreads > 0] / spreads[spreads > 0]
    n_rows, width = scores.shape
    products = scores.T @ scores if width <= n_rows else scores @ scores.T
    bound = (1 + (width / n_rows) ** 0.5) ** 2 + _BEYOND_CHANCE
    return bool(np.linalg.eigvalsh(products / n_rows)[-1] < bound)


def count_of(splits: Sequence[Split]) -> int:
    return sum(len(split.centres) for split in splits)


def parts_of(
    points: Floats, groups: Indices, splits: Sequence[Split], resample: int | None = None
) -> Indices:
    """Each point's part of its group, from 0 in every group."""
    parts = np.zeros(len(points), np.intp)
    for group, split in enumerate(splits):
        if len(split.centres) > 1:
            centres = split.centres if resample is None else split.resampled[resample]
            parts[groups == group] = nearest(points[groups == group], centres)
    return parts


def _next(parts: Sequence[int]) -> list[tuple[int, int]]:
    return [(group, count + 1) for group, count in enumerate(parts)]
