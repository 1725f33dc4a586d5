"""Ward's method on weighted points. `points` is (n_points, n_features), `weights` (n_points,)."""

from collections.abc import Sequence

import numpy as np

from som_core.arrays import Floats, Indices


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
