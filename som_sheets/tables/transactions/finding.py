"""Which columns are the customer, the basket and the date, and which name a person."""

from collections.abc import Iterable, Mapping

import numpy as np

from som_sheets.tables import words
from som_sheets.tables.arrays import Indices
from som_sheets.tables.roles.assigning import Assignment
from som_sheets.tables.transactions.baskets import MOST, Baskets, agreement, raw_keys, variety
from som_sheets.tables.values import calendar
from som_sheets.tables.values.columns import SourceColumn

Roles = Mapping[SourceColumn, Assignment]
_ON_ONE_DAY = 0.6  # of the baskets; the others may have a later refund under their id
_LEAST_CUSTOMERS = 3
_SAMPLE = 50  # cells
_LINES_A_NAMED_ID, _LINES_AN_ID = 1.05, 1.3  # on average, for it to repeat like a customer's
_OWN_SHARE = 0.7  # of the customers
_LEAST_OWN = 8  # values; fewer might be the levels of a category
_PHONE_FROM = 1e8


def customers_in(found: Roles) -> list[tuple[SourceColumn, bool]]:
    """Ids that repeat, the likeliest customer first, and whether the header says so."""
    ranked = []
    for column in sorted(found, key=lambda each: words.fold(each.name)):
        name, is_text = column.name, column.kind == "text"
        is_key = words.CUSTOMER.whole(name)
        is_key |= words.CUSTOMER.within(name) and words.names_a_key(name)
        is_email = is_text and words.EMAIL.within(name) and "@" in "".join(_texts(column))
        is_person = words.names_a_person(name) and not words.ADDRESS.within(name)
        is_person = is_person or (words.NAME.whole(name) and not has_digits(column))
        is_named = is_key or is_email or (is_text and is_person)
        is_other = any(it.within(name) for it in (words.BASKET, words.PRODUCT, words.ADDRESS))
        is_id = is_named or (found[column].role == "label" and not is_other)
        if not is_id or words.CONTACT.within(name):
            continue
        count, lines = variety(raw_keys(column)), np.count_nonzero(~column.blank)
        if _LEAST_CUSTOMERS <= count <= lines / (_LINES_A_NAMED_ID if is_named else _LINES_AN_ID):
            merit = is_key, is_email, count if is_named else -count, words.names_a_key(name)
            ranked.append((is_named, count, merit, column))
    # A ledger's account code is named like a customer too, and has far fewer values.
    most = max((count for is_named, count, *_ in ranked if is_named), default=0)
    ranked.sort(key=lambda it: (it[0], 2 * it[1] > most, it[2]), reverse=True)
    return [(column, is_named) for is_named, *_, column in ranked]


def _texts(column: SourceColumn, like: SourceColumn | None = None) -> list[str]:
    """A sample of its cells, from the rows that it, or `like`, has filled."""
    rows = np.flatnonzero(~(like or column).blank)
    return [words.plain(column.cells.text(row)) for row in rows[:: len(rows) // _SAMPLE + 1]]


def has_digits(column: SourceColumn) -> bool:
    return all(any(map(str.isdigit, text)) for text in _texts(column))


def find_basket(found: Roles, customers: Indices) -> SourceColumn | None:
    """A basket has one customer and one day, and some customers have several baskets."""
    days = [np.floor(each.values) for each in found if _may_be_date_of_sale(each)]
    days = sorted(days, key=lambda each: (np.isnan(each).sum(), np.nansum(each)))[:1]
    ranks, least = {}, variety(customers)
    for column, judged in found.items():
        name = column.name
        is_named = words.BASKET.within(name) and words.names_a_key(name)
        is_named = (is_named or words.NUMBER.whole(name)) and not words.PRODUCT.within(name)
        is_other = words.CONTACT.within(name) or words.names_a_person(name)
        is_whole = column.content == "numbers" and not np.nansum(column.values % 1)
        is_key = is_whole and not words.names_a_measure(name)
        is_key |= column.kind == "text" and judged.rule != "free_text"
        if column.kind == "date" or is_other or not (is_named or is_key):
            continue
        keys, lines = raw_keys(column), int((~column.blank).sum())
        if (count := variety(keys)) < least or (count == least and not is_named):
            continue
        fits = count < lines * (1 if judged.role == "label" or is_named else MOST)
        fits = fits and agreement(keys, customers) >= MOST
        fits = fits and all(agreement(keys, each) >= _ON_ONE_DAY for each in days)
        if fits or is_named:
            is_sure = fits and bool(days or is_named)
            ranks[column] = not is_sure, not is_named, -lines, count, words.fold(name)
    return min(ranks, key=ranks.__getitem__, default=None)


def _may_be_date_of_sale(column: SourceColumn) -> bool:
    is_other = words.OTHER_DATE.within(column.name) or words.BIRTH.within(column.name)
    return column.kind == "date" and (words.BASKET.within(column.name) or not is_other)


def find_date(found: Roles, customers: Indices, baskets: Baskets) -> SourceColumn | None:
    """The date that every basket has, and that is not the customer's own, as a birthday is."""

    def rank(column: SourceColumn) -> tuple[object, ...]:
        days = baskets.max(column.values)
        share = float(np.mean(~np.isnan(days)))
        is_own = agreement(customers[baskets.first_lines], days) >= MOST
        is_named = words.BASKET.within(column.name) and not words.OTHER_DATE.within(column.name)
        earliness = np.nansum(days) / max(share, 1 / len(days))
        is_period = bool((calendar.parts(days[~np.isnan(days)])["day"] == 1).all())  # "Jan 2025"
        fits = is_own, share < MOST, is_period, not is_named
        return *fits, -share, earliness, words.fold(column.name)

    return min(filter(_may_be_date_of_sale, found), key=rank, default=None)


def personal(columns: Iterable[SourceColumn], customer: SourceColumn) -> list[SourceColumn]:
    """Names, emails, phones and addresses: by the header, or as each customer has their own."""
    customers, found, shared = raw_keys(customer), [], []
    for column in columns:
        name, is_text = column.name, column.kind == "text"
        is_code = column.content == "numbers" and not words.names_a_measure(name)
        if not (is_text or is_code) or column.blank.all() or words.CLASS.ends(name):
            continue
        keys = raw_keys(column)
        is_named = words.names_a_person(name) or words.CONTACT.within(name)
        if is_named and not words.ANSWERS.issuperset(_texts(column)):
            found.append(column)
        elif agreement(customers, keys) >= _OWN_SHARE:
            is_own = variety(keys) >= max(_LEAST_OWN, _OWN_SHARE * variety(customers[keys >= 0]))
            if (is_own or words.NAME.whole(name)) if is_text else _are_phones(column):
                found.append(column)
            elif is_text and variety(keys) >= _LEAST_OWN:
                shared.append(column)
    wholes = [each for each in (customer, *found) if not words.ADDRESS.within(each.name)]
    return found + [it for it in shared if any(_is_part(it, whole) for whole in wholes)]


def _are_phones(column: SourceColumn) -> bool:
    return not (column.values < _PHONE_FROM).any()


def _is_part(column: SourceColumn, whole: SourceColumn) -> bool:
    """As a first name, which many customers share, is part of each one's email or full name."""
    pairs = zip(_texts(column), _texts(whole, column), strict=True)
    return bool(np.mean([len(part) > 2 and part in text for part, text in pairs]) > _OWN_SHARE)
