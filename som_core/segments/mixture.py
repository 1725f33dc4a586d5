"""A Gaussian mixture moves the borders of k-means, which always lie half-way between two centres.

Real groups differ in size and are stretched along correlated columns. So each group becomes a
Gaussian with a size and shape of its own, fitted by expectation maximisation (Dempster, Laird and
Rubin, 1977), under the rule that a unit's rows stay together.
"""

import numpy as np

from som_core.arrays import Floats, Indices
from som_core.segments.groups import one_hot

_MOST_ROUNDS = 15
_TOLERANCE = 0.004
_PRIOR_ROWS = 5  # per axis: a small group's covariance is shrunk towards the pooled one
_SHRINKAGE = 0.07  # towards a sphere, or a group with one value of a flag would be singular
_LEAST_KEPT = 0.25  # of its rows, in every group, or the borders stay as they were


class Mixture:
    def __init__(self, hits: Floats, means: Floats, products: Floats) -> None:
        self._hits = hits
        self._axes = axes = products.shape[1]
        self._upper = np.triu_indices(axes)
        # A Gaussian's log density is linear in these, so a round is two matrix products.
        moments = np.column_stack([np.ones(len(hits)), means[:, :axes], products[:, *self._upper]])
        self._sums = np.ascontiguousarray(moments * hits[:, None])
        self._moments = np.ascontiguousarray(moments.T)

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

    def _log_densities(self, shares: Floats) -> Floats:
        """One EM step, from each unit's responsibilities, both (n_groups, n_occupied)."""
        axes, (row, column) = self._axes, self._upper
        sums = shares @ self._sums
        sizes = sums[:, 0] + 1e-9
        centres = sums[:, 1 : axes + 1] / sizes[:, None]
        scatters = np.empty((len(sizes), axes, axes))
        scatters[:, row, column] = scatters[:, column, row] = sums[:, axes + 1 :]
        scatters -= sizes[:, None, None] * centres[:, :, None] * centres[:, None]

        pooled = scatters.sum(axis=0) / sizes.sum()
        prior = _PRIOR_ROWS * axes
        covariances = (scatters + prior * pooled) / (sizes + prior)[:, None, None]
        sphere = np.eye(axes) * (pooled.trace() / axes + 1e-6 * centres.var() + 1e-30)
        covariances += _SHRINKAGE * (sphere - covariances)

        inverses = np.linalg.inv(covariances)
        linear = np.einsum("gij,gj->gi", inverses, centres)
        quadratic = -inverses[:, row, column] / np.where(row == column, 2, 1)
        constant = np.log(sizes / sizes.sum())
        constant -= (np.linalg.slogdet(covariances)[1] + (linear * centres).sum(axis=1)) / 2
        densities: Floats = np.column_stack([constant, linear, quadratic]) @ self._moments
        return densities
