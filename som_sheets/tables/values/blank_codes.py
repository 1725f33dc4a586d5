"""Numbers such as -200 or 999 that stand for a blank."""

import re
from collections.abc import Sequence
from itertools import takewhile

import numpy as np

from som_sheets.tables.arrays import Floats
from som_sheets.text import number_text

_NINES = re.compile(r"-?(9+[789]|888+|777+)(\.9+)?|-([1-8]999+|127|3276[78])|32767|65535")
_CODE = re.compile(rf"{_NINES.pattern}|-(9|1|77|88|[1-9]00+)")
_ALSO_VALUES = -1, -9, 9, 99  # too often to be codes only because another column has them
_LEAST_CELLS, _LARGE_CODE = 3, 900  # A larger code needs one cell fewer.
_LEAST_STEPS = 5  # between a code and the values, in their usual steps
_FAR, _FAR_FOR_NINES = 3, 1.5  # standard deviations
_COMMON_SHARE = 0.05  # of the cells, for a negative code among positive values to need less
_WIDE_GAP = 0.05  # of the widest between codes
_SHORT_SCALE = 5  # the highest end of a scale that has 9 for a blank


def detect(columns: Sequence[Floats]) -> list[list[float]]:
    """The codes of each column. One that is plain in some column needs less proof in the rest."""
    suspects = list(map(_suspects, columns))
    sure = {code for found in suspects for code in found if found[code]}.difference(_ALSO_VALUES)
    return [sorted(code for code in found if found[code] or code in sure) for found in suspects]


def _suspects(values: Floats) -> dict[float, bool]:
    """Code-like values that stand apart at either end, and whether they pile up far away."""
    low, high = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
    if low in (0, 1) and high == 9:
        scale = np.unique(values[values < high])
        is_short = len(scale) > 1 and scale[-1] <= _SHORT_SCALE and (np.diff(scale) == 1).all()
        return {9.0: bool(is_short and np.count_nonzero(values == high) >= _LEAST_CELLS)}
    if not (_looks_like_a_code(low) or _looks_like_a_code(high)):
        return {}
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    start, stop = _codes_at_start(distinct), len(distinct) - _codes_at_start(distinct[::-1])
    rest = distinct[start:stop]
    if len(rest) < 2 or np.mean(np.floor(rest) % 10 == 9) > 0.5:  # prices such as 19, 49 and 99
        return {}
    spread = np.sqrt(np.cov(rest, fweights=counts[start:stop], ddof=0))
    found = {}
    for at in (*range(start), *range(stop, len(distinct))):
        code, count = float(distinct[at]), counts[at]
        gap = max(rest[0] - code, code - rest[-1])
        is_nines, is_impossible = bool(_NINES.fullmatch(number_text(code))), code < 0 <= rest[0]
        if gap >= _LEAST_STEPS * np.median(np.diff(rest)) and (is_impossible or gap > spread):
            is_common = count >= _COMMON_SHARE * counts.sum() and gap > spread / 2
            is_far = gap > spread * (_FAR_FOR_NINES if is_nines else _FAR)
            piles_up = count + (is_nines and abs(code) > _LARGE_CODE) >= _LEAST_CELLS
            found[code] = piles_up and (is_far or (is_impossible and (is_nines or is_common)))
    return found


def _looks_like_a_code(number: float) -> bool:
    return _CODE.fullmatch(number_text(number)) is not None


def _codes_at_start(distinct: Floats) -> int:
    """How many lie before a wide gap: ages may reach 99, and still have 999 for a code."""
    run = sum(1 for _ in takewhile(_looks_like_a_code, distinct))
    gaps = np.abs(np.diff(distinct[: run + 1]))
    return int(np.flatnonzero(gaps >= _WIDE_GAP * gaps.max())[-1]) + 1 if len(gaps) else 0
