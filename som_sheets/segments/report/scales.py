"""The report's colours. On every ramp darker means more, so it also reads without hue."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from som_core.arrays import Floats, Indices
from som_sheets.drawing.colours import Colours, pack, unpack
from som_sheets.segments.model import Model
from som_sheets.segments.result import Analysis

INK = 0x202124
ACCENT = 0x1F3A5F
RULE = 0xDADCE0
PANEL = 0xF3F6FA
CAUTION, CAUTION_PANEL = 0x6B4A00, 0xFEF7E0

BLANK = -1  # the class of a unit without a value
CLASSES = 5  # of a map's values. Few are easier to read, and leave large areas of one colour.

_STEPS = 64
_FAMILIES = (5, 1, 3, 7, 6)  # the strong ones of Okabe and Ito's colours
_MOST_SHADES = 4  # of one hue that can be told apart
_FULL_TINT = 1.5  # standard deviations
_LEAST_TINT = 0.2


class Ramp(NamedTuple):
    """A stretch of a perceptual colour map. None ends so dark that borders would vanish."""

    name: str
    start: float
    stop: float

    def at(self, fractions: ArrayLike) -> Colours:
        steps = np.rint(np.clip(fractions, 0, 1) * _STEPS).astype(np.intp)
        colours: Colours = _sampled(self)[steps]
        return colours


AMOUNTS = Ramp("seaborn:mako", 0.98, 0.36)
GAPS = Ramp("cmocean:amp", 0.05, 0.62)
COUNTS = Ramp("colorbrewer:Purples", 0.2, 0.66)
OUTCOMES = Ramp("colorbrewer:YlOrBr", 0.1, 0.85)
_TINTS = Ramp("colorbrewer:BrBG", 0.28, 0.72)


@cache
def _sampled(ramp: Ramp) -> Colours:
    from cmap import Colormap

    fractions = np.linspace(ramp.start, ramp.stop, _STEPS + 1)
    return pack(Colormap(ramp.name, interpolation="linear")(fractions)[:, :3] * 255)


@cache
def _swatches(name: str, order: tuple[int, ...]) -> Colours:
    from cmap import Colormap

    return pack(Colormap(name).color_stops.color_array[list(order), :3] * 255)


def paler(colours: ArrayLike, by: float) -> Colours:
    return pack(unpack(colours) * (1 - by) + 255 * by)


def segment_colours(analysis: Analysis) -> list[int]:
    groups = [None if each.other_groups else each.group for each in analysis.segments]
    return list(analysis.colours) or _group_colours(groups)


def saved_colours(model: Model) -> list[int]:
    """Those of its report."""
    return model.segment_colours or _group_colours(model.groups)


def _group_colours(segment_groups: Sequence[int | None]) -> list[int]:
    """Shades of one hue for the segments of a group, or else a hue for each segment."""
    groups = np.array([1 if None in segment_groups else each for each in segment_groups]) - 1
    sizes = np.bincount(groups)
    colours = hues(len(groups))
    has_room = len(sizes) <= len(_FAMILIES) and sizes.max() <= _MOST_SHADES
    if 1 < len(sizes) < len(groups) and has_room:
        for group, hue in enumerate(_swatches("okabeito:okabeito", _FAMILIES)[: len(sizes)]):
            steps = np.linspace(0.3 - 0.05 * sizes[group], 0.55 + 0.06 * sizes[group], sizes[group])
            colours[groups == group] = [paler(hue, by) for by in steps]
    packed: list[int] = colours.tolist()
    return packed


def hues(count: int) -> Colours:
    """Paul Tol's light scheme, which black text reads on, and then his muted one, lightened."""
    light = _swatches("tol:light", (0, 6, 5, 2, 7, 1, 3))
    muted = paler(_swatches("tol:muted", (8, 3, 0, 4, 6, 2, 7)), 0.45)
    return np.resize(np.concatenate([light, muted]), count)


def tints(contrasts: Floats) -> list[int | None]:
    """Green above the overall value, brown below, and nothing for a slight difference."""
    known = np.nan_to_num(contrasts)
    fills = _TINTS.at(0.5 + known / (2 * _FULL_TINT)).tolist()
    return [fill if abs(by) >= _LEAST_TINT else None for fill, by in zip(fills, known, strict=True)]


@dataclass(frozen=True)
class ColourScale:
    ramp: Ramp
    low: float
    high: float
    logged: bool = False
    cut_low: bool = False
    cut_high: bool = False
    count: int = CLASSES

    @classmethod
    def over(cls, values: Floats, ramp: Ramp, logged: bool = False) -> "ColourScale":
        """The range of the values, less any so extreme that the rest would look alike."""
        known = values[np.isfinite(values)]
        if not len(known):
            return cls(ramp, 0, 0)
        least, low, high, most = np.quantile(known, [0, 0.05, 0.95, 1], method="nearest").tolist()
        if high == low:
            return cls(ramp, least, most, logged)
        cut_low, cut_high = low - least > high - low, not logged and most - high > high - low
        return cls(
            ramp, low if cut_low else least, high if cut_high else most, logged, cut_low, cut_high
        )

    @property
    def is_flat(self) -> bool:
        return self.high - self.low <= 1e-12 * abs(self.high)

    @property
    def colours(self) -> list[int]:
        colours: list[int] = self.ramp.at(np.linspace(0, 1, self.count)).tolist()
        return colours[:1] if self.is_flat else colours

    def classes(self, values: Floats) -> Indices:
        """Equal steps from low to high, or BLANK."""
        low, high = self._stretched(np.array([self.low, self.high]))
        fractions = (self._stretched(values) - low) / (np.inf if self.is_flat else high - low)
        steps = np.clip(fractions * self.count, 0, self.count - 1)
        return np.where(np.isnan(values), BLANK, steps).astype(np.intp)

    def range_in(self, words: Callable[[float], str]) -> str:
        low, high = words(self.low), words(self.high)
        if self.is_flat:
            return f"{low} everywhere"
        ends = f"{'≤ ' * self.cut_low}{low} to {'≥ ' * self.cut_high}{high}"
        return ends + ", log scale" * self.logged

    @property
    def _knee(self) -> float:
        """Above this size the stretch is a logarithm; below, it passes smoothly through zero."""
        return max(self.low / 10, max(-self.low, self.high) / 1000) or 1.0

    def _stretched(self, values: Floats) -> Floats:
        return np.arcsinh(values / self._knee) if self.logged else values
