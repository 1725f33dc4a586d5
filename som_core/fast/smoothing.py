"""Spread the winners' totals over their neighbourhoods."""

import numpy as np

from som_core.arrays import Floats, Indices, slices
from som_core.fast.grid import UnitGrid, lattice_grid
from som_core.fast.parallel import each
from som_core.lattice import Lattice
from som_core.neighbourhoods import Neighbourhood, gaussian

LONGEST_AXIS = 1024  # An axis's table grows with the square of its length.
PAIRS_AT_ONCE = 60_000
FAINTEST = 450  # radii², where a Gaussian is near 1e-98. Fainter products would be slow subnormals.


class Smoother:
    """`smooth(totals, radius)[:, i]` is the sum over j of influence(i, sources[j]) × totals[:, j].

    Where the units fill enough of a grid, a separable convolution gives the Gaussian's sums without
    visiting every pair of units.
    """

    def __init__(self, lattice: Lattice, neighbourhood: Neighbourhood, sources: Indices) -> None:
        self.lattice, self.neighbourhood, self.sources = lattice, neighbourhood, sources
        targets = lattice_grid(lattice)
        self.separable = (
            neighbourhood is gaussian and targets.is_dense and max(targets.shape) <= LONGEST_AXIS
        )
        if self.separable:
            everywhere = len(sources) == lattice.n_units
            self._sources = targets if everywhere else UnitGrid.of(lattice.coordinates[sources])
            self._targets = targets
            self._squares = self._sources.squared_gaps(targets, lattice.periods)

    def smooth(self, totals: Floats, radius: float) -> Floats:
        """(n_planes, n_sources) -> (n_planes, n_units)"""
        return (self._by_axis if self.separable else self._by_pair)(totals, radius)

    def _by_axis(self, totals: Floats, radius: float) -> Floats:
        n_planes, planes = len(totals), totals
        if not self._sources.is_full:
            planes = np.zeros((n_planes, self._sources.n_cells))
            planes[:, self._sources.cells] = totals
        after = self._sources.n_cells
        for squares in self._squares:
            kernel, side = self._influence(squares, radius), len(squares)
            after //= side
            if after > 1:
                planes = kernel.T @ planes.reshape(-1, side, after)
            else:
                planes = planes.reshape(-1, side) @ kernel
        planes = planes.reshape(n_planes, -1)
        return planes if self._targets.is_full else planes[:, self._targets.cells]

    def _by_pair(self, totals: Floats, radius: float) -> Floats:
        used = np.flatnonzero(totals.any(axis=0))
        sources, amounts = self.sources[used, None], totals[:, used]

        def gather(targets: slice) -> Floats:
            squares = self.lattice.squared_distances(sources, targets)
            return amounts @ self._influence(squares, radius)

        return np.hstack(each(gather, slices(self.lattice.n_units, PAIRS_AT_ONCE // len(used))))

    def _influence(self, squares: Floats, radius: float) -> Floats:
        faintest = FAINTEST * radius**2
        return self.neighbourhood(np.minimum(squares, faintest), radius) * (squares < faintest)
