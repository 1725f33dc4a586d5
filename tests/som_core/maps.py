"""Data, lattices and plain reference versions of the engine's sums."""

import numpy as np
import pytest

from som_core import Lattice

SHAPES = {
    "rectangle": Lattice.rectangular(5, 7),
    "torus": Lattice.rectangular(4, 6, torus=True),
    "hexagons": Lattice.hexagonal(5, 6),
    "hexagonal torus": Lattice.hexagonal(4, 6, torus=True),
    "line": Lattice.line(12),
    "ring": Lattice.ring(12),
    "sphere": Lattice.sphere(2),
    "block": Lattice.block(3, 3, 4),
}
every_shape = pytest.mark.parametrize("lattice", SHAPES.values(), ids=SHAPES)

GROUPS = np.repeat([0, 1, 2], 30)


def blobs():
    """90 rows in three groups, as listed in GROUPS."""
    centres = np.array([[0, 0, 0, 0], [9, 0, 3, 0], [0, 8, 0, 5]])
    return centres[GROUPS] + np.random.default_rng(0).normal(0, 0.5, (90, 4))


def cloud(n_rows, n_features=3, seed=0):
    return np.random.default_rng(seed).random((n_rows, n_features))


def with_gaps(data, share=0.2):
    """Values go missing at random, but never a whole row."""
    missing = np.random.default_rng(1).random(data.shape) < share
    missing[missing.all(axis=1), 0] = False
    return np.where(missing, np.nan, data)


def squared_distances(data, codebook):
    return np.nansum((data[:, None].astype(float) - codebook) ** 2, axis=2)


def keeps_groups_apart(som, data):
    winners = som.winners(data)
    return len(set(zip(winners, GROUPS, strict=True))) == len(set(winners))
