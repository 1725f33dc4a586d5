"""Systematic sampling along a random projection, so that the order of the rows does not matter.

Rows are sorted by their projection on a fixed random direction, and a sample takes them at equal
steps of cumulative weight (Madow, 1949). So a shuffle changes nothing, a weight of 2 equals a
repeated row, and every part of the data gets its share.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from som_core import checks
from som_core.arrays import Floats, Indices, middle, run_starts
from som_core.fast.parallel import each, pieces

DIRECTIONS = 4  # enough for a distant row to look distant along one of them
PILOT_ROWS = 31
MOST_IMPORTANCE = 32


@dataclass(frozen=True, eq=False)
class Sample:
    rows: Indices  # places in the data; they may repeat
    weights: Floats

    def shuffled(self, rng: np.random.Generator) -> "Sample":
        order = rng.permutation(len(self.rows))
        return Sample(self.rows[order], self.weights[order])


class Sampler:
    """Draws samples from one table. It refuses a table that cannot be trained on."""

    def __init__(self, data: Floats, weights: Floats | None) -> None:
        self.data = data
        self._directions = _directions(data.shape[1])
        self._means: Floats | None = None
        projections = self._projections()
        if not -1e80 < projections.min() <= projections.max() < 1e80:  # NaN fails this too.
            self._means = _column_means(data, weights)
            projections = self._projections()
        self.has_missing = self._means is not None

        order, keys = _sorted(projections.view(np.int64))
        if weights is None:
            self.everything = Sample(order, np.broadcast_to(1.0, len(order)))
            self._cumulative = np.arange(1.0, len(order) + 1)
        else:
            counted = weights[order] > 0
            order, keys = order[counted], keys[counted]
            # Scaling by a power of two keeps sums exact.
            self.everything = Sample(order, np.ldexp(weights[order], -np.frexp(weights.max())[1]))
            self._cumulative = self.everything.weights.cumsum()
        self._new_keys = run_starts(keys)
        self._n_distinct = np.count_nonzero(self._new_keys)
        self._pilot = self.filled(self.take(order[_systematic(self._cumulative, PILOT_ROWS, 0.5)]))
        self.centre = middle(self._pilot).astype(float)

    def draw(self, size: int, rng: np.random.Generator) -> Sample:
        """About `size` rows that stand for all. Distant rows come up more often and weigh less."""
        if self._n_distinct <= size:
            return self.distinct
        importance, cumulative = self._importance
        picks = _systematic(cumulative, size, rng.random())
        return Sample(self.everything.rows[picks], 1 / importance[picks])

    def draw_evenly(self, size: int, rng: np.random.Generator) -> Sample:
        """Exactly `size` rows, in proportion to their weights, shuffled."""
        picks = _systematic(self._cumulative, size, rng.random())
        return Sample(self.everything.rows[picks], np.ones(size)).shuffled(rng)

    def take(self, rows: Indices) -> Floats:
        # `take` is the faster, but it would copy the whole of an array in another layout.
        return self.data.take(rows, axis=0) if self.data.flags.c_contiguous else self.data[rows]

    def filled(self, rows: Floats) -> Floats:
        """In float64, with each missing value replaced by its column's mean."""
        if self._means is None:
            return rows.astype(float, copy=False)
        return np.where(np.isnan(rows), self._means, rows)

    def _projections(self) -> Floats:
        projections = np.empty(len(self.data))

        def project(piece: slice) -> None:
            # Unlike BLAS, einsum rounds a row alike wherever it stands.
            rows = np.ascontiguousarray(self.filled(self.data[piece]))
            np.einsum("ij,j->i", rows, self._directions[0], out=projections[piece])

        each(project, pieces(*self.data.shape))
        return projections

    @cached_property
    def distinct(self) -> Sample:
        """Every row, with equal ones merged into one of their total weight."""
        rows, starts = self.everything.rows, self._new_keys.copy()
        repeats = np.flatnonzero(~starts)
        if not len(repeats):
            return self.everything
        for part in pieces(len(repeats), self.data.shape[1]):
            this, last = self.take(rows[repeats[part]]), self.take(rows[repeats[part] - 1])
            differ = (this != last) & ~(np.isnan(this) & np.isnan(last))
            starts[repeats[part][np.flatnonzero(differ) // differ.shape[1]]] = True
        firsts = np.flatnonzero(starts)
        return Sample(rows[firsts], np.add.reduceat(self.everything.weights, firsts))

    @cached_property
    def _importance(self) -> tuple[NDArray[np.uint8], Floats]:
        """Each row's importance, and the cumulative sum of importance × weight.

        Importance grows with squared distance from the centre, as in lightweight coresets (Bachem,
        Lucic and Krause, 2018), so that a small distant group is in every sample.
        """
        origin = (self._directions @ self.centre)[:, None]

        def squares_from_centre(rows: Floats) -> Floats:
            offsets = self._directions @ self.filled(rows).T
            offsets -= origin
            squares: Floats = np.einsum("ij,ij->j", offsets, offsets)
            return squares

        usual = np.pi * np.sort(squares_from_centre(self._pilot))[PILOT_ROWS // 2] or 1.0

        def rate(piece: slice) -> NDArray[np.uint8]:
            squares = squares_from_centre(self.data[piece]).clip(usual, MOST_IMPORTANCE * usual)
            return np.asarray(squares / usual, np.uint8)

        importance = np.concatenate(each(rate, pieces(*self.data.shape))).take(self.everything.rows)
        shares = importance * self.everything.weights
        return importance, shares.cumsum(out=shares)


def _systematic(cumulative: Floats, size: int, shift: float) -> Indices:
    """The rows at `size` equal steps of cumulative weight, from `shift` of a step."""
    points: Floats = (np.arange(size) + shift) * (cumulative[-1] / size)
    return cumulative[:-1].searchsorted(points, side="right")


def _sorted(keys: NDArray[np.int64]) -> tuple[Indices, NDArray[np.int64]]:
    """`argsort` and the sorted keys. A plain sort, with row numbers in the low bits, is faster."""
    low_bits = (1 << len(keys).bit_length()) - 1
    order = keys & ~low_bits
    order |= np.arange(len(keys), dtype=np.uint32)
    order.sort()
    order &= low_bits
    keys = keys.take(order)
    if (keys[1:] < keys[:-1]).any():  # Some differ only in those bits.
        exact = keys.argsort(kind="stable")
        return order[exact], keys[exact]
    return order, keys


@lru_cache(maxsize=8)
def _directions(n_features: int) -> Floats:
    return np.random.default_rng(0).normal(size=(DIRECTIONS, n_features))


def _column_means(data: Floats, weights: Floats | None) -> Floats:
    sums, totals = np.zeros((2, data.shape[1]))
    for piece in pieces(*data.shape):
        rows = data[piece]
        checks.usable_rows(rows, range(piece.start, piece.stop))
        shares = np.ones(len(rows)) if weights is None else weights[piece]
        present = ~np.isnan(rows)
        sums += shares @ np.where(present, rows, 0)
        totals += shares @ present
    if not totals.all():
        raise ValueError(f"data[:, {totals.argmin()}] has only missing values. Leave it out.")
    means: Floats = sums / totals
    return means
