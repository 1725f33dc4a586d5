"""The order of a category's levels: that of a known scale, of bands, or else of the alphabet."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from som_sheets.tables import words
from som_sheets.tables.values.numbers import UNIT
from som_sheets.tables.values.texts import Texts

_FEWEST_STEPS, _MOST_STEPS = 3, 30
_MOST_OFF_SCALE = 2  # such as "Don't know"
_FIGURE = re.compile(r"(?:(?<![\w)%] )(?<![\w)%])-)?\d(?:[\d.,']*\d)?(?: ?[kKM](?![^\W\d]))?")
_UNIT = re.compile(rf"\d\+? ?({UNIT})\b")
_FIGURE_OR_WORDS = re.compile(r"(^-?\d+(?:\.\d+)?|\d+)|(\D+)")


def in_order(levels: Sequence[str]) -> tuple[list[int], int]:
    """The levels' places in order, and how many of the first lie on a scale."""
    natural = sorted(range(len(levels)), key=lambda at: (_natural(levels[at]), levels[at]))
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
    """Such as "under 25", "25-29" and "30+": ranges in one unit that do not overlap."""
    found = {
        at: each for at, level in enumerate(levels) if (each := _FIGURE.findall(words.tidy(level)))
    }
    units = {unit.rstrip("s") for level in levels for unit in _UNIT.findall(level)}
    is_open = any(re.search(r"[<>≤≥+]", levels[at]) for at in found)
    if len(units) > 1 or not (is_open or any(len(each) == 2 for each in found.values())):
        return []
    bounds = {}
    for at, figures in found.items():
        parsed = Texts.parse(figures)
        ends = np.fmax(parsed.first, parsed.second)  # In 1,000 the mark groups thousands.
        if len(ends) > 2 or not ends[0] <= ends[-1]:
            return []
        bounds[at] = ends[0], ends[-1], not levels[at].lstrip().startswith(("<", "≤"))
    order = sorted(bounds, key=bounds.__getitem__)
    are_apart = all(
        bounds[a][1] <= bounds[b][0] and bounds[a] != bounds[b] for a, b in pairwise(order)
    )
    return order if are_apart else []


def _natural(level: str) -> list[tuple[float, str]]:
    """Puts "9" before "10"."""
    parts = _FIGURE_OR_WORDS.findall(words.fold(level))
    return [(float(figure or "inf"), text) for figure, text in parts]
