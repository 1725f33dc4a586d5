"""The colours of a map, on the report's scales, and how their numbers are written."""

import re
from dataclasses import asdict, replace

import numpy as np
from numpy.typing import ArrayLike

from som_core.arrays import Floats
from som_sheets.segments.explorer.packing import Json
from som_sheets.segments.report.figures import Digits
from som_sheets.segments.report.scales import AMOUNTS, COUNTS, GAPS, OUTCOMES, ColourScale

RAMPS = {"amounts": AMOUNTS, "counts": COUNTS, "gaps": GAPS, "outcomes": OUTCOMES}

_CLASSES = 33
_CURRENCY = re.compile(r'"([^"]{1,3})"[#0]')


def css(colour: int) -> str:
    return f"#{colour:06x}"


def ramps() -> Json:
    fractions = np.linspace(0, 1, _CLASSES)
    return {name: list(map(css, ramp.at(fractions).tolist())) for name, ramp in RAMPS.items()}


def number_format(values: ArrayLike, kind: str = "number", pattern: str | None = None) -> Json:
    """`pattern` is that of the source's cells, which tells of a currency or a percentage."""
    pattern = pattern or ""
    kind = "rate" if kind == "number" and pattern.endswith("%") else kind
    currency = _CURRENCY.match(pattern)
    return asdict(Digits.suiting(values, kind)) | {"prefix": currency[1] if currency else ""}


def shading(values: Floats, ramp: str, logged: bool = False) -> Json:
    """Each unit's step on a ramp, or -1, and the values at the ramp's ends and near its middle."""
    scale = replace(ColourScale.over(values, RAMPS[ramp], logged), count=_CLASSES)
    between = np.linspace(scale.low, scale.high, 2001)
    on_middle_step = between[scale.classes(between) == _CLASSES // 2]
    middle = on_middle_step.mean() if len(on_middle_step) else between.mean()
    return {
        "ramp": ramp,
        "classes": scale.classes(values).astype(np.int8),
        "ticks": [scale.low] if scale.is_flat else [scale.low, float(middle), scale.high],
        "cut": [scale.cut_low, scale.cut_high],
        "logged": logged,
    }
