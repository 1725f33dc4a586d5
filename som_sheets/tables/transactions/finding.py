"""Which columns are the customer, the basket and the date."""

from collections.abc import Iterator, Mapping

import numpy as np

from som_sheets.tables import words
from som_sheets.tables.arrays import Floats, Indices
from som_sheets.tables.roles.assigning import Assignment
from som_sheets.tables.transactions.baskets import (
    Baskets,
    is_constant_within,
    known,
    raw_keys,
    variety,
)
from som_sheets.tables.values.columns import SourceColumn

Roles = Mapping[SourceColumn, Assignment]
_MOST = 0.9
_ON_ONE_DAY = 0.6  # of the baskets; the others may have a later refund under their id
_LEAST_CUSTOMERS = 3
_SAMPLE = 20  # cells
_LINES_A_NAMED_ID, _LINES_AN_ID = 1.05, 1.3  # on average, for it to repeat like a customer's


def customers_in(found: Roles) -> Iterator[tuple[SourceColumn, bool]]:
    """Ids that repeat, the likeliest customer first, and whether the header says so."""
    ranked = []
    for column, judged in found.items():
        name, is_text = column.name, column.kind == "text"
        is_key = words.CUSTOMER.within(name) and (
            words.names_a_key(name) or words.CUSTOMER.whole(name)
        )
        is_email = is_text and words.EMAIL.within(name) and "@" in "".join(_sample(column))
        is_person = words.names_a_person(name) and not words.ADDRESS.within(name)
        is_person = is_person or (words.NAME.whole(name) and not has_digits(column))
        is_named = is_key or is_email or (is_text and is_person)
        is_other = any(it.within(name) for it in (words.BASKET, words.PRODUCT, words.ADDRESS))
        if words.CONTACT.within(name) or not (
            is_named or (judged.role == "label" and not is_other)
        ):
            continue
        count, lines = variety(raw_keys(column)), np.count_nonzero(~column.blank)
        if _LEAST_CUSTOMERS <= count <= lines / (_LINES_A_NAMED_ID if is_named else _LINES_AN_ID):
            merit = is_key, is_email, count if is_named else -count, words.names_a_key(name)
            ranked.append((is_named, count, merit, column))
    # A ledger's account code is named like a customer too, and has far fewer values.
    most = max((count for is_named, count, *_ in ranked if is_named), default=0)
    ranked.sort(key=lambda it: words.fold(it[-1].name))
    ranked.sort(key=lambda it: (it[0], 2 * it[1] > most, it[2]), reverse=True)
    return ((column, is_named) for is_named, *_, column in ranked)


def _sample(column: SourceColumn) -> list[str]:
    rows = np.flatnonzero(~column.blank)
    return [column.cells.text(row) for row in rows[:: len(rows) // _SAMPLE + 1].tolist()]


def has_digits(column: SourceColumn) -> bool:
    return all(any(map(str.isdigit, text)) for text in _sample(column))


def find_basket(found: Roles, customers: Indices) -> SourceColumn | None:
    """A basket has one customer and one day, and some customers have several baskets."""
    days = [np.floor(each.values) for each in found if _may_be_date_of_sale(each)]
    days = sorted(days, key=lambda each: (np.isnan(each).sum(), np.nansum(each)))[:1]
    ranked, least = [], variety(customers)
    for column, judged in found.items():
        name = column.name
        is_named = words.BASKET.within(name) and words.names_a_key(name)
        is_named = (is_named or words.NUMBER.whole(name)) and not words.PRODUCT.within(name)
        is_other = words.CONTACT.within(name) or words.names_a_person(name)
        if column.kind == "date" or is_other or not (is_named or _may_be_key(column, judged)):
            continue
        keys = raw_keys(column)
        lines = np.count_nonzero(keys >= 0)
        if (count := variety(keys)) < least or (count == least and not is_named):
            continue
        repeats = count < lines * (1 if judged.role == "label" or is_named else _MOST)
        fits = repeats and _keeps_to(keys, known(customers), _MOST)
        fits = fits and all(_keeps_to(keys, each, _ON_ONE_DAY) for each in days)
        if fits or is_named:
            is_sure = fits and bool(days or is_named)
            ranked.append(((not is_sure, not is_named, -lines, count, words.fold(name)), column))
    return min(ranked, key=lambda entry: entry[0])[1] if ranked else None


def _may_be_key(column: SourceColumn, judged: Assignment) -> bool:
    if column.kind == "text":
        return judged.rule != "free_text"
    is_whole = not np.nansum(column.values % 1)
    return column.content == "numbers" and is_whole and not words.names_a_measure(column.name)


def _keeps_to(keys: Indices, values: Floats, share: float) -> bool:
    """Whether that share of the repeated keys have one value, on all their lines or on some."""
    lines = np.flatnonzero(keys >= 0)
    groups = Baskets.of(keys[lines])
    is_one = groups.max(values[lines]) == -groups.max(-values[lines])
    is_judged = (groups.sizes > 1) & (groups.sum(~np.isnan(values[lines])) > 0)
    return bool(is_judged.any() and is_one[is_judged].mean() >= share)


def _may_be_date_of_sale(column: SourceColumn) -> bool:
    name = column.name
    is_other = words.OTHER_DATE.within(name) or words.BIRTH.within(name)
    return column.kind == "date" and (words.BASKET.within(name) or not is_other)


def find_date(found: Roles, customers: Indices, baskets: Baskets) -> SourceColumn | None:
    """The date that every basket has, and that is not the customer's own, as a birthday is."""

    def rank(column: SourceColumn) -> tuple[object, ...]:
        days = baskets.max(column.values)
        share = float(np.mean(~np.isnan(days)))
        is_own = is_constant_within(customers[baskets.first_lines], days)
        is_named = words.BASKET.within(column.name) and not words.OTHER_DATE.within(column.name)
        earliness = np.nansum(days) / max(share, 1 / len(days))
        return is_own, share < _MOST, not is_named, -share, earliness, words.fold(column.name)

    return min(filter(_may_be_date_of_sale, found), key=rank, default=None)
