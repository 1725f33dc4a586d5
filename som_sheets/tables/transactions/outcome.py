"""A customer's outcome, from that of the lines."""

from dataclasses import replace

import numpy as np

from som_sheets.tables.decisions import DecisionLog
from som_sheets.tables.model import Table
from som_sheets.tables.roles.event import event_level
from som_sheets.tables.transactions.plan import Plan
from som_sheets.text import quoted, short


def with_customers_outcome(customers: Table, lines: Table, plan: Plan, log: DecisionLog) -> Table:
    """Of two levels, a customer has the "yes" if any line has, even one that was no sale.

    The commonest level, which other categories get, would lose a tick on the last line alone.
    """
    column = lines.outcome
    if not column or column.codes is None or len(column.levels) != 2:
        return customers
    keys = plan.columns[plan.parts.group_by].keys + 1
    own = keys[np.searchsorted(lines.source_rows, customers.source_rows)]
    yes = event_level(column.name, column.levels, np.bincount(column.codes + 1, minlength=3)[1:])
    counts = ~np.isin(lines.source_rows, customers.rows_outside)
    has_yes, has_no = (
        np.bincount(keys, (column.codes == it) & counts)[own] > 0 for it in (yes, 1 - yes)
    )
    if (has_yes & has_no).any():
        level = quoted(column.levels[yes])
        log.decide(f"A customer’s {short(column.name)} is {level} if that of any line is.")
    codes = np.select([has_yes, has_no], [yes, 1 - yes], -1)
    rolled = replace(column, codes=codes, ticks=None, event=column.levels[yes])
    rolled = rolled.take(np.arange(len(codes)))
    columns = [replace(rolled, name=it.name) if it.is_outcome else it for it in customers.columns]
    return replace(customers, columns=columns)
