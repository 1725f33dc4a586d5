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
from som_core.segments.groups import group_sums, squared_distances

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


def find_dips(points: Floats, groups: Indices, steps: Floats) -> list[Dip]:
    """Between each group and the groups nearest to it."""
    sizes = np.bincount(groups)
    centres = group_sums(points, groups, len(sizes)) / np.maximum(sizes, 1)[:, None]
    present = np.flatnonzero(sizes)
    nearest = present[squared_distances(centres[present], centres[present]).argsort(axis=1)]
    pairs = {
        (min(group, other), max(group, other))
        for group, *others in nearest[:, : _NEIGHBOURS + 1].tolist()
        for other in others
    }
    return [
        _dip_between(points, groups, centres, steps, pair)
        if sizes[list(pair)].min() >= _FEWEST_ROWS
        else Dip(pair, 0, 0, 0)
        for pair in sorted(pairs)
    ]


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
