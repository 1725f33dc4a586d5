"""A few columns from which an outcome can be worked out exactly, as profit is from sales and cost.

A robust linear fit finds sums and differences, and the same on logarithms products and ratios.
"""

import numpy as np

from som_core.arrays import Floats, Indices

_MOST_TERMS, _MOST_FEATURES, _ROWS_A_FEATURE = 5, 100, 4
_FEWEST_ROWS = 15
_EXACT_ROWS, _LEAST_EXACT = 0.97, 0.4  # shares of the rows without blanks, and of all
# As shares of the outcome's median absolute deviation. The first is an R² of about 0.9999.
_TOLERANCE, _MOST_ROUNDING = 0.03, 0.1
_MOST_TIES = 0.25  # rows of the commonest outcome for each other row, or a constant would fit
_REWEIGHTINGS = 10
_RIDGE = 1e-10


def identity(columns: Floats, outcome: Floats) -> list[int]:
    """Indices into `columns`, which is (n_columns, n_rows) with NaN for a blank. Empty for none."""
    values, inverse, counts = np.unique(outcome, return_inverse=True, return_counts=True)
    if len(values) < 2:
        return []
    is_tied = inverse == counts.argmax()
    kept = ~is_tied | (is_tied.cumsum() <= _MOST_TIES * np.count_nonzero(~is_tied))
    columns, outcome, rounding = columns[:, kept], outcome[kept], 0.55 * np.diff(values).min()
    if found := _linear_terms(columns, outcome, np.full(len(outcome), rounding)):
        return found
    columns, sizes = columns[:, outcome != 0], abs(outcome[outcome != 0])
    # A share such as a discount multiplies by what it leaves.
    shares = np.flatnonzero(~((columns < 0) | (columns >= 1)).any(axis=1))
    factors = abs(np.vstack([columns, 1 - columns[shares]]))
    logs = np.log(np.where(factors > 0, factors, np.nan))
    owners = np.append(np.arange(len(columns)), shares)
    return sorted(set(owners[_linear_terms(logs, np.log(sizes), rounding / sizes)].tolist()))


def _linear_terms(features: Floats, target: Floats, rounding: Floats) -> list[int]:
    """The fewest features that give the target, by backward elimination."""
    if len(target) < _FEWEST_ROWS:
        return []
    target = target - np.median(target)
    if not (spread := np.median(abs(target))):
        return []
    target, tolerance = target / spread, (rounding / spread).clip(_TOLERANCE, _MOST_ROUNDING)
    known = ~np.isnan(features)
    usable = np.flatnonzero(2 * known.sum(axis=1) >= len(target))
    known, scores = known[usable], _standardised(features[usable])
    most = min(_MOST_FEATURES, len(target) // _ROWS_A_FEATURE)
    terms = np.argsort(-abs(scores @ (target - target.mean())), kind="stable")[:most]
    terms = terms[scores[terms].any(axis=1)]
    errors, weights = _robust_fit(scores[terms], target)
    if np.mean(errors <= tolerance) < _LEAST_EXACT:  # Fewer features would do no better.
        return []
    found: list[int] = []
    while len(terms):
        if len(terms) <= _MOST_TERMS:
            rows = np.flatnonzero(known[terms].all(axis=0))
            if len(rows) >= max(_FEWEST_ROWS, len(target) / 2):
                errors = _robust_fit(scores[terms][:, rows], target[rows])[0]
                if np.mean(errors <= tolerance[rows]) < _EXACT_ROWS:
                    break
                found = usable[terms].tolist()
        terms = _without_weakest(terms, scores, target, weights)
    return found


def _standardised(features: Floats) -> Floats:
    """A blank gets the mean."""
    known = ~np.isnan(features)
    scaled = np.nan_to_num(features)
    scaled /= np.maximum(abs(scaled).max(axis=1, keepdims=True), 1e-300)
    centred = (scaled - scaled.sum(axis=1, keepdims=True) / known.sum(axis=1)[:, None]) * known
    spreads = centred.std(axis=1, keepdims=True)
    return np.asarray(centred / np.where(spreads > 1e-12, spreads, np.inf))


def _fit(scores: Floats, target: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Weighted least squares: each row's error, and what it would cost to drop each feature."""
    design = np.vstack([scores, np.ones(len(target))])
    gram = (design * weights) @ design.T
    inverse = np.linalg.inv(gram + np.diag(_RIDGE * gram.diagonal() + 1e-30))
    coefficients = inverse @ (design @ (weights * target))
    return abs(target - coefficients @ design), (coefficients**2 / inverse.diagonal())[:-1]


def _robust_fit(scores: Floats, target: Floats) -> tuple[Floats, Floats]:
    """Each row's error and weight. Cauchy's weights set slips and blanks aside."""
    errors = abs(target)
    for _ in range(_REWEIGHTINGS):
        weights = 1 / (1 + (errors / max(2 * float(np.median(errors)), _TOLERANCE)) ** 2)
        errors = _fit(scores, target, weights)[0]
    return errors, weights


def _without_weakest(terms: Indices, scores: Floats, target: Floats, weights: Floats) -> Indices:
    return np.delete(terms, _fit(scores[terms], target, weights)[1].argmin())
