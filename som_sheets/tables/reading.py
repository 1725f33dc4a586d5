"""The steps from a tab to a table."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from som_sheets.errors import RefusalError
from som_sheets.jobs.run import Run
from som_sheets.service.schemas import TableRequest
from som_sheets.tables.amounts import style_of
from som_sheets.tables.body import read_body
from som_sheets.tables.choices import Choice, Names, choices
from som_sheets.tables.columns import blank_rows, build, recipe_of, report_values, take
from som_sheets.tables.content import Content
from som_sheets.tables.customers import PART_ROLES, customer_columns, named_parts, settle_parts
from som_sheets.tables.decisions import DecisionLog, rows_named
from som_sheets.tables.limits import MIN_ROWS
from som_sheets.tables.model import Column, ColumnRecipe, LeftOut, RollUpColumns, Table, TableRecipe
from som_sheets.tables.purchases import suggest
from som_sheets.tables.roll_up import FEATURES, roll_up
from som_sheets.tables.source import read_contents, verdicts
from som_sheets.tables.verdict import CHOSEN, CONSTANT
from som_sheets.text import counted, listed


def read_table(run: Run, request: TableRequest, like: TableRecipe | None = None) -> Table:
    """Read the table that the request points at; with `like`, as a saved one was read.

    It takes up to three requests: the tabs, the values, and the dates if there are any. A grid
    past the size limits takes a small one more.
    """
    account = DecisionLog()
    body = read_body(run, request, like, account)
    _require_rows(len(body.rows), "row", like)
    names = Names(body.names, list(body.columns))
    named = named_parts(request, like, names)
    chosen = choices(request, names, FEATURES if named else ())
    saved = {
        name: each for each in (like.columns if like else ()) if (name := names.by_name(each.name))
    }
    for_lines = chosen | {name: Choice(PART_ROLES[part]) for part, name in named.items()}
    contents = read_contents(run, request, body, for_lines, saved)
    found = verdicts(contents, for_lines, saved)
    parts = settle_parts(named, found, chosen, request, complete=not like) if named else {}
    columns = [build(each, found[each], chosen.get(each.name, Choice())) for each in contents]
    report_values(
        [each for each in contents if found[each].role not in ("ignore", "label")], account
    )
    table = Table(
        body.tab,
        body.header_row,
        body.area,
        columns,
        body.rows,
        len(body.rows) + sum(len(each.rows) for each in body.left_out),
        body.left_out,
        account.decisions,
        account.notices,
        TableRecipe(
            columns=[recipe_of(content, found[content]) for content in contents],
            has_header=body.header_row is not None,
        ),
    )
    if parts:
        table = _rolled_up(table, parts, chosen, like, account)
    elif not like and (suggestion := suggest(found)):
        table = replace(table, suggestion=suggestion)
        account.notices.append(suggestion.message)
    _require_rows(len(table.source_rows), "customer" if parts else "row", like)
    if not like:
        _require_columns(table.columns)
        _state_defaults(table.columns, request, account)
    table = _without_empty_rows(table, account)
    _require_rows(len(table.source_rows), "usable row", like)
    return table


def _rolled_up(
    table: Table,
    parts: dict[str, Content],
    chosen: dict[str, Choice],
    like: TableRecipe | None,
    account: DecisionLog,
) -> Table:
    style = like.amount_style if like else style_of(parts, account)
    customers = roll_up(parts, table.columns, style, like.last_day if like else None, account)
    columns = customer_columns(customers, chosen, like)
    recipe = table.recipe.model_copy()
    recipe.roll_up = RollUpColumns(**{part: content.name for part, content in parts.items()})
    recipe.amount_style, recipe.last_day = style, customers.last_day
    recipe.rolled_columns = [
        ColumnRecipe(name=each.name, role=each.role, holds=each.holds, trained=each.trained)
        for each in columns
    ]
    return replace(
        table,
        columns=columns,
        source_rows=customers.first_rows,
        left_out=[*table.left_out, *customers.left_out],
        recipe=recipe,
        reconciliation=customers.reconciliation,
        line_columns=[
            replace(column, values=None, codes=None, levels=(), ticks=None, cells=())
            for column in table.columns
        ],
    )


def _without_empty_rows(table: Table, account: DecisionLog) -> Table:
    """A row needs a value; in a table of several numbers, one of those or half of all values."""
    trained = [column for column in table.columns if column.trained]
    if not trained or not all(column.blanks for column in trained if column.holds == "number"):
        return table
    known = np.array([~blank_rows(column) for column in trained])
    numbers = known[[column.holds == "number" for column in trained]]
    empty = ~known.any(axis=0)
    if len(numbers) > 1:
        empty |= ~numbers.any(axis=0) & (2 * known.sum(axis=0) < len(trained))
    if not empty.any():
        return table
    lost = LeftOut("too few values", table.source_rows[empty])
    account.warn(f"Left out {rows_named(lost.rows)}: {lost.reason}.")
    rows = np.flatnonzero(~empty)
    return replace(
        table,
        columns=[take(column, rows) for column in table.columns],
        source_rows=table.source_rows[rows],
        left_out=[*table.left_out, lost],
    )


def _state_defaults(columns: Sequence[Column], request: TableRequest, account: DecisionLog) -> None:
    """What only the user can know."""
    has_overlay = any(column.role == "overlay" and column.reason == CHOSEN for column in columns)
    if not has_overlay and any(column.trained and column.levels for column in columns):
        account.decide(
            "Categories are trained on. If one is an outcome or a known class, make it an overlay."
        )
    if not request.group_by and not request.skip_rows and any(each.cells for each in columns):
        account.decide(
            "Each row counts as a case of its own. If some stand for groups of others, such as a "
            "region among its countries, name them as rows to skip."
        )


def _require_rows(count: int, noun: str, like: TableRecipe | None) -> None:
    if count < (1 if like else MIN_ROWS):
        need = "there is nothing to place" if like else f"a map needs at least {MIN_ROWS}"
        raise RefusalError(
            "too_few_rows",
            f"The table has {counted(count, noun)}, and {need}. Select the whole table, or check "
            "its header row.",
        )


def _require_columns(columns: Sequence[Column]) -> None:
    if not any(column.trained for column in columns):
        why: dict[str, list[str]] = {}
        for column in columns:
            constant = column.reason == CONSTANT
            kind = (
                "the same in every row"
                if constant
                else _UNTRAINED.get(column.role, "not trained on")
            )
            why.setdefault(kind, []).append(column.letter or column.name)
        reasons = "; ".join(f"{listed(letters)}: {kind}" for kind, letters in why.items())
        raise RefusalError(
            "no_columns",
            f"No column tells the rows apart ({reasons}). A map needs at least one column of "
            "numbers, categories or dates that varies.",
        )


_UNTRAINED = {"label": "labels", "overlay": "overlays", "ignore": "left out"}
