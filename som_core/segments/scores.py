"""How good a grouping is, and how alike two are. Groups are numbered from 0."""

from collections.abc import Sequence

import numpy as np

from som_core.arrays import Floats, Indices
from som_core.segments.groups import one_hot, squared_distances


class Silhouettes:
    """The mean silhouette (Rousseeuw, 1987) of groupings of some rows. A row alone scores 0."""

    def __init__(self, rows: Floats) -> None:
        rows = rows.astype(np.float32)
        self._distances = distances = squared_distances(rows, rows)
        np.fill_diagonal(np.sqrt(distances, out=distances), 0)

    def of(self, groupings: Sequence[Indices]) -> list[float]:
        if not groupings:
            return []
        renumbered = [np.unique(groups, return_inverse=True)[1] for groups in groupings]
        members = [one_hot(groups, groups.max() + 1) for groups in renumbered]
        ends = np.cumsum([each.shape[1] for each in members])
        # One product for all groupings reads the distances once.
        totals = np.split(self._distances @ np.hstack(members), ends[:-1], axis=1)
        return list(map(_silhouette, totals, renumbered))


def _silhouette(totals: Floats, groups: Indices) -> float:
    """`totals` is (n_rows, n_groups): each row's summed distance to the rows of each group."""
    sizes = np.bincount(groups)
    if len(sizes) == 1:
        return 0.0
    own = np.arange(len(groups)), groups
    within = totals[own] / np.maximum(sizes[groups] - 1, 1)
    totals[own] = np.inf
    between = (totals / sizes).min(axis=1)
    scores = (between - within) / np.maximum(np.maximum(between, within), 1e-12)
    return float((scores * (sizes[groups] > 1)).mean())


def cross_table(first: Indices, second: Indices, shape: tuple[int, int] | None = None) -> Indices:
    """How many rows have each pair of groups."""
    height, width = shape or (int(first.max()) + 1, int(second.max()) + 1)
    return np.bincount(first * width + second, minlength=height * width).reshape(height, width)


def adjusted_rand(first: Indices, second: Indices) -> float:
    """1 for the same grouping, about 0 for unrelated ones (Hubert and Arabie, 1985)."""

    def pairs(counts: Indices) -> float:
        return float((counts * (counts - 1.0)).sum() / 2)

    table = cross_table(first, second)
    in_first, in_second = pairs(table.sum(axis=1)), pairs(table.sum(axis=0))
    by_chance = in_first * in_second / max(pairs(np.array([len(first)])), 1)
    most = (in_first + in_second) / 2
    return 1.0 if most == by_chance else (pairs(table) - by_chance) / (most - by_chance)


def best_overlaps(first: Indices, second: Indices, count: int) -> Floats:
    """(count,): the Jaccard index of each group of `first` with its best match in `second`."""
    table = cross_table(first, second, (count, int(second.max()) + 1))
    unions = table.sum(axis=1)[:, None] + table.sum(axis=0) - table
    overlaps: Floats = (table / np.maximum(unions, 1)).max(axis=1)
    return overlaps
