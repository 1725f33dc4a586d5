"""Which reading of the money is the spend: after discounts, and without tax and shipping."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from som_sheets.errors import Alternative, RefusalError
from som_sheets.tables import words
from som_sheets.tables.arrays import Floats, Indices
from som_sheets.tables.transactions import arithmetic
from som_sheets.tables.transactions.arithmetic import MOST, Equation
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
from som_sheets.tables.values.columns import SourceColumn
from som_sheets.text import short

_SAMPLE = 2000  # baskets
_MOST_COLUMNS, _MOST_QUANTITIES = 12, 3
_NEAR = 0.5, 1.5  # times another reading, as unstated discounts and taxes leave it
_OFTEN_SAME = 0.2  # of the baskets
_EXTRAS = frozenset({"tax", "surcharge", "fee"})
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


@dataclass(frozen=True, eq=False)
class Evidence:
    sample: Figures
    equations: list[Equation]
    has_currencies: bool

    def totals(self, reading: Reading) -> Floats:
        return np.abs(self.sample.baskets.sum(self.sample.worth(reading)))

    def ratios(self, one: Reading, other: Reading) -> Floats:
        above, below = self.totals(one), self.totals(other)
        both = (above > 0) & (below > 0)
        is_same = np.abs(above - below) <= arithmetic.tolerance(above, self.sample.baskets.sizes)
        return np.where(is_same[both], 1, above[both] / below[both]) if both.any() else np.zeros(1)

    def are_same(self, one: Reading, other: Reading) -> bool:
        return bool((self.ratios(one, other) == 1).all())

    def are_near(self, one: Reading, other: Reading) -> bool:
        ratios = self.ratios(one, other)
        is_near = (_NEAR[0] <= ratios) & (ratios <= _NEAR[1])
        return bool(is_near.mean() >= MOST or np.mean(ratios == 1) >= _OFTEN_SAME)

    def is_per_basket(self, reading: Reading) -> bool:
        return not reading.quantity and reading.column in self.sample.per_basket


Readings = Sequence[Reading]


def _is_filled(one: Reading, among: Readings, by: Evidence) -> bool:
    filled = {each: np.count_nonzero(by.totals(each)) for each in among}
    is_flow = meaning(one.column) == "flow"  # Of money in and money out, the commoner is spend.
    return bool(filled[one] >= max(filled.values()) * (1 if is_flow else 1 / 2))


def _is_before_fees(one: Reading, among: Readings, by: Evidence) -> bool:
    """A payment service's net amount is what the seller keeps, not what the customer spent."""
    return not any(_is_payout(it) and it.reading.column == one.column for it in by.equations)


def _is_payout(equation: Equation) -> bool:
    return equation.terms == {"fee"} and words.NET.within(equation.reading.column)


def _is_without_extras(one: Reading, among: Readings, by: Evidence) -> bool:
    totals = [it.result for it in by.equations if it.terms & _EXTRAS and not _is_payout(it)]
    return not any(by.are_same(one, Reading(total)) for total in totals)


def _is_after_discounts(one: Reading, among: Readings, by: Evidence) -> bool:
    sources = [it.reading for it in by.equations if it.reading.discount and it.reading in among]
    return not any(by.are_same(one, replace(it, discount=None)) for it in sources)


def _is_not_marked_down(one: Reading, among: Readings, by: Evidence) -> bool:
    """Another reading that is sometimes equal, and otherwise lower, has discounts taken off."""
    others = [it for it in among if one.quantity or not it.quantity]
    others = [it for it in others if not words.PAID.within(it.column) and by.are_near(it, one)]
    return not any(it.max() == 1 > it.min() for it in (by.ratios(other, one) for other in others))


def _is_written_out(one: Reading, among: Readings, by: Evidence) -> bool:
    """A product gives way to the column that holds it, or holds it with unstated changes."""
    columns = [it for it in among if not it.quantity and not it.discount]
    least = MOST * np.count_nonzero(by.totals(one))
    if one in columns:
        return True
    columns = [it for it in columns if np.count_nonzero(by.totals(it)) >= least]
    return not any(
        by.are_same(it, one) or (by.are_near(it, one) and not by.is_per_basket(it))
        for it in columns
    )


def _is_in_an_equation(one: Reading, among: Readings, by: Evidence) -> bool:
    linked = [it for it in by.equations if it.reading.quantity or it.reading.discount or it.terms]
    return any(one == it.reading or one.column == it.result for it in linked)


# In order, each rule keeps the readings that it scores highest.
RULES: dict[str, Callable[[Reading, Readings, Evidence], float]] = {
    "not_a_cost": lambda one, *_: not words.COST.within(one.column),
    "filled": _is_filled,
    "one_currency": lambda one, _, by: by.has_currencies and is_converted(one.column),
    "before_fees": _is_before_fees,
    "without_extras": _is_without_extras,
    "after_discounts": _is_after_discounts,
    "not_marked_down": _is_not_marked_down,
    "written_out": _is_written_out,
    "named_net": lambda one, _, by: min(netness(one.column), not by.is_per_basket(one)),
    "in_an_equation": _is_in_an_equation,
    "of_a_line": lambda one, _, by: not by.is_per_basket(one),
    "named_net_basket": lambda one, *_: netness(one.column),
    "named_money": lambda one, *_: meaning(one.column) != "unknown",
    "not_a_payment": lambda one, *_: not words.PAID.within(one.column),
    "not_converted": lambda one, *_: not is_converted(one.column),
}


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
    for rule in RULES.values():
        scores = [rule(each, readings, evidence) for each in readings]
        readings = [it for it, score in zip(readings, scores, strict=True) if score == max(scores)]
    if not readings:
        return Money(quantity=quantity)
    units = {each.name: each.notation.unit for each in columns}
    whole = Figures({each.name: numbers_of(each) for each in columns}, baskets, sample.per_basket)
    reading = _sole(readings, quantity, named, evidence, whole, units)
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
    if "amount" in named or _is_in_an_equation(first, readings, by):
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
