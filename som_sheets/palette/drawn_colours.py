"""The colours that a designer drew, without those that anti-aliasing, resizing and JPEG added.

They form smooth areas (`areas.py`), or else thin lines (`lines.py`).
"""

import numpy as np

from som_sheets.drawing.colours import Colours, pack
from som_sheets.palette.areas import area_colours
from som_sheets.palette.lines import with_lines
from som_sheets.palette.mixtures import OVERSHOOT, ROUNDING, Levels, levels_of, off_lines
from som_sheets.palette.pixels import CLEAR, SAMPLE_PIXELS
from som_sheets.palette.texture import Texture

_INDEXED_COLOURS = 64  # Resampling makes more, or at least several for each drawn one.
_LEAST_REPEATED = 0.35  # of a full sample, in so many commonest colours


def drawn_colours(grid: Colours) -> Colours | None:
    """None for a photograph, a gradient or pixel art, in which every colour is meant."""
    counts = np.sort(np.unique(grid[grid != CLEAR], return_counts=True)[1])
    # A quick test for most photographs. In a small JPEG, even flat colours seldom repeat exactly.
    least = _LEAST_REPEATED * counts.sum() * min(1, counts.sum() / SAMPLE_PIXELS)
    if min(grid.shape) < 3 or counts[-_INDEXED_COLOURS:].sum() < least:
        return None
    texture = Texture(grid)
    if not (areas := area_colours(texture)):
        return None
    drawn = with_lines(texture, areas)
    if not drawn or _is_pixel_art(texture, drawn):
        return None
    return pack(np.hstack(drawn).T)


def _is_pixel_art(texture: Texture, drawn: list[Levels]) -> bool:
    """It has few colours, and its shades are chosen by eye, so most are no exact mixtures."""
    colours = np.unique(texture.grid[texture.visible])
    if len(colours) > min(_INDEXED_COLOURS, 4 * len(drawn)):
        return False
    others = levels_of(np.setdiff1d(colours, pack(np.hstack(drawn).T)))
    is_exact = (off_lines(others, drawn, OVERSHOOT) < ROUNDING).any(axis=0)
    return bool(2 * np.sum(is_exact) < others.shape[1])
