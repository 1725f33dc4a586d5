"""Kohonen's online rule: one sample at a time (Kohonen, Self-Organizing Maps, 1995).

    winner    = the unit nearest to the sample
    codebook += rate × neighbourhood(distance on the lattice from the winner) × (sample − codebook)

Nothing but the codebook passes from one step to the next, so a run can be cut anywhere.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import nan, sqrt

import numpy as np

from som_core.arrays import Floats, Indices
from som_core.checks import whole_number
from som_core.lattice import Lattice
from som_core.neighbourhoods import Neighbourhood, gaussian
from som_core.online_pulls import Pull, aligned_empty, pulls_on

Schedule = Callable[[Indices], Floats]  # step numbers from 0 -> one value for each

_BLOCK = 512  # steps prepared at once
_SMALL_CODEBOOK = 2000  # values; up to here, repeating an operand is quicker than broadcasting it
_COPIES_AT_ONCE = 32
_FEW_FEATURES = 4
_LEAST_RADIUS = 1e-6  # reaches the winner alone, as 0 does, and can be divided by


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

    A float32 codebook is trained in float32, any other in float64. NaN in a sample is a missing
    value, which neither counts in the distance nor moves anything. A sample whose weight is 2
    pulls as it would if it were shown twice within its step.
    """
    codebook, samples = np.asarray(codebook), np.asarray(samples)
    weights = None if weights is None else np.asarray(weights, dtype=float)
    _check_input(codebook, samples, lattice, weights)
    learner = _Learner(codebook, lattice, recipe)
    winner, distance = -1, nan
    with np.errstate():  # This puts the buffer size back.
        np.setbufsize(256)  # With its usual buffer, NumPy copies each operand that it broadcasts.
        for rows, radii, rates in _blocks(recipe, first_step, len(samples)):
            winner, distance = learner.learn(
                samples[rows], radii, rates, None if weights is None else weights[rows]
            )
    return OnlineRun(learner.planes.T.copy(), winner, distance)


class _Learner:
    """Holds the codebook as planes, (n_features, n_units), so that NumPy's loops run long."""

    def __init__(self, codebook: Floats, lattice: Lattice, recipe: Recipe) -> None:
        dtype = np.dtype(np.float32 if codebook.dtype == np.float32 else np.float64)
        self.planes, self._offsets, self._squares = (
            aligned_empty(codebook.T.shape, dtype) for _ in range(3)
        )
        self.planes[...] = np.floor(codebook.T) if recipe.whole_numbers else codebook.T
        self._whole_numbers = recipe.whole_numbers
        self._small = codebook.size <= _SMALL_CODEBOOK
        layers = len(self.planes) if self._small else 1
        self._pulls = pulls_on(lattice, recipe.neighbourhood, recipe.manhattan, layers, dtype)

    def learn(
        self, samples: Floats, radii: Floats, rates: Floats, weights: Floats | None
    ) -> tuple[int, float]:
        """One step for each sample. Returns the last winner and its distance."""
        planes, offsets, squares = self.planes, self._offsets, self._squares
        distances, *other_squares = squares  # The first plane gathers the squared distances.
        few_features, whole_numbers = len(planes) <= _FEW_FEATURES, self._whole_numbers
        if np.isinf(samples).any():
            raise ValueError("The samples must be finite, or NaN where a value is missing.")
        missing = np.isnan(samples)
        incomplete = set(np.flatnonzero(missing.any(axis=1)).tolist())
        targets = samples.astype(planes.dtype)[:, :, None]
        pull = self._pulls(radii, rates)
        if weights is not None:
            pull = _weighted(pull, weights)
        add, subtract, multiply, square = np.add, np.subtract, np.multiply, np.square

        # The last argument of each call is where its result goes.
        for step, target in enumerate(self._repeated(targets) if self._small else targets):
            subtract(target, planes, offsets)
            if step in incomplete:
                offsets[missing[step]] = 0
            if few_features:
                square(offsets, squares)
                for plane in other_squares:
                    add(distances, plane, distances)
            else:
                np.einsum("fu,fu->u", offsets, offsets, out=distances)
            winner = int(distances.argmin())
            multiply(offsets, pull(step, winner), offsets)
            add(planes, offsets, planes)
            if whole_numbers:
                np.floor(planes, planes)
        return winner, sqrt(distances[winner])

    def _repeated(self, targets: Floats) -> Iterator[Floats]:
        """Each target copied out for every unit, few enough at a time to stay in the cache."""
        copies = aligned_empty((_COPIES_AT_ONCE, *self.planes.shape), self.planes.dtype)
        each = list(copies)
        for start in range(0, len(targets), _COPIES_AT_ONCE):
            some = targets[start : start + _COPIES_AT_ONCE]
            copies[: len(some)] = some
            yield from each[: len(some)]


def _weighted(pull: Pull, weights: Floats) -> Pull:
    """Each showing of a sample leaves the same share of the way still to go."""
    times = weights.tolist()

    def weighted_pull(step: int, winner: int) -> Floats:
        shares = pull(step, winner)
        return shares if times[step] == 1 else 1 - (1 - shares) ** times[step]

    return weighted_pull


def _blocks(
    recipe: Recipe, first_step: int, count: int
) -> Iterator[tuple[Indices, Floats, Floats]]:
    """Sample numbers with their radii and rates. Steps whose rate is 0 are left out."""
    first = whole_number("first_step", first_step, least=0)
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
