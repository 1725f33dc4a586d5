"""How strongly a winner pulls on other units: (squared distances, radius) -> 0..1."""

from collections.abc import Callable

import numpy as np

from som_core.arrays import Floats

Neighbourhood = Callable[[Floats, float], Floats]


def gaussian(squares: Floats, radius: float | Floats) -> Floats:
    """A Gaussian whose standard deviation is `radius`."""
    influence: Floats = np.exp(squares * (-0.5 / radius**2))
    return influence


def bubble(squares: Floats, radius: float | Floats) -> Floats:
    """1 up to and including `radius`, 0 beyond it."""
    # The margin keeps hexagons, whose distances are rounded, on the right side.
    influence: Floats = (squares <= radius**2 * (1 + 1e-6)).astype(squares.dtype)
    return influence
