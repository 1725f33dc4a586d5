"""Robust fits of a few terms, and whether they give a number or a set of cases exactly."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from som_core.arrays import Flags, Floats
from som_core.outcomes.monomials import Monomial

_SLIPS = 0.03  # of the rows
_REWEIGHTINGS, _NEWTON_STEPS = 6, 25
# As shares of a number's median absolute deviation. The first is an R² of about 0.9999.
_TOLERANCE, _MOST_ROUNDING = 0.03, 0.1
_ROWS_A_NAT = 1.5
_SLIPS_OF_RARER = 0.15  # wrong rows of a cut, for each row of its rarer side
_NEAREST, _NEAR_SLIPS = 0.1, 0.01  # the share of rows nearest to a cut, and of those the wrong ones
_EDGE, _WIDE_EDGE = 0.1, 0.5  # as shares of the rarer side's median margin
_EDGE_SHARE = 0.25  # of the rarer side, for each such margin. An even density gives 0.5.
_EACH_EDGE = 2, 12  # the bounds of what that asks of a side
_EDGE_ROWS = 8  # on both sides together, and more for a longer formula


class Fit(NamedTuple):
    terms: list[Monomial]
    known: Flags  # the rows without a blank in them
    sums: Floats
    weights: Floats
    scores: Floats  # weighted residuals
    noise: float  # the variance of a score with a weight of 1
    loss: float  # in nats a row
    is_exact: bool


@dataclass(frozen=True)
class Number:
    """A target that a sum of terms must equal, but for rounding."""

    values: Floats
    tolerances: Floats

    @classmethod
    def of(cls, values: Floats, rounding: Floats) -> "Number | None":
        if not len(values):
            return None
        values = values - np.median(values)
        if not (spread := np.median(abs(values))):
            return None
        return cls(values / spread, (rounding / spread).clip(_TOLERANCE, _MOST_ROUNDING))

    def fit(self, terms: list[Monomial], design: Floats, known: Flags, start: Floats) -> Fit:
        """Cauchy's weights set slips aside."""
        errors, middle = self.values - start, np.count_nonzero(known) // 2
        for _ in range(_REWEIGHTINGS):
            scale = max(2 * np.partition(abs(errors[known]), middle)[middle], _TOLERANCE)
            weights = known / (1 + (errors / scale) ** 2)
            sums = least_squares(design, weights, weights * self.values)[0] @ design
            errors = self.values - sums
        misses = abs(errors / self.tolerances)[known]
        loss = float(np.log1p((3 * misses) ** 2).mean() / 2)
        is_exact = bool(np.mean(misses > 1) <= _SLIPS)
        return Fit(terms, known, sums, weights, weights * errors, scale**2 / 2, loss, is_exact)

    def bears_out(self, fit: Fit, _: Floats, length: float) -> bool:
        """Whether the rows are too many for a formula of that length to fit by chance."""
        return bool(fit.known.sum() >= _ROWS_A_NAT * length)


@dataclass(frozen=True)
class Cut:
    """A target whose cases must be the rows where a sum of terms is over a threshold."""

    values: Floats  # 1 for a case, and -1 for none

    def fit(self, terms: list[Monomial], design: Floats, known: Flags, start: Floats) -> Fit:
        """Logistic regression in which a label may be a slip."""
        sums = least_squares(design, 1.0 * known, known * start)[0] @ design
        sums, change, loss = sums / max(1, float(np.median(abs(sums))) / 4), 0 * sums, np.inf
        for _ in range(_NEWTON_STEPS):
            right = 1 / (1 + np.exp(-(self.values * (sums + change)).clip(-30, 30)))
            new_loss = float(-np.log((right[known] + _SLIPS) / (1 + _SLIPS)).mean())
            if new_loss > loss + 1e-5:
                change /= 3
                continue
            sums, fall, loss = sums + change, loss - new_loss, new_loss
            weights = known * (1 - right) * right
            scores = weights * self.values / (right + _SLIPS)
            if fall < 0.005 * loss + 1e-5:
                break
            change = least_squares(design, weights, weights * sums + scores)[0] @ design - sums
        # Noise puts rows on the wrong side near the threshold, and slips do so anywhere.
        margins = (self.values * sums)[known]
        is_wrong, is_near = margins <= 0, abs(margins) <= np.quantile(abs(margins), _NEAREST)
        n_rarer = (len(margins) - abs(self.values[known].sum())) / 2
        is_exact = bool(
            is_wrong.sum() < _SLIPS_OF_RARER * n_rarer
            and is_wrong[is_near].mean() <= _NEAR_SLIPS + 3 * is_wrong[~is_near].mean()
        )
        return Fit(terms, known, sums, weights, scores, 1.0, loss, is_exact)

    def bears_out(self, fit: Fit, terms: Floats, length: float) -> bool:
        """A cut has rows right up to both its edges. Kinds of thing that lie apart thin out there.

        A plain comparison of terms, as of sales with cost, has nothing fitted and needs few.
        """
        sides, sums = self.values[fit.known], fit.sums[fit.known]
        signs = np.sign(np.linalg.lstsq(np.vstack([terms, sides**2]).T, sums)[0][:-1])
        plain = sides * (signs @ terms)
        is_plain = np.mean(plain < 0) <= np.mean(sides * sums <= 0)
        if is_plain and _on_edges(plain, sides, _WIDE_EDGE) >= _EDGE_ROWS + length:
            return True
        return _on_edges(sides * sums, sides, _EDGE) >= _EDGE_ROWS + length / 2


def _on_edges(margins: Floats, sides: Floats, width: float) -> int:
    """The rows within that share of the rarer side's median margin, or 0 if a side has too few."""
    rarer = sides == (1 if sides.sum() < 0 else -1)
    is_near = abs(margins) < width * np.median(margins[rarer])
    counts = np.bincount(rarer[is_near], minlength=2)
    least = np.clip(_EDGE_SHARE * width * rarer.sum(), *_EACH_EDGE)
    return int(counts.sum()) if counts.min() >= least else 0


def least_squares(design: Floats, weights: Floats, weighted: Floats) -> tuple[Floats, Floats]:
    """The coefficients, and what it would cost to drop each feature but the first (Wald)."""
    gram = (design * weights) @ design.T
    inverse = np.linalg.inv(gram + np.diag(1e-12 * gram.diagonal() + 1e-30))
    coefficients = inverse @ (design @ weighted)
    return coefficients, (coefficients**2 / inverse.diagonal())[1:]
