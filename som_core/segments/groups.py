"""Sums and distances that the rest of the package shares."""

import numpy as np

from som_core.arrays import Floats, Indices


def group_sums(data: Floats, groups: Indices, count: int) -> Floats:
    """(count, n_features): the sum of each group's rows."""
    return np.column_stack([np.bincount(groups, column, count) for column in data.T])


def squared_distances(first: Floats, second: Floats) -> Floats:
    """(len(first), len(second)), for points that lie around the origin."""
    squares: Floats = first @ (-2 * second.T)
    squares += np.einsum("ij,ij->i", first, first)[:, None]
    squares += np.einsum("ij,ij->i", second, second)
    return np.maximum(squares, 0, out=squares)


def one_hot(groups: Indices, count: int) -> Floats:
    return np.eye(count, dtype=np.float32).take(groups, axis=0)


def sample(n_rows: int, most: int, rng: np.random.Generator) -> Indices:
    return np.arange(n_rows) if n_rows <= most else np.sort(rng.choice(n_rows, most, replace=False))
