"""The columns of an extract: the source's own, and then the segment."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from som_core.arrays import Indices
from som_sheets.errors import RefusalError
from som_sheets.segments.extracting.matching import matched_rows, no_match
from som_sheets.segments.listed_rows import ListedRows, numbers, taken
from som_sheets.segments.lists import (
    PREDICTED,
    SEGMENT,
    SEGMENT_NAME,
    ListColumn,
    column_cells,
    predicted_column,
)
from som_sheets.tables.decisions import DecisionLog
from som_sheets.tables.grid import Grid
from som_sheets.tables.layout.body import read_body
from som_sheets.tables.options import TableOptions
from som_sheets.tables.ranges import column_index
from som_sheets.tables.reading import read_table
from som_sheets.tables.transactions.baskets import MOST, agreement, raw_keys
from som_sheets.tables.transactions.customers import FEATURES, RECENCY, TENURE, commonest_lines
from som_sheets.tables.values.cells import Cells
from som_sheets.tables.values.numbers import pattern_for
from som_sheets.tables.values.texts import distinct
from som_sheets.tables.words import fold
from som_sheets.text import counted, short

_FROM_LINES = set(FEATURES) - {RECENCY, TENURE}  # Those two also move with others' purchases.


class SourceCells(NamedTuple):
    """Some cells of one source column, and where each stands."""

    header: str
    cells: Cells
    rows: Indices  # counted from 1
    place: int  # the column's, from 0


class Extract(NamedTuple):
    own: list[SourceCells]
    added: list[ListColumn]  # a roll-up's figures, the segment and the prediction
    changed: int = 0  # rows whose values are no longer those that were mapped


def chosen_lines(rows: ListedRows, units: Sequence[int], segments: Sequence[int]) -> Indices:
    """Those on any of the units or in any of the segments, in the list's order."""
    model = rows.model
    for option, given, first, last in (
        ("units", units, 0, len(model.unit_segments) - 1),
        ("segments", segments, 1, len(model.segment_names)),
    ):
        if any(not first <= each <= last for each in given):
            message = f"This result’s {option} are numbered from {first} to {last}."
            raise RefusalError("invalid_request", message, options=[option])
    chosen = np.flatnonzero(np.isin(rows.units, units) | np.isin(_segments(rows), segments))
    if not len(chosen):
        message = "The selection has no rows. Choose units or segments that have some."
        raise RefusalError("empty_selection", message, options=["units", "segments"])
    return chosen


def extract(rows: ListedRows, chosen: Indices, grid: Grid, layout: TableOptions) -> Extract:
    """`grid` has the source as it is now."""
    if any(map(rows.is_mixed_up, rows.key_names()[:1])):
        raise RefusalError(
            "no_rows",
            "The ids in this result’s Rows tab no longer stand on their own lines, as when one "
            "column is sorted alone. Undo that, or map the table again.",
        )
    if rows.model.recipe.roll_up:
        return _of_customers(rows, chosen, grid, layout)
    table = read_table(grid, layout, like=rows.model.recipe)
    found, changed = matched_rows(rows, chosen, table)
    source, places = table.source, np.searchsorted(table.source.rows, found)
    own = [
        SourceCells(name, cells.take(places), found, column_index(column.letter))
        for name, cells, column in zip(source.names, source.columns, table.columns, strict=True)
    ]
    return Extract(own, _results(rows, chosen), changed)


def _of_customers(rows: ListedRows, chosen: Indices, grid: Grid, layout: TableOptions) -> Extract:
    """One line each: what their lines agree on, such as the email, and their mapped figures."""
    recipe = rows.model.recipe
    assert recipe.roll_up
    columns = {fold(it.name): it for it in read_body(grid, layout, recipe, DecisionLog()).columns}
    key = recipe.roll_up.group_by
    ids, listed_ids = columns.get(fold(key)), rows.column(rows.recipes[0].name)
    if not listed_ids:
        message = f"The result’s Rows tab has lost its column {short(key)}. Map the table again."
        raise RefusalError("no_rows", message)
    if not ids:
        raise no_match(grid.title, f"It lacks the column {short(key)}")
    keys, customers = distinct(rows.keys(ids.cells, key))
    known, names = {it: at for at, it in enumerate(keys)}, taken(listed_ids, chosen).cells
    wanted = np.array([known.get(it, -1) if it else -1 for it in rows.keys(names, key)])
    if lost := [name for name, at in zip(names, wanted, strict=True) if at < 0]:
        cause = f"It lacks {len(lost):,} of the {counted(len(chosen), 'selected customer')}"
        raise no_match(grid.title, cause, lost)

    of_purchase = {fold(it) for it in recipe.roll_up.model_dump().values() if it} - {fold(key)}
    labels, figures = set(map(fold, rows.copies(labels=True))), rows.copies(labels=False)
    taken_over = {fold(name) for name in figures if name in FEATURES} | of_purchase
    own = []
    for name, column in columns.items():
        codes = raw_keys(column)
        is_own = name in labels or agreement(np.where(ids.blank, -1, customers), codes) >= MOST
        if is_own and name not in taken_over:
            lines = commonest_lines(customers, codes)[wanted]
            cells = column.cells.take(lines)
            own.append(SourceCells(column.name, cells, column.rows[lines], column.place))
    copied, dates = {fold(it.header) for it in own}, {it.name: it.holds for it in rows.recipes}
    added = [
        _styled(taken(column, chosen)._replace(header=name), is_date=dates[name] == "date")
        for name, column in figures.items()
        if fold(name) not in copied
    ]
    changed = _changed_customers(rows, chosen, grid, layout)
    return Extract(own, added + _results(rows, chosen), changed)


def _changed_customers(rows: ListedRows, chosen: Indices, grid: Grid, layout: TableOptions) -> int:
    """How many have lines that no longer roll up to their listed baskets and spend."""
    try:
        table = read_table(grid, layout, like=rows.model.recipe)
    except RefusalError as refusal:
        if refusal.code != "unknown_status":
            return len(chosen)
        counting = TableOptions.model_validate(refusal.alternatives[0].options).statuses
        layout = layout.model_copy(update={"statuses": counting})
        table = read_table(grid, layout, like=rows.model.recipe)
    key, figures = rows.recipes[0].name, rows.copies(labels=False)
    places = {it: at for at, it in enumerate(rows.keys(column_cells(table.columns[0]), key))}
    listed = rows.own_keys(key)
    found = np.array([places.get(listed[line], -1) for line in chosen.tolist()])
    is_same = found >= 0
    for column in table.columns:
        if column.name in _FROM_LINES & figures.keys() and column.values is not None:
            before = numbers(figures[column.name].cells)[chosen]
            is_same &= np.isclose(before, column.values[found], atol=0.005, equal_nan=True)
    return int(np.count_nonzero(~is_same))


def _styled(column: ListColumn, *, is_date: bool) -> ListColumn:
    pattern = "yyyy-mm-dd" if is_date else pattern_for(numbers(column.cells).astype(float))
    return column._replace(pattern=pattern, is_date=is_date)


def _segments(rows: ListedRows) -> Indices:
    """A line whose segment was cleared or spoilt has that of its unit."""
    return np.where(rows.segments > 0, rows.segments, rows.model.unit_segments[rows.units])


def _results(rows: ListedRows, chosen: Indices) -> list[ListColumn]:
    segments, names = _segments(rows)[chosen].tolist(), rows.model.segment_names
    columns = [
        ListColumn(SEGMENT, segments),
        ListColumn(SEGMENT_NAME, [names[segment - 1] for segment in segments]),
    ]
    if rows.model.guide and (predicted := rows.by_header.get(PREDICTED)):
        columns.append(predicted_column(numbers(predicted.cells)[chosen], rows.model.recipe))
    return columns
