"""How each pixel differs from those around it, in levels of the RGB channel that differs most."""

from functools import cached_property, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from som_core.arrays import Flags, Floats
from som_sheets.drawing.colours import Colours
from som_sheets.palette.mixtures import Levels, gaps, levels_of
from som_sheets.palette.pixels import CLEAR

_FAR = 999
_RINGING_PIXELS = 4


class Texture:
    def __init__(self, grid: Colours) -> None:
        self.grid, self.visible = grid, grid != CLEAR
        self.levels = levels_of(grid)

    @cached_property
    def pixels(self) -> Levels:
        """(3, n): the visible ones."""
        return self.levels[:, self.visible]

    @cached_property
    def roughness(self) -> Levels:
        """The largest step to a visible neighbour."""
        pairs = zip(neighbours(self.levels), neighbours(self.visible), strict=True)
        steps = [gaps(self.levels, other) * is_visible for other, is_visible in pairs]
        roughness: Levels = np.maximum.reduce(steps) * self.visible
        return roughness

    @cached_property
    def spread(self) -> Levels:
        """The range of the most even 2 × 2 block that holds the pixel."""
        blocks = _corners(np.where(self.visible, self.levels, -_FAR))
        ranges = np.pad(np.ptp(blocks, axis=0).max(axis=0), 1, constant_values=_FAR)
        return np.where(self.visible, np.minimum.reduce(_corners(ranges)), _FAR)

    @cached_property
    def contrast(self) -> Levels:
        """Of the strongest edge nearby. Transparency rings as black would."""
        at_outline = self.visible & dilated(~self.visible, 1)
        steps = np.maximum(self.roughness, at_outline * self.levels.max(axis=0) // 2)
        return dilated(steps, _RINGING_PIXELS)

    @cached_property
    def is_between(self) -> Flags:
        """Whether the pixel lies well inside the range of those within two steps."""
        above = dilated(self.levels * self.visible, 2) - self.levels
        below = dilated((255 - self.levels) * self.visible, 2) - (255 - self.levels)
        margin: Levels = np.minimum(above, below).max(axis=0)
        return np.asarray(margin > 4 + (above + below).max(axis=0) // 5)


def neighbours(grid: NDArray[Any]) -> list[NDArray[Any]]:
    """The items above, below, left and right, in the last two axes."""
    tall = np.concatenate([grid[..., :1, :], grid, grid[..., -1:, :]], axis=-2)
    wide = np.concatenate([grid[..., :1], grid, grid[..., -1:]], axis=-1)
    return [tall[..., :-2, :], tall[..., 2:, :], wide[..., :-2], wide[..., 2:]]


def dilated(grid: NDArray[Any], steps: int) -> NDArray[Any]:
    """The largest item within so many steps."""
    for _ in range(steps):
        grid = reduce(np.maximum, neighbours(grid), grid)
    return grid


def blurred(grid: NDArray[Any], visible: Flags) -> Floats:
    """(channels, rows, columns): the mean of the visible items in each 3 × 3 block."""
    sums = np.concatenate([grid * visible, [visible]], dtype=np.float32)
    sums = np.pad(sums, ((0, 0), (1, 1), (1, 1)), "edge")
    sums = sums[:, :-2] + sums[:, 1:-1] + sums[:, 2:]
    sums = sums[..., :-2] + sums[..., 1:-1] + sums[..., 2:]
    return np.asarray(sums[:-1] / sums[-1].clip(min=1))


def _corners(grid: NDArray[Any]) -> list[NDArray[Any]]:
    return [grid[..., :-1, :-1], grid[..., :-1, 1:], grid[..., 1:, :-1], grid[..., 1:, 1:]]
