"""The colours of flat artwork's thin lines, such as lettering and outlines, by local unmixing.

Resizing and compression change single pixels but keep local means. So once blurred, an edge is a
mixture of the colours that are present beside it, and what no such mixture explains is a line.
Offsets are Euclidean, in RGB levels.
"""

from dataclasses import dataclass

import numpy as np

from som_core.arrays import Flags, Floats
from som_sheets.palette.areas import NOISE, RINGING, SMOOTH
from som_sheets.palette.mixtures import OVERSHOOT, ROUNDING, Levels, gaps, off_lines, residuals
from som_sheets.palette.texture import Texture, blurred, dilated

_MOST_LINES, _MOST_GROUPS = 4, 10  # A photograph's texture has more lines.
_LEAST_PIXELS, _LEAST_SHARE = 3, 0.0015  # of a line's ink, at full strength
_SAME = 3 * NOISE
_LEAST_INTERIOR, _LEAST_FLAT = 0.08, 0.3  # of a solid area's pixels
_AREA_REACH, _LINE_REACH = 4, 2  # pixels
_LOSSY_BIAS = 0.5  # levels by which a line's mean can be off
_LOSSLESS_ERROR, _LOSSY_ERROR, _FRINGE = 0.02, 0.11, 0.15  # of the contrast nearby
_LEAST_COSINE = 0.995  # between the residuals of one line
_EDGE, _FAINT = 30, 100  # contrasts; a fainter line needs more pixels
_STRONG, _CORE = 0.7, 0.8  # of a line's greatest depth
_LEAST_CORE, _LEAST_FULL, _LEAST_PLATEAU = 0.25, 0.03, 0.35  # of a line's strong pixels
_LEAST_RIPPLES = 20  # pixels
_TINT_ERROR = 0.03  # of a line's mean residual
_DESATURATION, _LOSSY_SHIFT = 0.25, 0.07  # of a thin line's offset from the ground
_LUMA = np.array([0.299, 0.587, 0.114], np.float32)


def with_lines(texture: Texture, areas: list[Levels]) -> list[Levels]:
    """The solid areas' colours, then the lines'. Empty if there are too many."""
    unmixing = _Unmixing(texture, areas)
    for _ in range(_MOST_GROUPS):
        if not unmixing.explain_next():
            break
    return unmixing.drawn if len(unmixing.drawn) <= len(areas) + _MOST_LINES else []


@dataclass(frozen=True)
class _Line:
    pixel: Levels  # the picture's nearest to the ink
    ink: Floats  # with the hue of the line's mean, which compression keeps
    strength: float  # the length of the mean residual
    plateau: float  # the share of its strong pixels that are at full depth


class _Unmixing:
    def __init__(self, texture: Texture, areas: list[Levels]) -> None:
        self.levels, self.visible = texture.levels, texture.visible
        self.contrast = texture.contrast
        self.least = max(_LEAST_PIXELS, _LEAST_SHARE * self.visible.sum())
        self.drawn: list[Levels] = []
        present, interiors = [], np.zeros_like(self.visible)
        is_pure = (texture.spread <= SMOOTH) | ~texture.is_between
        for colour in areas:
            own = self.visible & (gaps(self.levels, colour[..., None]) <= _SAME)
            interior, spread = ~dilated(~own, 1), texture.spread[own]
            is_solid = interior[own].mean() > _LEAST_INTERIOR or (spread == 0).mean() > _LEAST_FLAT
            if is_solid or not self.drawn:  # Blurred lettering is smooth, but paler than its ink.
                self.drawn.append(colour)
                present.append(dilated(own & is_pure, _AREA_REACH))
                interiors |= interior
        self.inks: list[Floats] = [colour.astype(np.float32) for colour in self.drawn]
        self.present = np.array(present)
        # The commonest colour is taken for the ground, except well inside another.
        self.present[0] |= self.present.sum(axis=0) != 1
        self.is_lossy = _is_lossy(self.levels[:, interiors & (texture.contrast > _EDGE)], areas)
        # Lanczos and bicubic resizing overshoot. White clips that, but not the ripple beyond it.
        depths = gaps(self.levels, areas[0][..., None])
        ripples = (depths > 0) & (depths <= NOISE) & (depths == dilated(depths, 1))
        self.rings = self.is_lossy or ripples.sum() > _LEAST_RIPPLES

        self.means = blurred(self.levels, self.visible)
        grounds = np.hstack(self.inks).take(self.present.argmax(axis=0), axis=1)
        offsets = _length(self.means - grounds) * self.visible
        contrast = np.maximum(dilated(offsets, _AREA_REACH), self.contrast)
        self.tolerance = ROUNDING + contrast * (_LOSSY_ERROR if self.is_lossy else _LOSSLESS_ERROR)
        unlike = [gaps(self.means, ink[..., None]) > 1 for ink in self.inks]
        self.pending = self.visible & np.all(unlike, axis=0)
        self.residuals = np.zeros_like(self.means)
        self._unmix(self.pending)

    def explain_next(self) -> bool:
        """Gives the largest group of like residuals an ink, old or new. False if none is left."""
        if self.pending.sum() < self.least:
            return False
        group = self.pending.copy()
        group[self.pending] = _commonest_direction(self.smooth[:, self.pending])
        if group.sum() < self.least:
            self.pending[group] = False
            return True
        depths = np.zeros(group.shape, np.float32)
        depths[group] = _unit(self.smooth[:, group].mean(axis=1)) @ self._offsets(group)
        # Fainter lettering elsewhere may have the same hue and yet an ink of its own.
        group &= dilated(depths >= _STRONG * np.quantile(depths[group], 0.98), _AREA_REACH)
        # Compression spreads a line's chroma over the pixels around it.
        halo = dilated(group, _LINE_REACH * self.is_lossy) & self.is_explained & self.visible
        region = group | halo
        if group.any() and (line := self._line(group, region)):
            index = self._known_ink(line, region)
            if index is None:
                index = len(self.drawn)
                self.drawn.append(line.pixel)
                self.inks.append(line.ink)
                self.present = np.concatenate([self.present, [group]])
            around = dilated(group, _LINE_REACH) & self.visible
            self.present[index] |= around
            self._unmix(around)
        self.pending[group] = False
        return True

    def _unmix(self, where: Flags) -> None:
        self.residuals[:, where] = residuals(
            self.means[:, where], self.inks, self.present[:, where]
        )
        self.smooth = blurred(self.residuals, self.visible) if self.is_lossy else self.residuals
        self.is_explained = _length(self.smooth) <= self.tolerance
        self.pending &= ~self.is_explained

    def _offsets(self, where: Flags) -> Floats:
        """The residuals of the pixels themselves, unblurred."""
        return residuals(self.levels[:, where], self.inks, self.present[:, where])

    def _line(self, group: Flags, region: Flags) -> _Line | None:
        """None if it holds too little ink."""
        mean = self.residuals[:, region].mean(axis=1)
        offsets, direction = self._offsets(group), _unit(mean)
        depths = direction @ offsets
        top = np.quantile(depths, 0.98)
        if top <= _SAME or depths.sum() < self.least * max(top, _FAINT):
            return None
        strong, full = depths[depths > top / 2], depths.max()
        core = strong[strong >= _CORE * full]
        is_strong = group.copy()
        is_strong[group] = depths > top / 2
        inside = depths[~dilated(~is_strong, 1)[group] & (depths > _STRONG * full)]  # erosion
        if (strong >= full - ROUNDING).mean() < _LEAST_FULL:  # Only wide strokes overshoot.
            if self.rings and len(core) > _LEAST_CORE * len(strong):
                full = core.mean()
            elif len(inside) > _LEAST_FULL * len(strong):
                full = inside.mean()
        misses = direction[:, None] * full - offsets
        best = [_length(misses).argmin()]
        pixel = self.levels[:, group][:, best]
        plateau = (strong > 0.9 * top).mean()
        return _Line(pixel, pixel + misses[:, best], float(_length(mean)), float(plateau))

    def _known_ink(self, line: _Line, region: Flags) -> int | None:
        """The index of an ink that is the line's, or of which the line is a thin stroke."""
        is_present = self.present[:, region].mean(axis=1) > 1 / 3
        ground, inks = self.inks[is_present.argmax()], np.hstack(self.inks)
        apart = np.minimum(gaps(line.pixel, np.hstack(self.drawn)), gaps(line.ink, inks))
        ringing = _FRINGE * self.contrast[region].mean() * is_present
        shift = self.is_lossy * _LOSSY_SHIFT * gaps(line.ink, ground)[0]
        if (is_same := apart <= _SAME + np.maximum(shift, ringing)).any():
            return int(np.where(is_same, apart, np.inf).argmin())
        is_distinct = apart.min() > NOISE + RINGING * self.contrast[region].mean()
        if line.plateau >= _LEAST_PLATEAU and is_distinct and is_present.sum() == 1:
            return None  # It is no edge, and wide enough to show its true colour.
        # Each ink in turn joins those that are present, as it is and as compression pales it.
        offsets, each = inks - ground, np.eye(len(self.inks), dtype=bool)
        paled = inks + self.is_lossy * _DESATURATION * (_LUMA @ offsets - offsets)
        mean = self.means[:, region].mean(axis=1, keepdims=True).repeat(len(each), axis=1)
        errors = _length(
            residuals(mean, [inks, paled], np.vstack([each | is_present[:, None], each]))
        )
        index = int(errors.argmin())
        is_deeper = _length(line.ink - ground)[0] > (1 + OVERSHOOT) * _length(offsets)[index]
        allowed = _TINT_ERROR * line.strength + self.is_lossy * _LOSSY_BIAS
        return index if errors[index] < allowed and not is_deeper else None


def _is_lossy(beside_edges: Levels, areas: list[Levels]) -> bool:
    """Resizing leaves these pixels on a line between two colours, and compression does not."""
    sample = beside_edges[:, :: 1 + beside_edges.shape[1] // 500]
    offs = off_lines(sample, [*areas, areas[0]], OVERSHOOT).min(axis=0)
    return bool((offs - 0.5).clip(0).sum() >= len(offs) / 4)


def _commonest_direction(offsets: Floats) -> Flags:
    """Which offsets point nearly that way. Long ones count for more."""
    units = _unit(offsets)
    likeness = (units[:, :: 1 + units.shape[1] // 64].T @ units - _LEAST_COSINE).clip(0)
    return np.asarray(likeness[(likeness @ _length(offsets) ** 2).argmax()] > 0)


def _length(offsets: Floats) -> Floats:
    return np.asarray(np.sqrt((offsets * offsets).sum(axis=0)))


def _unit(offsets: Floats) -> Floats:
    return np.asarray(offsets / _length(offsets).clip(min=1e-6))
