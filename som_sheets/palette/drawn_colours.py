"""The colours that a designer drew, without those that anti-aliasing, resizing and JPEG added.

They form smooth areas (`areas.py`), or else thin lines that no mixture of the others explains.
"""

import numpy as np

from som_sheets.drawing.colours import Colours, pack
from som_sheets.palette.areas import NOISE, RINGING, area_colours
from som_sheets.palette.mixtures import (
    OVERSHOOT,
    Levels,
    gaps,
    is_mixture,
    levels_of,
    off_line,
    off_lines,
)
from som_sheets.palette.pixels import CLEAR, SAMPLE_PIXELS
from som_sheets.palette.texture import Texture, dilated

_MOST_LINES = 3  # colours; a photograph's texture has more
_LEAST_PIXELS, _LEAST_SHARE = 4, 0.002  # of a line's colour
_INDEXED_COLOURS = 64  # Resampling makes more, or at least several for each drawn one.
_LEAST_REPEATED = 0.35  # of a full sample, in so many commonest colours
_ROUNDING = 2  # levels by which a lossless mixture can be off
_LEAST_OVERSHOOTS = 20  # pixels; a few lie off every line where three colours meet
_CORE = 0.8  # of the way from the ground to the deepest ink
# Shares of the strokes' pixels. Only wide strokes overshoot, and overshoot has no plateau.
_LEAST_CORE, _LEAST_INSIDE, _PLATEAU = 0.25, 0.02, 0.03
_LEAST_FLAT = 0.1  # of a true area's pixels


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
    drawn = _with_lines(texture, areas)
    if not drawn or _is_pixel_art(texture, drawn):
        return None
    return pack(np.hstack(drawn).T)


def _with_lines(texture: Texture, areas: list[Levels]) -> list[Levels]:
    """Empty if there are too many. Only pixels that are not on a slope can show a line's colour."""
    is_ridge = texture.visible & ~texture.is_slope
    levels = texture.levels[:, is_ridge]
    ringing = NOISE + RINGING * texture.contrast[is_ridge]
    least = max(_LEAST_PIXELS, _LEAST_SHARE * texture.visible.sum())
    drawn = _deepened(texture, areas)
    for _ in range(_MOST_LINES + 1):
        left = levels[:, np.min([gaps(levels, colour) for colour in drawn], axis=0) > ringing]
        unmixed = left[:, ~is_mixture(left, drawn)]
        colours, counts = np.unique(pack(left.T), return_counts=True)
        if unmixed.shape[1] >= least:
            deepest = unmixed[:, [gaps(unmixed, drawn[0]).argmax()]]
            drawn.append(_ink(texture, deepest, drawn))
        elif counts.max(initial=0) >= max(2 * least, counts.sum() / 2):  # one exact colour: a rule
            drawn.append(levels_of(colours[[counts.argmax()]]))
        else:
            return drawn
    return []


def _deepened(texture: Texture, areas: list[Levels]) -> list[Levels]:
    """Blurred lettering is smooth enough for an area, but falls short of its ink."""
    drawn = list(areas)
    for index, colour in enumerate(areas[1:], 1):
        others = drawn[:index] + drawn[index + 1 :]
        spreads = texture.spread[gaps(texture.levels, colour[..., None]) <= 2 * NOISE]
        if (spreads == 0).mean() < _LEAST_FLAT and not _rings(texture, others, colour):
            ink = _ink(texture, colour, others)
            drawn[index] = ink if gaps(ink, colour) > 2 * NOISE else colour
    return drawn


def _ink(texture: Texture, tint: Levels, others: list[Levels]) -> Levels:
    """The deepest pixel of a tint's strokes, or a typical one where that may be overshoot."""
    levels = texture.levels
    own, ground, *rest = (colour[..., None] for colour in (tint, *others))
    full, depth = gaps(own, ground), np.abs(levels - ground).sum(axis=0)
    gap = gaps(levels, own)
    is_stroke = texture.visible & (off_line(levels, ground, own, np.inf) < NOISE + full / 10)
    is_stroke &= gap <= gaps(levels, ground)
    for other in rest:  # Its edges are left out too.
        is_stroke &= ~dilated(gaps(levels, other) < gap, 1) | (gap <= NOISE)
    is_core = is_stroke & (depth > _CORE * depth[is_stroke].max())
    inside = depth[is_core & ~dilated(~is_stroke, 1)]  # erosion
    core, depth = depth[is_core], depth[is_stroke]
    wanted = depth.max()
    if (depth >= wanted - _ROUNDING).mean() < _PLATEAU:
        if len(core) > _LEAST_CORE * len(depth) and _rings(texture, others, tint):
            wanted = core.mean()
        elif len(inside) > _LEAST_INSIDE * len(depth):
            wanted = inside.mean()
    return levels[:, is_stroke][:, [np.abs(depth - wanted).argmin()]]


def _rings(texture: Texture, colours: list[Levels], tint: Levels) -> bool:
    """Whether edges overshoot the colours, as after Lanczos or bicubic resizing or in a JPEG."""
    pixels = texture.pixels
    near = pixels[:, np.min([gaps(pixels, colour) for colour in colours], axis=0) < 4 * NOISE]
    overshoots = (off_lines(near, [*colours, tint]) > _ROUNDING).all(axis=0).sum()
    depth = gaps(texture.levels, colours[0][..., None])
    # White clips an overshoot, but not the faint ripple beyond it.
    ripples = ((depth > 0) & (depth <= NOISE) & (depth == dilated(depth, 1))).sum()
    return bool(overshoots + ripples > _LEAST_OVERSHOOTS)


def _is_pixel_art(texture: Texture, drawn: list[Levels]) -> bool:
    """It has few colours, and its shades are chosen by eye, so most are no exact mixtures."""
    colours = np.unique(texture.grid[texture.visible])
    if len(colours) > min(_INDEXED_COLOURS, 4 * len(drawn)):
        return False
    others = levels_of(np.setdiff1d(colours, pack(np.hstack(drawn).T)))
    is_exact = (off_lines(others, drawn, OVERSHOOT) < _ROUNDING).any(axis=0)
    return bool(2 * np.sum(is_exact) < others.shape[1])
