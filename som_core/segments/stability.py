"""Would another seed, and other rows of the same kind, give the same segments?"""

from dataclasses import dataclass
from math import ceil

import numpy as np

from som_core.arrays import Floats, Indices
from som_core.lattice import Lattice
from som_core.segments.groups import sample
from som_core.segments.scores import adjusted_rand, best_overlaps
from som_core.segments.units import GroupingMethod, OccupiedUnits
from som_core.training import default_size, fit

RERUNS = 4
_MOST_ROWS = 1200
TRAINED_SHARE = 0.8


@dataclass(frozen=True)
class Stability:
    overall: float  # the mean adjusted Rand index with the reruns
    per_segment: Floats  # the mean Jaccard index with the best match (Hennig, 2007)


def measure_stability(
    points: Floats, segments: Indices, method: GroupingMethod, rng: np.random.Generator
) -> Stability:
    """Each rerun also leaves rows out, since batch training hardly depends on its seed alone."""
    count = int(segments.max()) + 1
    agreements, overlaps = [], []
    for _ in range(RERUNS):
        chosen = sample(len(points), _MOST_ROWS, rng)
        again = _rerun(points[chosen], count, method, rng)
        agreements.append(adjusted_rand(segments[chosen], again))
        overlaps.append(best_overlaps(segments[chosen], again, count))
    return Stability(float(np.mean(agreements)), np.mean(overlaps, axis=0))


def _rerun(points: Floats, count: int, method: GroupingMethod, rng: np.random.Generator) -> Indices:
    trained = sample(len(points), ceil(TRAINED_SHARE * len(points)), rng)
    lattice = Lattice.rectangular(*default_size(points))
    som = fit(points[trained], lattice, seed=int(rng.integers(2**32)))
    winners = som.winners(points)
    units = OccupiedUnits.of(points[trained], winners[trained])
    (groups,) = units.grouped([min(count, len(units.hits))], method, rng)
    return groups[units.nearest(som.codebook)[winners]]
