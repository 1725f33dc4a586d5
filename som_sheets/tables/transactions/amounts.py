"""Finds the columns of money: it lists the readings, and refuses where two of them remain."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from som_sheets.errors import RefusalError
from som_sheets.tables import words
from som_sheets.tables.arrays import Floats, Indices
from som_sheets.tables.options import TableOptions
from som_sheets.tables.transactions import arithmetic
from som_sheets.tables.transactions.ambiguity import AmbiguousMoneyError, Way
from som_sheets.tables.transactions.arithmetic import (
    Equation,
    equal_pairs,
    is_flag,
    may_count_items,
)
from som_sheets.tables.transactions.baskets import ENOUGH_BASKETS, MOST, Baskets, agreement
from som_sheets.tables.transactions.discounts import less_discount
from som_sheets.tables.transactions.extras import without_extras
from som_sheets.tables.transactions.money import (
    Figures,
    Reading,
    is_after_refunds,
    is_converted,
    meaning,
    names_a_total,
    numbers_of,
    says,
)
from som_sheets.tables.transactions.rules import Evidence, best
from som_sheets.tables.transactions.schemas import Method
from som_sheets.tables.values.columns import SourceColumn
from som_sheets.text import short

_SAMPLE = 2000  # baskets
_MOST_COLUMNS, _MOST_QUANTITIES = 12, 3
_OVER_CHANCE, _OFTEN = 3, 0.05  # times, and pairs a line
_MONEY = ("amount", "price", "flow", "unknown")
_NOT_GOODS = words.TAX, words.SURCHARGE, words.FEE, words.PERCENT


class Money(NamedTuple):
    parts: dict[str, str]
    method: Method
    tied: frozenset[str] = frozenset()  # the columns that hold the spend, or a part of it


def per_basket(values: Mapping[str, Floats], baskets: Baskets) -> frozenset[str]:
    """The columns that hold a basket's figure, on one of its lines or on all of them."""
    found = set()
    for name, each in values.items():
        least = ENOUGH_BASKETS if words.LINE.within(name) else 1
        may_repeat = meaning(name) == "amount" or not words.LINE.within(name)
        if baskets.has_once(~np.isnan(each)) or (may_repeat and baskets.repeats(each) >= least):
            found.add(name)
    return frozenset(name for name in found if meaning(name) != "price")


def repeated_total(columns: Sequence[SourceColumn], customers: Indices, days: Floats) -> str | None:
    """Where baskets have no id: an amount that repeats on a customer's lines as a total would."""
    for column in sorted(columns, key=lambda it: (not names_a_total(it.name), words.fold(it.name))):
        name, values = column.name, numbers_of(column)
        if meaning(name) != "amount" or words.LINE.within(name):
            continue
        lines = (np.abs(values) > 0) & (customers >= 0) & ~np.isnan(days)
        who, day, value = customers[lines], days[lines], values[lines]
        if (same := equal_pairs(who, day, value)) < (1 if names_a_total(name) else ENOUGH_BASKETS):
            continue
        share, chance = same / equal_pairs(who, day), equal_pairs(value) / equal_pairs(0 * who)
        # A customer's lines, of one day or of all days, may be those of several baskets.
        is_named = words.BASKET.within(name) or (names_a_total(name) and not days.any())
        is_often = share > _OVER_CHANCE * chance and same > _OFTEN * len(who)
        if (days.any() and share > 1 / 2) or (is_named and is_often):
            return name
    return None


def find_money(
    columns: Sequence[SourceColumn],
    named: Mapping[str, str],
    customers: Indices,
    baskets: Baskets,
    options: TableOptions,
    has_currencies: bool = False,
) -> Money:
    """`columns` are the numbers that may be used, and `named` the parts that are known."""
    columns = sorted(columns, key=lambda each: words.fold(each.name))
    lines = np.flatnonzero(baskets.of_line % (len(baskets.sizes) // _SAMPLE + 1) == 0)
    values = {each.name: numbers_of(each)[lines] for each in columns}
    sample = Figures(values, Baskets.of(baskets.of_line[lines]))
    once = per_basket(values, sample.baskets)
    used = [name for name in values if np.nansum(np.abs(values[name]))]
    money = [it for it in used if meaning(it) in _MONEY or it in named.values()]
    money = money or [it for it in used if meaning(it) == "fee"]
    money = sorted(money, key=lambda name: meaning(name) == "unknown")[:_MOST_COLUMNS]
    quantities = [named["quantity"]] if "quantity" in named else _quantities(used, values, once)
    products = [Reading(name, each) for name in money for each in quantities if name != each]
    # A line's amount may be the same on all lines of a basket by chance.
    once -= {it.result for it in arithmetic.equations(sample, products, money)}
    sample = replace(sample, per_basket=once)
    equations = arithmetic.equations(sample, [*products, *map(Reading, money)], money)
    # An amount after refunds tells nothing that the amount and the refunds do not.
    after = {it.result for it in equations if it.only_takes_refunds_off} - {*named.values()}
    money = [it for it in money if it not in after]
    equations = [it for it in equations if after.isdisjoint((it.result, it.reading.column))]
    quantity = named.get("quantity") or _quantity(quantities, equations, named, values)
    equations = [it for it in equations if it.reading.quantity in (None, quantity)]
    whole = Figures({each.name: numbers_of(each) for each in columns}, baskets, once)
    by = Evidence(sample, whole, named, equations, has_currencies)

    money = [name for name in money if name != quantity]
    if not (readings := _readings(money, quantity, by)):
        # With no telling header, the one column that changes from line to line must be the money.
        varying = [name for name in money if agreement(customers[lines], values[name]) < MOST]
        counts = [name for name in varying if may_count_items(values[name])]
        if len(rest := [it for it in varying if it not in counts]) != 1 or len(counts) > 1:
            return Money({"quantity": quantity} if quantity else {}, Method())
        quantity = quantity or next(iter(counts), None)
        readings = _forms(rest[0], quantity, sample)[:1]
    by = replace(by, readings=readings)
    reading = _sole(by, quantity)
    per_line = once & {reading.column} if _is_per_line(reading, by, options) else frozenset()
    by = replace(by, whole=replace(whole, per_basket=once - per_line))
    percents = {each.name for each in columns if each.notation.unit == "%"}
    sums = {each.name for each in columns if each.notation.unit} - percents
    reading = less_discount(reading, by, options, percents, sums)
    reading = _less_extras(reading, by, options, percents)

    name = reading.column
    factors = [it.reading for it in equations if it.result == name and it.reading.quantity]
    factor = min(factors, key=lambda it: bool(it.discount)).column if factors else None
    price = named.get("price", name if reading.quantity else factor)
    parts = {"amount": None if name == price else name, "quantity": quantity, "price": price}
    if price and quantity and not (named.keys() & parts or reading.discount):
        # Of two factors that no header tells apart, the small whole one counts the items.
        is_open = meaning(price) != "price" and meaning(quantity) != "quantity"
        if is_open and may_count_items(values[price]) > may_count_items(values[quantity]):
            parts |= {"quantity": price, "price": quantity}
    method = Method(
        discount=reading.discount,
        discount_unit=reading.discount_unit,
        extras=list(reading.extras),
        tax_rate=reading.tax_rate,
        refund=_refund(reading, by),
        per_basket=sorted(once - per_line),
        per_line=sorted(per_line),
    )
    return Money(
        {part: it for part, it in parts.items() if it},
        method,
        _tied(by) | after | {*reading.extras},
    )


def _tied(by: Evidence) -> frozenset[str]:
    """A rate of discount is a trait of its own, but any sum of money repeats the spend."""
    charges = [
        it
        for it in by.sample.values
        if meaning(it) == "tax" or (words.CARRIAGE.within(it) and not words.MEASURE.within(it))
    ]
    found = {*charges, *(it.column for it in by.readings)}
    for result, reading, terms, _ in by.equations:
        found |= {result, reading.column, *terms}
        if reading.discount and reading.discount_unit in ("line", "item"):
            found.add(reading.discount)
    return frozenset(found)


def _quantities(names: list[str], values: Mapping[str, Floats], once: frozenset[str]) -> list[str]:
    """Those that a header names or, failing that, small whole numbers. The likeliest is first."""
    found = [name for name in names if meaning(name) == "quantity"]
    others = [name for name in names if meaning(name) in ("unknown", "amount", "other")]

    def rank(name: str) -> tuple[object, ...]:
        size = np.nansum(np.abs(values[name]))
        if not found:
            return not may_count_items(values[name]), size
        return name in once, not words.QUANTITY.whole(name), not words.QUANTITY.within(name), -size

    return sorted(found or others, key=rank)[:_MOST_QUANTITIES]


def _quantity(
    names: list[str],
    equations: list[Equation],
    named: Mapping[str, str],
    values: Mapping[str, Floats],
) -> str | None:
    """A factor, or one that is named so. Beside a price, an "amount" of a few is one too."""
    names = [it for it in names if it not in named.values()]
    factors = [it.reading.quantity for it in equations if meaning(it.result) != "price"]
    found = [it for it in names if it in factors] + [
        it for it in names if meaning(it) == "quantity"
    ]
    if "price" in named or "price" in map(meaning, values):
        amounts = [it for it in names if meaning(it) == "amount" and not words.PAID.within(it)]
        found += [it for it in amounts if may_count_items(values[it])]
    return next(iter(found), None)


def _readings(money: list[str], quantity: str | None, by: Evidence) -> list[Reading]:
    """Those that headers name, and those that equations lead to or from."""
    named = by.named
    if "amount" in named:
        return [Reading(named["amount"])]
    products = [it.reading for it in by.equations if it.reading.quantity]
    if "price" in named:
        own = [it for it in products if it.column == named["price"] and it.discount]
        return own[:1] or [Reading(named["price"], quantity)]
    found = products + [Reading(it.result) for it in by.equations if it.reading.quantity]
    summed = "amount" if "amount" in map(meaning, money) else "flow"
    others = [name for name in money if all(it.column != name for it in found)]
    for name in (it for it in others if meaning(it) in (summed, "price")):
        found.append(_forms(name, quantity, by.sample)[0])
    found += [it.reading for it in by.equations if it.terms and Reading(it.result) in found]
    found += [it.reading for it in by.equations if Reading(it.reading.column) in found]
    return list(dict.fromkeys(found))


def _forms(name: str, quantity: str | None, sample: Figures) -> list[Reading]:
    """As an amount or as a price, or both where the header and the values leave it open."""
    if not quantity or name in sample.per_basket:
        return [Reading(name)]
    values, counts = sample.values[name], sample.values[quantity]
    by_values, is_price = arithmetic.is_per_item(values, counts), meaning(name) == "price"
    if is_price and words.UNIT.within(name):
        per_item = [True]
    elif meaning(name) != "unknown" and not (is_price and words.LINE.within(name)):
        per_item = [is_price] if by_values is None else [is_price, by_values]
    elif by_values is not None:
        per_item = [by_values]
    else:  # Some tools give a whole line's amount as "Item price". That leaves no part of a cent.
        cents = 100 * values[counts > 0] / counts[counts > 0]
        is_uneven = (np.abs(cents - cents.round()) > arithmetic.CENT).any()
        per_item = [True] if is_uneven and words.PRODUCT.within(name) else [is_price, not is_price]
    return [Reading(name, quantity if it else None) for it in dict.fromkeys(per_item)]


def _sole(by: Evidence, quantity: str | None) -> Reading:
    """The reading that the rules leave, or a refusal where another would do as well."""
    first, *rivals = best(by)
    name, values = first.column, by.sample.values
    is_named = "amount" in by.named or "price" in by.named
    # A rate of tax links a price to its gross price as it does two amounts.
    links = [it for it in by.equations if name in (it.result, it.reading.column)]
    has_product = any(it.reading.quantity for it in by.equations)
    if links and quantity and not (is_named or has_product or by.is_per_basket(first)):
        is_price = arithmetic.is_per_item(values[name], values[quantity])
        rivals += [Reading(name, quantity)] if is_price else []
    if not (is_named or by.is_in_an_equation(first)):
        rivals += _forms(name, quantity, by.sample)
        if by.is_per_basket(first):  # An item's cost may be what the buyer paid before shipping.
            rivals += [
                it for it in by.readings if by.is_cost(it) and words.PRODUCT.within(it.column)
            ]
        if meaning(name) == "price" and not quantity:  # A lone count may be its quantity.
            is_rate = words.PER.within(name)
            counts = [it for it in values if is_rate or may_count_items(values[it])]
            meanings = ("unknown", "other") if is_rate else ("unknown",)
            counts = [it for it in counts if meaning(it) in meanings and not is_flag(values[it])]
            rivals += [Reading(name, it) for it in counts if len(counts) == 1]

    def way(one: Reading) -> Way:
        fix = {"price" if one.quantity else "amount": one.column}
        is_new = one.quantity and one.quantity != quantity
        return str(one), by.whole.worth(one), {"quantity": one.quantity or ""} if is_new else fix

    if rival := next((it for it in rivals if not by.are_same(it, first)), None):
        raise AmbiguousMoneyError(way(first), way(rival))
    return first


def _is_per_line(one: Reading, by: Evidence, options: TableOptions) -> bool:
    """The same amount on all lines of a basket is its total, or else the value of each."""
    name, baskets, once = one.column, by.sample.baskets, by.sample.per_basket
    if one.quantity or ("price" in by.named and "amount" not in by.named):
        return True
    if name not in once or not (repeats := baskets.repeats(by.sample.values[name])):
        return False
    if options.amount_per:
        return options.amount_per == "line"
    totals, sizes = baskets.max(by.sample.values[name]), baskets.sizes.astype(float)
    grows = arithmetic.grows_with(totals, sizes)
    if "basket" in by.named:
        is_total = names_a_total(name) and not words.LINE.within(name)
        # As the price of a ticket does, it may recur in baskets of all sizes.
        is_total = grows or (is_total and not arithmetic.is_per_item(totals, sizes))
    else:  # Equal lines may be separate purchases.
        is_total = grows or words.BASKET.within(name)
        is_total &= "date" in by.named and repeats >= ENOUGH_BASKETS
    is_total |= any(it.result == name and it.reading.column not in once for it in by.equations)
    if is_total or "amount" in by.named:
        return not is_total
    raise AmbiguousMoneyError(
        (f"{one} once a basket", by.whole.worth(one), {"amount_per": "basket"}),
        (f"{one} on every line", by.whole.values[name], {"amount_per": "line"}),
    )


def _less_extras(one: Reading, by: Evidence, options: TableOptions, percents: set[str]) -> Reading:
    if named := options.amount_includes:
        if others := [it for it in named if it not in by.whole.values or it == one.column]:
            message = f"{short(others[0])} is no other column of money, so it cannot come off."
            raise RefusalError("not_a_number", message, options=["amount_includes"])
        return replace(one, extras=tuple(dict.fromkeys(named)))
    ways = [one] if one.extras or options.amount else without_extras(one, by, percents)
    if len(ways) > 1:
        fixes = (
            {"amount_includes": list(it.extras)} if it.extras else {"amount": it.column}
            for it in ways
        )
        raise AmbiguousMoneyError(
            *((str(it), by.whole.worth(it), fix) for it, fix in zip(ways, fixes, strict=True))
        )
    return ways[0]


def _refund(one: Reading, by: Evidence) -> str | None:
    """The column of what went back, unless the amount is already net of it."""
    name, values = one.column, by.sample.values
    if any(map(is_after_refunds, (name, one.quantity or ""))):
        return None
    if any(it.result == name and "refund" in map(meaning, it.terms) for it in by.equations):
        return None
    if meaning(name) == "flow":
        return next((it for it in values if it != name and meaning(it) == "flow"), None)
    found = [it for it in values if meaning(it) == "refund"]
    found = [it for it in found if not any(each.within(it) for each in _NOT_GOODS)]
    found = [
        it for it in found if says(it, words.AMOUNT, words.QUANTITY) or not is_flag(values[it])
    ]
    is_alike = {it: is_converted(it) == is_converted(name) for it in found}
    return min(found, key=lambda it: (words.QUANTITY.within(it), not is_alike[it]), default=None)
