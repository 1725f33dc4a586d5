"""The column of what went back, and whether it is with its tax."""

from dataclasses import replace

import numpy as np

from som_sheets.tables import words
from som_sheets.tables.arrays import Floats
from som_sheets.tables.transactions.arithmetic import CENT, is_flag
from som_sheets.tables.transactions.baskets import MOST
from som_sheets.tables.transactions.extras import charges
from som_sheets.tables.transactions.money import (
    Reading,
    is_after_refunds,
    is_converted,
    meaning,
    says,
)
from som_sheets.tables.transactions.rules import Evidence
from som_sheets.tables.transactions.verdicts import having

_NOT_GOODS = words.TAX, words.SURCHARGE, words.FEE, words.PERCENT, words.DISCOUNT


def refund_column(one: Reading, by: Evidence) -> str | None:
    """The column of what went back, unless the amount is already net of it."""
    name, values = one.column, by.sample.values
    if any(map(is_after_refunds, (name, one.quantity or ""))):
        return None
    if any(it.result == name and "refund" in map(meaning, it.terms) for it in by.equations):
        return None
    flows = [it for it in values if it != name and meaning(it) == "flow"]
    if meaning(name) == "flow":
        return next(iter(flows), None)
    flows = [it for it in flows if not (having("tender", [it]) or says(it, words.PAID))]
    flows += [it for it in values if having("allowance", [it]) and not (values[it] < 0).any()]
    if sides := [it for it in flows if _is_the_other_side(values[it], values[name])]:
        return sides[0]
    found = [
        it for it in values if meaning(it) == "refund" and not _gives_back_another(it, one, by)
    ]
    found = [it for it in found if not any(each.within(it) for each in _NOT_GOODS)]
    found = [
        it for it in found if says(it, words.AMOUNT, words.QUANTITY) or not is_flag(values[it])
    ]
    is_alike = {it: is_converted(it) == is_converted(name) for it in found}
    # A refunded subtotal is before its discount, as the subtotal is.
    is_listed = {it: bool(one.discount) and words.SUBTOTAL.within(it) for it in found}
    ranks = {it: (words.QUANTITY.within(it), not is_alike[it], is_listed[it]) for it in found}
    return min(found, key=ranks.__getitem__, default=None)


def _is_the_other_side(flow: Floats, amounts: Floats) -> bool:
    """As Credits is beside Charges: it has lines of its own."""
    is_filled = np.abs(flow) > 0
    return bool(is_filled.any() and np.mean(np.abs(amounts[is_filled]) > 0) <= 1 - MOST)


def _gives_back_another(refund: str, one: Reading, by: Evidence) -> bool:
    """Such as "Surety returned", which mostly equals "Surety held"."""
    own = set(words.tokens(refund)) - words.AMOUNT.words - words.QUANTITY.words
    return any(
        np.mean(by.ratios(Reading(refund), Reading(it)) == 1) > 1 / 2
        for it in by.sample.values
        if meaning(it) in ("unknown", "amount") and own & set(words.tokens(it))
        if it != one.column and not by.are_near(Reading(it), one)
    )


def refund_taxes(one: Reading, refund: str, quantity: str | None, by: Evidence) -> list[str]:
    """The columns of tax, if partial refunds are the price of some goods only once that is off."""
    sample, taxes = by.sample, charges("tax", one, replace(by, equations=[]))
    if not taxes or meaning(refund) != "refund" or words.QUANTITY.within(refund):
        return []
    back, goods = by.totals(Reading(refund)), by.totals(one)
    tax = sum((by.totals(Reading(it)) for it in taxes), 0 * goods)
    is_part = (back > 0) & (back < MOST * goods) & (tax > 0)
    values = sample.worth(one)
    items = (
        values / np.where(sample.values[quantity] > 0, sample.values[quantity], 1)
        if quantity
        else values
    )
    prices = np.unique(np.nan_to_num([values, items]))

    def matches(amounts: Floats) -> int:
        above = np.searchsorted(prices, amounts - CENT).clip(max=len(prices) - 1)
        return int(np.count_nonzero(np.abs(prices[above] - amounts) <= CENT))

    back, goods, tax = back[is_part], goods[is_part], tax[is_part]
    untaxed = matches(back * goods / (goods + tax))
    return taxes if untaxed > max(matches(back), len(back) / 3) else []
