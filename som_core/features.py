"""Columns on one scale, so that each counts about equally in a distance. NaN is a blank."""

from dataclasses import dataclass

import numpy as np

from som_core.arrays import Floats, Indices

DUMMY = 0.5**0.5  # Two levels of a category are then 1 apart, as are the two sides of a flag.
LIMIT = 4.0  # standard deviations; a value beyond counts as this when a map is trained

_FAR = 1.5  # times the span of the middle 90 %, counted from its ends
_SKEWED = 1.0
_LEFT, _LEFT_IF_WIDE = 0.5, 0.8  # the share of the skewness that a log may leave
_MOST_NEGATIVE = 0.1  # Amounts have a few refunds; a column with more is no amount.
_LARGEST_SCORE = 1e12  # Sums of its square fit in single precision.
_RARE = 0.01


@dataclass(frozen=True)
class Scale:
    """From a column's own units to scores, and back."""

    centre: float
    spread: float
    knee: float | None = None  # With one, values are logged. They stay nearly linear below it.

    def scores(self, values: Floats) -> Floats:
        with np.errstate(over="ignore"):
            scores = (_logged(values, self.knee) - self.centre) / self.spread
        return np.asarray(scores.clip(-_LARGEST_SCORE, _LARGEST_SCORE))

    def values(self, scores: Floats) -> Floats:
        plain: Floats = scores.astype(float) * self.spread + self.centre
        if self.knee is not None:
            plain = np.sign(plain) * np.expm1(abs(plain)) * self.knee
        return plain


def fit_scale(values: Floats, log: bool | None = None) -> Scale:
    """Standardise values that have no blanks. With `log` None, skewed amounts are logged.

    The mean and deviation are trimmed, since one extreme value would compress all the others.
    """
    ordered = np.sort(values)
    knee = _knee(ordered) if log or (log is None and _gains_from_log(ordered)) else None
    logged = _logged(ordered, knee)
    usual = logged[_usual(logged)]
    # Dividing first keeps the squares of very large and very small numbers in range.
    size = float(abs(usual).max()) or 1.0
    centre, spread = float((usual / size).mean()) * size, float((usual / size).std()) * size
    return Scale(centre, spread or 1.0, knee)


def is_constant(values: Floats) -> bool:
    """Also where the values differ by rounding alone, as 0.1 + 0.2 and 0.3 do."""
    if not len(values):
        return True
    low, high = float(values.min()), float(values.max())
    return high - low <= 1e-14 * max(abs(low), abs(high))


def _logged(values: Floats, knee: float | None) -> Floats:
    """A signed log1p: zero stays zero, and negative values mirror positive ones."""
    return values if knee is None else np.sign(values) * np.log1p(abs(values) / knee)


def _knee(ordered: Floats) -> float:
    """A small value of the column, so that the result does not depend on its unit."""
    sizes = abs(ordered[ordered != 0])
    return float(np.quantile(sizes, 0.1, method="lower")) if len(sizes) else 1.0


def _gains_from_log(ordered: Floats) -> bool:
    if (ordered < 0).mean() > _MOST_NEGATIVE:
        return False
    knee = _knee(ordered)
    logged = _logged(ordered, knee)
    # A value that is extreme even when logged is an outlier, and no sign of skew.
    usual = _usual(logged)
    skew = _skewness(ordered[usual])
    # Two groups of unequal size stay skewed on any scale, so there the range decides.
    spans_tenfold = ordered[len(ordered) * 9 // 10] >= 10 * knee
    left = _LEFT_IF_WIDE if spans_tenfold else _LEFT
    return skew > _SKEWED and abs(_skewness(logged[usual])) < left * skew


def _skewness(values: Floats) -> float:
    deviations = values / (abs(values).max() or 1)
    deviations -= deviations.mean()
    squares = deviations**2
    variance = float(squares.mean())
    return float(squares @ deviations) / len(values) / variance**1.5 if variance > 1e-100 else 0.0


def _usual(ordered: Floats) -> slice:
    """All but the extreme values."""
    tail = (len(ordered) + 10) // 20
    low, high = float(ordered[tail]), float(ordered[-1 - tail])
    if low == high:
        return slice(None)
    reach = _FAR * (high - low)
    return slice(*ordered.searchsorted([low - reach, np.nextafter(high + reach, np.inf)]))


def common_levels(counts: Indices, n_rows: int, most: int) -> Indices:
    """The levels that get a dummy of their own, commonest first. The rest share one."""
    order = np.argsort(-counts, kind="stable")
    order = order[counts[order] > 0]
    common = max(1, int((counts >= _RARE * n_rows).sum()))
    if len(order) <= min(common + 1, most):  # One rare level needs no pooling.
        return order
    return order[: min(common, most - 1)]
