"""The colour that a designer drew, among the near ones that resizing made of it.

Lanczos and bicubic resizing overshoot at edges, and thin lettering is mostly edge. This is for
flat artwork only: in a photograph, the commonest exact colour is often a clipped highlight.
"""

import numpy as np

from som_core.arrays import Indices
from som_sheets.drawing.colours import Colours, unpack
from som_sheets.palette.blends import neighbours
from som_sheets.palette.histogram import Histogram
from som_sheets.palette.pixels import CLEAR

_OVERSHOOT = 40  # RGB levels, in each channel
_RIPPLE = 3  # the same, further from an edge
_DOMINANCE = 3  # times as many pixels as the next colour has
_LEAST_PIXELS = 20


def drawn_colours(grid: Colours, exact: Histogram, labels: Indices, picks: Indices) -> Indices:
    """For each pick, the exact colour that dominates its pixels, or else the most typical one."""
    levels, places = unpack(exact.colours), np.searchsorted(exact.colours, grid)
    visible = grid != CLEAR
    counts = np.rint(exact.weights * visible.sum())
    drawn = picks.copy()
    for label, pick in enumerate(picks):
        is_near = (labels == label) & (np.abs(levels - levels[pick]).max(axis=1) <= _OVERSHOOT)
        near = np.flatnonzero(is_near)
        commonest = near[np.argsort(-counts[near], kind="stable")[:2]]
        most, *rest = counts[commonest]
        if most >= max(_LEAST_PIXELS, _DOMINANCE * sum(rest)):
            drawn[label] = commonest[0]
            continue
        # Resizing keeps the mean. Erosion leaves out the edges, where strokes are wide enough.
        area = is_near[places] & visible
        core = area & neighbours(area).all(axis=0)
        mean = levels[places[core if core.sum() >= _LEAST_PIXELS else area]].mean(axis=0)
        gaps = np.abs(levels[near] - mean).max(axis=1)
        typical = near[gaps <= gaps.min() + _RIPPLE]
        drawn[label] = typical[counts[typical].argmax()]
    return drawn
