"""Which reading of the money is the spend: after discounts, and without tax and shipping."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from som_sheets.tables import words
from som_sheets.tables.arrays import Floats
from som_sheets.tables.transactions.arithmetic import Equation, tolerance
from som_sheets.tables.transactions.baskets import MOST, NEARLY_ALL
from som_sheets.tables.transactions.money import Figures, Reading, is_converted, meaning, netness
from som_sheets.tables.transactions.tax_base import taxed_columns

_NEAR = 0.5, 1.5  # times another reading, as unstated discounts and taxes leave it
_OFTEN_SAME = 0.2  # of the baskets


@dataclass(frozen=True, eq=False)
class Evidence:
    sample: Figures
    whole: Figures
    named: Mapping[str, str]  # the parts that are known
    equations: list[Equation]
    has_currencies: bool
    percents: set[str]  # the columns whose cells have a percent sign
    sums: set[str]  # and a currency's
    readings: list[Reading] = field(default_factory=list)

    @property
    def is_named(self) -> bool:
        return "amount" in self.named or "price" in self.named

    @cached_property
    def taxed(self) -> set[str]:
        return taxed_columns(self.sample)

    def totals(self, reading: Reading) -> Floats:
        return self.sample.totals(reading)

    def ratios(self, one: Reading, other: Reading) -> Floats:
        above, below = self.totals(one), self.totals(other)
        both = (above > 0) & (below > 0)
        is_same = np.abs(above - below) <= tolerance(above, self.sample.baskets.sizes)
        return np.where(is_same[both], 1, above[both] / below[both]) if both.any() else np.zeros(1)

    def are_same(self, one: Reading, other: Reading) -> bool:
        return bool((self.ratios(one, other) == 1).all())

    def are_filled_alike(self, one: Reading, other: Reading) -> bool:
        return bool(np.mean((self.totals(one) > 0) == (self.totals(other) > 0)) >= MOST)

    def is_a_product(self, one: Reading) -> bool:
        products = [it for it in self.equations if it.reading.quantity and not it.terms]
        return bool(one.quantity) or any(it.result == one.column for it in products)

    def is_a_sum(self, one: Reading) -> bool:
        """Of another column, which tells as much, and its tax or the like."""
        sums = [it for it in self.equations if it.result == one.column and it.terms]
        sums = [it for it in sums if it.share >= NEARLY_ALL]
        return any(self.are_filled_alike(it.reading, one) and not it.is_payout for it in sums)

    def are_near(self, one: Reading, other: Reading) -> bool:
        ratios = self.ratios(one, other)
        is_near = (_NEAR[0] <= ratios) & (ratios <= _NEAR[1])
        return bool(is_near.mean() >= MOST or np.mean(ratios == 1) >= _OFTEN_SAME)

    def is_marked_down(self, one: Reading, other: Reading) -> bool:
        """Sometimes equal to the other and otherwise lower, as discounts leave it."""
        ratios, is_paid = self.ratios(one, other), words.PAID.within(one.column)
        return not is_paid and self.are_near(one, other) and ratios.max() == 1 > ratios.min()

    def is_per_basket(self, one: Reading) -> bool:
        is_total = one.column in self.sample.per_basket or words.BASKET.within(one.column)
        return is_total and not one.quantity

    def is_in_an_equation(self, one: Reading) -> bool:
        links = [
            it for it in self.equations if it.terms or it.reading != Reading(it.reading.column)
        ]
        links = [it for it in links if not it.is_payout]  # Any total may have a fee taken off.
        return any(one == it.reading or one.column == it.result for it in links)

    def adds_up(self, one: Reading) -> bool:
        """With tax, shipping or the like, it gives another column."""
        return any(it.reading == one and it.terms for it in self.equations)

    def is_cost(self, one: Reading) -> bool:
        """It is the buyer's cost, not the seller's, if it adds up to what was charged."""
        sums = [it.result for it in self.equations if it.reading.column == one.column]
        return all(map(words.COST.within, [one.column, *sums]))


def _is_filled(one: Reading, by: Evidence) -> bool:
    is_flow = meaning(one.column) == "flow"  # Of money in and money out, the commoner is spend.
    sizes = {it: by.sample.values[it.column] if is_flow else by.totals(it) for it in by.readings}
    filled = {each: np.count_nonzero(np.nan_to_num(it)) for each, it in sizes.items()}
    return bool(filled[one] >= max(filled.values()) * (1 if is_flow else 1 / 2))


def _is_of_a_ledger(one: Reading, by: Evidence) -> bool:
    """Beside debits and credits, any other column of money has both on one side."""
    flows = [by.totals(it) > 0 for it in by.readings if meaning(it.column) == "flow"]
    is_ledger = len(flows) > 1 and np.mean(np.sum(flows, axis=0) == 1) >= MOST
    return bool(is_ledger) and meaning(one.column) == "flow"


def _settles_another(one: Reading, by: Evidence) -> bool:
    """A payment of what another column bills leaves out the sales that are still unpaid."""
    bills = [it for it in by.readings if not (it.quantity or words.PAID.within(it.column))]
    return words.PAID.within(one.column) and any(by.are_same(it, one) for it in bills)


def _has_extras(one: Reading, by: Evidence) -> bool:
    """Tax, shipping or fees are added, or a payment service's fee is taken off to leave a net."""
    return any(
        by.are_same(each, Reading(it.reading.column if it.is_payout else it.result))
        for it in by.equations
        for each in {one, replace(one, discount=None)}
        if set(map(meaning, it.terms)) - {"refund"}
    )


def _holds_tax(one: Reading, by: Evidence) -> bool:
    """With no tax added, it makes a total that another column makes with its tax."""
    taxed = {it.result for it in by.equations if "tax" in map(meaning, it.terms)}
    own = [it for it in by.equations if it.reading == one and it.terms and it.result in taxed]
    return bool(own) and not any("tax" in map(meaning, it.terms) for it in own)


def _is_before_discounts(one: Reading, by: Evidence) -> bool:
    less = [it.reading for it in by.equations if it.reading.discount and it.reading in by.readings]
    is_gross = any(by.are_same(one, replace(it, discount=None)) for it in less)
    others = [it for it in by.readings if one.quantity or not it.quantity]
    # Between two columns, a discount is only one of the things that make one the lower.
    is_listed = any(it.quantity and by.are_same(it, one) for it in by.readings)
    if not (is_listed or words.SUBTOTAL.within(one.column)):
        others = [it for it in others if netness(it.column) > netness(one.column)]
    return is_gross or any(by.is_marked_down(it, one) for it in others)


def _netness(one: Reading) -> int:
    return 1 if one.discount else netness(one.column)


def _has_a_column(one: Reading, by: Evidence) -> bool:
    """A product gives way to the column that holds it, or holds it with unstated changes."""
    columns = [it for it in by.readings if it == Reading(it.column)]
    if one in columns:
        return False
    least = MOST * np.count_nonzero(by.totals(one))

    def holds(column: Reading) -> bool:
        # What is lower in every basket may as well be the seller's payout.
        is_lower = np.mean(by.ratios(column, one) < 1) >= NEARLY_ALL
        is_near = by.are_near(column, one) and not (by.adds_up(one) or is_lower)
        return by.are_same(column, one) or (is_near and not by.is_per_basket(column))

    return any(holds(it) for it in columns if np.count_nonzero(by.totals(it)) >= least)


# In order, each rule keeps the readings that it scores highest.
RULES: dict[str, Callable[[Reading, Evidence], float]] = {
    "not_a_cost": lambda one, by: not by.is_cost(one),
    "of_a_ledger": _is_of_a_ledger,
    "filled": _is_filled,
    "billed": lambda one, by: not _settles_another(one, by),
    "one_currency": lambda one, by: by.has_currencies and is_converted(one.column),
    "without_extras": lambda one, by: not (_has_extras(one, by) or _holds_tax(one, by)),
    "after_discounts": lambda one, by: not _is_before_discounts(one, by),
    "written_out": lambda one, by: not _has_a_column(one, by),
    "with_its_fees": lambda one, by: (
        not any(it.reading == one and "fee" in map(meaning, it.terms) for it in by.equations)
    ),
    "named_net": lambda one, by: min(_netness(one), not by.is_per_basket(one)),
    "in_an_equation": lambda one, by: by.is_in_an_equation(one),
    "of_a_line": lambda one, by: not by.is_per_basket(one),
    "named_net_basket": lambda one, _: _netness(one),
    "not_a_payment": lambda one, _: not words.PAID.within(one.column),
    "not_converted": lambda one, _: not is_converted(one.column),
}


def best(by: Evidence) -> list[Reading]:
    for rule in RULES.values():
        scores = {each: rule(each, by) for each in by.readings}
        by = replace(by, readings=[it for it in scores if scores[it] == max(scores.values())])
    return by.readings
