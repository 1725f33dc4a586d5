"""Colours for cells, many at a time."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Colours = NDArray[np.int64]  # 0xRRGGBB

_SHIFTS = np.array([16, 8, 0])
_LEVELS = np.arange(256) / 255
# Of each sRGB level.
LINEAR_LIGHT = np.where(_LEVELS <= 0.04045, _LEVELS / 12.92, ((_LEVELS + 0.055) / 1.055) ** 2.4)
_EVEN_CONTRAST = 0.179  # the luminance at which black and white ink read equally well (WCAG)

WHITE = 0xFFFFFF
MUTED = 0x5F6368
EMPTY = 0xF1F3F4


def pack(channels: ArrayLike) -> Colours:
    """(..., 3) in 0..255 -> (...), to the nearest level."""
    levels = np.rint(channels).clip(0, 255).astype(np.int64)
    colours: Colours = levels @ (1 << _SHIFTS)
    return colours


def unpack(colours: ArrayLike) -> NDArray[np.int64]:
    levels: NDArray[np.int64] = np.asarray(colours)[..., None] >> _SHIFTS & 255
    return levels


def is_dark(colours: ArrayLike) -> NDArray[np.bool_]:
    """Whether white shows better on each than black does."""
    luminance = LINEAR_LIGHT[unpack(colours)] @ [0.2126, 0.7152, 0.0722]
    return np.asarray(luminance < _EVEN_CONTRAST)


def inks(fills: ArrayLike) -> list[int | None]:
    """White on dark fills, and the default black (None, which costs no bytes) on the others."""
    return [WHITE if dark else None for dark in is_dark(fills).tolist()]
