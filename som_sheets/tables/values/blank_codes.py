"""Numbers such as -200 or 999 that stand for a blank."""

import re
from collections.abc import Sequence

import numpy as np

from som_sheets.tables.arrays import Floats
from som_sheets.text import number_text

_NINES = re.compile(r"-?(9+[789]|888+|777+)(\.9+)?|-(9|1|77|88|[1-8]999+|127|3276[78])|32767|65535")
_ROUND_NEGATIVE = re.compile(r"-[1-9]00+")


def detect(columns: Sequence[Floats]) -> list[list[float]]:
    """The codes of each column. One that is plain in some column needs less proof in the rest."""
    suspects = [_suspects(values) for values in columns]
    sure = {code for found in suspects for code, is_sure in found.items() if is_sure}
    return [
        sorted(
            code
            for code, is_sure in found.items()
            if is_sure or (code in sure and code not in (-1, -9, 9, 99))
        )
        for found in suspects
    ]


def _looks_like_a_code(number: float) -> bool:
    text = number_text(number)
    return bool(_NINES.fullmatch(text) or _ROUND_NEGATIVE.fullmatch(text))


def _is_short_scale_with_nines(values: Floats) -> bool:
    scale = np.unique(values[values < 9])
    is_short = len(scale) > 1 and scale[-1] <= 5 and (np.diff(scale) == 1).all()
    return bool(is_short and np.count_nonzero(values == 9) >= 3)


def _suspects(values: Floats) -> dict[float, bool]:
    """Code-like values that stand apart at either end, and whether they pile up far away."""
    ends = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
    if ends[0] in (0, 1) and ends[1] == 9:
        return {9.0: True} if _is_short_scale_with_nines(values) else {}
    if not any(map(_looks_like_a_code, ends)):
        return {}
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    is_odd = np.zeros(len(distinct), bool)
    for order in (slice(None), slice(None, None, -1)):
        run = np.logical_and.accumulate(list(map(_looks_like_a_code, distinct[order][:3])))
        # Ages may reach 99 by ordinary steps, and still have 999 for a code.
        gaps = np.abs(np.diff(distinct[order][: run.sum() + 1]))
        if run.any() and len(gaps):
            is_odd[order][: np.flatnonzero(gaps >= gaps.max() / 20)[-1] + 1] = True
    rest, weights = distinct[~is_odd], counts[~is_odd]
    if len(rest) < 2 or np.mean(np.floor(rest) % 10 == 9) > 0.5:  # prices such as 19, 49 and 99
        return {}
    spread = np.sqrt(np.cov(rest, fweights=weights, ddof=0))
    step = np.median(np.diff(rest))
    found = {}
    for code, count in zip(distinct[is_odd].tolist(), counts[is_odd].tolist(), strict=True):
        gap = max(rest[0] - code, code - rest[-1])
        is_plain = bool(_NINES.fullmatch(number_text(code))) and abs(code) > 90
        impossible = code < 0 <= rest[0]
        if gap >= 5 * step and (impossible or gap > spread):
            far = gap > spread * (1.5 if is_plain else 3) or (impossible and is_plain)
            far |= impossible and count >= 0.05 * counts.sum() and gap > spread / 2
            found[code] = bool(far and count >= (2 if is_plain and abs(code) > 900 else 3))
    return found
