"""How far each unit moves towards a sample: rate × neighbourhood(distance from the winner).

Worked out plainly, this costs more than the rest of an online step. Both classes here give the
plain answer with less repeated work, in `layers` identical rows: (layers, n_units).
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from math import prod
from typing import Any

import numpy as np

from som_core.arrays import Floats, Indices
from som_core.lattice import Lattice, gaps
from som_core.neighbourhoods import Neighbourhood, gaussian

# (step within a block, winner) -> shares of the way to the sample, valid until the next call
Pull = Callable[[int, int], Floats]

_CACHED_VALUES = 2_000_000  # in each cache
_DISTANCES_AT_ONCE = 8192
_LONGEST_SIDE = 500  # A side's table grows with the square of its length.


class AnyPulls:
    """Any neighbourhood on any lattice. A winner's pull is kept while radius and rate stay."""

    def __init__(
        self,
        lattice: Lattice,
        neighbourhood: Neighbourhood,
        manhattan: bool,
        layers: int,
        dtype: np.dtype[Any],
    ) -> None:
        units = np.arange(lattice.n_units)[:, None]
        group = max(1, _DISTANCES_AT_ONCE // len(units))

        @lru_cache(_CACHED_VALUES // (group * len(units)))
        def squares_from_group(number: int) -> Floats:
            winners = units[number * group : (number + 1) * group]
            if manhattan:
                return lattice.manhattan_distances(winners) ** 2
            return lattice.squared_distances(winners)

        self._squares_from = lambda winner: squares_from_group(winner // group)[winner % group]
        self._neighbourhood = neighbourhood
        self._shape, self._dtype = (layers, len(units)), dtype
        self._kept: dict[int, Floats] = {}
        self._kept_for = (0.0, 0.0)

    def during(self, radii: Floats, rates: Floats) -> Pull:
        settings = list(zip(radii.tolist(), rates.tolist(), strict=True))
        kept, room = self._kept, _CACHED_VALUES // (self._shape[0] * self._shape[1])

        def pull(step: int, winner: int) -> Floats:
            if settings[step] != self._kept_for:
                self._kept_for = settings[step]
                kept.clear()
            shares = kept.get(winner)
            if shares is None:
                radius, rate = settings[step]
                shares = np.empty(self._shape, self._dtype)
                shares[...] = rate * self._neighbourhood(self._squares_from(int(winner)), radius)
                if len(kept) < room:
                    kept[winner] = shares
            return shares

        return pull


@dataclass(frozen=True)
class Side:
    """The distinct places that units take along some of a lattice's axes."""

    place: Indices  # (n_units,)
    squares: Floats  # the distinct squared distances between places
    apart: Indices  # (n_places, n_places): which of `squares` lies between two places

    @classmethod
    def along(cls, lattice: Lattice, axes: slice) -> "Side | None":
        points, place = np.unique(lattice.coordinates[:, axes], axis=0, return_inverse=True)
        if len(points) > _LONGEST_SIDE:
            return None
        table = sum(
            gaps(axis[:, None], axis, period) ** 2
            for axis, period in zip(points.T, lattice.periods[axes], strict=True)
        )
        return cls(place, *np.unique(table, return_inverse=True))

    def bells(self, radii: Floats, heights: Floats | float, dtype: np.dtype[Any]) -> list[Floats]:
        """For each step, the Gaussian at each of `squares`."""
        bells = gaussian(self.squares, radii[:, None])
        # Far tails move nothing, and their products would be subnormal numbers, which are slow.
        bells[bells < np.finfo(dtype).eps ** 2] = 0
        return list((bells * heights).astype(dtype))


@lru_cache(8)
def grid_of(lattice: Lattice) -> tuple[Side, Side] | None:
    """The lattice as rows by columns, if units stand on half of their crossings or more."""
    rows, columns = Side.along(lattice, slice(-1)), Side.along(lattice, slice(-1, None))
    if rows and columns and len(rows.apart) * len(columns.apart) <= 2 * lattice.n_units:
        return rows, columns
    return None


class GaussianGridPulls:
    """A Gaussian on a grid is a bell down the rows times a bell across the columns."""

    def __init__(self, rows: Side, columns: Side, layers: int, dtype: np.dtype[Any]) -> None:
        self._rows, self._columns, self._dtype = rows, columns, dtype
        height, width = len(rows.apart), len(columns.apart)
        crossing = rows.place * width + columns.place
        filled = np.array_equal(crossing, np.arange(height * width))
        # A filled grid is multiplied out in all layers. From any other, the units are picked.
        picks = None if filled else np.tile(crossing, (layers, 1))
        stacked = layers if filled else 1
        down_from = list(np.tile(rows.apart, stacked)[:, :, None])
        across_from = list(columns.apart[:, None, :])
        row_of, column_of = rows.place.tolist(), columns.place.tolist()
        down, across = np.empty((stacked * height, 1), dtype), np.empty((1, width), dtype)
        grid = aligned_empty((stacked * height, width), dtype)
        shares = grid.reshape(layers, -1) if filled else np.empty((layers, len(crossing)), dtype)
        self._row_bells: list[Floats] = []
        self._column_bells: list[Floats] = []

        def pull(step: int, winner: int) -> Floats:
            # "clip" spares a copy. Each entry of the grid is a single product, so BLAS and its
            # threads cannot change the result.
            self._row_bells[step].take(down_from[row_of[winner]], None, down, "clip")
            self._column_bells[step].take(across_from[column_of[winner]], None, across, "clip")
            down.dot(across, grid)
            if picks is not None:
                grid.take(picks, None, shares, "clip")
            return shares

        self._pull = pull

    def during(self, radii: Floats, rates: Floats) -> Pull:
        self._row_bells = self._rows.bells(radii, rates[:, None], self._dtype)
        self._column_bells = self._columns.bells(radii, 1.0, self._dtype)
        return self._pull


def aligned_empty(shape: tuple[int, ...], dtype: np.dtype[Any]) -> Floats:
    """An array that begins on a cache line, where vector instructions are quickest."""
    size = prod(shape) * dtype.itemsize
    space = np.empty(size + 64, np.uint8)
    return space[-space.ctypes.data % 64 :][:size].view(dtype).reshape(shape)
