"""Finds columns that may hold more of the sale, as Parts does beside Labour where no total is."""

from dataclasses import replace

import numpy as np

from som_sheets.tables import words
from som_sheets.tables.transactions.arithmetic import (
    are_correlated,
    has_cents,
    is_deduction,
    is_flag,
    may_count_items,
)
from som_sheets.tables.transactions.baskets import ENOUGH_BASKETS, MOST, NEARLY_ALL
from som_sheets.tables.transactions.money import Reading, is_converted, is_per_unit, meaning, says
from som_sheets.tables.transactions.rules import Evidence
from som_sheets.tables.transactions.sums import is_extra, larger_sums
from som_sheets.tables.transactions.verdicts import having

_SMALL = 0.05  # of the amount, as a payment service's flat fee is
_OF_ANY_AMOUNT = (
    *(words.AMOUNT, words.PRICE, words.UNIT, words.BASKET, words.LINE, words.OF),
    *(words.INCLUDING, words.EXCLUDING, words.TAX, words.DISCOUNT),
)


def with_other_goods(one: Reading, by: Evidence) -> list[Reading]:
    """The largest of these columns plus all the others, plus each, and alone."""
    if by.adds_up(one) or by.is_a_sum(one):
        return []
    explained = {name for it in by.equations for name in it.columns} | {one.column, one.quantity}
    taxed = by.taxed if "unknown" in map(meaning, by.sample.values) else set()
    found = [
        name
        for name in by.sample.values
        if name not in explained
        if _may_be_goods(name, one, taxed, by)
        if name in taxed or _stands_apart(name, one, by)
    ]
    if not found or larger_sums(one, by):
        return []
    columns = sorted([one.column, *found], key=lambda it: -by.totals(Reading(it)).sum())
    first = one.column if by.is_a_product(one) else columns[0]
    others = [it for it in columns if it != first]
    sums: list[tuple[str, ...]] = [(*others,), *zip(others), *[()] * (first != one.column)]
    bare = replace(one, column=first, extras=(), tax_rate=None)
    return [replace(bare, additions=it) for it in dict.fromkeys(sums)]


def _may_be_goods(name: str, one: Reading, taxed: set[str], by: Evidence) -> bool:
    values, kind = by.sample.values[name], meaning(name)
    if name in by.percents or is_flag(values) or is_converted(name) != is_converted(one.column):
        return False
    if having("tender", [name]):  # Ways to pay add up to the sale, and to nothing else.
        return bool(having("tender", [one.column]))
    if (
        is_extra(name)
        or is_per_unit(name)
        or says(name, words.COST, words.PAID, words.SIDE_AMOUNT, words.PERCENT)
    ):
        return False
    size = float(np.median(by.ratios(Reading(name), one)))
    is_sizeable = size >= _SMALL
    if kind in ("fee", "surcharge"):
        return is_sizeable
    if kind in ("amount", "price"):
        is_its_price = kind == "price" and by.is_a_product(one)
        return any(map(names_a_part, (name, one.column))) and not is_its_price
    if kind != "unknown":
        return False
    if having("allowance", [name]):
        return bool((values < 0).any())
    is_a_count = may_count_items(values[values != 0])
    is_occasional = np.mean(np.abs(values) > 0) < MOST and not is_a_count
    is_occasional &= is_sizeable or has_cents(values)
    # Beside tax on the reading alone, a column of round numbers is no money.
    is_as_large = _SMALL <= size <= 1 / _SMALL and not (is_a_count or taxed)
    is_alike = (has_cents(values) or is_as_large) and not one.quantity and names_a_part(one.column)
    return name in by.sums | taxed or is_occasional or is_alike


def names_a_part(name: str) -> bool:
    """Such as "Room revenue", but not "Order total (EUR)"."""
    own = [word for word in words.tokens(name) if not is_converted(word)]
    return any(all(word not in it.words for it in _OF_ANY_AMOUNT) for word in own)


def _stands_apart(name: str, one: Reading, by: Evidence) -> bool:
    """It is not worked out from the amount, as a commission is, nor is it inside it."""
    other = Reading(name)
    own, theirs = by.totals(one), by.totals(other)
    # Labour and Parts both grow with the job, and no header says that either is the whole.
    is_guessed = meaning(one.column) == "unknown" and not by.is_in_an_equation(one)
    is_worked_out = are_correlated(own, theirs) and not is_guessed
    if np.count_nonzero(theirs) < ENOUGH_BASKETS or is_worked_out:
        return False
    if having("allowance", [name]):
        return True
    if is_deduction(by.sample.worth(other), by.sample.worth(one)):
        return False
    if np.mean(theirs <= own) < NEARLY_ALL:
        return True
    is_whole = says(one.column, words.TOTAL, words.PAID) and not names_a_part(one.column)
    return not (is_whole or any(it.total == one.column for it in larger_sums(other, by)))
