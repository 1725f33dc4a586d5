"""From one row for each line of a purchase to one row for each customer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from som_sheets.tables.arrays import Flags, Floats, Indices
from som_sheets.tables.decisions import DecisionLog
from som_sheets.tables.model import Column, LeftOut
from som_sheets.tables.options import StatusSetting
from som_sheets.tables.transactions.amounts import line_amounts
from som_sheets.tables.transactions.non_purchases import customer_keys, statuses_of
from som_sheets.tables.transactions.purchases import is_constant_within
from som_sheets.tables.transactions.schemas import (
    AmountStyle,
    LineTotal,
    PartCode,
    Reconciliation,
    RollUpColumns,
    StatusTotal,
)
from som_sheets.tables.values.calendar import date_text
from som_sheets.tables.values.columns import SourceColumn
from som_sheets.tables.values.numbers import pattern_for
from som_sheets.text import counted, listed, short

BASKETS = "Baskets"
BASKET_VALUE = "Mean basket value"
BASKET_ITEMS = "Mean items a basket"
SPEND = "Total spend"
RECENCY = "Days since last purchase"
FEATURES = (BASKETS, BASKET_VALUE, BASKET_ITEMS, SPEND, RECENCY)


@dataclass(frozen=True, eq=False)
class Customers:
    label: Column
    features: list[Column]
    others: list[Column]
    first_rows: Indices
    lines: Indices  # the source's numbers of the lines that were rolled up
    groups: Indices  # each such line's customer
    left_out: list[LeftOut]
    reconciliation: Reconciliation
    last_day: int | None


def roll_up(
    parts: dict[str, SourceColumn],
    columns: Sequence[Column],
    style: AmountStyle,
    last_day: int | None,
    settings: Sequence[StatusSetting],
    log: DecisionLog,
) -> Customers:
    """`parts` are by the names of RollUpColumns' fields. `last_day` is that of a saved result."""
    customer = parts["group_by"]
    names = RollUpColumns(**{part: content.name for part, content in parts.items()})
    values = {part: content.known_values() for part, content in parts.items()}
    quantity, amount = values.get("quantity"), line_amounts(parts, style)
    keys = customer_keys(customer, log)
    statuses = statuses_of(columns, settings)
    undone = np.zeros(len(keys), bool)
    for *_, having, counts in statuses:
        undone |= having & (not counts)
    kept, unused = _sort_lines(keys, quantity, amount, undone)
    lines = np.flatnonzero(kept)
    _, firsts, groups = np.unique(keys[lines], return_index=True, return_inverse=True)
    groups, firsts = np.argsort(np.argsort(firsts))[groups], lines[np.sort(firsts)]

    baskets = _count_baskets(groups, parts["basket"].keys[lines] if "basket" in parts else None)
    each = f"distinct values of {short(names.basket)}" if names.basket else "lines"
    features = [_feature(BASKETS, baskets, f"The customer's {each}.")]
    if amount is not None:
        spend = np.bincount(groups, amount[lines]).astype(float)
        features.append(_feature(BASKET_VALUE, spend / baskets, "Total spend over baskets."))
    if quantity is not None or names.basket:
        items = np.bincount(
            groups, None if quantity is None else np.nan_to_num(quantity[lines], nan=1)
        )
        what = short(names.quantity) if names.quantity else "Lines"
        features.append(_feature(BASKET_ITEMS, items / baskets, f"{what} over baskets."))
    if amount is not None:
        features.append(_feature(SPEND, spend, f"The sum of {_money(names)}."))
    if "date" in parts:
        latest = np.floor(_latest(groups, values["date"][lines]))
        newest = np.fmax.reduce(latest, initial=np.nan if last_day is None else last_day)
        last_day = None if np.isnan(newest) else int(newest)
        until = "" if last_day is None else f" to {date_text(last_day)}"
        features.append(
            _feature(RECENCY, newest - latest, f"From the last {short(names.date or '')}{until}.")
        )

    def tally(what: str, chosen: Flags) -> LineTotal:
        total = None if amount is None else round(float(np.nansum(amount[chosen])), 6)
        return LineTotal(code=_CODES[what], what=what, lines=int(chosen.sum()), amount=total)

    reconciliation = Reconciliation(
        **names.model_dump(),
        groups=len(firsts),
        source=tally("All lines", np.ones_like(kept)),
        parts=[tally("Rolled up", kept), *(tally(what, unused[what]) for what in unused)],
        total=tally("Rolled up", kept).amount,
        statuses=[
            StatusTotal(column=name, status=status, lines=it.lines, amount=it.amount, counts=counts)
            for name, status, having, counts in statuses
            for it in [tally("All lines", having)]
        ],
    )
    _report(reconciliation, log)
    if len(firsts) < (seen := len(np.unique(keys[keys >= 0]))):
        log.decide(
            f"Not mapped, for want of a purchase: {counted(seen - len(firsts), 'customer')}."
        )
    taken = {content.name for content in parts.values()}
    others = (
        _per_customer(column.take(lines), groups) for column in columns if column.name not in taken
    )
    return Customers(
        next(column for column in columns if column.name == customer.name).take(firsts),
        features,
        [column for column in others if column],
        customer.rows[firsts],
        customer.rows[lines],
        groups,
        [LeftOut(_REASONS[what], customer.rows[chosen]) for what, chosen in unused.items()],
        reconciliation,
        last_day,
    )


_CODES: dict[str, PartCode] = {
    "All lines": "all",
    "Rolled up": "purchases",
    "No customer": "no_customer",
    "Returns": "returns",
    "No sale": "no_sale",
    "No quantity": "no_quantity",
    "No amount": "no_amount",
}
_REASONS = {
    "No customer": "a line with no customer",
    "Returns": "a return",
    "No sale": "a line whose status says that there was no sale",
    "No quantity": "a line with a quantity of 0",
    "No amount": "a line with no amount",
}


def _sort_lines(
    keys: Indices, quantity: Floats | None, amount: Floats | None, undone: Flags
) -> tuple[Flags, dict[str, Flags]]:
    """The purchases, and the other lines under the first reason that applies."""
    ones = np.ones(len(keys))
    quantity, amount = (ones if each is None else each for each in (quantity, amount))
    tests = keys < 0, (quantity < 0) | (amount < 0), undone, quantity == 0, np.isnan(amount)
    kept, unused = np.ones(len(keys), bool), {}
    for what, applies in zip(_REASONS, tests, strict=True):
        if (chosen := applies & kept).any():
            unused[what] = chosen
            kept &= ~chosen
    return kept, unused


def _count_baskets(groups: Indices, baskets: Indices | None) -> Floats:
    """A line with no basket is one of its own."""
    if baskets is None:
        return np.bincount(groups).astype(float)
    baskets = np.where(baskets < 0, baskets.max(initial=0) + 1 + np.arange(len(baskets)), baskets)
    size = baskets.max(initial=0) + 1
    return np.bincount(np.unique(groups * size + baskets) // size).astype(float)


def _latest(groups: Indices, days: Floats) -> Floats:
    latest = np.full(groups.max(initial=-1) + 1, np.nan)
    np.fmax.at(latest, groups, days)
    return latest


def _feature(name: str, values: Floats, reason: str) -> Column:
    column = Column(name, "", "number", reason, "number", True, values, pattern=pattern_for(values))
    return column.with_blanks_counted()


def _per_customer(column: Column, groups: Indices) -> Column | None:
    """A label is kept only where it is the customer's own, such as a name."""
    count = groups.max(initial=-1) + 1
    known = np.flatnonzero(~column.blank_rows())
    if column.role == "ignore":
        return None
    if column.values is not None and column.holds == "date":
        values = _latest(groups, column.values)
        return replace(column, values=values, reason="The customer's latest.").with_blanks_counted()
    if column.values is not None:
        sums = np.bincount(groups[known], column.values[known], count)
        sizes = np.bincount(groups[known], minlength=count)
        values = np.divide(sums, sizes, out=np.full(count, np.nan), where=sizes > 0)
        reason = "The mean of the customer's lines."
        return replace(
            column, values=values, reason=reason, pattern=pattern_for(values)
        ).with_blanks_counted()
    codes = column.codes
    if codes is None:
        places: dict[object, int] = {}
        codes = np.array([places.setdefault(cell, len(places)) for cell in column.cells], np.intp)
        repeats = len(known) > len(np.unique(groups[known]))
        if repeats and not is_constant_within(groups[known], codes[known], 0.9):
            return None
    rolled = column.take(_commonest(groups, codes, known))
    return replace(rolled, reason="The commonest in the customer's lines.")


def _commonest(groups: Indices, codes: Indices, known: Indices) -> Indices:
    """For each group, a line with its commonest code. A tie goes to the first code."""
    lines = np.unique(groups, return_index=True)[1]
    pairs = groups[known] * (codes.max(initial=0) + 1) + codes[known]
    _, firsts, sizes = np.unique(pairs, return_index=True, return_counts=True)
    ranked = known[firsts[np.argsort(-sizes, kind="stable")]]
    present, best = np.unique(groups[ranked], return_index=True)
    lines[present] = ranked[best]
    return lines


def _money(names: RollUpColumns) -> str:
    factors = [names.amount] if names.amount else [names.quantity, names.price]
    return " × ".join(short(name) for name in factors if name)


def _report(found: Reconciliation, log: DecisionLog) -> None:
    uses = [
        f"{short(found.basket)} as the basket" if found.basket else "each line as a basket",
        f"{_money(found)} as the amount" if found.source.amount is not None else "no amount",
        f"{short(found.date)} as the date" if found.date else "no date",
    ]
    log.warn(
        f"{counted(found.parts[0].lines, 'line')} became {counted(found.groups, 'customer')} by "
        f"{short(found.group_by)}, with {listed(uses)}."
    )
    if rest := [
        f"{part.what.lower()}, {counted(part.lines, 'line')}"
        + (f" worth {part.amount:,.2f}" if part.amount else "")
        for part in found.parts[1:]
    ]:
        log.warn(f"Not rolled up: {'; '.join(rest)}.")
