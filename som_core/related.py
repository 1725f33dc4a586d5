"""Columns that measure one thing, and the weight at which they count as one.

As in multiple factor analysis (Escofier and Pagès, 1994), a block of columns is scaled so that its
first principal component has the variance of one standardised column.
"""

from typing import NamedTuple

import numpy as np

from som_core.arrays import Flags, Floats, Indices
from som_core.segments.groups import group_means

MOST_FEATURES = 1000  # Comparing all pairs costs their square.

# The mean association at which columns join a block: 0.9 for a pair, and 0.62 for ten.
_RELATED, _STRICTER_IF_FEW = 0.55, 0.7
_AGREEING = 0.4  # the same between categories
_CHANCE = 2  # standard errors that come off each association
_OUTVOTES = 1.8  # variances of one column
_SHARED = 1 / 3  # of a block's variance, found in the other columns too
_FEWEST_CATEGORIES = 3
_NUMBERS_COMPETE = 1 / 3  # of all variance
_MOST_RAISED, _MOST_RAISED_VARIANCE = 2.0, 4.0
_RELATED_WITHIN_MODES = 0.35
_BANDWIDTH = 0.12  # standard deviations
_DIP_DEPTH, _DIP_EVIDENCE = 1 / 3, 2.0


class Block(NamedTuple):
    columns: Indices
    weight: float


def related_blocks(rows: Floats, starts: Indices, is_category: Flags) -> list[Block]:
    """`rows` is (n_rows, n_features), with NaN for a blank. Each column's features lie together,
    from its place in `starts`.

    A block that the other columns follow does not outvote them, and keeps its weight.
    Categories vary less than numbers do. So several that agree gain weight, or the groups that they
    mark would be lost among unrelated numbers.
    """
    covariance, counts = _pairwise_covariance(rows)
    least = _least(_associations(covariance, starts), counts[np.ix_(starts, starts)])
    owners = np.repeat(np.arange(len(starts)), np.diff(starts, append=rows.shape[1]))

    def component(columns: Indices) -> _Component:
        return _Component.of(covariance, np.isin(owners, columns))

    blocks = []
    for columns in _average_linkage(least, _RELATED, _STRICTER_IF_FEW):
        first = component(columns)
        if first.variance >= _OUTVOTES and first.elsewhere < _SHARED * first.variance:
            own_starts = np.flatnonzero(np.diff(owners[first.features], prepend=-1))
            if not _only_share_groups(rows[:, first.features], first.axis, own_starts):
                blocks.append(Block(columns, first.variance**-0.5))
    free = np.setdiff1d(np.flatnonzero(is_category), [at for it in blocks for at in it.columns])
    of_numbers = covariance.diagonal()[~is_category[owners]].sum() / covariance.trace()
    for members in _average_linkage(least[np.ix_(free, free)], _AGREEING):
        first = component(free[members])
        if len(members) >= _FEWEST_CATEGORIES and of_numbers >= _NUMBERS_COMPETE:
            total = covariance.diagonal()[first.features].sum()
            gain = min(1 / (first.variance + first.elsewhere), _MOST_RAISED_VARIANCE / total)
            if gain > 1:
                blocks.append(Block(free[members], min(gain**0.5, _MOST_RAISED)))
    return [
        block
        for block in blocks
        if len(starts) - len(block.columns) >= (1 if len(block.columns) > 4 else 2)
    ]


def related_sets(associations: Floats, n_rows: int) -> list[Indices]:
    """By the associations alone, whether or not a set would outvote the other columns."""
    least = _least(associations, np.array(n_rows))
    return _average_linkage(least, _RELATED, _STRICTER_IF_FEW)


def _least(associations: Floats, counts: Floats) -> Floats:
    """Fisher's z: the least that an association may be, given the rows that have both columns."""
    errors = 1 / np.sqrt(np.maximum(counts - 3, 1))
    return np.asarray(np.tanh(np.arctanh(associations.clip(-0.9999, 0.9999)) - _CHANCE * errors))


class _Component(NamedTuple):
    """The first principal component of some features."""

    features: Flags
    axis: Floats
    variance: float
    elsewhere: float  # the variance that it explains in the other features

    @classmethod
    def of(cls, covariance: Floats, features: Flags) -> "_Component":
        variances, axes = np.linalg.eigh(covariance[np.ix_(features, features)])
        shared = covariance[np.ix_(~features, features)] @ axes[:, -1]
        return cls(features, axes[:, -1], variances[-1], shared @ shared / variances[-1])


def _pairwise_covariance(rows: Floats) -> tuple[Floats, Floats]:
    """Over the rows that have both features, and how many those are."""
    known = (~np.isnan(rows)).astype(rows.dtype)
    filled = np.nan_to_num(rows)
    centred = (filled - filled.sum(axis=0) / np.maximum(known.sum(axis=0), 1)) * known
    counts = known.T @ known
    return (centred.T @ centred / np.maximum(counts, 1)).astype(float), counts


def _associations(covariance: Floats, starts: Indices) -> Floats:
    """The root of Escoufier's RV: |r| between numbers, and about Cramér's V between categories."""
    squares = np.add.reduceat(np.add.reduceat(covariance**2, starts), starts, axis=1)
    sizes = np.sqrt(squares.diagonal()) + 1e-30
    return np.asarray(np.sqrt(squares / np.outer(sizes, sizes)))


def _average_linkage(associations: Floats, least: float, stricter: float = 0) -> list[Indices]:
    """The largest clusters that were joined at `least + stricter / size` or more."""
    means, labels = associations.copy(), np.arange(len(associations))
    sizes, accepted = np.ones(len(labels)), labels.copy()
    np.fill_diagonal(means, -np.inf)
    while len(means) and (link := means.flat[closest := means.argmax()]) >= least:
        kept, gone = sorted(divmod(int(closest), len(means)))
        total = sizes[kept] + sizes[gone]
        means[kept] = means[:, kept] = (
            sizes[kept] * means[kept] + sizes[gone] * means[gone]
        ) / total
        means[gone] = means[:, gone] = -np.inf
        sizes[kept], labels[labels == gone] = total, kept
        if link >= least + stricter / total:
            accepted[labels == kept] = kept
    return [np.flatnonzero(accepted == it) for it in np.flatnonzero(np.bincount(accepted) > 1)]


def _only_share_groups(rows: Floats, axis: Floats, starts: Indices) -> bool:
    """Local independence: columns that go together only because the rows fall into separate groups
    are separate evidence for those groups, and no repeats of one thing."""
    known = ~np.isnan(rows)
    enough = known @ axis**2 >= 0.4
    rows, known = rows[enough], known[enough]
    if len(rows) < 2:
        return False
    means = np.nan_to_num(rows).sum(axis=0) / np.maximum(known.sum(axis=0), 1)
    modes = _modes(np.nan_to_num(rows - means) @ axis / (known @ axis**2))
    if not modes.any():
        return False
    within = _pairwise_covariance(rows - group_means(rows, modes)[modes])[0]
    if within.trace() < 1e-6:  # The columns repeat a few values.
        return False
    pairs = _associations(within, starts)[np.triu_indices(len(starts), 1)]
    return bool(pairs.mean() < _RELATED_WITHIN_MODES)


def _modes(scores: Floats) -> Indices:
    """Each score's mode. Modes are parted by the deep dips of a kernel density estimate."""
    binned, edges = np.histogram((scores - scores.mean()) / (scores.std() + 1e-30), 160, (-4, 4))
    grid = (edges[1:] + edges[:-1]) / 2
    counts = 2**0.5 * np.exp(-0.5 * (np.subtract.outer(grid, grid) / _BANDWIDTH) ** 2) @ binned
    peaks = np.minimum(np.maximum.accumulate(counts), np.maximum.accumulate(counts[::-1])[::-1])
    is_low = peaks - counts > np.maximum(
        _DIP_DEPTH * peaks, _DIP_EVIDENCE * np.sqrt(peaks + counts)
    )
    runs = np.flatnonzero(np.diff(is_low)).reshape(-1, 2)
    borders = scores.mean() + scores.std() * grid[runs].mean(axis=1)
    return np.searchsorted(borders, scores)
