"""Colours in RGB, where resampling mixes them. A gap is that of the channel that differs most."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from som_core.arrays import Flags, Floats
from som_sheets.drawing.colours import Colours, pack

Levels = NDArray[np.int16]  # (3, ...): channels first, which is faster. One colour is (3, 1).

OVERSHOOT = 0.2  # of an edge's contrast, at most
ROUNDING = 2  # levels by which a lossless mixture can be off
_SMEAR_LEVELS, _SMEAR_SHARE = 10, 0.15  # how far off the line JPEG takes a mixture
_KERNEL_WIDTH, _CANDIDATES = 4, 24
_STEPS = 8


def levels_of(colours: Colours) -> Levels:
    return np.array([colours >> shift & 255 for shift in (16, 8, 0)], np.int16)


def gaps(first: NDArray[Any], second: NDArray[Any]) -> NDArray[Any]:
    largest: NDArray[Any] = np.abs(first - second).max(axis=0)
    return largest


def off_line(levels: Levels, first: Levels, second: Levels, overshoot: float = 0) -> Floats:
    """The gap from the nearest mixture of two colours, or from an overshoot past either."""
    line = (second - first).astype(np.float32)
    along = ((levels - first) * line).sum(axis=0) / (line * line).sum(axis=0).clip(min=1)
    mixture = first + line * along.clip(-overshoot, 1 + overshoot)
    offs: Floats = np.abs(mixture.clip(0, 255) - levels).max(axis=0)
    return offs


def off_lines(levels: Levels, colours: Sequence[Levels], overshoot: float = 0) -> Floats:
    """(pairs of colours, n)."""
    offs = [off_line(levels, *pair, overshoot) for pair in combinations(colours, 2)]
    return np.reshape(offs, (len(offs), levels.shape[1]))


def is_mixture(levels: Levels, colours: Sequence[Levels]) -> Flags:
    """Of any two of the colours, roughly."""
    spans = np.reshape([gaps(*pair) for pair in combinations(colours, 2)], (-1, 1))
    is_near = off_lines(levels, colours, OVERSHOOT) < _SMEAR_LEVELS + _SMEAR_SHARE * spans
    return np.asarray(is_near.any(axis=0))


def commonest(levels: Levels, weights: Floats) -> Levels:
    """The mode of a kernel density estimate, among the commonest exact colours."""
    colours, which = np.unique(pack(levels.T), return_inverse=True)
    distinct, totals = levels_of(colours), np.bincount(which, weights)
    top = distinct[:, np.argsort(-totals, kind="stable")[:_CANDIDATES], None]
    likeness = (_KERNEL_WIDTH - gaps(distinct[:, None], top)).clip(0)
    return top[:, int((likeness @ totals).argmax())]


def residuals(levels: Levels | Floats, colours: Sequence[Floats], allowed: Flags) -> Floats:
    """From the nearest mixture of the colours that each pixel is allowed: (colours, n) flags.

    This is projection on a convex hull, by pairwise Frank-Wolfe steps.
    """
    corners, each = np.hstack(colours), np.arange(levels.shape[1])
    weights = np.zeros(allowed.shape[::-1], np.float32)
    first = allowed.argmax(axis=0)
    weights[each, first] = 1
    barred = np.where(allowed.T, 0, np.inf).astype(np.float32)
    left: Floats = levels - corners.take(first, axis=1)
    for _ in range(min(_STEPS, 3 * (len(allowed) - 1))):
        gains = left.T @ corners
        to, away = (
            (gains - barred).argmax(axis=1),
            np.where(weights > 0, gains, np.inf).argmin(axis=1),
        )
        line = corners.take(to, axis=1) - corners.take(away, axis=1)
        step = (left * line).sum(axis=0) / (line * line).sum(axis=0).clip(min=1)
        step = step.clip(0, weights[each, away])
        weights[each, to] += step
        weights[each, away] -= step
        left = left - step * line
    return left
