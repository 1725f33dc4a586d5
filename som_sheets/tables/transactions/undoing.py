"""Whether a status marks a sale that was undone, or a line of its own that undoes one."""

import numpy as np

from som_sheets.tables.arrays import Flags, Floats, Indices
from som_sheets.tables.transactions.baskets import MOST, Baskets
from som_sheets.tables.transactions.schemas import Verdict
from som_sheets.tables.transactions.statuses import StatusColumn
from som_sheets.tables.transactions.verdicts import having, says_cancelled

_UNLIKELY = 0.01


def by_figures(
    column: StatusColumn,
    is_sold: Flags,
    is_partly_refunded: Flags,
    customers: Indices,
    amounts: Floats,
    refunds: Floats,
    days: Floats,
) -> StatusColumn:
    """A status such as "Refund" may mark a sale that was undone, or the line that undoes it."""
    changed: dict[str, Verdict] = {}
    has_negative_returns = (amounts[column.lines("return", "refunded")] < 0).any()
    for key, (status, verdict) in enumerate(column.verdicts.items()):
        is_new = status not in column.saved and key in column.keys
        if (
            verdict == "return"
            and is_new
            and has_negative_returns
            and (amounts[column.keys == key] > 0).all()
        ):
            changed[status] = "sale"  # "Credit note issued" marks the sale that the note undoes.
        if verdict != "refunded" or not is_new:
            continue
        marked = column.keys == key
        marks = Baskets.of(np.unique_inverse(amounts.round(2))[1], customers).of_line
        is_past = bool(having("refunded", [status]))  # "Refunded" is mostly said of the sale.
        if (amounts[marked] <= 0).all() or _follow_their_sales(
            marked, is_sold, marks, days, needs_proof=is_past
        ):
            changed[status] = "return"
        elif (refunds[marked] > 0).all() and is_partly_refunded[marked].any():
            changed[status] = "sale"  # The column of refunds tells how much went back.
    return column.judging(changed)


def reversals(
    column: StatusColumn, is_note: Flags, customers: Indices, amounts: Floats
) -> StatusColumn:
    """A till may cancel a receipt with a copy whose signs are turned, and leave the first one."""
    changed: dict[str, Verdict] = {}
    for key, (status, verdict) in enumerate(column.verdicts.items()):
        if verdict != "no_sale" or status in column.saved or not says_cancelled(status):
            continue
        marked = column.keys == key
        if np.nansum(amounts[marked]) < 0 and not is_note[marked].any():
            marks = customers + 1j * amounts.round(2)
            if np.isin(marks[marked].conj(), marks[~marked]).mean() >= MOST:
                changed[status] = "return"
    return column.judging(changed)


def _follow_their_sales(
    marked: Flags, is_sold: Flags, marks: Indices, days: Floats, *, needs_proof: bool
) -> bool:
    """Each has an earlier sale of its customer and value, as regular buyers give by chance."""
    alike, days = Baskets(marks), np.nan_to_num(days)
    firsts = -alike.max(np.where(is_sold, -days, np.nan))[marks]
    count = np.count_nonzero(marked & (firsts <= days))
    if (
        count < max(2, MOST * marked.sum())
        or 2 * np.count_nonzero(alike.sum(is_sold)) <= is_sold.sum()
    ):
        return False
    chance = 1 - np.count_nonzero(alike.sum(is_sold & (days == firsts)) == 1) / is_sold.sum()
    return bool(chance**count < _UNLIKELY or not needs_proof)
