"""The steps from a grid to a table."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from som_sheets.errors import RefusalError
from som_sheets.tables.decisions import DecisionLog, rows_named
from som_sheets.tables.grid import Grid
from som_sheets.tables.layout.body import Body, read_body
from som_sheets.tables.limits import MIN_ROWS
from som_sheets.tables.model import AddedTable, Column, SourceRows, Table
from som_sheets.tables.options import TableOptions
from som_sheets.tables.recipe import TableRecipe
from som_sheets.tables.roles.assigning import Assignment, assign_roles
from som_sheets.tables.roles.building import build, recipe_of
from som_sheets.tables.roles.choices import ColumnChoice, Names, choices
from som_sheets.tables.roles.outcome import (
    as_outcome,
    outcome_name,
    require_outcome,
    tell_likely_outcomes,
)
from som_sheets.tables.roles.rules import LIKELY_OUTCOME
from som_sheets.tables.transactions.ambiguous_spend import plan_or_ask
from som_sheets.tables.transactions.customers import FEATURES
from som_sheets.tables.transactions.history import History, joined
from som_sheets.tables.transactions.outcome import with_customers_outcome
from som_sheets.tables.transactions.plan import Request, named_parts
from som_sheets.tables.transactions.roll_up import rolled_up
from som_sheets.tables.transactions.structure import PART_ROLES
from som_sheets.tables.transactions.suggesting import suggest
from som_sheets.tables.values.columns import SourceColumn, read_values
from som_sheets.tables.values.forms import WORD
from som_sheets.tables.values.reporting import report_values
from som_sheets.text import counted, listed

_UNTRAINED = {"label": "labels", "overlay": "overlays", "ignore": "left out"}


def read_table(
    grid: Grid,
    options: TableOptions,
    like: TableRecipe | None = None,
    history: Sequence[History] = (),
) -> Table:
    """With `like`, the table is read as a saved one was. A `history` adds earlier lines to it."""
    log = DecisionLog(list(grid.notices), list(grid.notices))
    body = read_body(grid, options, like, log)
    _require_rows(len(body.columns[0].rows), "row", like)
    names = Names(body.columns, grid.title if grid.has_other_sheets else None)
    named = named_parts(options, like, names)
    chosen = choices(options, names, FEATURES if named else ())
    outcome = outcome_name(chosen, like)
    saved = {name: it for it in (like.columns if like else ()) if (name := names.by_name(it.name))}
    roles = {name: choice.role for name, choice in chosen.items() if choice.role}
    roles |= {name: PART_ROLES[part] for part, name in named.items()}
    holds = {name: each.holds for name, each in saved.items() if each.role != "ignore"} | roles
    wanted = {name: it for name, it in holds.items() if it in ("number", "date")}

    in_source = names.by_name(outcome) if outcome and not (named and outcome in FEATURES) else None
    sources = read_values(body.columns, options, grid.usual_mark, wanted, saved, in_source)
    added: list[AddedTable] = []
    if history:
        body, sources, added = joined(body, sources, history, like, named, log)
    found = assign_roles(sources, roles, saved, in_source)
    plan = plan_or_ask(found, Request(options, like, names, chosen, named)) if named else None
    if plan:
        found = {_as_used(it, role, options): role for it, role in plan.roles.items()}
    columns = [
        build(source, role, chosen.get(source.name, ColumnChoice()), log, is_text=grid.is_text)
        for source, role in found.items()
    ]
    columns = _marking(columns, in_source, log)
    in_use = [source for source, it in found.items() if it.role not in ("ignore", "label")]
    report_values(in_use, log, is_text=grid.is_text)
    recipe = TableRecipe(
        columns=[recipe_of(*pair) for pair in found.items()],
        outcome=outcome,
        has_header=body.header_row is not None,
        skipped_rows=body.user_rows.skipped_checksums,
        kept_rows=body.user_rows.kept_checksums,
    )
    table = Table(
        title=grid.title,
        header_row=body.header_row,
        area=body.area,
        columns=columns,
        source_rows=body.columns[0].rows,
        rows_read=len(body.read[0].rows),
        left_out=body.left_out,
        decisions=log.decisions,
        notices=log.notices,
        recipe=recipe,
        source=_source_rows(body, columns, named.get("group_by")),
        filtered_rows=body.filtered_rows,
        added=added,
    )
    if plan:
        table = with_customers_outcome(rolled_up(table, plan, log), table, plan, log)
        if outcome in FEATURES and not table.outcome:
            table = replace(table, columns=_marking(table.columns, outcome, log))
    elif not like and (suggestion := suggest(found)):
        table = replace(table, suggestion=suggestion)
        log.notices.append(suggestion.message)
    _require_rows(len(table.source_rows), "customer" if plan else "row", like)
    if outcome and not like:
        require_outcome(table, outcome)
    if not like:
        _require_columns(table.columns)
        tell_likely_outcomes(table, chosen, log)
        _state_defaults(table.columns, options, log)
    table = _without_empty_rows(table, log)
    _require_rows(len(table.source_rows), "usable row", like)
    return table


def _marking(columns: Sequence[Column], outcome: str | None, log: DecisionLog) -> list[Column]:
    return [
        as_outcome(it, log) if (it.name, it.role) == (outcome, "overlay") else it for it in columns
    ]


def _as_used(column: SourceColumn, found: Assignment, options: TableOptions) -> SourceColumn:
    """In a roll-up a price of 999 is a price, and -1 items are a return."""
    is_plain = found.rule == "roll_up" and not options.blank_codes
    return column.noting(blank_codes=[]) if is_plain and column.notation.blank_codes else column


def _source_rows(body: Body, columns: Sequence[Column], customer: str | None) -> SourceRows:
    """Rows are named by the customer, or a label that is words, or any label, or any words."""

    def merit(at: int) -> tuple[bool, ...]:
        column, cells = columns[at], body.columns[at].cells
        is_label = column.role == "label"
        is_varied = is_label and 2 * int(np.count_nonzero(cells.counts)) > len(cells)
        is_words = is_varied and not any(map(str.isdigit, cells.text(0) + cells.text(-1)))
        return column.name == customer, is_words, is_label, column.trained and WORD in cells.kinds

    best = max(range(len(columns)), key=merit)
    rows, cells = body.read[0].rows, [each.cells for each in body.read]
    return SourceRows(
        [each.name for each in columns], cells, rows, rows, best if any(merit(best)) else None
    )


def _without_empty_rows(table: Table, log: DecisionLog) -> Table:
    """A row needs a value; in a table of several numbers, one of those or half of all values."""
    trained = [column for column in table.columns if column.trained]
    if not trained or not all(column.blanks for column in trained if column.holds == "number"):
        return table
    known = np.array([~column.blank_rows() for column in trained])
    numbers = known[[column.holds == "number" for column in trained]]
    empty = ~np.asarray(known.any(axis=0))
    if len(numbers) > 1:
        empty |= ~numbers.any(axis=0) & (2 * known.sum(axis=0) < len(trained))
    if not empty.any():
        return table
    log.warn(f"Left out {rows_named(table.source_rows[empty])}: too few values.")
    return table.without(empty, "too few values")


def _state_defaults(columns: Sequence[Column], options: TableOptions, log: DecisionLog) -> None:
    """What only the user can know."""
    has_overlay = any(
        it.role == "overlay" and (it.is_outcome or it.rule in ("chosen", LIKELY_OUTCOME))
        for it in columns
    )
    if not has_overlay and any(column.trained and column.levels for column in columns):
        log.decide(
            "Categories are trained on. If one is an outcome or a known class, make it an overlay."
        )
    if not options.group_by and not options.skip_rows and any(each.cells for each in columns):
        log.decide(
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
            options=["range", "header_row"],
        )


def _require_columns(columns: Sequence[Column]) -> None:
    if any(column.trained for column in columns):
        return
    why: dict[str, list[str]] = {}
    for column in columns:
        kind = _UNTRAINED.get(column.role, "not trained on")
        kind = "the same in every row" if column.rule == "constant" else kind
        why.setdefault(kind, []).append(column.letter or column.name)
    reasons = "; ".join(f"{listed(letters)}: {kind}" for kind, letters in why.items())
    raise RefusalError(
        "no_columns",
        f"No column tells the rows apart ({reasons}). A map needs at least one column of "
        "numbers, categories or dates that varies.",
        options=["column_settings"],
    )
