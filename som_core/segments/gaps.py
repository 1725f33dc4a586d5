"""Is there a gap between two segments, or does their border cut through one cloud?

One cloud, whether flat, bell-shaped, tilted or skewed, has one peak along any line. So the rows in
a tube through two segments' centres are counted along it, and a dip between two peaks is a gap.
A silhouette cannot tell this: slices of a skewed cloud score higher than many real clusters.

Groups that overlap leave no dip, but a waist: the logarithm of the counts sags between them, which
that of one cloud does not (Walther, "Detecting the presence of mixing", 2002).
"""

from dataclasses import dataclass

import numpy as np

from som_core.arrays import Floats, Indices
from som_core.segments.groups import group_sums, squared_distances

_NEIGHBOURS = 2
_FEWEST_ROWS = 3
_SMOOTHING = 0.14  # of the distance between the centres, which lie at 0 and 1
_STATIONS = np.linspace(-0.3, 1.3, 33)
_BETWEEN = slice(6, 27)
_LEFT, _MIDDLE, _RIGHT = np.ix_(range(2, 11, 2), range(6, 27, 2), range(22, 31, 2))
_LOPSIDED = 4  # A long tail sags too, so a waist must have a crowd on both sides.


@dataclass(frozen=True)
class Gap:
    sides: tuple[int, int]
    evidence: float  # the dip in standard errors of the counts
    depth: float  # the dip as a share of the lower peak
    waist: float  # the sag in standard errors


def find_gaps(points: Floats, groups: Indices, steps: Floats) -> list[Gap]:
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
        _gap(points, groups, centres, steps, pair)
        if sizes[list(pair)].min() >= _FEWEST_ROWS
        else Gap(pair, 0, 0, 0)
        for pair in sorted(pairs)
    ]


def _gap(
    points: Floats, groups: Indices, centres: Floats, steps: Floats, pair: tuple[int, int]
) -> Gap:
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
    in_tube = across <= max(np.sort(across[own])[int(0.95 * len(own))], 4)

    # A row pulls its own centre towards itself, which in many columns would open a false gap.
    pulls = np.where(is_first, 1 / is_first.sum(), -1 / (~is_first).sum())
    residuals = residuals @ whiten
    along[own] += pulls * np.einsum("ij,ij->i", residuals, residuals) / length

    # The steps between ratings or levels are no gaps, so smoothing must bridge them.
    direction = whiten @ line / length
    width = max(_SMOOTHING, float(abs(steps @ direction).max()) / 2)
    counts = _counts(along[in_tube], width)
    return Gap(pair, *_dip(counts), _waist(counts))


def _whitening(residuals: Floats, steps: Floats) -> Floats:
    """Makes the groups round. With few rows, their shape is trusted less."""
    n_rows, axes = residuals.shape
    shape = residuals.T @ residuals / n_rows
    doubt = min(1, 0.05 + 4 * axes / n_rows)
    shape += doubt * (np.eye(axes) * (shape.trace() / axes + 1e-9) - shape)
    shape += steps.T @ steps / 12
    return np.linalg.inv(np.linalg.cholesky(shape)).T


def _counts(along: Floats, width: float) -> Floats:
    """The rows around each station, so scaled that a count is its own variance."""
    reach = 1 + max(1, 4 * width)
    binned, edges = np.histogram(along, 160, (0.5 - reach, 0.5 + reach))
    kernel = np.exp(-0.5 * ((_STATIONS[:, None] - (edges[1:] + edges[:-1]) / 2) / width) ** 2)
    return np.asarray(2**0.5 * kernel @ binned + 1e-9)


def _dip(counts: Floats) -> tuple[float, float]:
    """Its evidence and depth."""
    from_left, from_right = np.maximum.accumulate(counts), np.maximum.accumulate(counts[::-1])
    peaks, counts = np.minimum(from_left, from_right[::-1])[_BETWEEN], counts[_BETWEEN]
    evidence = (peaks - counts) / np.sqrt(peaks + counts)
    deepest = evidence.argmax()
    return float(evidence[deepest]), float(1 - counts[deepest] / peaks[deepest])


def _waist(counts: Floats) -> float:
    left, middle, right = counts[_LEFT], counts[_MIDDLE], counts[_RIGHT]
    way = (_MIDDLE - _LEFT) / (_RIGHT - _LEFT)
    sags = (1 - way) * np.log(left) + way * np.log(right) - np.log(middle)
    errors = np.sqrt((1 - way) ** 2 / left + way**2 / right + 1 / middle)
    fair = (way > 0) & (way < 1) & (abs(np.log(left / right)) <= np.log(_LOPSIDED))
    return float((fair * sags / errors).max())
