"""The order of a category's levels: that of a known scale, of bands, or else of the alphabet."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from som_sheets.tables import words
from som_sheets.tables.values.numbers import UNIT
from som_sheets.tables.values.texts import LONGEST_VALUE, Texts

_FEWEST_STEPS, _MOST_STEPS = 3, 30
_MOST_OFF_SCALE = 2  # such as "Don't know"
_FIGURE = re.compile(r"(?:(?<![\w)%] )(?<![\w)%])-)?\d(?:[\d.,']*\d)?(?: ?[kKM](?![^\W\d]))?")
_UNIT = re.compile(rf"\d\+? ?({UNIT})\b")
_BAND = re.compile(r"^[<>≤≥] ?\W?\d|\d ?[+代]|^\d ?[-–=] ?[^\W\d]")  # 3+, 20代, 1 - Poor
_FIGURE_OR_WORDS = re.compile(r"(^-?\d+(?:\.\d+)?|\d+)|(\D+)")


def in_order(levels: Sequence[str]) -> tuple[list[int], int]:
    """The levels' places in order, and how many of the first lie on a scale."""
    natural = sorted(
        range(len(levels)), key=lambda at: (_natural(levels[at][:LONGEST_VALUE]), levels[at])
    )
    if not _FEWEST_STEPS <= len(levels) <= _MOST_STEPS:
        return natural, 0
    answers = list(map(words.plain, levels))
    candidates = [_bands(levels)]
    for scale in words.SCALES:
        steps = {at: scale[answer] for at, answer in enumerate(answers) if answer in scale}
        if len(set(steps.values())) == len(steps):
            candidates.append(sorted(steps, key=steps.__getitem__))
    best = max(candidates, key=len)
    if len(best) < max(_FEWEST_STEPS, len(levels) - _MOST_OFF_SCALE):
        return natural, 0
    return best + [at for at in natural if at not in best], len(best)


def _bands(levels: Sequence[str]) -> list[int]:
    """Such as "none", "under 25", "25-29" and "30+": ranges in one unit that do not overlap."""
    bounds = {}
    for at, level in enumerate(levels):
        if words.plain(level) in words.ZERO:
            bounds[at] = 0.0, 0.0, False
        elif figures := _FIGURE.findall(words.tidy(level)):
            parsed = Texts.parse(figures)
            ends = np.fmax(parsed.first, parsed.second)  # In 1,000 the mark groups thousands.
            if len(ends) > 2 or not ends[0] <= ends[-1]:
                return []
            bounds[at] = ends[0], ends[-1], not level.startswith(("<", "≤"))
    units = {unit.rstrip("s") for level in levels for unit in _UNIT.findall(level)}
    has_range = any(low < high for low, high, _ in bounds.values())
    if len(units) > 1 or not (has_range or any(map(_BAND.search, levels))):
        return []
    order = sorted(bounds, key=bounds.__getitem__)
    pairs = pairwise(map(bounds.__getitem__, order))
    return order if all(lower[1] <= upper[0] and lower != upper for lower, upper in pairs) else []


def _natural(level: str) -> list[tuple[float, str]]:
    """Puts "9" before "10"."""
    parts = _FIGURE_OR_WORDS.findall(words.fold(level))
    return [(float(figure or "inf"), text) for figure, text in parts]
