"""From the readings of the money to the spend, or to one question that lists all that remain."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from som_sheets.errors import RefusalError
from som_sheets.tables import words
from som_sheets.tables.options import TableOptions
from som_sheets.tables.transactions import arithmetic
from som_sheets.tables.transactions.ambiguity import AmbiguousMoneyError, Way
from som_sheets.tables.transactions.arithmetic import is_flag, may_count_items
from som_sheets.tables.transactions.baskets import ENOUGH_BASKETS, MOST
from som_sheets.tables.transactions.discounts import less_discount, usual_discount
from som_sheets.tables.transactions.doubts import doubts
from som_sheets.tables.transactions.extras import is_rate, tax_steadiness, without_extras
from som_sheets.tables.transactions.money import (
    Figures,
    Reading,
    is_per_unit,
    meaning,
    names_a_total,
)
from som_sheets.tables.transactions.other_goods import names_a_part
from som_sheets.tables.transactions.rules import Evidence, best
from som_sheets.text import short

_MOST_WAYS, _MOST_COUNTS = 6, 3


def choose(
    by: Evidence, quantity: str | None, options: TableOptions
) -> tuple[Reading, frozenset[str]]:
    """The spend, and its column if that counts on each line though it repeats."""
    readings, per_line = _distinct(_rivals(by, quantity), by), frozenset[str]()
    if len(readings) == 1 and _is_per_line(readings[0], by, options):
        per_line = by.whole.per_basket & {readings[0].column}
        by = replace(by, whole=replace(by.whole, per_basket=by.whole.per_basket - per_line))
    _require_money(options.amount_plus, readings[0], by, "be added", "amount_plus")
    readings = [replace(it, additions=tuple(options.amount_plus)) for it in readings]
    ways = [way for each in readings for way in _after_deductions(each, by, options)]
    if not (by.is_named or options.discount or options.amount_includes or options.amount_plus):
        for each in [rival for way in ways for rival in doubts(way, by)]:
            ways += [each] if each.extras else _after_deductions(each, by, options)
    first, *others = _distinct(_ranked(ways, by), by)[:_MOST_WAYS]
    if others:
        raise AmbiguousMoneyError(*(_way(it, by, quantity) for it in (first, *others)))
    return first, per_line


def _ranked(ways: list[Reading], by: Evidence) -> list[Reading]:
    """Of a sale in parts, what the tax is a steady rate of comes first, and then the whole sum."""
    if not (most := max(len(it.additions) for it in ways)):
        return ways

    def rank(one: Reading) -> tuple[bool, ...]:
        return tax_steadiness(one, by) < MOST, len(one.additions) < most, bool(one.additions)

    def is_a_part_less_extras(one: Reading) -> bool:
        is_a_part = names_a_part(one.column) and not one.additions
        return is_a_part and bool(one.extras) and replace(one, extras=()) in ways

    return sorted((it for it in ways if not is_a_part_less_extras(it)), key=rank)


def _distinct(readings: Iterable[Reading], by: Evidence) -> list[Reading]:
    found: list[Reading] = []
    for each in dict.fromkeys(readings):
        alike = [it for it in found if it.additions == each.additions]
        if not any(by.are_same(each, it) and by.are_filled_alike(each, it) for it in alike):
            found.append(each)
    return found


def _way(one: Reading, by: Evidence, quantity: str | None) -> Way:
    """With options that give just this reading."""
    options: dict[str, str | list[str]] = {"price" if one.quantity else "amount": one.column}
    if one.quantity and one.quantity != quantity:
        options["quantity"] = one.quantity
    if one.column in by.whole.per_basket and by.sample.baskets.repeats(
        by.sample.values[one.column]
    ):
        options["amount_per"] = "basket"
    options |= {"amount_plus": [*one.additions]} if one.additions else {}
    included = [*one.extras, *filter(None, [one.tax_rate])]
    if one.discount and one.discount_unit in ("fraction", "percent"):
        options["discount"] = "percent"
    elif one.discount and (one.quantity or one.discount == usual_discount(by)):
        options["discount"] = "money"
    elif one.discount:
        included.insert(0, one.discount)
    options |= {"amount_includes": included} if included else {}
    return Way(str(one), np.nansum(by.whole.worth(one)), options)


def forms(name: str, quantity: str | None, sample: Figures) -> list[Reading]:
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


def _rivals(by: Evidence, quantity: str | None) -> list[Reading]:
    """The readings that the rules leave, and any that would do as well."""
    first, *rivals = best(by)
    name, values = first.column, by.sample.values
    # A rate of tax links a price to its gross price as it does two amounts.
    links = [it for it in by.equations if name in (it.result, it.reading.column)]
    has_product = any(it.reading.quantity for it in by.equations)
    if links and quantity and not (by.is_named or has_product or by.is_per_basket(first)):
        is_price = arithmetic.is_per_item(values[name], values[quantity])
        rivals += [Reading(name, quantity)] if is_price else []
    if by.is_named or by.is_in_an_equation(first):
        return [first, *rivals]
    rivals += forms(name, quantity, by.sample)
    if by.is_per_basket(first):  # An item's cost may be what the buyer paid before shipping.
        rivals += [it for it in by.readings if by.is_cost(it) and words.PRODUCT.within(it.column)]
    for price in [it.column for it in (first, *rivals) if meaning(it.column) == "price"]:
        rivals += [] if quantity else [Reading(price, it) for it in _counts(price, by)]
    return [first, *rivals]


def _counts(price: str, by: Evidence) -> list[str]:
    """What may be the quantity of a price that has none: a lone count, or a few beside a rate."""
    values, is_a_rate = by.sample.values, is_per_unit(price)
    meanings = ("unknown", "other") if is_a_rate else ("unknown",)
    found = [it for it in values if meaning(it) in meanings and not is_flag(values[it])]
    counts = [it for it in found if may_count_items(values[it])]
    if is_a_rate:
        return (found if len(found) == 1 else counts)[:_MOST_COUNTS]
    return counts if len(counts) == 1 else []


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
        Way(f"{one} once a basket", np.nansum(by.whole.worth(one)), {"amount_per": "basket"}),
        Way(f"{one} on every line", np.nansum(by.whole.values[name]), {"amount_per": "line"}),
    )


def _after_deductions(one: Reading, by: Evidence, options: TableOptions) -> list[Reading]:
    return [
        it for each in less_discount(one, by, options) for it in _less_extras(each, by, options)
    ]


def _less_extras(one: Reading, by: Evidence, options: TableOptions) -> list[Reading]:
    if not (named := list(dict.fromkeys(options.amount_includes))):
        return [one] if one.extras or options.amount else without_extras(one, by)
    _require_money(named, one, by, "come off", "amount_includes")
    rate = next((it for it in named if meaning(it) == "tax" and is_rate(it, one, by)), None)
    return [replace(one, extras=tuple(it for it in named if it != rate), tax_rate=rate)]


def _require_money(names: list[str], one: Reading, by: Evidence, use: str, option: str) -> None:
    if others := [it for it in names if it not in by.whole.values or it == one.column]:
        message = f"{short(others[0])} is no other column of money, so it cannot {use}."
        raise RefusalError("not_a_number", message, options=[option])
