"""Named settings of the online trainer."""

from collections.abc import Iterator

import numpy as np

from som_core.arrays import Floats, Indices
from som_core.lattice import TOUCHING, Lattice
from som_core.online import Recipe, train_online

CLASSIC = Recipe(
    radius=lambda steps: np.full(len(steps), TOUCHING),
    rate=lambda steps: np.where(steps < 500, 0.8, 0.4),
    neighbourhood=lambda squares, radius: np.where(squares == 0, 1.0, 0.5 * (squares <= radius**2)),
    whole_numbers=True,
)


def classic(initial: Floats, samples: Floats) -> Floats:
    """The original spreadsheet demo: (rows, columns, 3) and (n, 3) in 0..255 -> the trained map."""
    start = np.asarray(initial, dtype=float)
    lattice = Lattice.rectangular(*start.shape[:2])
    run = train_online(start.reshape(-1, 3), np.asarray(samples), lattice, CLASSIC)
    return run.codebook.reshape(start.shape)


def smooth_steps(lattice: Lattice) -> int:
    """How many steps `smooth` takes to order this lattice."""
    return max(1000, 2 * lattice.n_units)


def smooth(lattice: Lattice) -> Recipe:
    """A Gaussian neighbourhood whose radius and rate shrink for `smooth_steps`, then stay."""
    length = smooth_steps(lattice)

    def shrink(start: float, end: float, steps: Indices) -> Floats:
        values: Floats = start * (end / start) ** np.minimum(steps / length, 1)
        return values

    last_radius = max(1.2, lattice.extent / 25)
    return Recipe(
        radius=lambda steps: shrink(max(lattice.extent / 2, last_radius), last_radius, steps),
        rate=lambda steps: shrink(0.5, 0.05, steps),
        neighbourhood=lambda squares, radius: np.exp(squares * (-0.5 / radius**2)),
    )


def palette_epochs(
    codebook: Floats,
    pixels: Floats,
    lattice: Lattice,
    *,
    epochs: int = 10,
    rate: float = 0.3,
    radius: float = 2,
) -> Iterator[Floats]:
    """Visit (n, 3) pixels in order, `epochs` times; yield the (n_units, 3) codebook after each."""
    count = len(pixels)
    recipe = Recipe(
        radius=lambda steps: radius * (1 - steps // count / epochs),
        rate=lambda steps: rate * (1 - (steps // count + 1) / epochs),
        neighbourhood=lambda squares, radius: 1.0 * (squares <= radius**2),
        manhattan=True,
    )
    for epoch in range(epochs):
        codebook = train_online(codebook, pixels, lattice, recipe, epoch * count).codebook
        yield codebook


def palette(
    initial: Floats, pixels: Floats, *, epochs: int = 10, rate: float = 0.3, radius: float = 2
) -> Floats:
    """A photograph's colours: (rows, columns, 3) and (n, 3) in 0..1 -> the trained map."""
    start = np.asarray(initial, dtype=float)
    lattice = Lattice.rectangular(*start.shape[:2])
    *_, last = palette_epochs(
        start.reshape(-1, 3), np.asarray(pixels), lattice, epochs=epochs, rate=rate, radius=radius
    )
    return last.reshape(start.shape)
