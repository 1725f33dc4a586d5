"""A trained map and its measures."""

from dataclasses import dataclass

import numpy as np

from som_core.arrays import Floats, Indices
from som_core.lattice import Lattice


@dataclass(frozen=True, eq=False)
class Match:
    winners: Indices
    distances: Floats
    quantization_error: float
    topographic_error: float


@dataclass(frozen=True, eq=False)
class SOM:
    codebook: Floats  # (n_units, n_features)
    lattice: Lattice

    def match(self, data: Floats, weights: Floats | None = None) -> Match:
        centre = self.codebook.mean(axis=0)
        units, present = self.codebook - centre, ~np.isnan(data)
        scores = present @ (units**2).T - 2 * np.nan_to_num(data - centre) @ units.T
        best = scores.argmin(axis=1)
        scores[np.arange(len(data)), best] = np.inf
        distances = np.sqrt(np.nansum((data - self.codebook[best]) ** 2, axis=1))
        apart = ~self.lattice.touches(best, scores.argmin(axis=1))
        errors = [float(np.average(each, weights=weights)) for each in (distances, apart)]
        return Match(best, distances, *errors)

    def winners(self, data: Floats) -> Indices:
        return self.match(data).winners

    def hits(self, data: Floats, weights: Floats | None = None) -> Floats | Indices:
        return np.bincount(self.winners(data), weights, self.lattice.n_units)

    def quantization_error(self, data: Floats, weights: Floats | None = None) -> float:
        return self.match(data, weights).quantization_error

    def topographic_error(self, data: Floats, weights: Floats | None = None) -> float:
        return self.match(data, weights).topographic_error

    def u_matrix(self) -> Floats:
        """(n_units,): each unit's mean distance to the units that share a side with it."""
        edges, n_units = self.lattice.edges, self.lattice.n_units
        lengths = np.linalg.norm(self.codebook[edges[:, 0]] - self.codebook[edges[:, 1]], axis=1)
        totals = np.bincount(edges.ravel(), lengths.repeat(2), n_units)
        return totals / np.maximum(np.bincount(edges.ravel(), minlength=n_units), 1)
