"""Kohonen's online rule: one sample at a time."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from som_core.arrays import Floats, Indices
from som_core.lattice import Lattice

Schedule = Callable[[Indices], Floats]  # step numbers from 0 -> one value for each


@dataclass(frozen=True)
class Recipe:
    """The settings of an online run. Schedules depend on the step number alone."""

    radius: Schedule
    rate: Schedule
    neighbourhood: Callable[[Floats, float], Floats]  # squared distances, radius -> influence
    manhattan: bool = False  # Measure the map along its rows and columns.
    whole_numbers: bool = False  # Round down after every step.


@dataclass(frozen=True)
class OnlineRun:
    codebook: Floats  # (n_units, n_features)
    winner: int  # of the last sample
    distance: float  # from the last sample to its winner, before the winner moved


def train_online(
    codebook: Floats, samples: Floats, lattice: Lattice, recipe: Recipe, first_step: int = 0
) -> OnlineRun:
    """Train a copy of `codebook`, in its own precision. Runs can be cut and joined at any step."""
    steps = np.arange(first_step, first_step + len(samples))
    planes = codebook.T.copy()
    for sample, radius, rate in zip(
        samples.astype(planes.dtype)[:, :, None],
        recipe.radius(steps),
        recipe.rate(steps),
        strict=True,
    ):
        offsets = sample - planes
        squares = np.einsum("ij,ij->j", offsets, offsets)
        winner = int(squares.argmin())
        if recipe.manhattan:
            apart = np.abs(lattice.positions - lattice.positions[winner]).sum(axis=1) ** 2
        else:
            apart = lattice.squared_distances(winner, slice(None))
        planes += (rate * recipe.neighbourhood(apart, radius)).astype(planes.dtype) * offsets
        if recipe.whole_numbers:
            np.floor(planes, out=planes)
    return OnlineRun(planes.T.copy(), winner, float(np.sqrt(squares[winner])))
