"""A customer's name, email, phone and address name them, and are never trained on."""

import re
from collections.abc import Callable, Iterable

import numpy as np

from som_sheets.tables import words
from som_sheets.tables.arrays import Indices
from som_sheets.tables.transactions.baskets import is_constant_within, known, raw_keys, variety
from som_sheets.tables.values.columns import SourceColumn

_SAMPLE = 200  # customers
_MOST = 0.7
_LEAST_OWN = 8  # values; fewer might be the levels of a category
_PHONE_FROM = 1e8
_CONTACT = re.compile(r"[^@\s]{1,64}@\S{3,255}|\+?(\d[ ().-]{0,2}){9,15}")


def personal(columns: Iterable[SourceColumn], customer: SourceColumn) -> list[SourceColumn]:
    customers = raw_keys(customer)
    found: list[SourceColumn] = []
    others: list[SourceColumn] = []
    for column in columns:
        name = column.name
        if column.kind == "date" or column.blank.all() or words.CLASS.ends(name):
            continue
        is_text = column.kind == "text"
        if not is_text and (column.content != "numbers" or words.names_a_measure(name)):
            continue
        is_named = words.names_a_person(name) or words.CONTACT.within(name)
        keys = raw_keys(column)
        if is_named and (variety(keys) > 2 or not words.ANSWERS.issuperset(_texts(column))):
            found.append(column)
        elif is_constant_within(customers, known(keys), _MOST):
            lines = _one_line_each(customers, keys)
            if not is_text:
                is_own = bool((column.values[lines] >= _PHONE_FROM).all())
            else:
                is_own = variety(keys[lines]) >= max(_LEAST_OWN, _MOST * len(lines))
                is_own = is_own or words.NAME.whole(name) or _are_contacts(column, lines)
            (found if is_own else others).append(column)
    wholes = [each for each in (customer, *found) if not words.ADDRESS.within(each.name)]
    return found + [it for it in others if it.kind == "text" and _is_part_of(it, wholes, customers)]


def _texts(column: SourceColumn) -> Iterable[str]:
    return (words.plain(name) for name in column.spellings.merged.names)


def _one_line_each(customers: Indices, keys: Indices) -> Indices:
    lines = np.flatnonzero((customers >= 0) & (keys >= 0))
    return lines[np.unique(customers[lines], return_index=True)[1]]


def _mostly(lines: Indices, test: Callable[[int], object]) -> bool:
    passed = [bool(test(at)) for at in lines[:: len(lines) // _SAMPLE + 1].tolist()]
    return sum(passed) > _MOST * len(passed)


def _are_contacts(column: SourceColumn, lines: Indices) -> bool:
    return _mostly(lines, lambda at: _CONTACT.fullmatch(column.cells.text(at)))


def _is_part_of(column: SourceColumn, wholes: list[SourceColumn], customers: Indices) -> bool:
    """As a first name, which many customers share, is part of each one's email or full name."""

    def is_part(at: int) -> bool:
        part = words.plain(column.cells.text(at))
        return len(part) > 2 and any(part in words.plain(it.cells.text(at)) for it in wholes)

    keys = raw_keys(column)
    return variety(keys) >= _LEAST_OWN and _mostly(_one_line_each(customers, keys), is_part)
