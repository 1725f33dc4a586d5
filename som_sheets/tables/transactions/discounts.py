"""Whether a discount is still to come off the amount, and in what unit it is."""

from dataclasses import replace

import numpy as np

from som_sheets.tables import words
from som_sheets.tables.arrays import Floats
from som_sheets.tables.options import TableOptions
from som_sheets.tables.transactions.arithmetic import is_flag
from som_sheets.tables.transactions.baskets import MOST
from som_sheets.tables.transactions.extras import bare_total, tax_steadiness
from som_sheets.tables.transactions.money import Reading, meaning, netness, says
from som_sheets.tables.transactions.rules import Evidence
from som_sheets.tables.transactions.schemas import DiscountUnit


def discounts(by: Evidence) -> list[str]:
    values = by.whole.values
    found = [it for it in values if meaning(it) == "discount"]
    return [it for it in found if np.nansum(np.abs(values[it])) and not is_flag(values[it])]


def usual_discount(by: Evidence) -> str | None:
    """A line's before a basket's, and an amount before what may be a rate."""
    ranks = {it: (it in by.whole.per_basket, not words.AMOUNT.within(it)) for it in discounts(by)}
    return min(ranks, key=ranks.__getitem__, default=None)


def less_discount(one: Reading, by: Evidence, options: TableOptions) -> list[Reading]:
    """The readings that remain. A discount comes off unless it is shown to be off already."""
    is_net = any(it.reading.discount for it in by.equations if it.result == one.column)
    if one.discount or ((is_net or by.adds_up(one)) and not options.discount):
        return [one]
    if not (off := usual_discount(by)):
        return [_marked_down_total(one, by) or one]
    is_off = False if options.discount else bool(options.amount) or _is_off(one, by, options)
    if is_off:
        return [one]
    values = by.whole.values[off]
    unit = "percent" if off in by.percents else "money" if off in by.sums else None
    units = [it] if (it := options.discount or unit) else _units(off, values)
    rate: DiscountUnit = "fraction" if np.nanmax(np.abs(values)) <= 1 else "percent"
    less = [
        replace(one, discount=off, discount_unit="line" if it == "money" else rate) for it in units
    ]
    return [one] * (is_off is None) + less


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
    is_final = says(name, words.TOTAL, words.PAID, words.REVENUE) and not (
        is_product or one.additions
    )
    return True if (is_final or is_net) and not words.SUBTOTAL.within(name) else None


def _marked_down_total(one: Reading, by: Evidence) -> Reading | None:
    """Discounts with no column may show in a total, once its tax and shipping are off."""
    totals = [it.column for it in by.readings if not it.quantity and it.column != one.column]
    totals = [it for it in totals if not (words.SUBTOTAL.within(it) or by.is_a_sum(Reading(it)))]
    nets = [bare_total(Reading(it), one, by) for it in totals]
    nets = [it for it in nets if it.extras and by.is_marked_down(it, one)]
    # Tax is worked out after discounts. What comes off later, as withheld tax does, is none.
    nets = [it for it in nets if tax_steadiness(it, by) >= MOST * tax_steadiness(one, by)]
    return min(nets, key=lambda it: len(it.extras), default=None)


def _units(name: str, values: Floats) -> list[str]:
    """What a discount may be in, where no equation or sign shows it."""
    if words.AMOUNT.within(name) or (values < 0).any() or np.nanmax(values) > 100:
        return ["money"]
    if np.nanmax(values) <= 1 or says(name, words.PERCENT):
        return ["percent"]
    return ["money"] if np.nansum(values % 0.5) else ["money", "percent"]
