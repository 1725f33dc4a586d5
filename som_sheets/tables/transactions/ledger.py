"""What becomes of each line: a purchase, a return that comes off one, or neither."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from som_sheets.tables.arrays import Flags, Floats, Indices
from som_sheets.tables.transactions.arithmetic import CENT
from som_sheets.tables.transactions.baskets import Baskets
from som_sheets.tables.transactions.schemas import PartCode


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
    is_total: Flags  # the sum of its basket's other lines
    is_charge: Flags  # shipping or tax
    may_be_payment: Flags  # Only its sign, or its side of an account, says that it is a return.


@dataclass(frozen=True, eq=False)
class Ledger:
    parts: dict[PartCode, Flags]  # Each line is in one.
    kept: Flags  # the purchases of mapped customers, in baskets that did not all go back
    spend: Floats  # by customer
    refunded: float  # what the column of refunds took off


def settle(lines: Lines, is_outside: Flags | None = None, *, takes_returns_off: bool) -> Ledger:
    """`is_outside` marks the lines of other periods."""
    is_return, count = lines.is_return, int(lines.customers.max(initial=0)) + 1
    tests: dict[PartCode, Flags] = {
        "outside": np.zeros_like(is_return) if is_outside is None else is_outside,
        "no_customer": lines.customers < 0,
        "totals": lines.is_total,
        "charges": lines.is_charge,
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
    # On a credit note, a positive line undoes a discount.
    returns = parts["other_returns"] & (np.abs(lines.amounts) > 0)
    refunds = np.where(bought, np.minimum(lines.refunds, lines.amounts), 0)
    is_undone, is_void = _match_returns(lines, bought, returns, parts["no_sale"])
    returns &= (spend > 0)[lines.customers] & ~is_void
    # Where most customers get most of it back, that is income or the settling of invoices.
    gets_most = -2 * by_customer(lines.amounts, returns) > spend
    returns &= ~(lines.may_be_payment & (2 * gets_most.sum() > np.count_nonzero(spend)))
    # An export that has both lines and a column of refunds tells of the same ones twice.
    by_lines = np.minimum(-by_customer(lines.amounts, returns), spend)
    back = np.maximum(by_lines, by_customer(refunds, bought))
    is_mapped = (back == 0) | (spend - back > CENT)
    baskets = lines.baskets
    paid, came_back = baskets.sum(lines.amounts * bought), -baskets.sum(lines.amounts * returns)
    is_gone = (paid > 0) & (
        paid - np.maximum(came_back, baskets.sum(refunds)) <= CENT * baskets.sizes
    )
    is_undone &= np.isin(lines.customers, lines.customers[returns])
    kept = bought & is_mapped[lines.customers] & ~is_undone & ~is_gone[baskets.of_line]
    parts["other_returns"] &= ~returns
    parts = {"purchases": bought, "returns": returns, **parts}
    return Ledger(parts, kept, spend - back, float((back - by_lines).sum()))


def _match_returns(
    lines: Lines, bought: Flags, returns: Flags, no_sale: Flags
) -> tuple[Flags, Flags]:
    """The sales that a return undoes, and the returns of what a status has already left out.

    A return belongs to the sale with its id, or else to the customer's latest of the same value,
    unless a later basket has that value as one of its lines.
    """
    baskets = lines.baskets
    has_bought, has_no_sale = (baskets.sum(it)[baskets.of_line] > 0 for it in (bought, no_sale))
    is_void = returns & has_no_sale & ~has_bought
    is_note = returns & (has_bought == has_no_sale)
    is_sale = (bought | no_sale) & (baskets.sum(returns & ~is_note) == 0)[baskets.of_line]
    parts = Baskets.of(baskets.of_line, is_note, no_sale)
    notes, voids = is_note[parts.first_lines], no_sale[parts.first_lines]
    values = np.abs(parts.sum(lines.amounts * (is_sale | is_note))).round(2)
    marks = lines.customers[parts.first_lines] + 1j * values  # equal for the same of both
    days = np.nan_to_num(np.floor(parts.max(lines.days)))
    matched = np.flatnonzero((values > 0) & np.isin(marks, marks[notes]))
    sales, undone, void_notes = defaultdict(list), [], []
    items = _days_of_items(lines, bought & (parts.sizes > 1)[parts.of_line], marks[notes])
    for part in matched[np.lexsort((voids[matched], notes[matched], days[matched]))].tolist():
        if not notes[part]:
            sales[marks[part]].append(part)
        elif earlier := sales[marks[part]]:
            since = [it for it in items[marks[part]] if days[earlier[-1]] < it <= days[part]]
            if since:
                items[marks[part]].remove(max(since))
                continue
            undone.append(earlier.pop())
            void_notes += [part] if voids[undone[-1]] else []
    return np.isin(parts.of_line, undone), is_void | np.isin(parts.of_line, void_notes)


def _days_of_items(
    lines: Lines, is_item: Flags, wanted: Iterable[complex]
) -> dict[complex, list[float]]:
    """By customer and value."""
    marks, found = lines.customers + 1j * lines.amounts.round(2), defaultdict(list)
    for line in np.flatnonzero(is_item & np.isin(marks, list(wanted))).tolist():
        found[marks[line]].append(np.floor(lines.days[line]))
    return found
