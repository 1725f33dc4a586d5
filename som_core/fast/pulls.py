"""The pull on each unit in an online step: rate × neighbourhood(distance from the winner).

Computed plainly, this costs more than the rest of the step. Each method here gives the plain answer
with less repeated work. A result has the shape (copies, n_units), its rows alike, or a single row.

A saved colour map must continue bit for bit, so the order of rounding here is fixed.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, reduce
from math import prod
from typing import Any

import numpy as np

from som_core.arrays import Floats, Indices
from som_core.fast.grid import lattice_grid
from som_core.lattice import Lattice
from som_core.neighbourhoods import Neighbourhood, gaussian

# (step within a block, winner) -> shares of the way to the sample, valid until the next call
Pull = Callable[[int, int], Floats]
Pulls = Callable[[Floats, Floats], Pull]  # a block's radii and rates -> its pull

FEW_UNITS = 256  # Up to here, the distances between all units are kept in a table.
LONGEST_SIDE = 500  # A side's table grows with the square of its length.
CACHED_VALUES = 2_000_000  # in each cache


def pulls_on(
    lattice: Lattice,
    neighbourhood: Neighbourhood,
    manhattan: bool,
    copies: int,
    dtype: np.dtype[Any],
) -> Pulls:
    """The quickest method that fits. The choice never depends on the length of the run."""
    if lattice.n_units <= FEW_UNITS:
        return _looked_up(_all_pairs(lattice, manhattan), neighbourhood, copies, dtype)
    if neighbourhood is gaussian and not manhattan and _is_separable(lattice):
        return _separable(lattice, dtype)
    return _cached(lattice, neighbourhood, manhattan, dtype)


@dataclass(frozen=True)
class _DistanceTable:
    """Squared distances between places. Few are distinct, so a neighbourhood costs little."""

    squares: Floats  # the distinct values
    which: Indices  # (n_places, n_places), into `squares`

    @classmethod
    def of(cls, squares: Floats) -> "_DistanceTable":
        # Equal distances between hexagons differ in their last digits.
        return cls(*np.unique(squares.round(12), return_inverse=True))

    def pulls(
        self, neighbourhood: Neighbourhood, radii: Floats, rates: Floats, dtype: np.dtype[Any]
    ) -> list[Floats]:
        """For each step, the pull at each of `squares`."""
        column: Any = radii[:, None]  # Neighbourhoods broadcast.
        influence = neighbourhood(self.squares, column)
        # Far tails move nothing, and their products would be subnormal numbers, which are slow.
        matters = np.abs(influence) > np.finfo(dtype).eps ** 2
        return list((influence * matters * rates[:, None]).astype(dtype, copy=False))


@lru_cache(8)
def _all_pairs(lattice: Lattice, manhattan: bool) -> _DistanceTable:
    units = np.arange(lattice.n_units)
    return _DistanceTable.of(lattice.squared_distances(units[:, None], manhattan=manhattan))


def _looked_up(
    table: _DistanceTable, neighbourhood: Neighbourhood, copies: int, dtype: np.dtype[Any]
) -> Pulls:
    """On a small lattice, the neighbourhood is computed for many steps at once."""
    which_from = list(table.which[:, None].repeat(copies, axis=1))
    taken = np.empty(which_from[0].shape, dtype)

    def during(radii: Floats, rates: Floats) -> Pull:
        pulls = table.pulls(neighbourhood, radii, rates, dtype)
        # The "clip" mode spares a copy.
        return lambda step, winner: pulls[step].take(which_from[winner], None, taken, "clip")

    return during


def _is_separable(lattice: Lattice) -> bool:
    grid = lattice_grid(lattice)
    return grid.is_dense and max(prod(grid.shape[:-1]), grid.shape[-1]) <= LONGEST_SIDE


@lru_cache(8)
def _row_and_column_tables(lattice: Lattice) -> tuple[_DistanceTable, _DistanceTable]:
    """The grid's last axis makes the columns, and the others together the rows."""

    def combined(outer: Floats, inner: Floats) -> Floats:
        return (outer[:, None, :, None] + inner[:, None]).reshape(len(outer) * len(inner), -1)

    grid = lattice_grid(lattice)
    *down, across = grid.squared_gaps(grid, lattice.periods)
    return _DistanceTable.of(reduce(combined, down)), _DistanceTable.of(across)


def _separable(lattice: Lattice, dtype: np.dtype[Any]) -> Pulls:
    """A Gaussian on a grid is the outer product of one down the rows and one across the columns."""
    grid, (rows, columns) = lattice_grid(lattice), _row_and_column_tables(lattice)
    cells, is_full, n_columns = grid.cells, grid.is_full, grid.shape[-1]
    down_from, across_from = list(rows.which[:, :, None]), list(columns.which[:, None])
    down, across = np.empty(down_from[0].shape, dtype), np.empty(across_from[0].shape, dtype)
    product = np.empty((down.size, across.size), dtype)
    by_cell = product.reshape(1, -1)

    def during(radii: Floats, rates: Floats) -> Pull:
        row_factors = rows.pulls(gaussian, radii, rates, dtype)
        column_factors = columns.pulls(gaussian, radii, np.ones_like(rates), dtype)

        def pull(step: int, winner: int) -> Floats:
            row, column = divmod(cells.item(winner), n_columns)
            row_factors[step].take(down_from[row], None, down, "clip")
            column_factors[step].take(across_from[column], None, across, "clip")
            # Each entry is a single product, so BLAS and its threads cannot change the result.
            down.dot(across, product)
            return by_cell if is_full else by_cell.take(cells, 1, None, "clip")

        return pull

    return during


@lru_cache(2)
def _cached_squares(lattice: Lattice, manhattan: bool) -> Callable[[int], Floats]:
    @lru_cache(CACHED_VALUES // lattice.n_units)
    def squares_from(winner: int) -> Floats:
        return lattice.squared_distances(winner, manhattan=manhattan)

    return squares_from


def _cached(
    lattice: Lattice, neighbourhood: Neighbourhood, manhattan: bool, dtype: np.dtype[Any]
) -> Pulls:
    """Any neighbourhood on any lattice. Pulls are kept where radius and rate stay the same."""
    squares_from = _cached_squares(lattice, manhattan)

    def computed(winner: int, radius: float, rate: float) -> Floats:
        return (rate * neighbourhood(squares_from(winner), radius)).astype(dtype, copy=False)

    kept = lru_cache(CACHED_VALUES // lattice.n_units)(computed)

    def during(radii: Floats, rates: Floats) -> Pull:
        pull = kept if np.ptp(radii) == np.ptp(rates) == 0 else computed
        radius, rate = radii.tolist(), rates.tolist()
        return lambda step, winner: pull(winner, radius[step], rate[step])

    return during
