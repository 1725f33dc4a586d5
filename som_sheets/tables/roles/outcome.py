"""The column that the user wants explained."""

from dataclasses import replace

from som_sheets.errors import RefusalError
from som_sheets.tables.model import Table
from som_sheets.tables.recipe import TableRecipe
from som_sheets.tables.words import fold
from som_sheets.text import short


def outcome_name(chosen: str | None, like: TableRecipe | None) -> str | None:
    """A saved result predicts what it was made for, so placing can only repeat its outcome."""
    if not like:
        return chosen
    if chosen and fold(chosen) != fold(like.outcome or ""):
        made = f"explains {short(like.outcome)}" if like.outcome else "has no outcome"
        raise RefusalError(
            "other_outcome",
            f"The saved result {made}. To explain {short(chosen)}, map the table anew.",
            options=["outcome"],
        )
    return like.outcome


def with_outcome(table: Table, name: str) -> Table:
    """The table with that column marked, if it has it."""
    columns = [
        replace(it, is_outcome=True, reason="The outcome to explain.")
        if fold(it.name) == fold(name) and it.role == "overlay"
        else it
        for it in table.columns
    ]
    return replace(table, columns=columns, recipe=table.recipe.model_copy(update={"outcome": name}))


def require_outcome(table: Table, name: str) -> None:
    if not table.outcome:
        raise RefusalError(
            "unfit_outcome",
            f"{short(name)} goes into the roll-up, so customers have no such column. As the "
            "outcome, choose a column of the customers, such as Total spend.",
            options=["outcome"],
        )
