"""Named settings of the online trainer."""

from collections.abc import Iterator
from math import inf, sqrt

import numpy as np

from som_core.arrays import Floats
from som_core.checks import whole_number
from som_core.decay import Decay, exponential, linear
from som_core.lattice import TOUCHING, Lattice
from som_core.neighbourhoods import bubble, gaussian
from som_core.online import Recipe, Schedule, train_online

_SMALL_MAP = 256  # units


def _halved_for_neighbours(squares: Floats, radius: float | Floats) -> Floats:
    return np.where(squares == 0, 1.0, 0.5) * bubble(squares, radius)


CLASSIC = Recipe(
    radius=lambda steps: np.full(len(steps), TOUCHING),
    rate=lambda steps: np.where(steps < 500, 0.8, 0.4),
    neighbourhood=_halved_for_neighbours,
    whole_numbers=True,
)


def classic(initial: Floats, samples: Floats) -> Floats:
    """The original spreadsheet demo: (rows, columns, 3) and (n, 3) in 0..255 -> the trained map."""
    codebook, lattice = _unrolled(initial)
    return train_online(codebook, samples, lattice, CLASSIC).codebook.reshape(np.shape(initial))


def smooth_steps(lattice: Lattice) -> int:
    """How many steps `smooth` takes to order this lattice."""
    return max(1000, 4 * lattice.n_units)


def smooth(lattice: Lattice) -> Recipe:
    """A Gaussian neighbourhood whose radius and rate shrink for `smooth_steps`, then stay.

    A narrow, strong start keeps patches of distinct colour, where a wide one would average the
    map to grey. A smaller last radius gives more vivid colours and a higher topographic error.
    """
    length = smooth_steps(lattice)
    first_radius = 0.85 * sqrt(lattice.extent)

    def shrink(decay: Decay, start: float, end: float) -> Schedule:
        return lambda steps: decay(start, end, np.minimum(steps / length, 1))

    if lattice.n_units > _SMALL_MAP:
        return Recipe(shrink(exponential, first_radius, 1.2), shrink(linear, 0.9, 0.04), gaussian)
    # One twist spoils a small map, so its radius stays wide for longer and its rate falls sooner.
    last_radius = min(1.4, first_radius / 2)
    return Recipe(
        shrink(linear, first_radius, last_radius), shrink(exponential, 0.9, 0.03), _cut_gaussian
    )


def _cut_gaussian(squares: Floats, radius: float | Floats) -> Floats:
    """Without its tails, a step visibly leaves part of a small map alone."""
    return gaussian(squares, radius) * bubble(squares, 2 * radius)


def palette(
    initial: Floats, pixels: Floats, *, epochs: int = 10, rate: float = 0.3, radius: float = 2
) -> Floats:
    """A photograph's colours: (rows, columns, 3) and (n, 3) in 0..1 -> the trained map."""
    codebook, lattice = _unrolled(initial)
    *_, last = palette_epochs(codebook, pixels, lattice, epochs=epochs, rate=rate, radius=radius)
    return last.reshape(np.shape(initial))


def palette_epochs(
    codebook: Floats,
    pixels: Floats,
    lattice: Lattice,
    *,
    epochs: int = 10,
    rate: float = 0.3,
    radius: float = 2,
) -> Iterator[Floats]:
    """Visit (n, 3) pixels in order, `epochs` times; yield the (n_units, 3) codebook after each.

    The rate reaches 0 in the last epoch, which therefore changes nothing.
    """
    whole_number("epochs", epochs)
    if not (0 <= rate <= 1 and 0 <= radius < inf):
        raise ValueError(f"rate must be in 0..1 and radius 0 or more, not {rate} and {radius}.")
    count = len(pixels)
    recipe = Recipe(
        radius=lambda steps: radius * (1 - steps // count / epochs),
        rate=lambda steps: rate * (1 - (steps // count + 1) / epochs),
        neighbourhood=bubble,
        # Where neighbours lie askew of the axes, Manhattan distance would favour some of them.
        manhattan=bool((lattice.manhattan_distances(*lattice.edges.T) == 1).all()),
    )
    for epoch in range(epochs):
        codebook = train_online(codebook, pixels, lattice, recipe, epoch * count).codebook
        yield codebook.copy()


def _unrolled(initial: Floats) -> tuple[Floats, Lattice]:
    """A map given as (rows, columns, n_features) -> its float64 codebook and its lattice."""
    grid = np.asarray(initial, dtype=float)
    if grid.ndim != 3:
        raise ValueError(f"The map must have the shape (rows, columns, 3), not {grid.shape}.")
    return grid.reshape(-1, grid.shape[2]), Lattice.rectangular(*grid.shape[:2])
