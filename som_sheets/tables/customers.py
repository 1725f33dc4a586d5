"""Setting up a roll-up from the request, and giving its columns their roles."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from som_core.features import is_constant
from som_sheets.errors import RefusalError
from som_sheets.service.schemas import TableRequest
from som_sheets.tables import verdict
from som_sheets.tables.cells import Cells
from som_sheets.tables.choices import Choice, Names
from som_sheets.tables.columns import weighted
from som_sheets.tables.content import Content
from som_sheets.tables.header import distinct
from som_sheets.tables.model import Column, Holds, RollUpColumns, TableRecipe
from som_sheets.tables.options import Role
from som_sheets.tables.purchases import Finder
from som_sheets.tables.roll_up import Customers
from som_sheets.tables.verdict import Verdict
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


def named_parts(request: TableRequest, like: TableRecipe | None, names: Names) -> dict[str, str]:
    """The columns that the request or the saved result names for a roll-up."""
    given = request.model_dump(include=set(RollUpColumns.model_fields), exclude_none=True)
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
    found: dict[Content, Verdict],
    chosen: Mapping[str, Choice],
    request: TableRequest,
    *,
    complete: bool,
) -> dict[str, Content]:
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
            found[content] = Verdict(role, holds, f"The {_noun(part)} of the roll-up.")
            # A price of 999 is a price, and a quantity of -1 a return.
            content.blank_codes = content.blank_codes if request.blank_codes or not complete else []
    return finder.chosen


def customer_columns(
    customers: Customers, chosen: Mapping[str, Choice], like: TableRecipe | None
) -> list[Column]:
    saved = {fold(column.name): column for column in like.rolled_columns} if like else {}
    features = [_with_choice(each, chosen.get(each.name, Choice())) for each in customers.features]
    columns = [customers.label, *features, *customers.others]
    names = distinct(column.name for column in columns)
    columns = [replace(column, name=name) for column, name in zip(columns, names, strict=True)]
    for at, column in enumerate(columns):
        if recipe := saved.get(fold(column.name)):
            if recipe.holds == column.holds:
                columns[at] = replace(column, role=recipe.role, trained=recipe.trained)
        elif not like and column.role not in ("label", "ignore") and _never_varies(column):
            columns[at] = replace(column, role="ignore", reason=verdict.CONSTANT, trained=False)
    return columns


def _with_choice(feature: Column, choice: Choice) -> Column:
    if choice.role in ("category", "date"):
        raise RefusalError(
            "two_roles", f"{short(feature.name)} is a number, so it cannot be a {choice.role}."
        )
    if choice.role == "label" and feature.values is not None:
        cells = Cells(feature.values, np.full(len(feature.values), -1), [], np.empty(0, np.int8))
        feature = replace(feature, holds="text", values=None, cells=cells.originals())
    if choice.role not in (None, "number"):
        feature = replace(feature, role=choice.role or "number", trained=False)
    return weighted(feature, choice)


def _never_varies(column: Column) -> bool:
    if column.values is None:
        return len(column.levels) < 2
    known = column.values[~np.isnan(column.values)]
    return is_constant(known)
