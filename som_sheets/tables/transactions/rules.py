"""Which reading of the money is the spend: after discounts, and without tax and shipping."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from som_sheets.tables import words
from som_sheets.tables.arrays import Floats
from som_sheets.tables.transactions import arithmetic
from som_sheets.tables.transactions.arithmetic import MOST, Equation
from som_sheets.tables.transactions.money import (
    Figures,
    Reading,
    is_converted,
    meaning,
    netness,
)

_NEAR = 0.5, 1.5  # times another reading, as unstated discounts and taxes leave it
_OFTEN_SAME = 0.2  # of the baskets
_EXTRAS = frozenset({"tax", "surcharge", "fee"})


@dataclass(frozen=True, eq=False)
class Evidence:
    sample: Figures
    equations: list[Equation]
    has_currencies: bool

    def totals(self, reading: Reading) -> Floats:
        return np.abs(self.sample.baskets.sum(self.sample.worth(reading)))

    def ratios(self, one: Reading, other: Reading) -> Floats:
        above, below = self.totals(one), self.totals(other)
        both = (above > 0) & (below > 0)
        is_same = np.abs(above - below) <= arithmetic.tolerance(above, self.sample.baskets.sizes)
        return np.where(is_same[both], 1, above[both] / below[both]) if both.any() else np.zeros(1)

    def are_same(self, one: Reading, other: Reading) -> bool:
        return bool((self.ratios(one, other) == 1).all())

    def are_near(self, one: Reading, other: Reading) -> bool:
        ratios = self.ratios(one, other)
        is_near = (_NEAR[0] <= ratios) & (ratios <= _NEAR[1])
        return bool(is_near.mean() >= MOST or np.mean(ratios == 1) >= _OFTEN_SAME)

    def is_per_basket(self, reading: Reading) -> bool:
        return not reading.quantity and reading.column in self.sample.per_basket


Readings = Sequence[Reading]


def _is_filled(one: Reading, among: Readings, by: Evidence) -> bool:
    filled = {each: np.count_nonzero(by.totals(each)) for each in among}
    is_flow = meaning(one.column) == "flow"  # Of money in and money out, the commoner is spend.
    return bool(filled[one] >= max(filled.values()) * (1 if is_flow else 1 / 2))


def _is_before_fees(one: Reading, among: Readings, by: Evidence) -> bool:
    """A payment service's net amount is what the seller keeps, not what the customer spent."""
    return not any(_is_payout(it) and it.reading.column == one.column for it in by.equations)


def _is_payout(equation: Equation) -> bool:
    return equation.terms == {"fee"} and words.NET.within(equation.reading.column)


def _is_without_extras(one: Reading, among: Readings, by: Evidence) -> bool:
    totals = [it.result for it in by.equations if it.terms & _EXTRAS and not _is_payout(it)]
    return not any(by.are_same(one, Reading(total)) for total in totals)


def _is_after_discounts(one: Reading, among: Readings, by: Evidence) -> bool:
    sources = [it.reading for it in by.equations if it.reading.discount and it.reading in among]
    return not any(by.are_same(one, replace(it, discount=None)) for it in sources)


def _is_not_marked_down(one: Reading, among: Readings, by: Evidence) -> bool:
    """Another reading that is sometimes equal, and otherwise lower, has discounts taken off."""
    others = [it for it in among if one.quantity or not it.quantity]
    others = [it for it in others if not words.PAID.within(it.column) and by.are_near(it, one)]
    return not any(it.max() == 1 > it.min() for it in (by.ratios(other, one) for other in others))


def _is_written_out(one: Reading, among: Readings, by: Evidence) -> bool:
    """A product gives way to the column that holds it, or holds it with unstated changes."""
    columns = [it for it in among if not it.quantity and not it.discount]
    least = MOST * np.count_nonzero(by.totals(one))
    if one in columns:
        return True
    columns = [it for it in columns if np.count_nonzero(by.totals(it)) >= least]
    return not any(
        by.are_same(it, one) or (by.are_near(it, one) and not by.is_per_basket(it))
        for it in columns
    )


def is_in_an_equation(one: Reading, among: Readings, by: Evidence) -> bool:
    linked = [it for it in by.equations if it.reading.quantity or it.reading.discount or it.terms]
    return any(one == it.reading or one.column == it.result for it in linked)


# In order, each rule keeps the readings that it scores highest.
RULES: dict[str, Callable[[Reading, Readings, Evidence], float]] = {
    "not_a_cost": lambda one, *_: not words.COST.within(one.column),
    "filled": _is_filled,
    "one_currency": lambda one, _, by: by.has_currencies and is_converted(one.column),
    "before_fees": _is_before_fees,
    "without_extras": _is_without_extras,
    "after_discounts": _is_after_discounts,
    "not_marked_down": _is_not_marked_down,
    "written_out": _is_written_out,
    "named_net": lambda one, _, by: min(netness(one.column), not by.is_per_basket(one)),
    "in_an_equation": is_in_an_equation,
    "of_a_line": lambda one, _, by: not by.is_per_basket(one),
    "named_net_basket": lambda one, *_: netness(one.column),
    "not_a_payment": lambda one, *_: not words.PAID.within(one.column),
    "not_converted": lambda one, *_: not is_converted(one.column),
}


def best(readings: Readings, by: Evidence) -> Readings:
    for rule in RULES.values():
        scores = [rule(each, readings, by) for each in readings]
        readings = [it for it, score in zip(readings, scores, strict=True) if score == max(scores)]
    return readings
