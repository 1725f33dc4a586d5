"""A lattice as a grid, on which a Gaussian is separable: the product of one factor an axis."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from som_core.arrays import Floats, Indices, run_starts
from som_core.lattice import Lattice, gaps


@dataclass(frozen=True)
class UnitGrid:
    """Every combination of the coordinates that some units have. Hexagons fill every other cell."""

    levels: list[Floats]  # for each axis, its distinct coordinates
    cells: Indices  # (n_units,): each unit's cell, counted row by row

    @classmethod
    def of(cls, coordinates: Floats) -> "UnitGrid":
        levels = [along[run_starts(along)] for along in np.sort(coordinates.T)]
        places = tuple(map(np.searchsorted, levels, coordinates.T))
        return cls(levels, np.asarray(np.ravel_multi_index(places, tuple(map(len, levels)))))

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(map(len, self.levels))

    @cached_property
    def n_cells(self) -> int:
        return math.prod(self.shape)

    @property
    def is_dense(self) -> bool:
        """A sphere's units fill too few cells for the grid to save work."""
        return self.n_cells <= 2 * len(self.cells)

    @cached_property
    def is_full(self) -> bool:
        """Whether unit n is in cell n, and no cell is empty."""
        return self.n_cells == len(self.cells) and bool((np.diff(self.cells) == 1).all())

    def squared_gaps(self, other: "UnitGrid", periods: Floats) -> list[Floats]:
        """For each axis, the squared distances from these levels (down) to the other's (across)."""
        return [
            gaps(own[:, None], others, period) ** 2
            for own, others, period in zip(self.levels, other.levels, periods, strict=True)
        ]


@lru_cache(8)
def lattice_grid(lattice: Lattice) -> UnitGrid:
    return UnitGrid.of(lattice.coordinates)
