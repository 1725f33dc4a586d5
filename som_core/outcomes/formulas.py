"""A few columns from which an outcome is worked out, as profit is from units, price and cost.

Stepwise regression on products and ratios of columns looks for a short sum that gives a number
exactly, or that a threshold cuts into exactly the cases and the others.
"""

import numpy as np

from som_core.arrays import Floats
from som_core.outcomes.exact_fits import Cut, Fit, Number, least_squares
from som_core.outcomes.monomials import Monomial, Monomials, columns_in, without_a_factor

_MOST_COLUMNS, _MOST_TERMS, _MOST_FACTORS, _MOST_STEPS = 6, 8, 4, 8
_TESTED_ROWS = 400  # on which new terms are chosen
_FEWEST_ROWS, _ROWS_A_TERM, _LEAST_FILLED = 15, 4, 0.25
_LEAST_GAIN = 0.03  # nats a row. Each term of a short formula brings more.
_CLOSE_NOISE, _CLOSE_LOSS = 0.1, 0.15  # of a near miss: for a number, and for a cut
_MOST_TIES = 0.25  # rows of the commonest outcome for each other row, or a constant would fit


def formula_for_number(columns: Floats, outcome: Floats) -> list[int]:
    """Indices into `columns`, which is (n_columns, n_rows) with NaN for a blank. Empty for none."""
    values, inverse, counts = np.unique(outcome, return_inverse=True, return_counts=True)
    if len(values) < 2:
        return []
    is_tied = inverse == counts.argmax()
    kept = ~is_tied | (is_tied.cumsum() <= _MOST_TIES * np.count_nonzero(~is_tied))
    columns, outcome, rounding = columns[:, kept], outcome[kept], 0.55 * np.diff(values).min()
    found, fit = _search(columns, Number.of(outcome, np.full(len(outcome), rounding)))
    if found or not fit:
        return found
    # Powers add up on a log scale, and a near miss may have a sum as its divisor.
    columns, outcome = columns[:, outcome != 0], outcome[outcome != 0]
    logs, sizes = np.log(np.where(columns != 0, abs(columns), np.nan)), abs(outcome)
    found = _search(logs, Number.of(np.log(sizes), rounding / sizes), 1, divides=False)[0]
    if found or fit.noise > _CLOSE_NOISE:
        return found
    return _search(columns, Number.of(1 / outcome, rounding / sizes / sizes))[0]


def formula_for_cases(columns: Floats, outcome: Floats) -> list[int]:
    """The same for an outcome of 0 and 1."""
    # A ratio over a threshold is a difference over 0, so ratios are tried only for a near miss.
    target = Cut(2 * outcome - 1)
    found, fit = _search(columns, target, divides=False)
    return _search(columns, target)[0] if fit and not found and fit.loss < _CLOSE_LOSS else found


def _search(
    columns: Floats,
    target: Number | Cut | None,
    most_factors: int = _MOST_FACTORS,
    *,
    divides: bool = True,
) -> tuple[list[int], Fit | None]:
    """The columns of an exact formula, and the best fit. A term must pay for its length."""
    if not target or len(target.values) < _FEWEST_ROWS:
        return [], None
    blanks = np.isnan(columns)  # In a column that is mostly blank, they stand for 0.
    columns = np.where(blanks & (blanks.mean(axis=1, keepdims=True) > 0.5), 0, columns)
    space, n_rows = Monomials(columns, most_factors, divides=divides), len(target.values)

    def length(terms: list[Monomial]) -> float:
        return float(sum(map(len, terms)) * np.log(4 * len(columns)))

    def cost(fit: Fit) -> float:
        return fit.loss + (length(fit.terms) / 2 + len(fit.terms)) / n_rows

    def fitted(terms: list[Monomial], start: Floats) -> Fit:
        return target.fit(terms, space.design(terms), space.known(terms), start)

    def pruned(fit: Fit) -> Fit:
        terms, weighted = list(fit.terms), fit.weights * fit.sums + fit.scores
        design = space.design(terms)
        while terms:
            prices = np.array([length([term]) for term in terms]) * fit.noise
            worth = least_squares(design, fit.weights, weighted)[1] / prices
            if worth.min() > 1 and len(terms) <= _MOST_TERMS:
                break
            del terms[worth.argmin()]
            design = np.delete(design, 1 + worth.argmin(), axis=0)
        return fit if terms == fit.terms else fitted(terms, fit.sums)

    fit = fitted([], np.zeros(n_rows))
    for _ in range(_MOST_STEPS):
        # The rows near a cut tell most. For a number, any will do.
        rows = np.argsort(abs(fit.sums) * isinstance(target, Cut), kind="stable")[:_TESTED_ROWS]
        terms = list(fit.terms)
        for term in space.promising(terms, rows, fit.weights[rows], fit.scores[rows]):
            least = max(_FEWEST_ROWS, _LEAST_FILLED * n_rows, _ROWS_A_TERM * (len(terms) + 1))
            terms += [term] * bool(space.known([*terms, term]).sum() >= least)
        wide = fitted(terms, fit.sums)
        before, fit = fit, pruned(wide)
        # Wald's statistic fails where the cases are all but separated.
        fit = min(fit, wide, key=lambda each: (not each.is_exact, cost(each)))
        if fit.is_exact or cost(fit) > cost(before) - _LEAST_GAIN * min(1, before.loss):
            break
    if not fit.is_exact:
        return [], fit
    choices = _shorter(fit.terms)
    while choices:
        if (less := fitted(choices.pop(), fit.sums)).is_exact:
            fit, choices = less, _shorter(less.terms)
    found = columns_in(fit.terms)
    values = space.unscaled(fit.terms)[:, fit.known]
    is_found = len(found) <= _MOST_COLUMNS and target.bears_out(fit, values, length(fit.terms))
    return found if is_found else [], fit


def _shorter(terms: list[Monomial]) -> list[list[Monomial]]:
    """Without a term, or without one of its factors. The shortest comes last."""
    choices = [
        list(dict.fromkeys(filter(None, [*terms[:at], part, *terms[at + 1 :]])))
        for at, term in enumerate(terms)
        for part in dict.fromkeys([(), *without_a_factor(term)])
    ]
    return sorted(choices, key=lambda choice: -sum(map(len, choice)))
