"""The report's colours. On every ramp darker means more, so it also reads without hue."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from som_core.arrays import Floats
from som_sheets.drawing.colours import Colours, pack, unpack

INK = 0x202124
ACCENT = 0x1F3A5F
RULE = 0xDADCE0
PANEL = 0xF3F6FA
NO_ROWS = 0xF4F4F4

_STEPS = 64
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


AMOUNTS = Ramp("seaborn:mako", 0.96, 0.33)
GAPS = Ramp("cmocean:amp", 0.05, 0.62)
COUNTS = Ramp("colorbrewer:Purples", 0.3, 0.85)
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


def segment_colours(count: int) -> Colours:
    """Paul Tol's light scheme, which black text reads on, and then his muted one, lightened."""
    light = _swatches("tol:light", (0, 6, 5, 2, 7, 1, 3))
    muted = paler(_swatches("tol:muted", (8, 3, 0, 4, 6, 2, 7)), 0.45)
    return np.resize(np.concatenate([light, muted]), count)


def level_colours() -> Colours:
    """Okabe and Ito's scheme: stronger than the segments', so the two are not confused."""
    return paler(_swatches("okabeito:okabeito", (5, 1, 3, 7, 4, 2)), 0.18)


def tints(contrasts: Floats) -> list[int | None]:
    """Green above the overall value, brown below, and nothing for a slight difference."""
    known = np.nan_to_num(contrasts)
    fills = _TINTS.at(0.5 + known / (2 * _FULL_TINT)).tolist()
    return [fill if abs(by) >= _LEAST_TINT else None for fill, by in zip(fills, known, strict=True)]


@dataclass(frozen=True)
class ColourBar:
    """A ramp's legend: words for its start, middle and end."""

    ramp: Ramp
    labels: Sequence[str]


@dataclass(frozen=True)
class ColourScale:
    ramp: Ramp
    low: float
    high: float
    logged: bool = False
    cut_low: bool = False
    cut_high: bool = False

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

    def fills(self, values: Floats) -> list[int]:
        low, high = self._stretched(np.array([self.low, self.high]))
        fractions = (self._stretched(values) - low) / (np.inf if self.is_flat else high - low)
        known = self.ramp.at(np.nan_to_num(fractions))
        fills: list[int] = np.where(np.isnan(values), NO_ROWS, known).tolist()
        return fills

    @property
    def ticks(self) -> list[float]:
        """The values at the ramp's start, middle and end."""
        middle = self._stretched(np.array([self.low, self.high])).mean()
        return [self.low, float(np.sinh(middle) * self._knee if self.logged else middle), self.high]

    def bar(self, words: Callable[[float], str]) -> ColourBar:
        low, middle, high = map(words, self.ticks)
        if self.is_flat:
            return ColourBar(
                self.ramp._replace(stop=self.ramp.start), [f"{low} everywhere", "", ""]
            )
        middle = "" if middle in (low, high) else middle
        return ColourBar(
            self.ramp, ["≤ " * self.cut_low + low, middle, "≥ " * self.cut_high + high]
        )

    @property
    def _knee(self) -> float:
        """Above this size the stretch is a logarithm; below, it passes smoothly through zero."""
        return max(self.low / 10, max(-self.low, self.high) / 1000) or 1.0

    def _stretched(self, values: Floats) -> Floats:
        return np.arcsinh(values / self._knee) if self.logged else values
