"""Finds the columns of money: it lists the readings, and what the chosen one needs."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from som_sheets.errors import RefusalError
from som_sheets.tables import words
from som_sheets.tables.arrays import Floats, Indices
from som_sheets.tables.options import TableOptions
from som_sheets.tables.transactions import arithmetic
from som_sheets.tables.transactions.arithmetic import (
    Equation,
    equal_pairs,
    has_cents,
    is_flag,
    may_count_items,
)
from som_sheets.tables.transactions.baskets import ENOUGH_BASKETS, MOST, Baskets, agreement
from som_sheets.tables.transactions.choosing import choose, forms
from som_sheets.tables.transactions.money import (
    Figures,
    Reading,
    is_per_unit,
    meaning,
    names_a_total,
    numbers_of,
)
from som_sheets.tables.transactions.refunds import refund_column, refund_taxes
from som_sheets.tables.transactions.rules import Evidence
from som_sheets.tables.transactions.schemas import Method
from som_sheets.tables.values.columns import SourceColumn

_SAMPLE = 2000  # baskets
_MOST_COLUMNS, _MOST_QUANTITIES = 12, 3
_OVER_CHANCE, _OFTEN = 3, 0.05  # times, and pairs a line
_MONEY = ("amount", "price", "flow", "unknown")
_BESIDE_A_SALE = ("tax", "discount", "surcharge", "fee")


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
        is_once = meaning(name) != "flow" and baskets.has_once(~np.isnan(each))
        if is_once or (may_repeat and baskets.repeats(each) >= least):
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
    money = [it for it in money if meaning(it) != "unknown" or not is_flag(values[it])]
    money = [it for it in money if it not in options.amount_plus or it in named.values()]
    if set(map(meaning, money)) <= {"price"}:  # A tutor's Fee is the amount.
        money += [it for it in used if meaning(it) == "fee" and it not in money]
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
    percents = {each.name for each in columns if each.notation.unit == "%"}
    sums = {each.name for each in columns if each.notation.unit} - percents
    by = Evidence(sample, whole, named, equations, has_currencies, percents, sums)

    money = [name for name in money if name != quantity]
    if not (readings := _readings(money, quantity, by)):
        # With no telling header, the one column that changes from line to line must be the money.
        varying = [name for name in money if agreement(customers[lines], values[name]) < MOST]
        counts = [name for name in varying if may_count_items(values[name])]
        rest, shown = [it for it in varying if it not in counts], _unnamed_sums(money, by)
        if len(rest) == 1 and len(counts) <= 1 and len(shown) <= 1:
            quantity = quantity or next(iter(counts), None)
            readings = forms(rest[0], quantity, sample)[:1]
        elif shown:
            readings = [Reading(max(shown, key=lambda it: np.nansum(values[it])))]
        elif options.amount_plus or options.amount_includes:
            message = "No column is plainly the amount. Choose it too (--amount)."
            raise RefusalError("no_amount", message, options=["amount"])
        else:
            return Money({"quantity": quantity} if quantity else {}, Method())
    by = replace(by, readings=readings)
    reading, per_line = choose(by, quantity, options)

    name = reading.column
    factors = [it.reading for it in equations if it.result == name and it.reading.quantity]
    factor = min(factors, key=lambda it: bool(it.discount)).column if factors else None
    price = named.get("price", name if reading.quantity else factor)
    parts = {"amount": None if name == price else name, "quantity": quantity, "price": price}
    if price and quantity and not (named.keys() & parts or reading.discount):
        # Of two factors, a rate such as $/lb is the price, or else the small whole one is not.
        def likeness(it: str) -> tuple[bool, ...]:
            return it in sums, is_per_unit(it), not may_count_items(values[it])

        is_open = meaning(price) != "price" and meaning(quantity) != "quantity"
        if is_open and likeness(quantity) > likeness(price):
            parts |= {"quantity": price, "price": quantity}
    method = Method(
        additions=list(reading.additions),
        discount=reading.discount,
        discount_unit=reading.discount_unit,
        extras=list(reading.extras),
        tax_rate=reading.tax_rate,
        refund=(refund := refund_column(reading, by)),
        refund_taxes=refund_taxes(reading, refund, quantity, by) if refund else [],
        per_basket=sorted(once - per_line),
        per_line=sorted(per_line),
    )
    return Money(
        {part: it for part, it in parts.items() if it},
        method,
        _tied(reading, by) | after | {*reading.extras, *reading.additions},
    )


def _tied(spend: Reading, by: Evidence) -> frozenset[str]:
    """A rate of discount is a trait of its own, but any sum of money repeats the spend."""
    charges = [
        it
        for it in by.sample.values
        if meaning(it) == "tax" or (words.CARRIAGE.within(it) and not words.MEASURE.within(it))
    ]
    found = {*charges, *(it.column for it in by.readings)}
    found = found.union(*(it.columns for it in by.equations))
    for reading in (spend, *(it.reading for it in by.equations)):
        if reading.discount and reading.discount_unit in ("line", "item"):
            found.add(reading.discount)
    return frozenset(found)


def _quantities(names: list[str], values: Mapping[str, Floats], once: frozenset[str]) -> list[str]:
    """Those that a header names or, failing that, small whole numbers. The likeliest is first."""
    found = [name for name in names if meaning(name) == "quantity"]
    others = [name for name in names if meaning(name) in ("unknown", "amount", "other")]
    others = [name for name in others if not is_flag(values[name])]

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
        found.append(forms(name, quantity, by.sample)[0])
    found += [it.reading for it in by.equations if it.terms and Reading(it.result) in found]
    found += [it.reading for it in by.equations if Reading(it.reading.column) in found]
    return list(dict.fromkeys(found))


def _unnamed_sums(names: list[str], by: Evidence) -> list[str]:
    """Such as Labour and Parts, that signs, a tax, or cents beside other money show to be money."""
    values, shown = by.sample.values, by.sums | by.taxed
    has_money = not set(map(meaning, values)).isdisjoint(_BESIDE_A_SALE)
    return [it for it in names if it in shown or (has_money and has_cents(values[it]))]
