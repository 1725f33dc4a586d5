"""Fit a map to data."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from som_core.arrays import Floats
from som_core.lattice import Lattice
from som_core.neighbourhoods import gaussian
from som_core.som import SOM


def default_size(data: Floats) -> tuple[int, int]:
    side = max(2, round((5 * len(data) ** 0.5) ** 0.5))
    return side, side


def fit_stages(
    data: Floats,
    lattice: Lattice | None = None,
    *,
    seed: int = 0,
    epochs: int | None = None,
    weights: Floats | None = None,
    start: str | Floats = "pca",
    final_radius: float = 1.15,
) -> Iterator[SOM]:
    data = np.asarray(data, float)
    lattice = lattice or Lattice.rectangular(*default_size(data))
    filled = np.where(np.isnan(data), np.nanmean(data, axis=0), data)
    mass = ~np.isnan(data) * (np.ones(len(data)) if weights is None else weights)[:, None]
    codebook = filled[np.random.default_rng(seed).integers(len(data), size=lattice.n_units)]
    if not isinstance(start, str):
        codebook = start
    squares = lattice.squared_distances(np.arange(lattice.n_units)[:, None])
    for radius in np.geomspace(max(lattice.extent / 3, final_radius), final_radius, epochs or 12):
        winners = SOM(codebook, lattice).winners(data)
        sums, counts = np.zeros((2, *codebook.shape))
        np.add.at(sums, winners, filled * mass)
        np.add.at(counts, winners, mass)
        influence = gaussian(squares, radius) + 1e-200
        codebook = influence @ sums / (influence @ counts)
        yield SOM(codebook, lattice)


def fit(data: Floats, lattice: Lattice | None = None, **options: Any) -> SOM:
    return list(fit_stages(data, lattice, **options))[-1]
