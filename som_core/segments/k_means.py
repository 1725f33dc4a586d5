"""Lloyd's algorithm on weighted points, many runs at once.

`points` is (n_sets, n_points, n_features), and every set has the same number of runs.
"""

from collections.abc import Sequence

import numpy as np

from som_core.arrays import Floats, Indices
from som_core.segments.groups import squared_distances

_STARTS, _STARTS_IF_FEW, _FEW_POINTS = 10, 40, 100
_MOST_ROUNDS = 30


def k_means(
    points: Floats, weights: Floats, counts: Sequence[int], rng: np.random.Generator
) -> list[Indices]:
    """For each count, the best of several runs on one set. `weights` is (n_points,)."""
    runs = _STARTS_IF_FEW if len(points) < _FEW_POINTS else _STARTS
    initial = initial_centres(points[None], weights, runs, max(counts), rng)
    found = (lloyd(points[None], weights, initial[:, :, :count])[0] for count in counts)
    # Renumbered, in case a centre was left without points.
    return [np.unique(nearest(points, centres), return_inverse=True)[1] for centres in found]


def nearest(points: Floats, centres: Floats) -> Indices:
    closeness = points @ centres.T - np.einsum("ij,ij->i", centres, centres) / 2
    return np.asarray(closeness.argmax(axis=1))


def initial_centres(
    points: Floats, weights: Floats, runs: int, count: int, rng: np.random.Generator
) -> Floats:
    """(n_sets, runs, count, n_features), by greedy k-means++ (Arthur and Vassilvitskii, 2007)."""
    points, weights = points.astype(np.float32), weights.astype(np.float32)
    sets, own_runs, chosen = np.arange(len(points))[:, None], np.arange(runs), []
    least = np.full((len(points), runs, len(weights)), np.inf, np.float32)
    for step in range(count):
        odds = (least * weights if step else np.broadcast_to(weights, least.shape)).cumsum(axis=2)
        draws = rng.random((len(points), runs, 3 if step else 1), np.float32) * odds[:, :, -1:]
        candidates = (odds[:, :, None, :-1] < draws[..., None]).sum(axis=3)
        squares = squared_distances(points[sets, candidates.reshape(len(points), -1)], points)
        squares = np.minimum(squares.reshape(*draws.shape, -1), least[:, :, None])
        best = (squares @ weights).argmin(axis=2)
        chosen.append(points[sets, candidates[sets, own_runs, best]])
        least = squares[sets, own_runs, best]
    return np.stack(chosen, axis=2)


def lloyd(points: Floats, weights: Floats, centres: Floats, tolerance: float = 1e-4) -> Floats:
    """(n_sets, count, n_features): the centres of each set's best run.

    `centres` is (n_sets, runs, count, n_features).
    """
    n_sets, runs, count, width = centres.shape
    # With a column of ones, one product gives the closeness and another both sums and masses.
    extended = np.concatenate([points, np.ones_like(points[..., :1])], axis=2, dtype=np.float32)
    across = np.ascontiguousarray(extended.swapaxes(1, 2))
    weights = weights.astype(np.float32)
    extended *= weights[:, None]
    centres = centres.swapaxes(1, 2).reshape(n_sets, count * runs, width).astype(np.float32)
    gains = np.full((n_sets, runs), -np.inf)
    for _ in range(_MOST_ROUNDS):
        halves = np.einsum("...j,...j->...", centres, centres)[..., None] / 2
        closeness = np.concatenate([centres, -halves], axis=2) @ across
        closeness = closeness.reshape(n_sets, count, runs, -1)
        closest = closeness.max(axis=1)
        before, gains = gains, closest @ weights
        if (gains - before <= tolerance * abs(gains)).all():
            break
        members = np.equal(closeness, closest[:, None], out=closeness, casting="unsafe")
        sums = members.reshape(n_sets, count * runs, -1) @ extended
        np.divide(sums[..., :-1], sums[..., -1:], out=centres, where=sums[..., -1:] > 0)
    return centres.reshape(n_sets, count, runs, width)[np.arange(n_sets), :, gains.argmax(axis=1)]
