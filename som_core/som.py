"""A trained map and its measures."""

from dataclasses import dataclass

import numpy as np

from som_core.arrays import Floats, Indices
from som_core.lattice import TOUCHING, Lattice


@dataclass(frozen=True, eq=False)
class SOM:
    codebook: Floats  # (n_units, n_features)
    lattice: Lattice

    def _best_two(self, data: Floats) -> tuple[Indices, Indices]:
        scores = (self.codebook**2).sum(axis=1) - 2 * data @ self.codebook.T
        best = scores.argmin(axis=1)
        scores[np.arange(len(data)), best] = np.inf
        return best, scores.argmin(axis=1)

    def winners(self, data: Floats) -> Indices:
        return self._best_two(data)[0]

    def quantization_error(self, data: Floats) -> float:
        return float(np.linalg.norm(data - self.codebook[self.winners(data)], axis=1).mean())

    def topographic_error(self, data: Floats) -> float:
        return float((self.lattice.squared_distances(*self._best_two(data)) > TOUCHING**2).mean())
