"""Which lines lie in a roll-up's period, and the day up to which days are counted."""

from typing import NamedTuple

import numpy as np

from som_sheets.tables.arrays import Flags, Indices
from som_sheets.tables.decisions import DecisionLog
from som_sheets.tables.transactions.ledger import Lines
from som_sheets.tables.transactions.period import (
    Window,
    basket_days,
    period_of,
    window_of,
    without_strays,
)
from som_sheets.tables.transactions.plan import Plan
from som_sheets.tables.transactions.schemas import Period
from som_sheets.tables.values.calendar import date_text
from som_sheets.text import counted, short


class Timing(NamedTuple):
    last_day: int | None
    is_outside: Flags
    is_before: Flags
    period: Period | None = None  # to be saved
    window: Window | None = None  # where a saved period is followed


def timing_of(lines: Lines, kept: Flags, of_table: Indices, plan: Plan, log: DecisionLog) -> Timing:
    """`kept` are the purchases of any period. `of_table` numbers the tables of the lines."""
    like, none = plan.request.like, np.zeros(len(kept), bool)
    all_days, days = basket_days(lines, kept), np.floor(lines.days)
    if not len(all_days) or not plan.parts.date:
        return Timing(like.last_day if like else None, none, none)
    usual = without_strays(all_days)
    if (strays := kept & ((days < usual[0]) | (days > usual[-1]))).any():
        column = plan.columns[plan.parts.date]
        log.warn(
            f"{short(column.name)} is far from all others in {counted(int(strays.sum()), 'line')} "
            f"(the first is {column.first_cell(strays)}), so the period does not go by it."
        )
    if not like or like.last_day is None:
        return Timing(int(usual[-1]), none, none, period_of(usual))
    window, cuts = window_of(all_days, like)
    is_before = cuts & (days < window.first_day)
    is_after = cuts & (days > window.last_day) & ~lines.is_return  # A return follows its sale.
    _report(window, log)
    # A line with no date lies somewhere among the purchases of its own table.
    is_dated = kept & (days >= usual[0]) & (days <= usual[-1])
    is_inside = np.isin(of_table, of_table[is_dated])
    is_inside &= ~np.isin(of_table, of_table[is_dated & (is_before | is_after)])
    is_unplaced = cuts & np.isnan(days) & ~is_inside
    if count := int((is_unplaced & kept).sum()):
        log.warn(
            f"Left out {counted(count, 'line')} with no date, from a table that does not lie "
            "wholly inside the period."
        )
    is_outside = is_before | is_after | is_unplaced
    is_before |= is_unplaced & np.isin(lines.customers, lines.customers[is_before])
    return Timing(window.last_day, is_outside, is_before, window=window)


def _report(window: Window, log: DecisionLog) -> None:
    length = "as long as the mapped one"
    if not window.is_sure:
        length = "which may differ from the mapped one: this result did not save its length"
    log.warn(
        f"Customers are compared over the period from {date_text(window.first_day)} to "
        f"{date_text(window.last_day)} ({counted(window.days, 'day')}), {length}."
    )
    if window.hole and window.is_partial and not window.is_short:
        first, last = map(date_text, window.hole)
        log.warn(
            f"There are no purchases from {first} to {last}, so baskets and spend may be too low. "
            "If those lines are elsewhere, add them as history (--history)."
        )
