"""Round numbers and dates at which to cut a column."""

from functools import lru_cache

import numpy as np

from som_core.arrays import Floats
from som_sheets.tables.values.calendar import UNIX_EPOCH

_QUANTILES = 24
_DIGITS = 12
_STEPS = np.outer(10.0 ** -np.arange(_DIGITS), [1, 0.5]).ravel()
_MONTHS = np.array([12, 6, 3, 1])


def thresholds(ascending: Floats, borders: Floats, *, is_date: bool) -> Floats:
    """The roundest value from each quantile up to the next. For dates, a period's last day.

    `borders` count as quantiles too, so that a small segment has thresholds around it.
    """
    edges = ascending[np.append(True, ascending[1:] > ascending[:-1])]
    if len(edges) > _QUANTILES:
        places = np.arange(_QUANTILES + 1) * (len(ascending) - 1) // _QUANTILES
        edges = np.union1d(ascending[places], borders)
    if len(edges) < 2:
        return np.zeros(0)
    lows, highs = edges[:-1, None], edges[1:, None]
    options = _period_ends(lows) if is_date else _round_numbers(lows, highs)
    fits = (options >= lows) & (options < highs)
    roundest = options[np.arange(len(options)), fits.argmax(axis=1)][fits.any(axis=1)]
    return np.unique([float(f"{value:z.{_DIGITS}g}") for value in roundest.tolist()])


@lru_cache(maxsize=1000)
def digits(value: float) -> float:
    """Significant digits, of which a last 5 counts as half."""
    figures = f"{abs(value):.{_DIGITS - 1}e}".partition("e")[0].replace(".", "").rstrip("0")
    return len(figures) - figures.endswith("5") / 2


def _round_numbers(lows: Floats, highs: Floats) -> Floats:
    """The first multiple of ever smaller steps, from each low on."""
    sizes = np.maximum(np.maximum(abs(lows), abs(highs)), 1e-200)
    steps = 10 ** np.ceil(np.log10(sizes)) * _STEPS
    multiples = np.ceil(lows / steps - 1e-9) * steps
    # 3 × 0.1 is not quite 0.3.
    for edge in (highs, lows):
        multiples = np.where(abs(multiples - edge) <= 1e-14 * abs(edge), edge, multiples)
    return np.asarray(multiples)


def _period_ends(days: Floats) -> Floats:
    """Of each day's year, half, quarter and month, and the day itself."""
    months = (days - UNIX_EPOCH).astype("M8[D]").astype("M8[M]").astype(np.int64)
    starts = ((months // _MONTHS + 1) * _MONTHS).astype("M8[M]").astype("M8[D]").astype(np.int64)
    return np.hstack([starts + UNIX_EPOCH - 1, days])
