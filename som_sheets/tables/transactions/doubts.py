"""Checks a reading of the spend against the table's other money.

Headers and rules can pick a wrong column. So every other total must follow from the spend by
equations, and every discount and charge for shipping must have its place in them. What is left over
gives a rival reading, and the user is asked.
"""

from dataclasses import replace
from itertools import permutations

import numpy as np

from som_sheets.tables import words
from som_sheets.tables.arrays import Flags
from som_sheets.tables.transactions.arithmetic import is_deduction, tolerance
from som_sheets.tables.transactions.baskets import ENOUGH_BASKETS, MOST, NEARLY_ALL
from som_sheets.tables.transactions.discounts import discounts
from som_sheets.tables.transactions.extras import (
    bare_total,
    charges,
    steadiness,
    tax_steadiness,
)
from som_sheets.tables.transactions.money import (
    Reading,
    is_after_refunds,
    is_converted,
    meaning,
    says,
)
from som_sheets.tables.transactions.other_goods import with_other_goods
from som_sheets.tables.transactions.rules import Evidence
from som_sheets.tables.transactions.sums import larger_sums
from som_sheets.tables.transactions.verdicts import having


def doubts(one: Reading, by: Evidence) -> list[Reading]:
    linked = _linked(one, by)
    totals = [it for it in by.readings if _is_a_total(it, one, by) and it.column not in linked]
    rivals = [rival for total in totals for rival in _by_a_total(one, total, by)]
    offs = [it for it in discounts(by) if it not in by.percents and it != one.discount]
    if rivals and not one.discount:
        rivals = [*(replace(one, discount=it) for it in offs), *rivals]
    elif one.discount and (rivals or not by.is_in_an_equation(one)):
        rivals += _by_other_discounts(one, offs, by)
    for check in (with_other_goods, _by_shipping, _by_larger_sums, _by_its_parts, _by_quantities):
        rivals += check(one, by)
    rivals += _by_credits(one, linked, by)
    return rivals + [it for each in (one, *rivals) for it in _by_its_carriage(each, by)]


def _linked(one: Reading, by: Evidence) -> set[str]:
    """The columns that exact equations tie to it, directly or through others."""
    found = {one.column}
    links = [it for it in by.equations if it.share >= NEARLY_ALL or it.is_payout]
    links = [it for it in links if by.are_filled_alike(it.reading, Reading(it.result))]
    for _ in links:
        found = found.union(*(it.columns for it in links if found & {it.result, it.reading.column}))
    return found


def _is_a_total(other: Reading, one: Reading, by: Evidence) -> bool:
    """A payment may be a part, and a cost or a sum in another currency is another thing."""
    name = other.column
    is_other = words.PAID.within(name) or by.is_cost(other) or by.is_a_sum(other)
    is_other |= is_converted(name) != is_converted(one.column)
    return other == Reading(name) and meaning(name) == "amount" and not is_other


def _by_a_total(one: Reading, total: Reading, by: Evidence) -> list[Reading]:
    """A total may be higher by tax or shipping that has no column, but not otherwise."""
    bare = bare_total(total, one, by)
    spend, gross, goods = map(by.totals, (one, total, bare))
    slack = tolerance(gross, by.sample.baskets.sizes)
    is_telling = (gross > 0) & ~_has_deductions(by)

    def is_often(flags: Flags) -> bool:
        count = np.count_nonzero(flags & is_telling)
        return bool(count >= max(ENOUGH_BASKETS, (1 - NEARLY_ALL) * is_telling.sum()))

    if not by.are_near(bare, one):
        return []
    # Tax is worked out after discounts. What comes off later, as withheld tax does, is none.
    is_lower = is_often(goods < spend - slack) and tax_steadiness(one, by) < NEARLY_ALL
    is_lower &= not (bare.extras and words.SUBTOTAL.within(total.column))  # Shipping has tax too.
    is_missed = is_often((spend == 0) & (goods > slack)) and not is_after_refunds(str(one))
    return [bare] if is_lower or is_missed else []


def _has_deductions(by: Evidence) -> Flags:
    """The baskets with a refund, a deposit or the like, which a total may be net of."""
    values = by.sample.values
    names = [
        it for it in values if meaning(it) in ("refund", "flow") or words.SIDE_AMOUNT.within(it)
    ]
    having = [by.totals(Reading(it)) > 0 for it in names]
    return np.asarray(np.any([it for it in having if it.mean() < 1 / 2], axis=0))


def _by_its_parts(one: Reading, by: Evidence) -> list[Reading]:
    """Where it is the sum of two columns, one that is a steady rate of the other may be a tax."""
    names = [it for it in by.sample.values if meaning(it) in ("unknown", "amount", "tax")]
    parts = [Reading(it) for it in names if it != one.column and not by.is_cost(Reading(it))]
    parts = [it for it in parts if not is_deduction(*map(by.sample.worth, (it, one)))]
    sums = {it: by.totals(it).sum() for it in [one, *parts]}
    return [
        goods
        for goods, rest in permutations(parts, 2)
        if 0 < sums[rest] < sums[goods] / 3
        if np.isclose(sums[goods] + sums[rest], sums[one], rtol=0.001)
        if by.are_same(replace(one, extras=(*one.extras, rest.column)), goods)
        if steadiness(by.ratios(rest, goods)) >= MOST
    ]


def _by_other_discounts(one: Reading, offs: list[str], by: Evidence) -> list[Reading]:
    """A second discount comes off too, unless it is the first in another form."""
    offs = [
        it for it in offs if not by.are_same(replace(one, discount=it, discount_unit="line"), one)
    ]
    offs = [it for it in offs if not says(it, words.PERCENT)]
    if not offs or one.quantity:
        return [replace(one, extras=(*one.extras, *offs))] if offs else []
    instead = [replace(one, discount=it, discount_unit="line") for it in offs]
    return [replace(one, extras=(*one.extras, *offs)), *instead]


def _by_shipping(one: Reading, by: Evidence) -> list[Reading]:
    """Where only tax is added to a basket's net, the shipping may be inside it."""
    name = one.column
    shipping = [it for it in charges("surcharge", one, by) if words.CARRIAGE.within(it)]
    above = {name} | {it.result for it in by.equations if by.are_same(it.reading, one)}
    added = [term for it in by.equations if it.reading.column in above for term in it.terms]
    added += [term for it in by.equations if by.are_same(it.reading, one) for term in it.terms]
    is_placed = any(map(words.CARRIAGE.within, [*added, *one.extras]))
    is_of_goods = by.is_a_product(one) or says(name, words.SUBTOTAL, words.LINE, words.PRODUCT)
    is_of_a_line = name not in by.sample.per_basket and not by.sample.per_basket.isdisjoint(
        shipping
    )
    if is_placed or is_of_goods or is_of_a_line or not (shipping and by.adds_up(one)):
        return []
    rival = replace(one, extras=(*one.extras, *shipping))
    return [rival] if np.nanmin(by.sample.worth(rival) * by.sample.worth(one)) >= 0 else []


def _by_larger_sums(one: Reading, by: Evidence) -> list[Reading]:
    """What else goes into a total may be more goods, or a fee that the seller pays out of them."""
    is_all_goods = by.is_a_product(one) or says(one.column, words.SUBTOTAL)

    def may_be_goods(name: str) -> bool:
        if meaning(name) in ("fee", "surcharge"):
            return not is_all_goods
        return not words.SIDE_AMOUNT.within(name)

    return [
        Reading(it.total, extras=it.extras)
        for it in larger_sums(one, by)
        if any(may_be_goods(name) for name in it.added if name not in it.extras)
    ]


def _by_its_carriage(one: Reading, by: Evidence) -> list[Reading]:
    """Where freight is most of the bill, it may be what is sold."""
    rival = replace(one, extras=tuple(it for it in one.extras if not words.CARRIAGE.within(it)))
    return [rival] if by.totals(rival).sum() > 2 * by.totals(one).sum() else []


def _by_credits(one: Reading, linked: set[str], by: Evidence) -> list[Reading]:
    """A credit on a few lines may be a refund, unless it is a way to pay."""
    flows = [it for it in by.sample.values if meaning(it) == "flow" and it not in linked]
    if len(flows) != 1 or flows == [one.column]:
        return []
    rival = replace(one, extras=(*one.extras, *flows))
    is_tender = having("tender", flows) or says(flows[0], words.PAID)
    return [] if is_tender or (by.totals(Reading(flows[0])) > 0).mean() > 1 / 2 else [rival]


def _by_quantities(one: Reading, by: Evidence) -> list[Reading]:
    """With no amount to check it, the quantity may be that before some items were cancelled."""
    if not one.quantity or by.is_in_an_equation(one):
        return []
    others = [replace(one, quantity=it) for it in by.sample.values if meaning(it) == "quantity"]
    spend = by.totals(one).sum()
    return [it for it in others if by.are_near(it, one) and spend / 2 < by.totals(it).sum() < spend]
