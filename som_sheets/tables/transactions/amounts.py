"""Finds the columns of money: it lists the readings, and refuses where two of them remain."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from shlex import quote
from typing import NamedTuple

import numpy as np

from som_sheets.errors import Alternative, RefusalError
from som_sheets.tables import words
from som_sheets.tables.arrays import Floats, Indices
from som_sheets.tables.options import TableOptions
from som_sheets.tables.transactions import arithmetic
from som_sheets.tables.transactions.arithmetic import equal_pairs, may_count_items
from som_sheets.tables.transactions.baskets import ENOUGH_BASKETS, MOST, Baskets, agreement
from som_sheets.tables.transactions.money import (
    Figures,
    Reading,
    is_converted,
    meaning,
    names_a_total,
    netness,
    numbers_of,
    says,
)
from som_sheets.tables.transactions.rules import Evidence, best
from som_sheets.tables.transactions.schemas import DiscountUnit
from som_sheets.tables.values.columns import SourceColumn
from som_sheets.text import short

_SAMPLE = 2000  # baskets
_MOST_COLUMNS, _MOST_QUANTITIES = 12, 3
_MONEY = ("amount", "price", "flow", "unknown")
_NOT_GOODS = words.TAX, words.SURCHARGE, words.FEE, words.PERCENT
_Way = tuple[str, Floats, dict[str, str]]  # its words, its lines' worth, the options that choose it


class Money(NamedTuple):
    reading: Reading | None = None
    quantity: str | None = None
    price: str | None = None
    refund: str | None = None
    per_basket: frozenset[str] = frozenset()
    per_line: frozenset[str] = frozenset()  # though they are the same on a basket's lines
    tied: frozenset[str] = frozenset()  # the columns that hold the spend, or a part of it

    def parts(self) -> dict[str, str]:
        amount = self.reading.column if self.reading and self.reading.column != self.price else None
        parts = {"amount": amount, "quantity": self.quantity, "price": self.price}
        return {part: name for part, name in parts.items() if name}


class AmbiguousMoneyError(RefusalError):
    def __init__(self, column: str, *ways: _Way) -> None:
        self.column = column
        found = [Alternative(f"{how}, {np.nansum(it):,.2f} in all", fix) for how, it, fix in ways]
        told = [
            f"{label} (--{option.replace('_', '-')} {quote(short(str(value)))})"
            for label, fix in found
            for option, value in fix.items()
        ]
        super().__init__(
            "ambiguous_amount",
            f"The spend can be read in more than one way. Choose {', or '.join(told)}.",
            options=["amount", "price", "quantity"],
            alternatives=found,
        )


def per_basket(values: Mapping[str, Floats], baskets: Baskets) -> frozenset[str]:
    """The columns that hold a basket's figure, on one of its lines or on all of them."""
    return frozenset(
        name
        for name, each in values.items()
        if meaning(name) != "price"
        and (
            baskets.has_once(~np.isnan(each))
            or (not words.LINE.within(name) and baskets.repeats(each))
        )
    )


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
        if share > 1 / 2 if days.any() else names_a_total(name) and share > 3 * chance:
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
    whole = Figures({each.name: numbers_of(each) for each in columns}, baskets)
    lines = np.flatnonzero(baskets.of_line % (len(baskets.sizes) // _SAMPLE + 1) == 0)
    values = {name: each[lines] for name, each in whole.values.items()}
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
    sample, whole = replace(sample, per_basket=once), replace(whole, per_basket=once)
    equations = arithmetic.equations(sample, [*products, *map(Reading, money)], money)

    # The quantity is a factor, or is named so. Beside a price, an "amount" of a few is one too.
    factors = [it.reading.quantity for it in equations if meaning(it.result) != "price"]
    has_price = "price" in named or "price" in map(meaning, used)
    ranked = [it for it in quantities if it in factors or it == named.get("quantity")]
    ranked += [it for it in quantities if meaning(it) == "quantity"]
    counts = [it for it in quantities if may_count_items(values[it]) and not _is_flag(values[it])]
    ranked += [it for it in counts if has_price and meaning(it) == "amount"]
    quantity = next(
        (it for it in ranked if it not in (named.get("amount"), named.get("price"))), None
    )
    equations = [it for it in equations if it.reading.quantity in (None, quantity)]
    money = [name for name in money if name != quantity]
    by = Evidence(sample, equations, has_currencies)
    if not (readings := _readings(money, quantity, named, by)):
        # With no telling header, the one column that changes from line to line must be the money.
        varying = [name for name in money if agreement(customers[lines], values[name]) < MOST]
        counts = [name for name in varying if may_count_items(values[name])]
        if len(rest := [it for it in varying if it not in counts]) != 1 or len(counts) > 1:
            return Money(quantity=quantity)
        quantity = quantity or next(iter(counts), None)
        readings = _forms(rest[0], quantity, sample)[:1]

    by = replace(by, readings=readings)
    reading = _sole(by, quantity, named, whole)
    name = reading.column
    is_price = bool(reading.quantity) or name == named.get("price")
    per_line = frozenset(
        [name] if is_price or _is_per_line(reading, by, named, options, whole) else []
    )
    by = replace(by, sample=replace(sample, per_basket=once - per_line))
    units = {each.name: each.notation.unit for each in columns}
    reading = _less_discount(
        reading, by, options, replace(whole, per_basket=once - per_line), units
    )

    products = [it.reading for it in equations if it.result == name and it.reading.quantity]
    factor = min(products, key=lambda it: bool(it.discount)).column if products else None
    price = named.get("price", name if reading.quantity else factor)
    tied = {it.column for it in readings} | {it for it in used if meaning(it) == "tax"}
    for result, source, terms in equations:
        is_money = source.discount and source.discount_unit in ("line", "item")
        tied |= {result, source.column, *terms, *([source.discount or ""] if is_money else [])}
    refund = _refund(name, by)
    return Money(
        reading, quantity, price, refund, once - per_line, once & per_line, frozenset(tied)
    )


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


def _readings(
    money: list[str], quantity: str | None, named: Mapping[str, str], by: Evidence
) -> list[Reading]:
    """Those that headers name, and those that equations lead to or from."""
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


def _sole(by: Evidence, quantity: str | None, named: Mapping[str, str], whole: Figures) -> Reading:
    """The reading that the rules leave, or a refusal where another would do as well."""
    first, *rivals = best(by)
    name, values = first.column, by.sample.values
    if not ({"amount", "price"} & set(named) or by.is_in_an_equation(first)):
        rivals += _forms(name, quantity, by.sample)
        if by.is_per_basket(first):  # An item's cost may be what the buyer paid before shipping.
            costs = [it for it in by.readings if by.is_cost(it) and words.PRODUCT.within(it.column)]
            rivals += costs
        if meaning(name) == "price" and not quantity:  # Any count may be its quantity.
            is_rate = words.PER.within(name)
            counts = [
                it for it in values if meaning(it) == "unknown" and may_count_items(values[it])
            ]
            counts += [it for it in values if is_rate and meaning(it) in ("unknown", "other")]
            counts = [it for it in dict.fromkeys(counts) if not _is_flag(values[it])]
            rivals += [Reading(name, it) for it in counts if len(counts) == 1]

    def way(one: Reading) -> _Way:
        fix = {"price" if one.quantity else "amount": one.column}
        is_new = one.quantity and one.quantity != quantity
        return str(one), whole.worth(one), {"quantity": one.quantity or ""} if is_new else fix

    if rival := next((it for it in rivals if not by.are_same(it, first)), None):
        raise AmbiguousMoneyError(name, way(first), way(rival))
    return first


def _is_per_line(
    one: Reading, by: Evidence, named: Mapping[str, str], options: TableOptions, whole: Figures
) -> bool:
    """The same amount on all lines of a basket is its total, or else the value of each."""
    name, baskets = one.column, by.sample.baskets
    if name not in whole.per_basket or not (repeats := baskets.repeats(by.sample.values[name])):
        return False
    if options.amount_per:
        return options.amount_per == "line"
    is_sum = any(
        it.result == name and it.reading.column not in whole.per_basket for it in by.equations
    )
    grows = arithmetic.grows_with(baskets.max(by.sample.values[name]), baskets.sizes.astype(float))
    if "basket" in named:
        is_plain = names_a_total(name) or grows
    else:  # Equal lines may be separate purchases.
        is_plain = (
            "date" in named and repeats >= ENOUGH_BASKETS and (grows or words.BASKET.within(name))
        )
    if is_sum or is_plain or "amount" in named:
        return not (is_sum or is_plain)
    raise AmbiguousMoneyError(
        name,
        (f"{one} once a basket", whole.worth(one), {"amount_per": "basket"}),
        (f"{one} on every line", whole.values[name], {"amount_per": "line"}),
    )


def _less_discount(
    one: Reading, by: Evidence, options: TableOptions, whole: Figures, units: Mapping[str, str]
) -> Reading:
    """A discount comes off unless an equation or a header shows that it is off already."""
    name, values = one.column, whole.values
    offs = [it for it in values if meaning(it) == "discount" and not _is_flag(values[it])]
    offs = [it for it in offs if np.nansum(np.abs(values[it]))]
    is_settled = any(
        (it.result == name and it.reading.discount) or (it.reading == one and it.terms)
        for it in by.equations
    )
    is_gross = bool(one.quantity or options.price) or meaning(name) == "price" or netness(name) < 0
    is_net = netness(name) > 0 or (
        not is_gross and says(name, words.TOTAL, words.PAID, words.REVENUE)
    )
    is_net = bool(options.amount) or (is_net and not words.SUBTOTAL.within(name))
    if not offs or one.discount or is_settled or (is_net and not options.discount):
        return one
    off = min(offs, key=lambda it: (it in whole.per_basket, not words.AMOUNT.within(it)))
    gross = whole.baskets.sum(whole.worth(one))[whole.baskets.of_line]
    ways: dict[Reading, dict[str, str]] = (
        {} if is_gross or options.discount else {one: {"amount": name}}
    )
    for unit in _discount_units(off, values[off], gross, units[off], options.discount):
        fix = {"discount": "money" if unit == "line" else "percent"}
        ways[replace(one, discount=off, discount_unit=unit)] = fix
    if len(ways) > 1:
        raise AmbiguousMoneyError(name, *((str(it), whole.worth(it), ways[it]) for it in ways))
    return next(iter(ways))


def _discount_units(
    name: str, values: Floats, gross: Floats, unit: str, chosen: str | None
) -> list[DiscountUnit]:
    """What a discount may be in, where no equation shows it."""
    is_given = np.abs(values) > 0
    given, gross = np.abs(values[is_given]), np.abs(gross[is_given])
    rate: DiscountUnit = "fraction" if given.max() <= 1 else "percent"
    is_money = unit or words.AMOUNT.within(name) or (values < 0).any()
    if chosen or unit == "%":
        return ["line" if chosen == "money" else rate]
    if not is_money and (rate == "fraction" or says(name, words.PERCENT)):
        return [rate]
    if is_money or given.max() > 100 or (given % 0.5).any():
        return ["line"]
    return [rate] if np.mean((given > gross) & (gross > 0)) > 1 - MOST else ["line", rate]


def _refund(name: str, by: Evidence) -> str | None:
    """The column of what went back, unless the amount is already net of it."""
    values = by.sample.values
    if any(it.result == name and "refund" in map(meaning, it.terms) for it in by.equations):
        return None
    if meaning(name) == "flow":
        return next((it for it in values if it != name and meaning(it) == "flow"), None)
    found = [it for it in values if meaning(it) == "refund"]
    found = [it for it in found if not any(each.within(it) for each in _NOT_GOODS)]
    found = [
        it for it in found if says(it, words.AMOUNT, words.QUANTITY) or not _is_flag(values[it])
    ]
    is_alike = {it: is_converted(it) == is_converted(name) for it in found}
    return min(found, key=lambda it: (words.QUANTITY.within(it), not is_alike[it]), default=None)


def _is_flag(values: Floats) -> bool:
    return bool(np.nansum(values) and np.isin(np.nan_to_num(values), (0, 1)).all())
