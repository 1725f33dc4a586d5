"""Sums and distances that the rest of the package shares."""

import numpy as np

from som_core.arrays import Floats, Indices


def group_means(rows: Floats, groups: Indices) -> Floats:
    """(n_groups, n_features), over the values that are not NaN; 0 where there is none."""
    members = one_hot(groups, int(groups.max()) + 1).T
    if not (blank := np.isnan(rows)).any():
        return np.asarray(members @ rows / np.maximum(members.sum(axis=1, keepdims=True), 1))
    return np.asarray(members @ np.where(blank, 0, rows) / np.maximum(members @ ~blank, 1))


def squared_distances(first: Floats, second: Floats) -> Floats:
    """(..., n_first, n_second), for points that lie around the origin."""
    squares: Floats = (-2 * first) @ second.swapaxes(-1, -2)
    squares += np.einsum("...j,...j->...", first, first)[..., None]
    squares += np.einsum("...j,...j->...", second, second)[..., None, :]
    return np.maximum(squares, 0, out=squares)


def one_hot(groups: Indices, count: int) -> Floats:
    return np.eye(count, dtype=np.float32).take(groups, axis=0)


def even_sample(rows: Floats, most: int) -> Indices:
    """Systematic sampling along a fixed projection, then shuffled.

    The same rows give the same sample, in whatever order they come. NaN is a blank.
    """
    rng = np.random.default_rng(0)
    direction = np.asarray(rng.normal(size=rows.shape[1]), rows.dtype)
    keys = np.einsum("ij,j->i", rows, direction)
    for piece in np.array_split(blank := np.flatnonzero(np.isnan(keys)), 1 + len(blank) // 10_000):
        keys[piece] = np.einsum("ij,j->i", np.nan_to_num(rows[piece]), direction)
    count = min(most, len(rows))
    return rng.permutation(keys.argsort()[(2 * np.arange(count) + 1) * len(rows) // (2 * count)])
