"""How far each unit moves towards a sample: rate × neighbourhood(distance from the winner).

Worked out plainly, this costs more than the rest of an online step. Each function here gives the
plain answer with less repeated work. A result has the shape (layers, n_units), its rows alike, or
a single row.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from math import prod
from typing import Any

import numpy as np

from som_core.arrays import Floats, Indices
from som_core.lattice import Lattice, gaps
from som_core.neighbourhoods import Neighbourhood, gaussian

# (step within a block, winner) -> shares of the way to the sample, valid until the next call
Pull = Callable[[int, int], Floats]
Pulls = Callable[[Floats, Floats], Pull]  # a block's radii and rates -> its pull

FEW_UNITS = 256  # Up to here, the distances between all units are kept in a table.
_LONGEST_SIDE = 500  # A side's table grows with the square of its length.
_CACHED_VALUES = 2_000_000  # in each cache
_DISTANCES_AT_ONCE = 8192


def pulls_on(
    lattice: Lattice,
    neighbourhood: Neighbourhood,
    manhattan: bool,
    layers: int,
    dtype: np.dtype[Any],
) -> Pulls:
    """The quickest method that fits. The choice never depends on the length of the run."""
    if lattice.n_units <= FEW_UNITS:
        return _looked_up(_all_pairs(lattice, manhattan), neighbourhood, layers, dtype)
    if neighbourhood is gaussian and not manhattan and (grid := _grid(lattice)):
        return _multiplied_out(grid, dtype)
    return _remembered(lattice, neighbourhood, manhattan, layers, dtype)


def aligned_empty(shape: tuple[int, ...], dtype: np.dtype[Any]) -> Floats:
    """An array that begins on a cache line, where vector instructions are quickest."""
    size = prod(shape) * dtype.itemsize
    space = np.empty(size + 64, np.uint8)
    return space[-space.ctypes.data % 64 :][:size].view(dtype).reshape(shape)


@dataclass(frozen=True)
class _Table:
    """Squared distances between places. Few are distinct, so a neighbourhood costs little."""

    squares: Floats  # the distinct values
    which: Indices  # (n_places, n_places), into `squares`

    @classmethod
    def of(cls, squares: Floats) -> "_Table":
        # Equal distances between hexagons differ in their last digits.
        return cls(*np.unique(squares.round(12), return_inverse=True))

    def shares(
        self, neighbourhood: Neighbourhood, radii: Floats, rates: Floats, dtype: np.dtype[Any]
    ) -> list[Floats]:
        """For each step, the share at each of `squares`."""
        column: Any = radii[:, None]  # Neighbourhoods broadcast.
        influence = neighbourhood(self.squares, column)
        # Far tails move nothing, and their products would be subnormal numbers, which are slow.
        matters = np.abs(influence) > np.finfo(dtype).eps ** 2
        return list((influence * matters * rates[:, None]).astype(dtype, copy=False))


def _squares_from(lattice: Lattice, manhattan: bool, winners: Indices) -> Floats:
    """(n_winners, n_units)"""
    if manhattan:
        return lattice.manhattan_distances(winners[:, None]) ** 2
    return lattice.squared_distances(winners[:, None])


@lru_cache(8)
def _all_pairs(lattice: Lattice, manhattan: bool) -> _Table:
    return _Table.of(_squares_from(lattice, manhattan, np.arange(lattice.n_units)))


def _looked_up(
    table: _Table, neighbourhood: Neighbourhood, layers: int, dtype: np.dtype[Any]
) -> Pulls:
    """On a small lattice, the neighbourhood is worked out for many steps at once."""
    which_from = list(table.which[:, None].repeat(layers, axis=1))
    taken = aligned_empty(which_from[0].shape, dtype)

    def during(radii: Floats, rates: Floats) -> Pull:
        shares = table.shares(neighbourhood, radii, rates, dtype)
        # The "clip" mode spares a copy.
        return lambda step, winner: shares[step].take(which_from[winner], None, taken, "clip")

    return during


@dataclass(frozen=True)
class _Grid:
    """A lattice seen as rows by columns. Hexagons stand on every other crossing."""

    rows: _Table
    columns: _Table
    down_from: list[Indices]  # for each unit, its row of `rows.which`, as (n_rows, 1)
    across_from: list[Indices]  # for each unit, its row of `columns.which`, as (1, n_columns)
    crossings: Indices | None  # (n_units,): where the units stand; None if on all, in order


@lru_cache(8)
def _grid(lattice: Lattice) -> _Grid | None:
    """The last axis makes the columns and the others the rows. None if that fits badly."""
    rows, row_of = np.unique(lattice.coordinates[:, :-1], axis=0, return_inverse=True)
    columns, column_of = np.unique(lattice.coordinates[:, -1:], axis=0, return_inverse=True)
    size = len(rows) * len(columns)
    if max(len(rows), len(columns)) > _LONGEST_SIDE or size > 2 * lattice.n_units:
        return None

    def table(places: Floats, periods: Floats) -> _Table:
        apart = map(gaps, places.T[:, :, None], places.T, periods)
        return _Table.of(np.sum([gap * gap for gap in apart], axis=0))

    down, across = table(rows, lattice.periods[:-1]), table(columns, lattice.periods[-1:])
    down_from, across_from = list(down.which[:, :, None]), list(across.which[:, None])
    crossings = row_of * len(columns) + column_of
    return _Grid(
        down,
        across,
        [down_from[row] for row in row_of],
        [across_from[column] for column in column_of],
        None if np.array_equal(crossings, np.arange(size)) else crossings,
    )


def _multiplied_out(grid: _Grid, dtype: np.dtype[Any]) -> Pulls:
    """A Gaussian on a grid is a bell down the rows times a bell across the columns."""
    down_from, across_from, crossings = grid.down_from, grid.across_from, grid.crossings
    down, across = np.empty(down_from[0].shape, dtype), np.empty(across_from[0].shape, dtype)
    product = aligned_empty((down.size, across.size), dtype)
    shares = product.reshape(1, -1)

    def during(radii: Floats, rates: Floats) -> Pull:
        row_bells = grid.rows.shares(gaussian, radii, rates, dtype)
        column_bells = grid.columns.shares(gaussian, radii, np.ones_like(rates), dtype)

        def pull(step: int, winner: int) -> Floats:
            row_bells[step].take(down_from[winner], None, down, "clip")
            column_bells[step].take(across_from[winner], None, across, "clip")
            # Each entry is a single product, so BLAS and its threads cannot change the result.
            down.dot(across, product)
            return shares if crossings is None else shares.take(crossings, 1, None, "clip")

        return pull

    return during


@lru_cache(2)
def _groups(lattice: Lattice, manhattan: bool) -> tuple[int, Callable[[int], Floats]]:
    """A group size, and the squared distances from the group that begins at a given unit."""
    size = max(1, _DISTANCES_AT_ONCE // lattice.n_units)
    units = np.arange(lattice.n_units)

    @lru_cache(_CACHED_VALUES // (size * len(units)))
    def squares_from(first: int) -> Floats:
        return _squares_from(lattice, manhattan, units[first : first + size])

    return size, squares_from


def _remembered(
    lattice: Lattice,
    neighbourhood: Neighbourhood,
    manhattan: bool,
    layers: int,
    dtype: np.dtype[Any],
) -> Pulls:
    """Any neighbourhood on any lattice. Pulls are kept for as long as radius and rate stay."""
    group_size, squares_from = _groups(lattice, manhattan)
    room = _CACHED_VALUES // lattice.n_units
    layered = aligned_empty((layers, lattice.n_units), dtype)

    def shares(squares: Floats, radius: float, rate: float) -> Floats:
        return (rate * neighbourhood(squares, radius)).astype(dtype, copy=False)

    def changing(radii: list[float], rates: list[float], step: int, winner: int) -> Floats:
        member = winner % group_size
        return shares(squares_from(winner - member)[member], radii[step], rates[step])

    @lru_cache(1)
    def steady(radius: float, rate: float) -> Pull:
        known: dict[int, Floats] = {}

        def pull(step: int, winner: int) -> Floats:
            if winner not in known:
                if len(known) > room:
                    known.clear()
                first = winner - winner % group_size
                known.update(enumerate(shares(squares_from(first), radius, rate), first))
            if layers == 1:
                return known[winner]
            layered[...] = known[winner]
            return layered

        return pull

    def during(radii: Floats, rates: Floats) -> Pull:
        if np.ptp(radii) == np.ptp(rates) == 0:
            return steady(float(radii[0]), float(rates[0]))
        return partial(changing, radii.tolist(), rates.tolist())

    return during
