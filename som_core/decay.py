"""How a radius or a rate goes from `start` to `end` as `progress` goes from 0 to 1."""

from collections.abc import Callable

from som_core.arrays import Floats

Decay = Callable[[float, float, Floats], Floats]


def linear(start: float, end: float, progress: Floats) -> Floats:
    """Falls by equal amounts."""
    return start + (end - start) * progress


def exponential(start: float, end: float, progress: Floats) -> Floats:
    """Falls by equal factors."""
    values: Floats = start * (end / start) ** progress
    return values


def inverse(start: float, end: float, progress: Floats) -> Floats:
    """Falls as 1 / time: fast at first, then slowly."""
    return start / (1 + (start / end - 1) * progress)
