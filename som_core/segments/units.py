"""The units that have rows. All grouping is done on these, whatever the number of rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Literal

import numpy as np

from som_core.arrays import Floats, Indices
from som_core.segments.clustering import k_means, ward
from som_core.segments.groups import squared_distances
from som_core.segments.mixture import Mixture

GroupingMethod = Literal["k-means", "ward"]

_COVARIANCE_AXES = 20  # A segment's covariance is estimated along this many leading axes.


@dataclass(frozen=True)
class OccupiedUnits:
    numbers: Indices  # (n_occupied,) on the map
    hits: Floats  # (n_occupied,)
    means: Floats  # (n_occupied, n_axes) of their rows, which lie further apart than the codebook
    products: Floats  # (n_occupied, axes, axes): the mean outer product of their rows

    @classmethod
    def of(cls, points: Floats, winners: Indices) -> "OccupiedUnits":
        hits = np.bincount(winners)
        numbers = np.flatnonzero(hits)
        hits = hits[numbers]
        # A narrow type makes this a radix sort.
        order = winners.astype(np.min_scalar_type(numbers[-1])).argsort(kind="stable")
        bounds = [0, *hits.cumsum().tolist()]
        means, products = [], []
        for start, end in pairwise(bounds):  # A copy of all rows in double precision is large.
            own = points.take(order[start:end], axis=0).astype(float, copy=False)
            means.append(own.sum(axis=0) / len(own))
            products.append((leading := own[:, :_COVARIANCE_AXES]).T.dot(leading))
        mean_products = np.array(products) / hits[:, None, None]
        return cls(numbers, hits.astype(float), np.array(means), mean_products)

    @cached_property
    def mixture(self) -> Mixture:
        return Mixture(self.hits, self.means, self.products)

    def grouped(
        self, counts: Sequence[int], method: GroupingMethod, rng: np.random.Generator
    ) -> list[Indices]:
        """Each unit's group, for each count. Ward's borders stay put, so that its groups nest."""
        if method == "ward":
            return ward(self.means, self.hits, counts)
        return list(map(self.mixture.refined, k_means(self.means, self.hits, counts, rng)))

    def nearest(self, codebook: Floats) -> Indices:
        """(n_units,): for each unit of the map, itself or else the nearest of these."""
        nearest = np.full(len(codebook), -1)
        nearest[self.numbers] = np.arange(len(self.numbers))
        empty = np.flatnonzero(nearest < 0)
        for part in np.array_split(empty, 1 + len(empty) // 500):
            nearest[part] = squared_distances(codebook[part], self.means).argmin(axis=1)
        return nearest
