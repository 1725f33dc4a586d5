"""Ids that stand for no customer."""

from collections.abc import Iterable

import numpy as np

from som_sheets.tables import words
from som_sheets.tables.arrays import Indices
from som_sheets.tables.decisions import DecisionLog
from som_sheets.tables.transactions.baskets import raw_keys, variety
from som_sheets.tables.values.columns import SourceColumn
from som_sheets.text import counted, short

_MOST_TRIED = 50  # ids, since names are slow to take apart


def customer_keys(
    customer: SourceColumn, others: Iterable[SourceColumn], log: DecisionLog
) -> Indices:
    """The keys, with -1 also where a word or a number stands in for a missing id."""
    cells, keys = customer.cells, customer.keys
    guests = cells.where(_names_nobody)
    numbers = cells.figures()
    guests |= (numbers == -1) & ~(numbers < -1).any()
    if (zeros := numbers == 0).any():
        # Ids may count from 0. Then 1 follows, and 0 has about as many lines as the others.
        sizes = np.bincount(keys[(keys >= 0) & ~zeros], minlength=1)
        if not (numbers == 1).any() or zeros.sum() > 2 * sizes.max():
            guests |= zeros
    guests |= np.isin(keys, _named_nobody(keys, others))
    guests &= keys >= 0
    if count := int(guests.sum()):
        log.warn(
            f"An id such as Guest or 0 stands for no customer: {counted(count, 'line')} "
            f"of {short(customer.name)} (the first is {customer.first_cell(guests)})."
        )
    return np.where(guests, -1, keys)


def _named_nobody(ids: Indices, others: Iterable[SourceColumn]) -> list[int]:
    """Busy ids with a name of their own such as "Walk-in", which tills keep for strangers."""
    sizes = np.bincount(ids + 1)
    a_line = np.zeros(len(sizes), np.intp)
    a_line[ids + 1] = np.arange(len(ids))
    busiest = np.argsort(-sizes)[:_MOST_TRIED]
    return [
        ids[line]
        for column in others
        if column.kind == "text" and 2 * variety(names := raw_keys(column)) >= len(sizes)
        for line in a_line[busiest[sizes[busiest] > np.median(sizes)]]
        if _names_nobody(column.cells.text(line))
        if np.array_equal(ids == ids[line], names == names[line])
    ]


def _names_nobody(text: str) -> bool:
    """Such as "Walk-in" or "Anonymous customer". Text with a digit is a real id."""
    found = () if any(map(str.isdigit, text)) else words.tokens(text)
    rest = (word for word in found if word not in words.CUSTOMER.words)
    return not words.NOBODY.words.isdisjoint(("".join(found), "".join(rest)))
