"""The column that the user wants explained, and those that look like one."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from som_sheets.errors import RefusalError
from som_sheets.tables import words
from som_sheets.tables.decisions import DecisionLog
from som_sheets.tables.model import Column, Table
from som_sheets.tables.recipe import TableRecipe
from som_sheets.tables.roles.choices import ColumnChoice
from som_sheets.tables.roles.profile import is_constant
from som_sheets.tables.roles.rules import LIKELY_OUTCOME
from som_sheets.text import listed, listed_names, quoted, short


def outcome_name(chosen: Mapping[str, ColumnChoice], like: TableRecipe | None) -> str | None:
    """A saved result predicts what it was made for, so placing can only repeat its outcome."""
    name = next((name for name, choice in chosen.items() if choice.is_outcome), None)
    if not like:
        return name
    if name and words.fold(name) != words.fold(like.outcome or ""):
        made = f"explains {short(like.outcome)}" if like.outcome else "has no outcome"
        raise RefusalError(
            "other_outcome",
            f"The saved result {made}. To explain {short(name)}, map the table anew.",
            options=["outcome"],
        )
    return like.outcome


def as_outcome(column: Column, log: DecisionLog) -> Column:
    """Beside two answers, a level such as Pending is no third one: it is not known yet."""
    column = replace(column, is_outcome=True, reason="The outcome to explain.")
    is_open = np.array([words.plain(it) in words.OUTCOME_WORDS["open"] for it in column.levels])
    if column.codes is None or not is_open.any() or np.count_nonzero(~is_open) != 2:
        return column
    undecided = listed(quoted(it) for it, flag in zip(column.levels, is_open, strict=True) if flag)
    log.decide(f"In {short(column.name)}, {undecided} counts as not known yet.")
    codes = np.where(np.append(is_open, True)[column.codes], -1, column.codes)
    return replace(column, codes=codes, ticks=None, ordered=0).take(np.arange(len(codes)))


def require_outcome(table: Table, name: str) -> None:
    if not (column := table.outcome):
        why = "goes into the roll-up. Choose a column of the customers, such as Total spend"
    elif not _varies(column):
        why = "has fewer than two different values, so there is nothing to explain. Choose another"
    else:
        return
    raise RefusalError("unfit_outcome", f"The outcome {short(name)} {why}.", options=["outcome"])


def _varies(column: Column) -> bool:
    if column.values is None:
        return len(column.levels) > 1
    return not is_constant(column.values[~np.isnan(column.values)])


def tell_likely_outcomes(
    table: Table, chosen: Mapping[str, ColumnChoice], log: DecisionLog
) -> None:
    """Of those that the user gave no role."""
    likely = [it.name for it in table.columns if it.rule == LIKELY_OUTCOME]
    likely = [name for name in likely if not chosen.get(name, ColumnChoice()).role]
    if likely:
        looks, it_is, it = ("look like outcomes", "they are", "one")
        if len(likely) == 1:
            looks, it_is, it = ("looks like an outcome", "it is", "it")
        log.warn(
            f"{listed_names(likely)} {looks}, so {it_is} shown on the map but not trained on. "
            f"To explain {it}, choose it as the outcome (--outcome). To train on {it}, give it the "
            "role category."
        )
