"""The outcome's column as one number a row: 1 for a case and 0 for none, or the number itself."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from som_core.arrays import Floats
from som_core.features import is_constant
from som_sheets.errors import RefusalError
from som_sheets.segments.encoding import level_counts
from som_sheets.segments.result import Decision
from som_sheets.tables.model import Column
from som_sheets.tables.roles.event import event_level
from som_sheets.text import counted, short

FEWEST_CASES = 8  # on either side of a rate
FEWEST_NUMBERS = 20

_FEWEST_RANKS = 3


@dataclass(frozen=True)
class Target:
    name: str
    kind: Literal["rate", "number"]
    level: str | None
    values: Floats  # (n_rows,); NaN is a blank
    notice: Decision | None = None  # on how the column was read, where that is not evident


def target_of(column: Column) -> Target:
    if column.holds == "category":
        target = _of_levels(column)
    elif column.holds == "number" and column.values is not None:
        is_flag = np.isin(column.values[~np.isnan(column.values)], (0, 1)).all()
        target = Target(column.name, "rate" if is_flag else "number", None, column.values)
    else:
        raise _unfit(column.name, "holds dates" if column.holds == "date" else "holds text")
    _require_cases(target)
    return target


def _of_levels(column: Column) -> Target:
    assert column.codes is not None
    name, codes, counts = column.name, column.codes, level_counts(column)
    if np.count_nonzero(counts) < 2:
        raise _unfit(name, "does not differ from row to row")
    if column.ordered >= _FEWEST_RANKS and column.ticks is None:
        ranks = np.where((codes >= 0) & (codes < column.ordered), codes + 1.0, np.nan)
        ends = column.levels[0], column.levels[column.ordered - 1]
        return Target(
            name, "number", None, ranks, Decision("outcome_ranks", ends, column.ordered, name)
        )
    if len(counts) > 2 and 2 * counts[counts >= FEWEST_CASES].sum() < counts.sum():
        raise _unfit(name, "holds text that seldom repeats")
    is_settled = column.event in column.levels
    at = (
        column.levels.index(column.event)
        if is_settled
        else event_level(name, column.levels, counts)
    )
    cases = codes == at if column.ticks is None else column.ticks[:, at]
    level = None if set(column.levels) == {"0", "1"} else column.levels[at]
    target = Target(name, "rate", level, np.where(codes < 0, np.nan, cases))
    if len(counts) == 2:
        return target
    return replace(target, notice=Decision("outcome_level", [column.levels[at]], len(counts), name))


def _require_cases(target: Target) -> None:
    known = target.values[~np.isnan(target.values)]
    if is_constant(known):
        raise _unfit(target.name, "does not differ from row to row")
    differing = len(known) - int(np.unique(known, return_counts=True)[1].max())
    if differing < FEWEST_CASES and (target.kind == "rate" or len(known) >= FEWEST_NUMBERS):
        lack = f"differs from its usual value in only {counted(differing, 'row')}"
        raise _too_few(target.name, lack, FEWEST_CASES)
    if target.kind == "number" and len(known) < FEWEST_NUMBERS:
        raise _too_few(target.name, f"has only {counted(len(known), 'value')}", FEWEST_NUMBERS)


def _unfit(name: str, fault: str) -> RefusalError:
    return RefusalError(
        "unfit_outcome",
        f"{short(name)} {fault}, so it cannot be explained. As the outcome, choose a column of "
        "yes and no, of a few categories, or of numbers.",
        options=["outcome"],
    )


def _too_few(name: str, lack: str, needed: int) -> RefusalError:
    return RefusalError(
        "too_few_cases",
        f"{short(name)} {lack}, and explaining it takes at least {needed}. Add rows, or map "
        "the table without an outcome.",
        options=["outcome"],
    )
