"""Lloyd's algorithm on weighted points, many runs at once. `points` is (n_points, n_features)."""

from collections.abc import Sequence

import numpy as np

from som_core.arrays import Floats, Indices
from som_core.segments.groups import squared_distances

_STARTS, _STARTS_IF_FEW, _FEW_POINTS = 10, 40, 100
_MOST_ROUNDS = 30


def k_means(
    points: Floats, weights: Floats, counts: Sequence[int], rng: np.random.Generator
) -> list[Indices]:
    """For each count, the best of several runs. `weights` is (n_points,)."""
    runs = np.tile(weights, (_STARTS_IF_FEW if len(points) < _FEW_POINTS else _STARTS, 1))
    initial = initial_centres(points, runs, max(counts), rng)
    found = []
    for count in counts:
        centres, gains = lloyd(points, runs, initial[:, :count])
        # Renumbered, in case a centre was left without points.
        found.append(np.unique(nearest(points, centres[gains.argmax()]), return_inverse=True)[1])
    return found


def nearest(points: Floats, centres: Floats) -> Indices:
    closeness = points @ centres.T - np.einsum("ij,ij->i", centres, centres) / 2
    return np.asarray(closeness.argmax(axis=1))


def initial_centres(
    points: Floats, weights: Floats, count: int, rng: np.random.Generator
) -> Floats:
    """(runs, count, n_features), by greedy k-means++ (Arthur and Vassilvitskii, 2007).

    `weights` is (runs, n_points).
    """
    points, weights = points.astype(np.float32), weights.astype(np.float32)
    runs, chosen = np.arange(len(weights)), []
    least = np.full(weights.shape, np.inf, np.float32)
    for step in range(count):
        odds = (least * weights if step else weights).cumsum(axis=1)
        draws = rng.random((len(runs), 3 if step else 1), np.float32) * odds[:, -1:]
        candidates = (odds[:, None, :-1] < draws[:, :, None]).sum(axis=2)
        squares = squared_distances(points[candidates.ravel()], points)
        squares = np.minimum(squares.reshape(*draws.shape, -1), least[:, None])
        best = (squares @ weights[:, :, None])[:, :, 0].argmin(axis=1)
        chosen.append(candidates[runs, best])
        least = squares[runs, best]
    return points.take(np.column_stack(chosen), axis=0)


def lloyd(
    points: Floats, weights: Floats, centres: Floats, tolerance: float = 1e-4
) -> tuple[Floats, Floats]:
    """Each run's centres, and its gain: the higher, the lower its sum of squares.

    `weights` is (runs, n_points), and `centres` (runs, count, n_features).
    """
    runs, count, _ = centres.shape
    weights = weights.astype(np.float32, copy=False)
    # With a column of ones, one product gives the closeness and another both sums and masses.
    extended = np.column_stack([points, np.ones(len(points))]).astype(np.float32)
    across = np.ascontiguousarray(extended.T)
    centres = centres.transpose(1, 0, 2).reshape(count * runs, -1).astype(np.float32)
    gains = np.full(runs, -np.inf)
    for _ in range(_MOST_ROUNDS):
        halves = np.einsum("ij,ij->i", centres, centres) / 2
        closeness = (np.column_stack([centres, -halves]) @ across).reshape(count, runs, -1)
        closest = closeness.max(axis=0)
        before, gains = gains, np.einsum("ij,ij->i", closest, weights)
        if (gains - before <= tolerance * abs(gains)).all():
            break
        members = np.multiply(closeness == closest, weights, out=closeness)
        sums = members.reshape(count * runs, -1) @ extended
        np.divide(sums[:, :-1], sums[:, -1:], out=centres, where=sums[:, -1:] > 0)
    return centres.reshape(count, runs, -1).transpose(1, 0, 2), gains
