"""Tables with two sides, such as debits and credits: which holds the sales, and what comes off."""

from collections.abc import Sequence

import numpy as np

from som_sheets.tables import words
from som_sheets.tables.arrays import Flags, Floats, Indices
from som_sheets.tables.transactions.baskets import Baskets
from som_sheets.tables.transactions.statuses import StatusColumn
from som_sheets.tables.transactions.verdicts import pattern
from som_sheets.tables.values.columns import SourceColumn


def are_allowances(columns: Sequence[SourceColumn], lines: Flags) -> Flags:
    """Among an account's credits, those that a cell calls a discount, a credit note or the like."""
    found, named = np.zeros_like(lines), pattern("allowance", "credit_note", "refund")
    for cells in (it.cells for it in columns if it.kind == "text"):
        codes = np.unique(cells.codes[lines & (cells.codes >= 0)]).tolist()
        texts = cells.texts.strings
        found |= np.isin(cells.codes, [it for it in codes if named.search(words.spaced(texts[it]))])
    return found


def are_sales_negative(
    amounts: Floats,
    customers: Indices,
    columns: Sequence[SourceColumn],
    statuses: Sequence[StatusColumn],
) -> bool:
    """The side with more lines or, where accounts are mostly settled, that with no allowances."""
    sides = amounts > 0, amounts < 0
    if not sides[1].any():
        return False
    if np.abs(Baskets.of(customers).sum(amounts)).sum() < np.nansum(np.abs(amounts)) / 3:
        is_credit = are_allowances(columns, sides[0] | sides[1])
        if len(set(credits := [is_credit[it].any() for it in sides])) > 1:
            return bool(credits[0])
    counts = sum((it.lines("no_sale") for it in statuses), 0 * customers) == 0
    return bool(counts[sides[1]].sum() > counts[sides[0]].sum())
