"""Columns that give the outcome away are left out: they explain nothing, and new rows lack them."""

from dataclasses import replace

import numpy as np

from som_core.arrays import Flags, Floats, Indices
from som_core.fast.parallel import one_blas_thread
from som_core.outcomes import giveaways
from som_sheets.errors import RefusalError
from som_sheets.segments.outcome.target import FEWEST_CASES, target_of
from som_sheets.tables.model import Column, Table
from som_sheets.text import listed_names, short

GIVEAWAY = "giveaway"  # as a column's `rule`

_MANY_ZEROS = 0.1  # of the rows, from which a number also tells whether something happened


def without_giveaways(table: Table) -> Table:
    """A column that the user gave a role or a weight stays."""
    if not table.outcome:
        return table
    target = target_of(table.outcome)
    known = np.flatnonzero(~np.isnan(target.values))
    outcome = target.values[known]
    n_zeros = np.count_nonzero(outcome == 0)
    is_event = n_zeros >= max(FEWEST_CASES, _MANY_ZEROS * len(known)) or target.kind == "rate"
    cases, numbers = (
        outcome != 0 if is_event else None,
        outcome if target.kind == "number" else None,
    )
    reason = "It gives the outcome away."
    with one_blas_thread:
        columns = [
            replace(column, role="ignore", trained=False, rule=GIVEAWAY, reason=reason)
            if column.trained
            and not column.is_chosen
            and _gives_away(column, known, cases, numbers)
            else column
            for column in table.columns
        ]
    if not any(column.trained for column in columns):
        names = listed_names(column.name for column in columns if column.rule == GIVEAWAY)
        raise RefusalError(
            "nothing_to_map",
            f"{short(target.name)} is given away by {names}, and no other column is left to "
            "explain it. Add columns, or choose another outcome.",
            options=["outcome"],
        )
    return replace(table, columns=columns)


def _gives_away(column: Column, rows: Indices, cases: Flags | None, numbers: Floats | None) -> bool:
    filled = ~column.blank_rows()[rows]
    if cases is not None and giveaways.filled_for_cases(filled, cases):
        return True
    if column.values is not None:
        values = column.values[rows]
        if numbers is not None and giveaways.is_near_copy(values, numbers):
            return True
        if cases is None:
            return False
        entered = filled & (values != 0)
        return giveaways.filled_for_cases(entered, cases) or giveaways.is_cut_from(values, cases)
    assert column.codes is not None
    levels = column.codes[rows] + 1
    if numbers is not None and giveaways.are_bands_of(levels[filled], numbers[filled]):
        return True
    if cases is None:
        return False
    if len(column.levels) > 2:  # Its commonest level may stand for a blank: "Not cancelled".
        entered = filled & (levels != np.bincount(levels).argmax())
        if giveaways.filled_for_cases(entered, cases):
            return True
    is_mostly_filled = 2 * filled.sum() >= len(rows)
    return giveaways.levels_restate(levels, cases) or bool(
        is_mostly_filled and giveaways.levels_restate(levels[filled], cases[filled])
    )
