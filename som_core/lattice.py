"""The geometry of a map, as data."""

from dataclasses import dataclass

import numpy as np

from som_core.arrays import Floats, Indices

TOUCHING = 1.5  # Diagonal units of a square grid count as neighbours.


@dataclass(frozen=True, eq=False)
class Lattice:
    coordinates: Floats  # (n_units, n_axes), neighbours one apart
    positions: Floats  # (n_units, 2): row and column in a flat drawing, in units

    @classmethod
    def rectangular(cls, rows: int, columns: int) -> "Lattice":
        grid = np.indices((rows, columns), dtype=float).reshape(2, -1).T
        return cls(grid, grid)

    @property
    def n_units(self) -> int:
        return len(self.coordinates)

    @property
    def extent(self) -> float:
        """The length of the longest side, in units."""
        return float(np.ptp(self.coordinates, axis=0).max() + 1)

    def squared_distances(self, first: Indices | int, second: Indices | slice) -> Floats:
        offsets = self.coordinates[first] - self.coordinates[second]
        squares: Floats = np.einsum("...i,...i->...", offsets, offsets)
        return squares
