"""Columns that give the outcome away are left out: they explain nothing, and new rows lack them."""

from dataclasses import replace

import numpy as np

from som_core.arrays import Flags, Floats, Indices
from som_core.fast.parallel import one_blas_thread
from som_core.outcomes import giveaways
from som_core.outcomes.folds import row_hashes
from som_core.outcomes.formulas import formula_for_cases, formula_for_number
from som_core.outcomes.scores import correlation
from som_sheets.errors import RefusalError
from som_sheets.segments.outcome.sources import numbers_in
from som_sheets.segments.outcome.target import FEWEST_CASES, Target, target_of
from som_sheets.tables.model import Column, Table
from som_sheets.text import listed_names, short

GIVEAWAY, PART = "giveaway", "part of outcome"  # as a column's `rule`

_REASON = "It gives the outcome away."
_MANY_ZEROS = 0.1  # of the rows, from which a number also tells whether something happened
_MOST_FORMULAS, _HASHED_COLUMNS = 8, 4
_NUMBER_ROWS, _CUT_ROWS, _CUT_CASES = 1000, (1500, 5000), 300  # in the search for a formula


def without_giveaways(table: Table) -> Table:
    """A column that the user gave a role or a weight stays."""
    if not table.outcome:
        return table
    target = target_of(table.outcome)
    known = _shuffled(table, target)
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
        columns = _without_parts(columns, known, target)
    if not any(column.trained for column in columns):
        names = listed_names(column.name for column in columns if column.rule in (GIVEAWAY, PART))
        raise RefusalError(
            "nothing_to_map",
            f"{short(target.name)} is given away by {names}, and no other column is left to "
            "explain it. Add columns, or choose another outcome.",
            options=["outcome"],
        )
    return replace(table, columns=columns)


def _shuffled(table: Table, target: Target) -> Indices:
    """The rows with a known outcome, in an order that follows from their values alone."""
    numbers = [it.values for it in table.columns if it.trained and it.values is not None]
    hashes = row_hashes([target.values, *numbers[:_HASHED_COLUMNS]], len(target.values))
    known = np.flatnonzero(~np.isnan(target.values))
    return known[hashes[known].argsort()]


def _without_parts(columns: list[Column], known: Indices, target: Target) -> list[Column]:
    """Of each few columns that the outcome is worked out from, the one that is most like it."""
    rows, search = known[:_NUMBER_ROWS], formula_for_number
    if target.kind == "rate":
        rate, search = target.values[known].mean(), formula_for_cases
        rows = known[: int(np.clip(_CUT_CASES / min(rate, 1 - rate), *_CUT_ROWS))]
    outcome = target.values[rows]
    values = {it: own for it in columns if it.trained and (own := numbers_in(it, rows)) is not None}
    formulas: dict[Column, list[Column]] = {}  # by the part that is left out

    def likeness(column: Column) -> tuple[bool, float]:
        known = ~np.isnan(values[column])
        return not column.is_chosen, abs(correlation(values[column][known], outcome[known]))

    for _ in range(_MOST_FORMULAS):
        if len(numbers := list(values)) < 2:
            break
        found = search(np.array([*values.values()]), outcome)
        if not (parts := [numbers[at] for at in found]):
            break
        # Where fewer of the same columns will do, the one that was left out had no part in it.
        formulas = {part: its for part, its in formulas.items() if not set(parts) < set(its)}
        part = max(parts, key=likeness)
        formulas[part] = parts
        del values[part]
    return [
        _as_part(it, formulas[it]) if it in formulas and not it.is_chosen else it for it in columns
    ]


def _as_part(part: Column, formula: list[Column]) -> Column:
    others = listed_names(column.name for column in formula if column is not part)
    reason = f"With {others}, it gives the outcome away." if others else _REASON
    rule = PART if others else GIVEAWAY
    return replace(part, role="ignore", trained=False, rule=rule, reason=reason)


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
