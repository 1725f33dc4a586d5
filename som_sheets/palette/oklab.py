"""Björn Ottosson's OKLab, in which equal distances look about equally different."""

import numpy as np
from numpy.typing import ArrayLike

from som_core.arrays import Floats, Indices
from som_core.fast.search import nearest_units
from som_sheets.drawing.colours import LINEAR_LIGHT, Colours, pack, unpack

JUST_NOTICEABLE = 0.02

_LEVELS = np.arange(256)
_TO_CONES = np.array(
    [
        [0.4122214708, 0.5363325363, 0.0514459929],
        [0.2119034982, 0.6806995451, 0.1073969566],
        [0.0883024619, 0.2817188376, 0.6299787005],
    ]
).T
_TO_LAB = np.array(
    [
        [0.2104542553, 0.7936177850, -0.0040720468],
        [1.9779984951, -2.4285922050, 0.4505937099],
        [0.0259040371, 0.7827717662, -0.8086757660],
    ]
).T


def to_oklab(colours: ArrayLike) -> Floats:
    """(...) of 0xRRGGBB -> (..., 3): lightness from 0 to 1, green to red, blue to yellow."""
    points: Floats = np.cbrt(LINEAR_LIGHT[unpack(colours)] @ _TO_CONES) @ _TO_LAB
    return points


def from_oklab(points: Floats) -> Colours:
    linear = (points @ np.linalg.inv(_TO_LAB)) ** 3 @ np.linalg.inv(_TO_CONES)
    return pack(np.interp(linear, LINEAR_LIGHT, _LEVELS))


def distances(first: Floats, second: Floats) -> Floats:
    """(n, 3) and (m, 3) -> (n, m)."""
    squares: Floats = first @ (-2 * second.T)
    squares += np.einsum("ij,ij->i", first, first)[:, None]
    squares += np.einsum("ij,ij->i", second, second)
    return np.sqrt(np.abs(squares, out=squares), out=squares)


def nearest(points: Floats, choices: Floats) -> Indices:
    """For each of the points, the index of the nearest choice."""
    winners: Indices = nearest_units(choices, points, ranks=1)[0]
    return winners
