"""Finds the columns of money: it lists the readings, and refuses where two of them remain."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from som_sheets.errors import Alternative, RefusalError
from som_sheets.tables import words
from som_sheets.tables.arrays import Floats, Indices
from som_sheets.tables.transactions import arithmetic
from som_sheets.tables.transactions.arithmetic import Equation
from som_sheets.tables.transactions.baskets import ENOUGH_BASKETS, Baskets, is_constant_within
from som_sheets.tables.transactions.money import (
    Figures,
    Reading,
    is_converted,
    meaning,
    names_a_total,
    netness,
    numbers_of,
)
from som_sheets.tables.transactions.rules import Evidence, Readings, best, is_in_an_equation
from som_sheets.tables.values.columns import SourceColumn
from som_sheets.text import short

_SAMPLE = 2000  # baskets
_MOST_COLUMNS, _MOST_QUANTITIES = 12, 3
_MONEY = ("amount", "price", "flow", "unknown")


class Money(NamedTuple):
    reading: Reading | None = None
    quantity: str | None = None
    price: str | None = None
    refund: str | None = None
    per_basket: frozenset[str] = frozenset()
    is_guessed: bool = False  # from the values alone


class AmbiguousMoneyError(RefusalError):
    def __init__(self, *ways: tuple[str, Floats, dict[str, str] | str]) -> None:
        """Each has its words, its lines' worth, and the options or the advice that choose it."""
        told, alternatives = [], []
        for how, worth, fix in ways:
            label = f"{how}, {np.nansum(worth):,.2f} in all"
            if isinstance(fix, dict):
                alternatives.append(Alternative(label, fix))
                fix = " ".join(f'--{part} "{short(name)}"' for part, name in fix.items())
            told.append(f"{label} ({fix})")
        super().__init__(
            "ambiguous_amount",
            f"The spend can be read in two ways. Choose {', or '.join(told)}.",
            options=["amount", "price", "quantity"],
            alternatives=alternatives,
        )


def per_basket(values: Mapping[str, Floats], baskets: Baskets) -> frozenset[str]:
    """The columns that hold a basket's figure, on one of its lines or on all of them."""
    found = set()
    for name, each in values.items():
        least = 1 if names_a_total(name) or meaning(name) not in _MONEY else ENOUGH_BASKETS
        is_repeated = not words.LINE.within(name) and baskets.repeats(each) >= least
        if meaning(name) != "price" and (is_repeated or baskets.has_once(~np.isnan(each))):
            found.add(name)
    return frozenset(found)


def find_money(
    columns: Sequence[SourceColumn],
    named: Mapping[str, str],
    customers: Indices,
    baskets: Baskets,
    *,
    has_currencies: bool = False,
) -> Money:
    """`columns` are the numbers that may be used, and `named` the parts that the user named."""
    columns = sorted(columns, key=lambda each: words.fold(each.name))
    lines = np.flatnonzero(baskets.of_line % (len(baskets.sizes) // _SAMPLE + 1) == 0)
    values = {each.name: numbers_of(each)[lines] for each in columns}
    sample = Figures(values, Baskets.of(baskets.of_line[lines]))
    sample = replace(sample, per_basket=per_basket(values, sample.baskets))
    money = [it for it in values if meaning(it) in _MONEY or it in named.values()]
    money = money or [it for it in values if meaning(it) == "fee"]
    money = [it for it in money if it != named.get("quantity") and np.nansum(np.abs(values[it]))]
    money = sorted(money, key=lambda name: meaning(name) == "unknown")[:_MOST_COLUMNS]
    quantities = [named["quantity"]] if "quantity" in named else _quantities(sample)
    products = [Reading(name, each) for name in money for each in quantities if name != each]
    # A line's amount may be the same on all lines of a basket by chance.
    plain = arithmetic.equations(replace(sample, per_basket=frozenset()), products, money)
    sample = replace(sample, per_basket=sample.per_basket - {it.result for it in plain})
    equations = arithmetic.equations(sample, [*products, *map(Reading, money)], money)
    quantity = _quantity(quantities, equations, named, sample)
    equations = [it for it in equations if it.reading.quantity in (None, quantity)]
    evidence = Evidence(sample, equations, has_currencies)

    money = [name for name in money if name != quantity]
    readings = _readings(money, quantity, named, evidence)
    is_guessed = not readings
    if is_guessed:
        readings, quantity = _by_values(money, quantity, customers[lines], sample)
    if not (remaining := best(readings, evidence)):
        return Money(quantity=quantity)
    units = {each.name: each.notation.unit for each in columns}
    whole = Figures({each.name: numbers_of(each) for each in columns}, baskets, sample.per_basket)
    reading = _sole(remaining, quantity, named, evidence, whole, units)
    price = _price(reading, named, equations)
    refund = _refund(reading, evidence)
    once = sample.per_basket & {reading.column, reading.discount, refund}
    once -= {reading.column} if reading.quantity or price == reading.column else set()
    return Money(reading, quantity, price, refund, once, is_guessed)


def _quantities(sample: Figures) -> list[str]:
    """Those that a header names or, failing that, small whole numbers. The likeliest is first."""
    values = {name: each for name, each in sample.values.items() if np.nansum(np.abs(each))}
    found = [name for name in values if meaning(name) == "quantity"]
    others = [name for name in values if meaning(name) in ("unknown", "amount", "other")]

    def rank(name: str) -> tuple[object, ...]:
        is_small, size = arithmetic.may_count_items(values[name]), np.nansum(np.abs(values[name]))
        if found:
            is_bare, is_named = words.QUANTITY.whole(name), words.QUANTITY.within(name)
            return name in sample.per_basket, not is_bare, not is_named, -size
        return not is_small, size

    return sorted(found or others, key=rank)[:_MOST_QUANTITIES]


def _quantity(
    quantities: list[str], equations: list[Equation], named: Mapping[str, str], sample: Figures
) -> str | None:
    has_price = "price" in named or "price" in map(meaning, sample.values)
    factors = [it.reading.quantity for it in equations if meaning(it.result) != "price"]
    ranked = [name for name in quantities if name in factors] + [
        name
        for name in quantities
        if meaning(name) == "quantity"
        or name == named.get("quantity")
        # Beside a price, an "amount" of a few is a quantity.
        or (
            has_price
            and meaning(name) == "amount"
            and arithmetic.may_count_items(sample.values[name])
        )
    ]
    return next((it for it in ranked if it not in (named.get("amount"), named.get("price"))), None)


def _readings(
    money: list[str], quantity: str | None, named: Mapping[str, str], by: Evidence
) -> list[Reading]:
    """Those that headers name, and those that equations lead to or from."""
    if "amount" in named:
        return [Reading(named["amount"])]
    products = [it.reading for it in by.equations if it.reading.quantity]
    if "price" in named:
        own = [it for it in products if it.column == named["price"]]
        return sorted(own, key=lambda it: not it.discount)[:1] or [
            Reading(named["price"], quantity)
        ]
    prices = {it.column for it in products}
    results = {it.result for it in by.equations if it.reading.quantity}
    found = list(products)
    summed = "amount" if "amount" in map(meaning, money) else "flow"
    for name in money:
        if name in results or (name not in prices and meaning(name) == summed):
            found.append(Reading(name))
        elif name not in prices and meaning(name) == "price":
            is_amount = quantity and not words.UNIT.within(name)
            is_amount = is_amount and _is_per_item(name, quantity, by.sample) is False
            found.append(Reading(name, None if is_amount else quantity))
    found += [it.reading for it in by.equations if Reading(it.reading.column) in found]
    return list(dict.fromkeys(found))


def _is_per_item(name: str, quantity: str | None, sample: Figures) -> bool | None:
    if not quantity or name in sample.per_basket:
        return None
    return arithmetic.is_per_item(sample.values[name], sample.values[quantity])


def _by_values(
    money: list[str], quantity: str | None, customers: Indices, sample: Figures
) -> tuple[list[Reading], str | None]:
    """With no telling header, the one column that changes from line to line must be the money."""
    values = sample.values
    varying = [name for name in money if not is_constant_within(customers, values[name])]
    counts = [name for name in varying if arithmetic.may_count_items(values[name])]
    rest = [name for name in varying if name not in counts]
    if len(rest) != 1 or len(counts) > 1:
        return [], quantity
    quantity = quantity or next(iter(counts), None)
    is_price = _is_per_item(rest[0], quantity, sample)
    if quantity and is_price is None and rest[0] not in sample.per_basket:
        is_price = not arithmetic.grows_with(values[rest[0]], values[quantity])
    return [Reading(rest[0], quantity if is_price else None)], quantity


def _sole(
    readings: Readings,
    quantity: str | None,
    named: Mapping[str, str],
    by: Evidence,
    whole: Figures,
    units: Mapping[str, str],
) -> Reading:
    """The reading that remains, or a refusal where another would do as well."""
    first, sample = readings[0], by.sample
    name, values = first.column, sample.values

    def way(one: Reading, **fix: str) -> tuple[str, Floats, dict[str, str]]:
        return (
            str(one),
            whole.worth(one),
            fix or {"price" if one.quantity else "amount": one.column},
        )

    if rivals := [it for it in readings if it is not first and not by.are_same(it, first)]:
        raise AmbiguousMoneyError(way(first), way(rivals[0]))
    if "amount" in named or is_in_an_equation(first, readings, by):
        return first
    is_price = first.quantity or meaning(name) == "price" or "price" in named
    if not is_price and _is_per_item(name, quantity, sample):
        raise AmbiguousMoneyError(way(first), way(Reading(name, quantity)))
    # The same figure on all lines of a basket might also be the price of each.
    if not is_price and by.is_per_basket(first) and sample.baskets.repeats(values[name]):
        totals, sizes = sample.baskets.max(values[name]), sample.baskets.sizes.astype(float)
        if not (names_a_total(name) or arithmetic.grows_with(totals, sizes)):
            once = f"{first} once a basket", *way(first)[1:]
            each = f"{first} on every line", whole.values[name], {"price": name}
            raise AmbiguousMoneyError(once, each)
    measured = [it for it in values if not _is_flag(values[it]) and np.nansum(np.abs(values[it]))]
    counts = [
        it
        for it in measured
        if (meaning(it) == "unknown" and arithmetic.may_count_items(values[it]))
        or (meaning(it) in ("unknown", "other") and words.PER.within(name))
    ]
    if is_price and not quantity and "price" not in named and len(counts) == 1:
        raise AmbiguousMoneyError(way(first), way(Reading(name, counts[0]), quantity=counts[0]))
    discounts = [it for it in measured if meaning(it) == "discount"]
    if not discounts or netness(name) >= bool(is_price):
        return first
    off = min(discounts, key=lambda it: (it in sample.per_basket, not words.AMOUNT.within(it)))
    gross = sample.baskets.sum(sample.worth(first))[sample.baskets.of_line]
    found = arithmetic.discount_units(off, values[off], gross, units[off])
    less = list(arithmetic.discounted(first, [off], found))
    if len(less) > 1:
        raise AmbiguousMoneyError(
            *(
                (str(it), whole.worth(it), f"add {word} to the header {short(off)}")
                for it, word in zip(less, ("“amount”", "%"), strict=True)
            )
        )
    return less[0]


def _price(reading: Reading, named: Mapping[str, str], equations: list[Equation]) -> str | None:
    if "price" in named or reading.quantity:
        return named.get("price", reading.column)
    factors = [it for it in equations if it.result == reading.column and it.reading.quantity]
    factors.sort(key=lambda it: (bool(it.terms), bool(it.reading.discount)))
    return factors[0].reading.column if factors else None


def _refund(reading: Reading, by: Evidence) -> str | None:
    """The column of what went back, unless the reading is already net of it."""
    values, name = by.sample.values, reading.column
    if any(it.result == name and "refund" in it.terms for it in by.equations):
        return None
    if meaning(name) == "flow":
        return next((it for it in values if it != name and meaning(it) == "flow"), None)
    found = [
        it
        for it in values
        if meaning(it) == "refund"
        and not any(
            each.within(it) for each in (words.TAX, words.SURCHARGE, words.FEE, words.PERCENT)
        )
        and (words.AMOUNT.within(it) or words.QUANTITY.within(it) or not _is_flag(values[it]))
    ]
    is_alike = {it: is_converted(it) == is_converted(name) for it in found}
    return min(found, key=lambda it: (words.QUANTITY.within(it), not is_alike[it]), default=None)


def _is_flag(values: Floats) -> bool:
    return bool(np.nansum(values) and np.isin(np.nan_to_num(values), (0, 1)).all())
