"""New lines and their history as one table, in which a line that several tables hold is once."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from som_sheets.errors import RefusalError
from som_sheets.tables.arrays import Flags, Indices
from som_sheets.tables.decisions import DecisionLog
from som_sheets.tables.grid import Grid
from som_sheets.tables.layout.body import Body, read_body
from som_sheets.tables.limits import check_table
from som_sheets.tables.model import AddedTable
from som_sheets.tables.options import TableOptions
from som_sheets.tables.recipe import TableRecipe
from som_sheets.tables.transactions.baskets import Baskets
from som_sheets.tables.transactions.schemas import Method
from som_sheets.tables.transactions.structure import PART_ROLES
from som_sheets.tables.values.cells import Cells
from som_sheets.tables.values.columns import SourceColumn, read_values
from som_sheets.tables.words import fold
from som_sheets.text import counted, listed, listed_names, short


class History(NamedTuple):
    """A table of earlier lines, and where it stands in its grid."""

    grid: Grid
    layout: TableOptions


class Joined(NamedTuple):
    body: Body  # whose row numbers run on through the added tables
    columns: list[SourceColumn]
    added: list[AddedTable]


def joined(
    body: Body,
    columns: list[SourceColumn],
    history: Sequence[History],
    like: TableRecipe | None,
    parts: Mapping[str, str],
    log: DecisionLog,
) -> Joined:
    """Each table is read in its own notation. `parts` are the roll-up's columns in the new one."""
    if not (like and like.roll_up and like.roll_up.date):
        raise RefusalError(
            "no_period",
            "A history belongs to a result that rolls dated transactions up, and this one does "
            "not. Place the table without it.",
            options=["history"],
        )
    tables, added, numbers = [columns], [], [body.columns[0].rows]
    offset = int(body.read[0].rows[-1])
    for each in history:
        try:
            theirs = _read(each, like)
            tables.append(_aligned(theirs, columns, like, parts))
        except RefusalError as refusal:
            message = f"In the history {short(each.grid.title)}: {refusal.message}"
            raise RefusalError(refusal.code, message, refusal.status, options=["history"]) from None
        added.append(AddedTable(each.grid.title, offset))
        numbers.append(offset + theirs[0].rows)
        offset += int(theirs[0].rows.max(initial=0))
    stacked = {it[0].name: _stacked(it) for it in zip(*tables, strict=True)}
    of_table = np.repeat(np.arange(len(tables)), list(map(len, numbers)))
    is_repeat = _repeats(stacked, parts, of_table)
    kept, own = np.flatnonzero(~is_repeat), len(numbers[0])
    check_table(len(kept), len(columns))
    told = f"Added {counted(len(kept) - own, 'line')} of {listed(short(it.title) for it in added)}."
    if repeats := int(is_repeat.sum()):
        told += f" Counted once, since several tables hold them: {counted(repeats, 'line')}."
    log.warn(told)

    columns, rows = [_taken(it, kept) for it in stacked.values()], np.concatenate(numbers)[kept]
    data = [replace(it, rows=rows) for it in columns]
    everything = data
    if len(body.read[0].rows) > own:
        all_rows = np.concatenate([body.read[0].rows, rows[own:]])
        everything = [
            replace(
                old, cells=_chained([old.cells, new.cells.take(slice(own, None))]), rows=all_rows
            )
            for old, new in zip(body.read, columns, strict=True)
        ]
    return Joined(replace(body, columns=data, read=everything), columns, added)


def _read(history: History, like: TableRecipe) -> list[SourceColumn]:
    columns = read_body(history.grid, history.layout, like, DecisionLog()).columns
    recipes = {fold(recipe.name): recipe for recipe in like.columns}
    saved = {it.name: recipes[fold(it.name)] for it in columns if fold(it.name) in recipes}
    used = {name: it.holds for name, it in saved.items() if it.role != "ignore"}
    wanted = {name: holds for name, holds in used.items() if holds in ("number", "date")}
    return read_values(columns, history.layout, history.grid.usual_mark, wanted, saved)


def _aligned(
    theirs: Sequence[SourceColumn],
    ours: Sequence[SourceColumn],
    like: TableRecipe,
    parts: Mapping[str, str],
) -> list[SourceColumn]:
    """In the order of the new table's columns, with blanks for those that the history lacks."""
    named, rows = {fold(column.name): column for column in theirs}, theirs[0].rows
    for part, name in parts.items():  # The new table may have another header for it.
        if former := named.get(fold(getattr(like.roll_up, part) or "")):
            named[fold(name)] = former
    method = like.method or Method()
    summed = [method.discount, method.refund, method.tax_rate, *method.extras, *method.verdicts]
    summed += method.additions
    needed = {fold(name) for name in (*parts.values(), *summed) if name}
    if lacking := [it.name for it in ours if fold(it.name) in needed - named.keys()]:
        message = f"It lacks {listed_names(lacking)}, which the roll-up needs."
        raise RefusalError("missing_column", message)
    blank = SourceColumn("", 0, Cells.of([""] * len(rows)), rows)
    return [named.get(fold(column.name), blank) for column in ours]


def _chained(parts: Sequence[Cells]) -> Cells:
    serials = [np.full(len(it), np.nan) if it.serials is None else it.serials for it in parts]
    return Cells.of([cell for it in parts for cell in it]).with_serials(np.concatenate(serials))


def _stacked(parts: Sequence[SourceColumn]) -> SourceColumn:
    """It holds text, unless all the parts that hold anything agree."""
    filled = [it for it in parts if not it.blank.all()] or parts[:1]
    cells, rows = _chained([it.cells for it in parts]), np.concatenate([it.rows for it in parts])
    column = replace(parts[0], cells=cells, rows=rows, content="text", values=np.empty(0))
    if filled[0].kind == "text" or any(it.kind != filled[0].kind for it in filled):
        return column
    values = [it.values if len(it.values) else np.full(len(it.rows), np.nan) for it in parts]
    doubt = next((it.doubt for it in parts if it.doubt), None)
    return replace(column, content=filled[0].content, values=np.concatenate(values), doubt=doubt)


def _taken(column: SourceColumn, lines: Indices) -> SourceColumn:
    values = column.values[lines] if len(column.values) else column.values
    return replace(column, cells=column.cells.take(lines), rows=column.rows[lines], values=values)


def _repeats(
    columns: Mapping[str, SourceColumn], parts: Mapping[str, str], of_table: Indices
) -> Flags:
    """Lines are the same if the roll-up's columns are, since a status or an address may change.

    A line that one table has twice and another three times is there three times.
    """
    keys = np.zeros(len(of_table), np.intp)
    for part, name in parts.items():
        column = columns[name]
        if column.kind == "text" or (PART_ROLES[part] == "label" and column.kind != "date"):
            codes = column.keys
        else:
            values = np.floor(column.values) if column.kind == "date" else column.values.round(6)
            codes = np.unique_inverse(np.nan_to_num(values, nan=np.inf))[1]
        keys = Baskets.of(keys, codes).of_line
    alike = Baskets.of(keys, of_table).of_line
    order = np.argsort(alike, kind="stable")
    ranks = np.empty_like(order)
    ranks[order] = np.arange(len(order)) - np.searchsorted(alike[order], alike[order])
    is_repeat = np.ones(len(keys), bool)
    is_repeat[Baskets.of(keys, ranks).first_lines] = False
    return is_repeat
