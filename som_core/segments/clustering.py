"""Two ways to group weighted points. `points` is (n_points, n_features), `weights` (n_points,)."""

from collections.abc import Sequence

import numpy as np

from som_core.arrays import Floats, Indices
from som_core.segments.groups import squared_distances

_STARTS = 10
_MOST_ROUNDS = 30


def k_means(
    points: Floats, weights: Floats, counts: Sequence[int], rng: np.random.Generator
) -> list[Indices]:
    """For each count, the best of several runs of Lloyd's algorithm, all made at once."""
    points, weights = points.astype(np.float32), weights.astype(np.float32)
    initial = _initial_centres(points, weights, max(counts), rng)
    return [_lloyd(points, weights, initial[:, :count]) for count in counts]


def _initial_centres(
    points: Floats, weights: Floats, count: int, rng: np.random.Generator
) -> Floats:
    """(starts, count, n_features), by greedy k-means++ (Arthur and Vassilvitskii, 2007)."""
    starts, tries = np.arange(_STARTS), 3
    chosen = [rng.choice(len(points), _STARTS, p=weights / weights.sum(dtype=float))]
    nearest = squared_distances(points[chosen[0]], points)
    for _ in range(count - 1):
        odds = (nearest * weights).cumsum(axis=1)
        draws = rng.random((_STARTS, tries)) * odds[:, -1:]
        candidates = (odds[:, None, :-1] < draws[:, :, None]).sum(axis=2)
        squares = squared_distances(points[candidates.ravel()], points)
        squares = np.minimum(squares.reshape(_STARTS, tries, -1), nearest[:, None])
        best = (squares @ weights).argmin(axis=1)
        chosen.append(candidates[starts, best])
        nearest = squares[starts, best]
    return points[np.column_stack(chosen)]


def _lloyd(points: Floats, weights: Floats, centres: Floats) -> Indices:
    starts, count, _ = centres.shape
    # With a column of ones, one product gives the closeness and another both sums and masses.
    extended = np.column_stack([points, np.ones_like(weights)])
    weighted = extended * weights[:, None]
    centres = centres.transpose(1, 0, 2).reshape(count * starts, -1)
    before = np.full(starts, -np.inf)
    for _ in range(_MOST_ROUNDS):
        halves = np.einsum("ij,ij->i", centres, centres) / 2
        closeness = (np.column_stack([centres, -halves]) @ extended.T).reshape(count, starts, -1)
        closest = closeness.max(axis=0)
        gains = closest @ weights
        if (gains - before <= 1e-4 * abs(gains)).all():
            break
        before = gains
        sums = (closeness == closest).reshape(count * starts, -1).astype(np.float32) @ weighted
        centres = np.divide(sums[:, :-1], sums[:, -1:], out=centres.copy(), where=sums[:, -1:] > 0)
    # Renumbered, in case a centre was left without points.
    return np.unique(closeness[:, gains.argmax()].argmax(axis=0), return_inverse=True)[1]


def ward(points: Floats, weights: Floats, counts: Sequence[int]) -> list[Indices]:
    """For each count, a cut through the tree of Ward's merges."""
    labels = np.arange(len(points))
    cuts = {len(points): labels.copy()}
    for done, (_, kept, gone) in enumerate(sorted(_ward_merges(points, weights)), start=1):
        labels[labels == labels[gone]] = labels[kept]
        if len(points) - done in counts:
            cuts[len(points) - done] = np.unique(labels, return_inverse=True)[1]
    return [cuts[count] for count in counts]


def _ward_merges(points: Floats, weights: Floats) -> list[tuple[float, int, int]]:
    """Each merge's cost and a point of either side, by the nearest-neighbour chain method."""
    centres, masses = points.astype(float), weights.astype(float)
    norms = np.einsum("ij,ij->i", centres, centres)
    merges: list[tuple[float, int, int]] = []
    chain: list[int] = []
    while len(merges) < len(points) - 1:
        chain = chain or [int(norms.argmin())]
        last = chain[-1]
        costs = (norms + norms[last] - 2 * (centres @ centres[last])) * (
            masses * masses[last] / (masses + masses[last])
        )
        costs[last] = np.inf
        nearest = int(costs.argmin())
        if nearest not in chain:
            chain.append(nearest)
            continue
        # Only a tie leads further back than one link, and then that link is as good.
        gone, kept = chain.pop(), chain.pop()
        merges.append((float(costs[kept]), kept, gone))
        total = masses[kept] + masses[gone]
        centres[kept] += (centres[gone] - centres[kept]) * masses[gone] / total
        masses[kept], norms[kept], norms[gone] = total, centres[kept] @ centres[kept], np.inf
    return merges
