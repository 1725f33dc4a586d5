"""Spread each unit's totals over its neighbourhood."""

import math

import numpy as np

from som_core.arrays import Floats, run_starts, slices
from som_core.lattice import Lattice, gaps
from som_core.neighbourhoods import Neighbourhood, gaussian
from som_core.parallel import each

LONGEST_AXIS = 1024
PAIRS_AT_ONCE = 60_000
FAINTEST = 450  # radii², where a bell is near 1e-98. Fainter products would be slow subnormals.


class Smoother:
    """`smooth(totals, radius)[:, i]` is the sum over j of influence(i, j) × totals[:, j].

    A Gaussian is the product of one bell for each axis. Where the units fill enough of a grid,
    smoothing along each axis in turn gives the same sums without visiting every pair of units.
    """

    def __init__(self, lattice: Lattice, neighbourhood: Neighbourhood) -> None:
        self.lattice, self.neighbourhood = lattice, neighbourhood
        ordered = np.sort(lattice.coordinates.T)
        levels = [along[run_starts(along)] for along in ordered]
        self.shape = tuple(map(len, levels))
        self.separable = (
            neighbourhood is gaussian
            and math.prod(self.shape) <= 2 * lattice.n_units
            and max(self.shape) <= LONGEST_AXIS
        )
        if self.separable:
            self.cells = np.ravel_multi_index(
                tuple(map(np.searchsorted, levels, lattice.coordinates.T)), self.shape
            )
            self.axis_squares = [
                gaps(along[:, None], along, period) ** 2
                for along, period in zip(levels, lattice.periods, strict=True)
            ]

    def smooth(self, totals: Floats, radius: float) -> Floats:
        """`totals` is (n_planes, n_units)."""
        return (self._by_axis if self.separable else self._by_pair)(totals, radius)

    def _by_axis(self, totals: Floats, radius: float) -> Floats:
        n_planes, n_cells = len(totals), math.prod(self.shape)
        grid: Floats = totals
        has_holes = n_cells > self.lattice.n_units
        if has_holes:
            grid = np.zeros((n_planes, n_cells))
            grid[:, self.cells] = totals
        after = n_cells
        for squares in self.axis_squares:
            bell, side = self._influence(squares, radius), len(squares)
            after //= side
            if after > 1:
                grid = bell @ grid.reshape(-1, side, after)
            else:
                grid = grid.reshape(-1, side) @ bell
        planes: Floats = grid.reshape(n_planes, n_cells)
        return planes[:, self.cells] if has_holes else planes

    def _by_pair(self, totals: Floats, radius: float) -> Floats:
        sources = np.flatnonzero(totals.any(axis=0))
        amounts = totals[:, sources]

        def gather(targets: slice) -> Floats:
            squares = self.lattice.squared_distances(sources[:, None], targets)
            return amounts @ self._influence(squares, radius)

        return np.hstack(each(gather, slices(self.lattice.n_units, PAIRS_AT_ONCE // len(sources))))

    def _influence(self, squares: Floats, radius: float) -> Floats:
        faintest = FAINTEST * radius**2
        return self.neighbourhood(np.minimum(squares, faintest), radius) * (squares < faintest)
