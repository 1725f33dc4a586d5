"""Tests for a dip in density between two segments, whose border might only cut one cluster in two.

One cluster, whether uniform, Gaussian, correlated or skewed, is unimodal along any line. So the
rows near the line through two segments' centres are projected on it, and their kernel density
estimate is searched for a dip between two modes. A silhouette cannot tell this: parts of one skewed
cluster score higher than many real clusters.

Groups that overlap leave no dip, but their density is not log-concave, as that of one cluster is
(Walther, "Detecting the presence of mixing", 2002).
"""

from dataclasses import dataclass

import numpy as np

from som_core.arrays import Floats, Indices
from som_core.segments.axes import Axes
from som_core.segments.groups import group_means, squared_distances

_LEAST_SEEN = 1 / 3  # of the squared distance between two groups
_NEIGHBOURS = 2
_FEWEST_ROWS = 3
_BANDWIDTH = 0.14  # of the distance between the centres, which lie at 0 and 1
_GRID = np.linspace(-0.3, 1.3, 33)
_BETWEEN = slice(6, 27)
_LEFT, _MIDDLE, _RIGHT = np.ix_(range(2, 11, 2), range(6, 27, 2), range(22, 31, 2))
# A heavy tail is not log-concave either, so the densities on the two sides must be comparable.
_MOST_DENSITY_RATIO = 4


@dataclass(frozen=True)
class Dip:
    sides: tuple[int, int]
    evidence: float  # the dip in standard errors of the counts
    depth: float  # the dip as a share of the lower peak
    convexity: float  # how far the log density falls below a chord, in standard errors


class DipTest:
    def __init__(self, rows: Floats, axes: Axes) -> None:
        """`rows` is (n_rows, n_features), with NaN for a blank."""
        self._rows, self._axes = rows, axes
        self._points = axes.project(rows)
        self._incomplete = np.flatnonzero(np.isnan(self._points[:, 0]))
        self.has_many_blanks = 2 * len(self._incomplete) > len(rows)

    def between(self, groups: Indices) -> list[Dip]:
        """Between each group and the groups nearest to it."""
        sizes, means = np.bincount(groups), group_means(self._rows, groups)
        points, centres = self._points.copy(), self._axes.project(means)
        points[self._incomplete] = self._filled(self._incomplete, means[groups[self._incomplete]])
        nearest = squared_distances(centres, centres).argsort(axis=1)
        pairs = {
            (min(group, other), max(group, other))
            for group, *others in nearest[:, : _NEIGHBOURS + 1].tolist()
            for other in others
        }
        dips = []
        for pair in sorted(pairs):
            own_points, own_groups, steps = self._for_pair(points, groups, means, pair)
            if np.bincount(own_groups, minlength=len(sizes))[list(pair)].min() < _FEWEST_ROWS:
                dips.append(Dip(pair, 0, 0, 0))
            else:
                dips.append(_dip_between(own_points, own_groups, centres, steps, pair))
        return dips

    def _for_pair(
        self, points: Floats, groups: Indices, means: Floats, pair: tuple[int, int]
    ) -> tuple[Floats, Indices, Floats]:
        """A row with blanks lies where its values put it on the line between the two means.

        Filling from its group would make a dip, and filling from any row would hide one. A row
        that has too little of what parts the two is left out.
        """
        own = self._incomplete[np.isin(groups[self._incomplete], pair)]
        if not len(own):
            return points, groups, self._axes.steps
        start, line = means[pair[0]], means[pair[1]] - means[pair[0]]
        seen = ~np.isnan(self._rows[own]) @ line**2
        along = np.nan_to_num(self._rows[own] - start) @ line / (seen + 1e-12)
        points = points.copy()
        points[own] = self._filled(own, start + along[:, None] * line)
        unknown = own[seen < _LEAST_SEEN * (line @ line)]
        # A step in a rating moves a row further where it has few other values.
        missed = 1 - (seen / (line @ line + 1e-12)).clip(_LEAST_SEEN)
        steps = self._axes.steps / (1 - missed.sum() / np.isin(groups, pair).sum()) ** 2
        return np.delete(points, unknown, axis=0), np.delete(groups, unknown), steps

    def _filled(self, numbers: Indices, values: Floats) -> Floats:
        rows = self._rows[numbers]
        return self._axes.project(np.where(np.isnan(rows), values, rows))


def _dip_between(
    points: Floats, groups: Indices, centres: Floats, steps: Floats, pair: tuple[int, int]
) -> Dip:
    first, second = pair
    own = np.flatnonzero((groups == first) | (groups == second))
    is_first = groups[own] == first
    residuals = points.take(own, axis=0) - centres.take(groups[own], axis=0)
    whiten = _whitening(residuals, steps)
    line = (centres[second] - centres[first]) @ whiten
    length = float(line @ line) + 1e-12
    offsets = points @ whiten
    offsets -= centres[first] @ whiten
    along = offsets @ line / length
    across = np.einsum("ij,ij->i", offsets, offsets) - along**2 * length
    near_line = across <= max(np.sort(across[own])[int(0.95 * len(own))], 4)

    # Leave-one-out: a row's share in its own centre would, in many columns, make a false dip.
    own_shares = np.where(is_first, 1 / is_first.sum(), -1 / (~is_first).sum())
    residuals = residuals @ whiten
    along[own] += own_shares * np.einsum("ij,ij->i", residuals, residuals) / length

    # The steps between ratings or levels are no dips, so the bandwidth must span them.
    direction = whiten @ line / length
    bandwidth = max(_BANDWIDTH, float(abs(steps @ direction).max()) / 2)
    counts = _counts(along[near_line], bandwidth)
    return Dip(pair, *_deepest(counts), _convexity(counts))


def _whitening(residuals: Floats, steps: Floats) -> Floats:
    """Whitens the pooled covariance, which is shrunk towards a sphere, more so with few rows."""
    n_rows, axes = residuals.shape
    covariance = residuals.T @ residuals / n_rows
    shrinkage = min(1, 0.05 + 4 * axes / n_rows)
    covariance += shrinkage * (np.eye(axes) * (covariance.trace() / axes + 1e-9) - covariance)
    covariance += steps.T @ steps / 12
    return np.linalg.inv(np.linalg.cholesky(covariance)).T


def _counts(along: Floats, bandwidth: float) -> Floats:
    """A Gaussian kernel density at `_GRID`, scaled to Poisson counts: each is its own variance."""
    reach = 1 + max(1, 4 * bandwidth)
    binned, edges = np.histogram(along, 160, (0.5 - reach, 0.5 + reach))
    kernel = np.exp(-0.5 * ((_GRID[:, None] - (edges[1:] + edges[:-1]) / 2) / bandwidth) ** 2)
    return np.asarray(2**0.5 * kernel @ binned + 1e-9)


def _deepest(counts: Floats) -> tuple[float, float]:
    """The evidence and the depth of the most significant dip."""
    from_left, from_right = np.maximum.accumulate(counts), np.maximum.accumulate(counts[::-1])
    peaks, counts = np.minimum(from_left, from_right[::-1])[_BETWEEN], counts[_BETWEEN]
    evidence = (peaks - counts) / np.sqrt(peaks + counts)
    deepest = evidence.argmax()
    return float(evidence[deepest]), float(1 - counts[deepest] / peaks[deepest])


def _convexity(counts: Floats) -> float:
    left, middle, right = counts[_LEFT], counts[_MIDDLE], counts[_RIGHT]
    way = (_MIDDLE - _LEFT) / (_RIGHT - _LEFT)
    below_chord = (1 - way) * np.log(left) + way * np.log(right) - np.log(middle)
    errors = np.sqrt((1 - way) ** 2 / left + way**2 / right + 1 / middle)
    comparable = (way > 0) & (way < 1) & (abs(np.log(left / right)) <= np.log(_MOST_DENSITY_RATIO))
    return float((comparable * below_chord / errors).max())
