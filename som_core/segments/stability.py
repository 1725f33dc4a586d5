"""Would another seed, and other rows of the same kind, give the same segments?"""

from dataclasses import dataclass

import numpy as np

from som_core.arrays import Floats, Indices
from som_core.lattice import Lattice
from som_core.segments.finding import Method, find_segments
from som_core.segments.groups import sample
from som_core.segments.scores import adjusted_rand, best_overlaps
from som_core.training import default_size, fit

RERUNS = 4
_MOST_ROWS = 1500
_TRAINED_SHARE = 0.8


@dataclass(frozen=True)
class Stability:
    overall: float  # the mean adjusted Rand index
    per_segment: Floats  # the mean Jaccard index with the best match (Hennig, 2007)


def measure_stability(
    rows: Floats, segments: Indices, method: Method, rng: np.random.Generator
) -> Stability:
    """Each rerun also leaves rows out, since batch training alone hardly depends on its seed."""
    count = int(segments.max()) + 1
    agreements, overlaps = [], []
    for _ in range(RERUNS):
        chosen = sample(len(rows), _MOST_ROWS, rng)
        pool = rows[chosen]
        trained = sample(len(pool), round(_TRAINED_SHARE * len(pool)), rng)
        lattice = Lattice.rectangular(*default_size(pool))
        som = fit(pool[trained], lattice, seed=int(rng.integers(2**32)))
        winners = som.winners(pool)
        found = find_segments(pool[trained], som.codebook, winners[trained], rng, count, method)
        again = found.unit_segments[winners]
        agreements.append(adjusted_rand(segments[chosen], again))
        overlaps.append(best_overlaps(segments[chosen], again, count))
    return Stability(float(np.mean(agreements)), np.mean(overlaps, axis=0))
