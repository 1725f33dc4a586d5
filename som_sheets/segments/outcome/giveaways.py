"""Columns that give the outcome away are left out: they explain nothing, and new rows lack them."""

from dataclasses import replace

import numpy as np

from som_core.arrays import Flags, Floats, Indices
from som_core.fast.parallel import one_blas_thread
from som_core.outcomes import giveaways
from som_core.outcomes.identities import identity
from som_core.outcomes.scores import correlation
from som_sheets.errors import RefusalError
from som_sheets.segments.outcome.target import FEWEST_CASES, target_of
from som_sheets.tables.model import Column, Table
from som_sheets.text import listed_names, short

GIVEAWAY, PART = "giveaway", "part of outcome"  # as a column's `rule`

_REASON = "It gives the outcome away."
_MANY_ZEROS = 0.1  # of the rows, from which a number also tells whether something happened
_MOST_ROWS, _MOST_IDENTITIES = 1000, 8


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
    with one_blas_thread:
        columns = [
            replace(column, role="ignore", trained=False, rule=GIVEAWAY, reason=_REASON)
            if column.trained
            and not column.is_chosen
            and _gives_away(column, known, cases, numbers)
            else column
            for column in table.columns
        ]
        if numbers is not None:
            some = slice(None, None, len(known) // _MOST_ROWS + 1)
            columns = _without_parts(columns, known[some], numbers[some])
    if not any(column.trained for column in columns):
        names = listed_names(column.name for column in columns if column.rule in (GIVEAWAY, PART))
        raise RefusalError(
            "nothing_to_map",
            f"{short(target.name)} is given away by {names}, and no other column is left to "
            "explain it. Add columns, or choose another outcome.",
            options=["outcome"],
        )
    return replace(table, columns=columns)


def _without_parts(columns: list[Column], rows: Indices, outcome: Floats) -> list[Column]:
    """Of each few columns that add or multiply to the outcome, the one that is most like it."""
    values = {it: it.values[rows] for it in columns if it.trained and it.values is not None}
    left_out: dict[Column, Column] = {}

    def likeness(column: Column) -> tuple[bool, float]:
        known = ~np.isnan(values[column])
        return not column.is_chosen, abs(correlation(values[column][known], outcome[known]))

    for _ in range(_MOST_IDENTITIES):
        numbers = list(values)
        if len(numbers) < 2 or not (found := identity(np.array([*values.values()]), outcome)):
            break
        part = max((numbers[at] for at in found), key=likeness)
        del values[part]
        if not part.is_chosen:
            others = listed_names(numbers[at].name for at in found if numbers[at] is not part)
            reason = f"With {others}, it gives the outcome away." if others else _REASON
            rule = PART if others else GIVEAWAY
            left_out[part] = replace(part, role="ignore", trained=False, rule=rule, reason=reason)
    return [left_out.get(column, column) for column in columns]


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
