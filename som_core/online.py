"""Kohonen's online rule: one sample at a time (Kohonen, Self-Organizing Maps, 1995).

Nothing but the codebook passes from one step to the next, so a run can be cut anywhere.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import nan

import numpy as np

from som_core import checks, frames
from som_core.arrays import Floats, Indices
from som_core.fast.online import OnlineSteps
from som_core.lattice import Lattice
from som_core.neighbourhoods import Neighbourhood, gaussian

Schedule = Callable[[Indices], Floats]  # step numbers from 0 -> one value for each

_BLOCK = 512  # steps prepared at once
_LEAST_RADIUS = 1e-6  # reaches the winner alone, as 0 does, and can be divided by


def online_step(
    codebook: Floats,
    sample: Floats,
    lattice: Lattice,
    radius: float,
    rate: float,
    neighbourhood: Neighbourhood = gaussian,
    manhattan: bool = False,
) -> Floats:
    """Move the unit nearest to the sample, and its neighbours on the lattice, towards the sample.

    codebook: (n_units, n_features). sample: (n_features,), where NaN is missing.
    """
    offsets = np.nan_to_num(sample - codebook)
    winner = (offsets**2).sum(axis=1).argmin()
    influence = neighbourhood(lattice.squared_distances(winner, manhattan=manhattan), radius)
    moved: Floats = codebook + rate * influence[:, None] * offsets
    return moved


@dataclass(frozen=True)
class Recipe:
    """The settings of an online run. Schedules depend on the step number alone."""

    radius: Schedule
    rate: Schedule  # 0..1
    neighbourhood: Neighbourhood = gaussian  # It may be given a column of radii.
    manhattan: bool = False  # Sum distances over the lattice's axes.
    whole_numbers: bool = False  # Round down at the start and after every step.


@dataclass(frozen=True)
class OnlineRun:
    codebook: Floats  # (n_units, n_features)
    winner: int  # of the last sample; -1 if there were no samples
    distance: float  # from the last sample to its winner, before the winner moved


def train_online(
    codebook: Floats,
    samples: Floats,
    lattice: Lattice,
    recipe: Recipe,
    first_step: int = 0,
    *,
    weights: Floats | None = None,
) -> OnlineRun:
    """Train a copy of `codebook` (n_units, n_features) on `samples` (n, n_features), in order.

    Each sample gets one `online_step`, computed by its fast equivalent.
    A float32 codebook is trained in float32, any other in float64. NaN in a sample is a missing
    value, which neither counts in the distance nor moves anything. A sample whose weight is 2
    pulls as it would if it were shown twice within its step.
    """
    names = frames.column_names(codebook)
    codebook = checks.table("codebook", codebook) if names else np.asarray(codebook)
    if frames.column_names(samples):
        samples = checks.table("samples", samples, names=names)
    samples = np.asarray(samples)
    weights = None if weights is None else np.asarray(weights, dtype=float)
    _check_input(codebook, samples, lattice, weights)
    steps = OnlineSteps(
        codebook, lattice, recipe.neighbourhood, recipe.manhattan, recipe.whole_numbers
    )
    winner, distance = -1, nan
    for rows, radii, rates in _blocks(recipe, first_step, len(samples)):
        block = samples[rows]
        if np.isinf(block).any():
            raise ValueError("The samples must be finite, or NaN where a value is missing.")
        winner, distance = steps.run(
            block, radii, rates, None if weights is None else weights[rows]
        )
    return OnlineRun(steps.codebook, winner, distance)


def _blocks(
    recipe: Recipe, first_step: int, count: int
) -> Iterator[tuple[Indices, Floats, Floats]]:
    """Sample numbers with their radii and rates. Steps whose rate is 0 are left out."""
    first = checks.whole_number("first_step", first_step, least=0)
    last = first + count - 1
    # A step has the same place in its block wherever the run was cut, because NumPy may round
    # differently at different places in an array.
    for start in range(first - first % _BLOCK, last + 1 if count else 0, _BLOCK):
        steps = np.arange(start, start + _BLOCK)
        within = steps.clip(first, last)
        radii, rates = recipe.radius(within), recipe.rate(within)
        if not ((radii >= 0).all() and (rates >= 0).all() and (rates <= 1).all()):
            raise ValueError("A recipe's radius must stay at 0 or more, and its rate in 0..1.")
        wanted = (steps == within) & ((rates > 0) | (steps == last))
        if wanted.any():
            yield steps[wanted] - first, np.maximum(radii[wanted], _LEAST_RADIUS), rates[wanted]


def _check_input(
    codebook: Floats, samples: Floats, lattice: Lattice, weights: Floats | None
) -> None:
    if codebook.ndim != 2 or len(codebook) != lattice.n_units or not codebook.size:
        raise ValueError(
            f"The codebook must have the shape ({lattice.n_units}, n_features), one row for each "
            f"unit, not {codebook.shape}."
        )
    if samples.shape[1:] != codebook.shape[1:]:
        raise ValueError(
            f"The samples must have the shape (n, {codebook.shape[1]}) to fit the codebook, "
            f"not {samples.shape}."
        )
    if not np.isfinite(codebook).all():
        raise ValueError("The codebook must be finite.")
    if weights is not None and not (
        weights.shape == (len(samples),) and np.isfinite(weights).all() and (weights >= 0).all()
    ):
        raise ValueError("The weights must be one finite number of 0 or more for each sample.")
