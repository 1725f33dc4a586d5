"""A Gaussian mixture moves the borders of k-means, which always lie half-way between two centres.

Real groups differ in size and are stretched along correlated columns. So each group becomes a
Gaussian with a size and shape of its own, fitted by expectation maximisation (Dempster, Laird and
Rubin, 1977). Its points are rows, or for speed units, whose rows then stay together.
"""

from typing import NamedTuple

import numpy as np

from som_core.arrays import Floats, Indices
from som_core.segments.groups import one_hot

AXES = 20  # A covariance is estimated along this many leading axes.

_MOST_ROUNDS = 15
_TOLERANCE = 0.004
_PRIOR_ROWS = 5  # per axis: a small group's covariance is shrunk towards the pooled one
_SHRINKAGE = 0.07  # towards a sphere, or a group with one value of a flag would be singular
_LEAST_KEPT = 0.25  # of its rows, in every group, or the borders stay as they were


class Gaussians(NamedTuple):
    centres: Floats  # (n_groups, axes)
    precisions: Floats  # (n_groups, axes, axes): the inverse covariances
    peaks: Floats  # (n_groups,): the log density at the centre, with the group's share

    def likeliest(self, points: Floats) -> Indices:
        densities = np.empty((len(self.peaks), len(points)), points.dtype)
        for density, centre, precision, peak in zip(densities, *self, strict=True):
            offsets = points - centre.astype(points.dtype)
            squares = np.einsum("ij,ij->i", offsets @ precision.astype(points.dtype), offsets)
            density[:] = peak - squares / 2
        return np.asarray(densities.argmax(axis=0))


class Mixture:
    def __init__(self, hits: Floats, means: Floats, products: Floats) -> None:
        """`means` is (axes, n_points), and `products` the upper triangle of the mean outer ones."""
        self._hits, self._axes = hits, len(means)
        self._upper = np.triu_indices(len(means))
        # A Gaussian's log density is linear in these, so a round is two matrix products.
        self._moments = np.vstack([np.ones(len(hits)), means, products])

    @classmethod
    def of_rows(cls, points: Floats) -> "Mixture":
        across = np.ascontiguousarray(points[:, :AXES].T, float)
        products = np.vstack([across[at] * across[at:] for at in range(len(across))])
        return cls(np.ones(len(points)), across, products)

    def of_units(self, winners: Indices) -> "Mixture":
        """Of a mixture of rows. Every unit has some."""
        hits = np.bincount(winners)
        ordered = self._moments.take(winners.argsort(kind="stable"), axis=1)
        means = np.add.reduceat(ordered, hits.cumsum() - hits, axis=1) / hits
        return Mixture(hits.astype(float), means[1 : self._axes + 1], means[self._axes + 1 :])

    def refined(self, groups: Indices) -> Indices:
        count = int(groups.max()) + 1
        shares = one_hot(groups, count).T
        for _ in range(_MOST_ROUNDS):
            densities = self._log_densities(shares)
            before, shares = shares, np.exp(densities - densities.max(axis=0))
            shares /= shares.sum(axis=0)
            if (abs(shares - before) @ self._hits).sum() < _TOLERANCE * self._hits.sum():
                break
        moved: Indices = shares.argmax(axis=0)
        kept = np.bincount(moved, self._hits, count) / np.bincount(groups, self._hits)
        return moved if kept.min() >= _LEAST_KEPT else groups

    def icl(self, groups: Indices) -> float:
        """The integrated completed likelihood (Biernacki et al., 2000). Higher is better."""
        count, axes, n_rows = int(groups.max()) + 1, self._axes, self._hits.sum()
        densities = self._log_densities(one_hot(groups, count).T)
        likelihood = densities[groups, np.arange(len(groups))] @ self._hits
        # Covariances are shrunk towards the pooled one, so their parameters count a quarter.
        parameters = count * (1 + axes + axes * (axes + 1) / 8)
        return float(likelihood - parameters * np.log(n_rows) / 2)

    def gaussians(self, shares: Floats) -> Gaussians:
        """The M step, from each point's responsibilities, (n_groups, n_points)."""
        axes, (row, column) = self._axes, self._upper
        sums = (shares * self._hits) @ self._moments.T
        sizes = sums[:, 0] + 1e-9
        centres = sums[:, 1 : axes + 1] / sizes[:, None]
        scatters = np.empty((len(sizes), axes, axes))
        scatters[:, row, column] = scatters[:, column, row] = sums[:, axes + 1 :]
        scatters -= sizes[:, None, None] * centres[:, :, None] * centres[:, None]

        pooled = scatters.sum(axis=0) / sizes.sum()
        prior = _PRIOR_ROWS * axes
        covariances = (scatters + prior * pooled) / (sizes + prior)[:, None, None]
        sphere = np.eye(axes) * (pooled.trace() / axes + 1e-6 * centres.var() + 1e-12)
        covariances += _SHRINKAGE * (sphere - covariances)
        peaks = np.log(sizes / sizes.sum()) - np.linalg.slogdet(covariances)[1] / 2
        return Gaussians(centres, np.linalg.inv(covariances), peaks)

    def _log_densities(self, shares: Floats) -> Floats:
        """One EM step. The result has the shape of `shares`."""
        (row, column), (centres, precisions, peaks) = self._upper, self.gaussians(shares)
        linear = np.einsum("gij,gj->gi", precisions, centres)
        quadratic = -precisions[:, row, column] / np.where(row == column, 2, 1)
        constant = peaks - (linear * centres).sum(axis=1) / 2
        densities: Floats = np.column_stack([constant, linear, quadratic]) @ self._moments
        return densities
