"""The colours of a picture's smooth areas, if it is flat artwork. All gaps are in RGB levels."""

import numpy as np

from som_sheets.palette.mixtures import OVERSHOOT, Levels, commonest, gaps, is_mixture
from som_sheets.palette.texture import Texture, dilated, neighbours

NOISE = 4
RINGING = 0.3  # of the contrast of a near edge
SMOOTH, _FLAT = 14, 6  # the spread of a 2 × 2 block
_EDGE_PIXELS, _LEAST_NEAR_FLAT = 6, 0.85
_LEAST_PIXELS, _LEAST_SHARE = 3.5, 0.0008  # of an area; a pixel counts less if it is uneven
_FRINGE = 30  # how far JPEG can shift a colour along its edge
_MOST_CANDIDATES, _SAMPLE = 64, 3000
# Photographs and gradients pass at least one of these shares.
_MOST_STRAY, _MOST_SOFT, _MOST_SCATTER = 0.22, 0.08, 0.14


def area_colours(texture: Texture) -> list[Levels]:
    """The ground first. Empty for a photograph or a gradient."""
    near_flat = dilated(texture.spread <= _FLAT, _EDGE_PIXELS)[texture.visible]
    if near_flat.mean() < _LEAST_NEAR_FLAT:
        return []
    colours = _modes(texture)
    return colours if colours and _is_explained(texture, colours) else []


def _modes(texture: Texture) -> list[Levels]:
    """Takes the commonest colour of the smooth pixels, sets aside those like it, and so on."""
    is_smooth = texture.spread <= SMOOTH
    levels, spread = texture.levels[:, is_smooth], texture.spread[is_smooth]
    roughness, contrast = texture.roughness[is_smooth], texture.contrast[is_smooth]
    sizes, trust = 1 / (1 + spread / 8), 1 / (1 + roughness / 4) ** 2
    ringing = NOISE + np.maximum(spread, np.minimum(5 * spread, RINGING * contrast))
    least = max(_LEAST_PIXELS, _LEAST_SHARE * texture.visible.sum())
    left = np.arange(len(spread))
    found: list[Levels] = []
    for _ in range(_MOST_CANDIDATES):
        if sizes[left].sum() < least:
            return found
        sample = left[:: 1 + len(left) // _SAMPLE]
        colour = commonest(levels[:, sample], trust[sample])
        apart = gaps(levels[:, left], colour)
        own, left = left[apart <= NOISE + spread[left]], left[apart > ringing[left]]
        size, edge = sizes[own].sum(), np.median(contrast[own])
        gap = min((gaps(colour, other)[0] for other in found), default=np.inf)
        is_exact = (spread[own] == 0).mean() > 0.3
        if size < least or gap <= NOISE + min(NOISE if is_exact else _FRINGE, 2 * edge):
            continue
        if gap <= 3 * NOISE and not is_exact:  # a slight shade, far from any edge
            return []
        if np.average(roughness[own], weights=trust[own]) > NOISE / 2:
            # The share of its pixels that form areas. Thin lines have few such.
            solidity = size / (gaps(texture.pixels, colour) <= NOISE + edge / 20).sum()
            is_thin = solidity < 0.25 or texture.is_between[is_smooth][own].mean() > 0.3
            if solidity < 0.1 or (is_thin and is_mixture(colour, found)[0]):
                continue
        found.append(colour)
    return []


def _is_explained(texture: Texture, colours: list[Levels]) -> bool:
    """Whether smooth pixels keep close to these colours, and the borders between them are sharp."""
    apart = np.array([gaps(texture.levels, colour[..., None]) for colour in colours])
    labels, gap = apart.argmin(axis=0), apart.min(axis=0)
    between = gaps(np.hstack(colours)[..., None], np.hstack(colours)[:, None])
    is_smooth = texture.spread <= SMOOTH
    own = labels[is_smooth]
    # Each colour counts equally, so that a plain ground cannot outweigh a photograph.
    weights = 1 / np.bincount(own)[own]

    is_stray = gap > NOISE + OVERSHOOT * texture.contrast
    stray = np.average(is_stray[is_smooth], weights=weights)
    separation = between.min(axis=1, where=between > 0, initial=255)
    scatter = np.average(gap[is_smooth] / separation[own], weights=weights)
    steps = np.max([between[labels, other] for other in neighbours(labels)], axis=0)
    is_border = (steps > 0) & ~dilated(~texture.visible, 1)
    soft = (texture.roughness < steps / 5)[is_border].sum() / max(1, is_border.sum())
    return bool(stray < _MOST_STRAY and soft < _MOST_SOFT and scatter < _MOST_SCATTER)
