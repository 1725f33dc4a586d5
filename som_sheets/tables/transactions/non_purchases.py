"""Lines that look like a customer's purchase and are not: guests, and cancelled sales."""

from collections.abc import Sequence

import numpy as np

from som_sheets.tables import words
from som_sheets.tables.arrays import Flags, Indices
from som_sheets.tables.decisions import DecisionLog
from som_sheets.tables.model import Column
from som_sheets.tables.options import StatusSetting
from som_sheets.tables.values.columns import SourceColumn
from som_sheets.text import counted, short


def customer_keys(customer: SourceColumn, log: DecisionLog) -> Indices:
    """The keys, with -1 also where a word or a number stands in for a missing id."""
    cells, keys = customer.cells, customer.keys
    guests = cells.where(lambda text: _run_together(text) in words.NOBODY.words)
    numbers = cells.figures()
    guests |= (numbers == -1) & ~(numbers < -1).any()
    if (zeros := numbers == 0).any():
        # Ids may count from 0. Then 1 follows, and 0 has about as many lines as the others.
        others = np.bincount(keys[(keys >= 0) & ~zeros], minlength=1)
        if not (numbers == 1).any() or zeros.sum() > 2 * others.max():
            guests |= zeros
    guests &= keys >= 0
    if count := int(guests.sum()):
        log.warn(
            f"An id such as Guest or 0 stands for no customer: {counted(count, 'line')} "
            f"of {short(customer.name)} (the first is {customer.first_cell(guests)})."
        )
    return np.where(guests, -1, keys)


def statuses_of(
    columns: Sequence[Column], settings: Sequence[StatusSetting]
) -> list[tuple[str, str, Flags, bool]]:
    """Each status with its column, its lines and whether it counts."""
    found = []
    for column in columns:
        if (
            column.role != "ignore"
            and column.codes is not None
            and words.STATUS.within(column.name)
        ):
            chosen = {
                words.fold(each.status): each.counts
                for each in settings
                if words.fold(each.column or column.name) == words.fold(column.name)
            }
            for code, level in enumerate(column.levels):
                counts = _run_together(level) not in words.UNDONE.words
                counts = chosen.get(words.fold(level), counts)
                found.append((column.name, level, column.codes == code, counts))
    return found


def _run_together(text: str) -> str:
    """Letters only, so that "Walk-in" is "walkin". Text with a digit is a real id."""
    return "" if any(map(str.isdigit, text)) else "".join(words.tokens(text))
