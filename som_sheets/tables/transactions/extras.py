"""Whether an amount includes the tax and shipping beside it, where no equation shows that."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from som_sheets.tables import words
from som_sheets.tables.arrays import Flags, Floats
from som_sheets.tables.transactions.arithmetic import (
    CENT,
    HIGHEST_TAX_RATE,
    LOWEST_TAX_RATE,
    has_no_cents,
    is_clearly_more,
    is_deduction,
    recurrences,
)
from som_sheets.tables.transactions.baskets import ENOUGH_BASKETS, NEARLY_ALL
from som_sheets.tables.transactions.money import Reading, is_converted, meaning, netness, says
from som_sheets.tables.transactions.rules import Evidence
from som_sheets.tables.transactions.sums import larger_sums

_STEPS = 0.005, 0.0025, 0.00125, 0.001  # that rates of tax are multiples of, the likeliest first
_FITS, _FITS_AS_WELL = 0.95, 0.8  # of the amounts
_FEW_RATES = 6
_SAME_RATE = 0.001
_MONEY = words.AMOUNT, words.COST, words.PRICE, words.FEE, words.CHARGE
_NAMING = (
    words.TAX,
    words.SURCHARGE,
    words.OF,
    words.BASKET,
    words.LINE,
    words.INCLUDING,
    words.RATE,
)
_NOT_MONEY = words.MEASURE.words - words.COST.words - {"%"}
_Way = tuple[bool, bool]  # whether it includes the tax, and the shipping


def without_extras(one: Reading, by: Evidence) -> list[Reading]:
    """The readings that remain. Numbers decide first, and then the header."""
    by = replace(by, equations=[it for it in by.equations if not it.is_payout])
    taxes, shipping = (charges(kind, one, by) for kind in ("tax", "surcharge"))
    rated = one if taxes else _less_rate(one, by)
    if not (taxes or shipping) or any(
        {*taxes, *shipping} <= {*it.added} for it in larger_sums(one, by)
    ):
        return [rated]
    sample = by.sample
    has_totals = not sample.per_basket.isdisjoint([one.column, *taxes, *shipping])

    def sizes(readings: Iterable[Reading]) -> Floats:
        lines = np.zeros(len(sample.baskets.of_line))
        for each in readings:
            lines += np.nan_to_num(sample.worth(each))
        return np.abs(sample.baskets.sum(lines) if has_totals else lines)

    amounts = sizes([one])
    is_used = amounts > 0
    counts = np.asarray(sample.baskets.sizes if has_totals else np.ones(len(amounts)), float)[
        is_used
    ]
    tax, carriage = (sizes(map(Reading, it))[is_used] for it in (taxes, shipping))
    is_of_goods = _is_of_goods(one, by)
    is_worked_out = one.quantity or one.additions or by.is_in_an_equation(one)
    may_have_shipping = carriage.any() and not is_worked_out
    goods = {
        way: left
        for way in product({False, bool(tax.any())}, {False, bool(may_have_shipping)})
        for left in [amounts[is_used] - way[0] * tax - way[1] * carriage]
        if not any(way) or np.mean(left > -CENT) >= NEARLY_ALL
    }
    ways, is_round = _by_the_rate(goods, tax, carriage, counts)
    if one.discount and not is_round:  # The tax may have been worked out before the discount.
        off = (sizes([replace(one, discount=None)]) - amounts)[is_used]
        ways, is_round = _by_the_rate({it: goods[it] + off for it in ways}, tax, carriage, counts)
    ways = _by_the_prices(ways, goods, carriage)

    name = one.column
    is_named_gross, is_whole = _is_named_gross(name), _names_the_whole(name)
    is_as_it_stands = is_round and (False, False) in ways
    if _names_its_tax(name):
        leaning: tuple[bool | None, ...] = (True, not is_of_goods)
    elif is_of_goods:
        leaning = (False, False)
    elif not is_whole or (is_as_it_stands and carriage.any() and not is_named_gross):
        leaning = (None, None)  # 20 % of a total is also 25 % of the rest.
    else:  # A bill's total may be before the tip.
        has_carriage = taxes or is_named_gross or any(map(words.CARRIAGE.within, shipping))
        leaning = (True, True if has_carriage or says(name, words.PAID) else None)
    if not sample.per_basket.isdisjoint(shipping) and not by.is_per_basket(one):
        leaning = (leaning[0], False)  # A line's amount has no share of its basket's shipping.
    for part, leans in enumerate(leaning):
        ways = [it for it in ways if it[part] == leans] or ways
    return [replace(rated, extras=(*taxes * it[0], *shipping * it[1])) for it in sorted(ways)]


def ways_to_include(total: Reading, by: Evidence) -> list[tuple[str, ...]]:
    """Neither, the tax, the shipping, or both."""
    by = replace(by, equations=[])
    taxes, shipping = (tuple(charges(kind, total, by)) for kind in ("tax", "surcharge"))
    return list(dict.fromkeys([(), taxes, shipping, taxes + shipping]))


def bare_total(total: Reading, goods: Reading, by: Evidence) -> Reading:
    """The total less those extras that most often leave just the goods."""
    ways = [replace(total, extras=it) for it in ways_to_include(total, by)]
    return max(ways, key=lambda it: np.count_nonzero(by.ratios(it, goods) == 1))


def tax_steadiness(one: Reading, by: Evidence) -> float:
    """The share of taxed baskets whose tax is the commonest rate of it."""
    taxes = charges("tax", one, replace(by, equations=[]))
    rates = [by.ratios(Reading(it), one) for it in taxes]
    return max((steadiness(it) for it in rates if np.median(it) >= LOWEST_TAX_RATE), default=0)


def steadiness(rates: Floats) -> float:
    return float(np.mean(np.abs(rates - np.median(rates)) < _SAME_RATE))


def is_rate(name: str, one: Reading, by: Evidence) -> bool:
    """By its sign, or since it stays the same while the amounts vary. "Tax 5%" is money."""
    rates, amounts = (np.unique(np.nan_to_num(by.sample.values[it])) for it in (name, one.column))
    is_named = says(name, words.PERCENT) and not words.CARRIAGE.within(name)  # "Shipping rate"
    if name in by.percents or (is_named and not any(map(str.isdigit, name))):
        return True
    is_steady = len(rates) <= min(_FEW_RATES, len(amounts) / 3)
    return meaning(name) == "tax" and is_steady and not words.AMOUNT.within(name)


def _is_money(name: str, values: Floats) -> bool:
    """Unlike "Shipping days", or a flag."""
    is_bare = all(
        any(word in it.words for it in _NAMING) or word == "%" for word in words.tokens(name)
    )
    is_named = any(it.within(name) for it in _MONEY) or (words.TAX.ends(name) and not netness(name))
    is_named &= _NOT_MONEY.isdisjoint(words.tokens(name))
    is_named |= bool(np.nansum(values % 1)) and not words.MEASURE.within(name)
    return (is_bare or is_named or is_converted(name)) and not np.isin(
        np.nan_to_num(values), (0, 1)
    ).all()


def _less_rate(one: Reading, by: Evidence) -> Reading:
    """With a rate of tax and no sum of it, only the header tells whether the amount includes it."""
    values, name = by.sample.values, one.column
    rates = [
        it
        for it in values
        if meaning(it) == "tax" and is_rate(it, one, by)
        if says(it, words.PERCENT) or words.TAX.whole(it) or it in by.percents
        if 0 < np.nanmax(values[it], initial=0) <= 100 * HIGHEST_TAX_RATE
    ]
    is_included = _names_its_tax(name) or (_names_the_whole(name) and not _is_of_goods(one, by))
    return replace(one, tax_rate=rates[0]) if len(rates) == 1 and is_included else one


def _names_its_tax(name: str) -> bool:
    return says(name, words.WITH_TAX) or (says(name, words.INCLUDING) and says(name, words.TAX))


def _names_the_whole(name: str) -> bool:
    return says(name, words.TOTAL, words.PAID) or _is_named_gross(name)


def _is_named_gross(name: str) -> bool:
    return says(name, words.INCLUDING, words.GROSS) and not says(name, words.REVENUE)


def charges(kind: str, one: Reading, by: Evidence) -> list[str]:
    """Sums of money of that kind, unless an equation adds them to the amount."""
    added = {term for it in by.equations if by.are_same(it.reading, one) for term in it.terms}
    sums = {
        name: np.nansum(np.abs(by.sample.of_lines(name)))
        for name, values in by.sample.values.items()
        if meaning(name) == kind and name != one.column
        if _is_money(name, values) and not is_rate(name, one, by)
        if netness(name) >= 0 or netness(one.column) <= 0  # A net total holds no gross charge.
        if not is_deduction(values, by.sample.values[one.column])
    }
    if kind == "tax" and "fee" in map(meaning, by.sample.values):  # It may be the tax on the fee.
        sums = {name: it for name, it in sums.items() if not _is_slight(name, one, by)}
    if not sums or added & sums.keys():
        return []
    nets = [Reading(it) for it in sums if netness(it) > 0]  # It may stand with its tax too.
    twins = [
        it for it in sums if netness(it) <= 0 and any(by.are_near(Reading(it), net) for net in nets)
    ]
    sums = {name: it for name, it in sums.items() if name not in twins}
    largest = max(sums, key=sums.__getitem__)  # It may be the sum of the others.
    is_sum = len(sums) > 1 and np.isclose(2 * sums[largest], sum(sums.values()), rtol=0.01)
    return [largest] if is_sum else list(sums)


def _is_slight(name: str, one: Reading, by: Evidence) -> bool:
    return bool(0 < by.ratios(Reading(name), one).max() < LOWEST_TAX_RATE)


def _is_of_goods(one: Reading, by: Evidence) -> bool:
    """As a price, a subtotal or a line's total is."""
    name = one.column
    is_named = netness(name) > 0 or meaning(name) == "price"
    is_named |= says(name, words.REVENUE, words.SUBTOTAL, words.LINE, words.PRODUCT)
    is_marked_down = any(by.is_marked_down(one, it) for it in by.readings)
    return (
        bool(one.quantity or one.additions)
        or is_named
        or is_marked_down
        or by.is_in_an_equation(one)
    )


def _by_the_rate(
    goods: dict[_Way, Floats], tax: Floats, carriage: Floats, lines: Floats
) -> tuple[list[_Way], bool]:
    """The ways in which the tax is a steady or a round rate, and whether it is a round one."""
    ways, is_taxed = list(goods), tax > 0
    if is_taxed.sum() < ENOUGH_BASKETS:
        return ways, False
    # Yen are rounded down to whole ones, but whole amounts may as well be exact.
    units = (CENT / 2, 1) if has_no_cents(tax + goods[ways[0]]) else (CENT / 2,)
    slack = (1 + HIGHEST_TAX_RATE) * lines[is_taxed]  # The rounding is in the goods too.
    tax = tax[is_taxed]

    def fits(base: Floats, step: float, unit: float) -> Flags:
        rates = tax / base
        rate = (rates / step).round() * step if step else np.median(rates)
        return np.asarray(np.abs(tax - base * rate) <= unit * slack * (1 if step else 2))

    def share(way: _Way, step: float, unit: float) -> float:
        bases = [goods[way]]
        if way != (False, True):  # Shipping may be taxed too.
            bases.append(goods[way] + carriage)
        return max(float(fits(it[is_taxed].clip(CENT), step, unit).mean()) for it in bases)

    for unit, step in product(units, (0, *_STEPS)):
        shares = {way: share(way, step, unit) for way in ways}
        if max(shares.values()) >= _FITS:
            ways = [way for way in ways if shares[way] >= _FITS_AS_WELL]
            if step:
                return ways, True
    return ways, False


def _by_the_prices(ways: Sequence[_Way], goods: dict[_Way, Floats], carriage: Floats) -> list[_Way]:
    """The value of goods recurs beside different charges for shipping, since prices do."""
    pairs = {way: recurrences(goods[way].round(2), carriage) for way in ways}
    return [it for it in ways if not is_clearly_more(max(pairs.values()), pairs[it])]
