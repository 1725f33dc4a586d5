"""Whether a discount is still to come off the amount, and in what unit it is."""

from dataclasses import replace

import numpy as np

from som_sheets.tables import words
from som_sheets.tables.arrays import Floats
from som_sheets.tables.options import TableOptions
from som_sheets.tables.transactions.ambiguity import AmbiguousMoneyError
from som_sheets.tables.transactions.arithmetic import is_flag
from som_sheets.tables.transactions.baskets import MOST
from som_sheets.tables.transactions.money import Reading, meaning, netness, says
from som_sheets.tables.transactions.rules import Evidence
from som_sheets.tables.transactions.schemas import DiscountUnit


def less_discount(
    one: Reading, by: Evidence, options: TableOptions, percents: set[str], sums: set[str]
) -> Reading:
    """A discount comes off unless an equation or a header shows that it is off already."""
    name, whole, values = one.column, by.whole, by.whole.values
    used = [it for it in values if np.nansum(np.abs(values[it])) and not is_flag(values[it])]
    offs = [it for it in used if meaning(it) == "discount" and not words.SURCHARGE.within(it)]
    if one.discount or by.adds_up(one):
        return one
    if any(it.reading.discount for it in by.equations if it.result == name):
        return one
    if not offs:
        return _marked_down_total(one, by, used) or one
    is_off = False if options.discount else bool(options.amount) or _is_off(one, by, options)
    if is_off:
        return one
    off = min(offs, key=lambda it: (it in whole.per_basket, not words.AMOUNT.within(it)))
    unit = options.discount or ("percent" if off in percents else "money" if off in sums else None)
    ways = [(one, {"price" if one.quantity else "amount": name})] if is_off is None else []
    rate: DiscountUnit = "fraction" if np.nanmax(np.abs(values[off])) <= 1 else "percent"
    for each in [unit] if unit else _units(off, values[off]):
        less = replace(one, discount=off, discount_unit="line" if each == "money" else rate)
        ways.append((less, {"discount": each}))
    if len(ways) > 1:
        raise AmbiguousMoneyError(*((str(it), whole.worth(it), fix) for it, fix in ways))
    return ways[0][0]


def _is_off(one: Reading, by: Evidence, options: TableOptions) -> bool | None:
    """By the header, or None where that leaves it open."""
    name, is_net = one.column, netness(one.column) > 0
    is_of_tax = says(name, words.TAX, words.WITH_TAX, words.WITHOUT_TAX) or any(
        it.reading == Reading(name) and "tax" in map(meaning, it.terms) for it in by.equations
    )
    is_of_tax &= not says(name, words.DISCOUNT)
    if one.quantity or options.price or meaning(name) == "price":
        if is_of_tax or not is_net:
            return False
        # A net price is net of the discount to some, and of the tax to others.
        return True if options.price or says(name, words.DISCOUNT) else None
    if netness(name) < 0 and not is_of_tax:
        return False
    is_product = any(it.reading.quantity for it in by.equations if it.result == name)
    is_final = says(name, words.TOTAL, words.PAID, words.REVENUE) and not is_product
    return True if (is_final or is_net) and not words.SUBTOTAL.within(name) else None


def _marked_down_total(one: Reading, by: Evidence, used: list[str]) -> Reading | None:
    """Discounts with no column may show in a total, once its tax and shipping are off."""
    extras = tuple(it for it in used if meaning(it) in ("tax", "surcharge"))
    totals = [it.column for it in by.readings if extras and not it.quantity]
    totals = [it for it in totals if it != one.column and not words.SUBTOTAL.within(it)]
    nets = [Reading(it, extras=extras) for it in totals if not by.is_in_an_equation(Reading(it))]
    nets = [it for it in nets if by.is_marked_down(it, one)]
    # Tax is worked out after discounts. What comes off later, as withheld tax does, is none.
    nets = [it for it in nets if _tax_steadiness(it, by) >= MOST * _tax_steadiness(one, by)]
    return next(iter(nets), None)


def _tax_steadiness(one: Reading, by: Evidence) -> float:
    """The share of baskets whose tax is the commonest rate of it."""
    taxes = [it for it in by.sample.values if meaning(it) == "tax"]
    rates = [by.ratios(Reading(it), one).round(3) for it in taxes]
    return max((np.unique_counts(it).counts.max() / len(it) for it in rates), default=0)


def _units(name: str, values: Floats) -> list[str]:
    """What a discount may be in, where no equation or sign shows it."""
    if words.AMOUNT.within(name) or (values < 0).any() or np.nanmax(values) > 100:
        return ["money"]
    if np.nanmax(values) <= 1 or says(name, words.PERCENT):
        return ["percent"]
    return ["money"] if np.nansum(values % 0.5) else ["money", "percent"]
