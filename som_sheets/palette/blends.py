"""Finding colours that exist only where flat colours meet: anti-aliasing, resampling and JPEG.

Such a colour forms thin lines and no areas. In RGB it is a mixture of two others, or close to one
that it borders (ringing). Only flat artwork is searched: a photograph's texture would pass too.
"""

from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from som_core.arrays import Flags, Floats, Indices
from som_sheets.drawing.colours import Colours, unpack
from som_sheets.palette.histogram import Histogram
from som_sheets.palette.pixels import CLEAR

_SAME_LEVELS = 6  # in each channel, which allows for noise
_EDGE_PIXELS = 8  # as far as a JPEG block spreads an edge
_LEAST_FLAT_SHARE, _LEAST_EDGE_SHARE = 0.25, 0.9
_MOST_INTERIOR_SHARE = 0.3
_OFF_THE_LINE = 0.2  # of the line's length, since JPEG smears hues
_RINGING = 60  # RGB levels
_INDEXED_COLOURS = 64  # Resampling makes more. With fewer, a close shade was chosen.


def blended(grid: Colours, exact: Histogram, labels: Indices, picks: Indices) -> Flags | None:
    """Which picks are blends, or None if the picture is not flat artwork.

    `labels` gives each colour of the histogram its nearest pick.
    """
    if min(grid.shape) < 3:
        return None
    blends = np.zeros(len(picks), bool)
    colours, visible = exact.colours, grid != CLEAR
    levels = unpack(colours[picks]).astype(float)
    own = colours[picks][labels]
    gaps = [np.abs((colours >> shift & 255) - (own >> shift & 255)) for shift in (16, 8, 0)]
    is_pure = np.maximum.reduce(gaps) <= _SAME_LEVELS
    if 1 - visible.mean() * (exact.weights @ ~is_pure) < _LEAST_FLAT_SHARE:  # most photographs
        return None
    codes = np.zeros(2**24, np.uint8)  # by colour: twice the label, plus 1 if it is pure
    codes[colours] = 2 * labels + is_pure
    code = np.where(visible, codes[grid].astype(np.int8), 2 * CLEAR)
    label, pure = code >> 1, (code & 1).astype(bool)
    if not _is_flat_artwork(code, pure, visible):
        return None

    def share(flags: Flags) -> Floats:
        totals = np.bincount(label[visible], minlength=len(picks))
        return np.bincount(label[visible], flags[visible], len(picks)) / totals

    around = neighbours(label)
    purity, interior = share(pure), share((around == label).all(axis=0))
    is_thin = interior < _MOST_INTERIOR_SHARE
    ringing = _RINGING if len(colours) > _INDEXED_COLOURS else 0
    for pick in sorted(np.flatnonzero(is_thin), key=lambda pick: purity[pick]):
        beside = around[:, label == pick]
        others = [other for other in np.flatnonzero(~blends) if other != pick]
        touches = {other: (beside == other).any(axis=0) for other in others}
        blends[pick] = any(
            np.linalg.norm(levels[pick] - levels[other]) < ringing and touches[other].mean() > 0.5
            for other in others
        ) or any(
            _is_mixture(levels[pick], levels[first], levels[second])
            # One exact colour is a drawn line, unless it runs along the border of these two.
            and (purity[pick] < 0.5 or (touches[first] & touches[second]).mean() > 0.5)
            for first, second in combinations(others, 2)
        )
    return blends


def _is_flat_artwork(code: NDArray[np.int8], pure: Flags, visible: Flags) -> bool:
    """Whether it has areas of exactly the picked colours, and little else but their edges."""
    flat = (pure | ~visible) & (neighbours(code) == code).all(axis=0)
    if flat.mean() < _LEAST_FLAT_SHARE:
        return False
    for _ in range(_EDGE_PIXELS):  # dilation
        flat |= neighbours(flat).any(axis=0)
    impure = visible & ~pure
    return bool((flat & impure).sum() >= _LEAST_EDGE_SHARE * impure.sum())


def neighbours(grid: NDArray[Any]) -> NDArray[Any]:
    """(4, rows, columns): the items above, below, left and right."""
    padded = np.pad(grid, 1, mode="edge")
    return np.array([padded[:-2, 1:-1], padded[2:, 1:-1], padded[1:-1, :-2], padded[1:-1, 2:]])


def _is_mixture(colour: Floats, first: Floats, second: Floats) -> bool:
    line = second - first
    nearest = first + line * np.clip((colour - first) @ line / (line @ line), 0, 1)
    return bool(np.linalg.norm(nearest - colour) < _OFF_THE_LINE * np.linalg.norm(line))
