"""What becomes of each line: a purchase, a return that comes off one, or neither."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from som_sheets.tables.arrays import Flags, Floats, Indices
from som_sheets.tables.transactions.arithmetic import CENT
from som_sheets.tables.transactions.baskets import Baskets
from som_sheets.tables.transactions.schemas import PartCode

Marks = NDArray[np.complex128]


@dataclass(frozen=True, eq=False)
class Lines:
    customers: Indices  # -1 for none
    baskets: Baskets  # each of one customer
    amounts: Floats  # negative for a return
    quantities: Floats
    days: Floats
    refunds: Floats  # from a column of their own
    is_return: Flags
    is_refunded: Flags  # by its status
    is_no_sale: Flags
    may_be_ledger: bool  # Nothing but its sign says that a line is a return.

    def marks(self, amounts: Floats, lines: Indices | Flags) -> Marks:
        """Equal for the same customer and the same sum of money."""
        return np.asarray(self.customers[lines] + 1j * np.abs(amounts).round(2))


@dataclass(frozen=True, eq=False)
class Ledger:
    parts: dict[PartCode, Flags]  # Each line is in one.
    kept: Flags  # the purchases of mapped customers, in baskets that did not all go back
    spend: Floats  # by customer
    refunded: float  # what the column of refunds took off


def settle(lines: Lines, *, takes_returns_off: bool) -> Ledger:
    is_return, count = lines.is_return, int(lines.customers.max(initial=0)) + 1
    tests: dict[PartCode, Flags] = {
        "no_customer": lines.customers < 0,
        "no_sale": lines.is_no_sale | (lines.is_refunded & ~is_return),
        "other_returns": is_return,
        "no_quantity": (lines.quantities == 0) & ~((lines.amounts > 0) & takes_returns_off),
        "no_amount": np.isnan(lines.amounts),
    }
    bought, parts = np.ones_like(is_return), {}
    for code, applies in tests.items():
        parts[code], bought = applies & bought, bought & ~applies

    def by_customer(values: Floats, chosen: Flags) -> Floats:
        return np.bincount(lines.customers[chosen], values[chosen], count).astype(float)

    spend = by_customer(lines.amounts, bought)
    if not takes_returns_off:
        return Ledger({"purchases": bought, **parts}, bought, spend, 0)
    returns = parts["other_returns"] & (lines.amounts < 0)
    returns &= (spend > 0)[lines.customers] & ~_undo_no_sale(
        lines, returns, bought, parts["no_sale"]
    )
    # Where most customers get most of it back, that is income or the settling of invoices.
    gets_most = -2 * by_customer(lines.amounts, returns) > spend
    returns &= not (lines.may_be_ledger and 2 * gets_most.sum() > np.count_nonzero(spend))
    refunds = np.where(bought, np.minimum(lines.refunds, lines.amounts), 0)
    # An export that has both lines and a column of refunds tells of the same ones twice.
    by_lines = np.minimum(-by_customer(lines.amounts, returns), spend)
    back = np.maximum(by_lines, by_customer(refunds, bought))
    is_mapped = (back == 0) | (spend - back > CENT)
    kept = bought & is_mapped[lines.customers] & ~_all_returned(lines, bought, returns, refunds)
    parts["other_returns"] &= ~returns
    parts = {"purchases": bought, "returns": returns, **parts}
    return Ledger(parts, kept, spend - back, float((back - by_lines).sum()))


def _undo_no_sale(lines: Lines, returns: Flags, bought: Flags, no_sale: Flags) -> Flags:
    """Returns of what its status has already left out, which must not come off a second time.

    They have its id or, in an export where most such sales have a return, its customer and value.
    """
    baskets = lines.baskets
    has_return, is_void = baskets.sum(returns) > 0, baskets.sum(bought) == 0
    is_paired = (has_return & is_void & (baskets.sum(no_sale) > 0))[baskets.of_line]
    for undone in (no_sale & lines.is_refunded, no_sale & ~lines.is_refunded):
        for units in (baskets, Baskets(np.arange(len(returns)))) if returns.any() else ():
            sums = [units.sum(lines.amounts * (it & ~is_paired)) for it in (undone, returns)]
            sales, backs = (lines.marks(it[it != 0], units.first_lines[it != 0]) for it in sums)
            has_pair, is_pair = _in_pairs(sales, backs), _in_pairs(backs, sales)
            if 2 * has_pair.sum() > len(sales):
                for chosen, total, found in zip(
                    (undone, returns), sums, (has_pair, is_pair), strict=True
                ):
                    is_paired |= chosen & np.isin(units.of_line, np.flatnonzero(total)[found])
    return np.asarray(is_paired)


def _in_pairs(marks: Marks, others: Marks) -> Flags:
    """Which marks have an equal among the others, each of which serves once."""
    order, others = np.argsort(marks), np.sort(others)
    repeats = np.argsort(order) - np.searchsorted(marks[order], marks)
    return repeats < np.searchsorted(others, marks, "right") - np.searchsorted(others, marks)


def _all_returned(lines: Lines, bought: Flags, returns: Flags, refunds: Floats) -> Flags:
    """The lines of baskets of which nothing is left.

    A return under an id of its own undoes the customer's latest earlier basket of the same value.
    """
    baskets = lines.baskets
    paid, by_lines = baskets.sum(lines.amounts * bought), -baskets.sum(lines.amounts * returns)
    is_gone = (paid > 0) & (
        paid - np.maximum(by_lines, baskets.sum(refunds)) <= CENT * baskets.sizes
    )
    marks = lines.marks(np.where(paid > 0, paid, by_lines), baskets.first_lines)
    is_note = (paid == 0) & (by_lines > 0)
    matched = np.flatnonzero(is_note | ((paid > 0) & ~is_gone & np.isin(marks, marks[is_note])))
    days = np.nan_to_num(np.floor(baskets.max(lines.days)))
    open_baskets = defaultdict(list)
    for basket in matched[np.lexsort((is_note[matched], days[matched]))].tolist():
        if not is_note[basket]:
            open_baskets[marks[basket]].append(basket)
        elif earlier := open_baskets[marks[basket]]:
            is_gone[earlier.pop()] = True
    return np.asarray(is_gone[baskets.of_line])
