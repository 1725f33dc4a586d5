"""Setting up a roll-up from the request, and giving its columns their roles."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from som_sheets.errors import RefusalError
from som_sheets.tables.decisions import DecisionLog
from som_sheets.tables.layout.header import distinct
from som_sheets.tables.model import Column, Table
from som_sheets.tables.options import Role, TableOptions
from som_sheets.tables.recipe import ColumnRecipe, Holds, TableRecipe
from som_sheets.tables.roles.assigning import Assignment
from som_sheets.tables.roles.building import weighted
from som_sheets.tables.roles.choices import ColumnChoice, Names
from som_sheets.tables.roles.profile import is_constant
from som_sheets.tables.transactions.amounts import style_of
from som_sheets.tables.transactions.purchases import Finder
from som_sheets.tables.transactions.roll_up import Customers, roll_up
from som_sheets.tables.transactions.schemas import (
    RollUpColumns,
)
from som_sheets.tables.values.cells import Cells
from som_sheets.tables.values.columns import SourceColumn
from som_sheets.tables.words import fold
from som_sheets.text import short

PART_ROLES: dict[str, Role] = {
    "group_by": "label",
    "basket": "label",
    "amount": "number",
    "quantity": "number",
    "price": "number",
    "date": "date",
}


def named_parts(options: TableOptions, like: TableRecipe | None, names: Names) -> dict[str, str]:
    """The columns that the request or the saved result names for a roll-up."""
    given = options.model_dump(include=set(RollUpColumns.model_fields), exclude_none=True)
    parts = {part: names.require(name) for part, name in given.items()}
    saved = like.roll_up.model_dump(exclude_none=True) if like and like.roll_up else {}
    for part, name in saved.items():
        found = parts.get(part) or names.by_name(name)
        if not found:
            raise RefusalError(
                "missing_column",
                f"The saved result rolls transactions up, and this table lacks its {_noun(part)} "
                f"column. Give that column its former header, or name it with the option {part}.",
            )
        parts[part] = found
    if parts and "group_by" not in parts:
        raise RefusalError(
            "no_group",
            f"The option {next(iter(parts))} belongs to a roll-up. Also name the column of the "
            "customer with group_by.",
        )
    for name in parts.values():
        if len(uses := [part for part in parts if parts[part] == name]) > 1 and uses != [
            "basket",
            "date",
        ]:
            raise RefusalError(
                "two_roles",
                f"Column {names.letters[name]} cannot be both the {_noun(uses[0])} and the "
                f"{_noun(uses[1])}. Choose another column for one of them.",
            )
    return parts


def _noun(part: str) -> str:
    return "customer" if part == "group_by" else part


def settle_parts(
    named: Mapping[str, str],
    found: dict[SourceColumn, Assignment],
    chosen: Mapping[str, ColumnChoice],
    options: TableOptions,
    *,
    complete: bool,
) -> dict[str, SourceColumn]:
    """Find the parts that are not named, and give every part its role in `found`."""
    by_name = {content.name: content for content in found}
    aside = {name for name, choice in chosen.items() if choice.role in ("ignore", "overlay")}
    usable = {content: judged for content, judged in found.items() if content.name not in aside}
    finder = Finder(usable, {part: by_name[name] for part, name in named.items()})
    if complete:
        finder.complete()
    for part, role in PART_ROLES.items():
        if content := finder.chosen.get(part):
            if role == "number" and content.kind == "date":
                raise RefusalError(
                    "not_a_number",
                    f"Column {content.letter} holds dates, so it cannot be the {part}. "
                    "Choose a column of numbers.",
                )
            holds: Holds = "text" if role == "label" else "number" if role == "number" else "date"
            reason = f"The {_noun(part)} of the roll-up."
            found[content] = Assignment(role, holds, "roll_up", reason)
    if complete and not options.blank_codes:  # A price of 999 is a price, and -1 items a return.
        plain = {each: each.noting(blank_codes=[]) for each in finder.chosen.values()}
        assignments = {plain.get(column, column): it for column, it in found.items()}
        found.clear()
        found.update(assignments)
        return {part: plain[column] for part, column in finder.chosen.items()}
    return finder.chosen


def rolled_up(
    table: Table,
    parts: dict[str, SourceColumn],
    chosen: dict[str, ColumnChoice],
    like: TableRecipe | None,
    options: TableOptions,
    log: DecisionLog,
) -> Table:
    style = like.amount_style if like else style_of(parts, log)
    last_day = like.last_day if like else None
    customers = roll_up(parts, table.columns, style, last_day, options.statuses, log)
    columns = customer_columns(customers, chosen, like)
    recipe = table.recipe.model_copy()
    recipe.roll_up = RollUpColumns(**{part: content.name for part, content in parts.items()})
    recipe.amount_style, recipe.last_day = style, customers.last_day
    recipe.rolled_columns = [
        ColumnRecipe(name=each.name, role=each.role, holds=each.holds, trained=each.trained)
        for each in columns
    ]
    leading = table.source.rows.copy()
    leading[np.searchsorted(leading, customers.lines)] = customers.first_rows[customers.groups]
    return replace(
        table,
        columns=columns,
        source_rows=customers.first_rows,
        left_out=[*table.left_out, *customers.left_out],
        recipe=recipe,
        source=replace(table.source, leading_rows=leading),
        reconciliation=customers.reconciliation,
        line_columns=[
            replace(column, values=None, codes=None, levels=(), ticks=None, cells=())
            for column in table.columns
        ],
    )


def customer_columns(
    customers: Customers, chosen: Mapping[str, ColumnChoice], like: TableRecipe | None
) -> list[Column]:
    saved = {fold(column.name): column for column in like.rolled_columns} if like else {}
    features = [
        _with_choice(each, chosen.get(each.name, ColumnChoice())) for each in customers.features
    ]
    columns = [customers.label, *features, *customers.others]
    names = distinct(column.name for column in columns)
    columns = [replace(column, name=name) for column, name in zip(columns, names, strict=True)]
    for at, column in enumerate(columns):
        if recipe := saved.get(fold(column.name)):
            if recipe.holds == column.holds:
                columns[at] = replace(column, role=recipe.role, trained=recipe.trained)
        elif not like and column.role not in ("label", "ignore") and _never_varies(column):
            columns[at] = replace(
                column,
                role="ignore",
                rule="constant",
                reason="It is the same for every customer.",
                trained=False,
            )
    return columns


def _with_choice(feature: Column, choice: ColumnChoice) -> Column:
    if choice.role in ("category", "date"):
        raise RefusalError(
            "two_roles", f"{short(feature.name)} is a number, so it cannot be a {choice.role}."
        )
    if choice.role == "label" and feature.values is not None:
        cells = Cells.of_objects(feature.values.tolist())
        feature = replace(feature, holds="text", values=None, cells=cells)
    if choice.role not in (None, "number"):
        feature = replace(feature, role=choice.role or "number", trained=False)
    return weighted(feature, choice)


def _never_varies(column: Column) -> bool:
    if column.values is None:
        return len(column.levels) < 2
    known = column.values[~np.isnan(column.values)]
    return is_constant(known)
