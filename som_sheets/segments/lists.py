"""What the lists of rows hold, for a tab, a csv file or a DataFrame."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from som_core.arrays import Floats, Indices
from som_sheets.segments.model import Model
from som_sheets.segments.result import Placement
from som_sheets.segments.rows import labels
from som_sheets.segments.titles import LEFT_OUT
from som_sheets.tables.model import Column, Table
from som_sheets.tables.recipe import TableRecipe
from som_sheets.tables.values.numbers import pattern_for
from som_sheets.tables.words import fold

SOURCE_ROW = "Source row"
SEGMENT, SEGMENT_NAME, DISTANCE = "Segment", "Segment name", "Distance"
UNIT_ROW, UNIT_COLUMN, UNUSUAL = "Unit row", "Unit column", "Unusual"
RESULT_HEADERS = (SEGMENT, SEGMENT_NAME, UNIT_ROW, UNIT_COLUMN, DISTANCE, UNUSUAL)
GROUP, PREDICTED, REASON = "Group", "Predicted", "Reason"
PREVIOUS, SOURCE_TABLE = "Previous segment", "Source table"

_MOST_CELLS = 4_500_000  # leaves room in one spreadsheet for the largest table that is read
_MOST_BYTES = 13_000_000  # seven requests
_MOST_BYTES_WITH_ONE_LABEL = 60_000_000  # 500,000 keys of 50 characters; more is prose
_RESULT_BYTES = 32  # of a line, without its labels and its segment's name
_MOST_COPIED_CELLS, _MOST_COPIED_COLUMNS = 500_000, 16_000  # An xlsx has 16,384 columns.
_MOST_COPIED_BYTES, _MOST_PROSE_BYTES = 12_000_000, 1_500_000
_PROSE = 100  # bytes in a cell, on average
_PREDICTED_DIGITS = 6  # significant ones, of a number
_KEY_COLUMNS = 3
_SAMPLED_CELLS = 500

Cell = str | float | int | bool | None  # None, "" and NaN are blank.


class ListColumn(NamedTuple):
    header: str
    cells: Sequence[Cell]
    pattern: str | None = None  # for its numbers
    is_date: bool = False  # Its numbers are days since 1899-12-30.
    is_real: bool = False  # Its numbers are no integers, even where they happen to be whole.


class RowsList(NamedTuple):
    columns: list[ListColumn]
    omitted: list[str]  # labels and values that are too long to write for so many rows


def _result_columns(placement: Placement, model: Model) -> list[ListColumn]:
    unit_rows, unit_columns = unit_places(model)[placement.winners].T
    cells = [
        placement.segments.tolist(),
        np.array(["", *model.segment_names], object)[placement.segments].tolist(),
        unit_rows.tolist(),
        unit_columns.tolist(),
        placement.distances.round(2).tolist(),
        np.array(["no", "yes"], object)[placement.unusual.astype(np.intp)].tolist(),
    ]
    columns = [
        it._replace(pattern="0.00", is_real=True) if it.header == DISTANCE else it
        for it in map(ListColumn, RESULT_HEADERS, cells)
    ]
    if placement.predicted is not None:
        columns.append(predicted_column(placement.predicted, model.recipe))
    return columns


def _last_columns(placement: Placement, model: Model) -> list[ListColumn]:
    """They come last in a list, since formulas count on the places of the other columns."""
    columns = [ListColumn(GROUP, model.groups_of_units[placement.winners].tolist())]
    if placement.previous is not None:
        columns.append(ListColumn(PREVIOUS, [it or None for it in placement.previous.tolist()]))
    return columns


def row_numbers(table: Table, rows: Indices) -> list[ListColumn]:
    """Each row's number in its own table and, if a history was added, that table's title."""
    if not table.added:
        return [ListColumn(SOURCE_ROW, rows.tolist())]
    titles, offsets = zip((table.title, 0), *table.added, strict=True)
    places = np.searchsorted(offsets, rows) - 1
    return [
        ListColumn(SOURCE_ROW, (rows - np.array(offsets)[places]).tolist()),
        ListColumn(SOURCE_TABLE, np.array(titles, object)[places].tolist()),
    ]


def predicted_column(predicted: Floats, recipe: TableRecipe) -> ListColumn:
    known = {each.name: each for each in recipe.rolled_columns + recipe.columns}
    outcome = known[recipe.outcome or ""]
    if outcome.holds == "category":
        return ListColumn(PREDICTED, predicted.round(4).tolist(), "0.0%", is_real=True)
    magnitudes = np.floor(np.log10(np.maximum(np.abs(predicted), 1e-15)))
    scales = 10 ** np.maximum(_PREDICTED_DIGITS - 1 - magnitudes, 0)
    values = np.round(predicted * scales) / scales
    return ListColumn(PREDICTED, values.tolist(), pattern_for(values, outcome.unit), is_real=True)


def earlier_results(columns: Sequence[Column]) -> list[Column]:
    """The result columns in a copy of a Rows tab or a saved csv, known only by their headers."""
    ours = [it for it in columns if it.name in (SOURCE_ROW, *RESULT_HEADERS)]
    if len(ours) <= len(RESULT_HEADERS) / 2:
        return []
    later = columns[columns.index(ours[-1]) :]  # Before them, a Group is the source's own.
    return ours + [it for it in later if it.name in (GROUP, PREDICTED, PREVIOUS)]


def unit_places(model: Model) -> Indices:
    """(n_units, 2): each unit's row and column from 1. An offset of half a unit does not count."""
    return np.floor(model.shape.lattice.positions).astype(np.intp) + 1


def rows_list(table: Table, placement: Placement, model: Model) -> RowsList:
    numbers, *titles = row_numbers(table, table.source_rows)
    results, last = _result_columns(placement, model), _last_columns(placement, model) + titles
    room = max(1, _MOST_CELLS // len(table.source_rows) - 1 - len(results) - len(last))
    keys = _keys(table, room, _RESULT_BYTES + _bytes_each(results[1].cells))
    wanted = _wanted_values(table, room - len(keys), bool(keys))
    carried = _within_bytes(wanted, len(table.source_rows))
    ours = [SOURCE_ROW, *(column.header for column in results + last)]
    headers = free_headers([each.name for each in keys + carried], ours)
    copied = list(map(_copied, headers, keys + carried))
    kept = {*keys, *carried}
    return RowsList(
        [numbers, *copied[: len(keys)], *results, *copied[len(keys) :], *last],
        [column.name for column in labels(table) + wanted if column not in kept],
    )


def left_out_list(table: Table) -> list[ListColumn]:
    """Each row's number, its label if the source has one, and the reason."""
    reasons = left_out_reasons(table)
    rows = sorted(reasons)
    numbers, *titles = row_numbers(table, np.array(rows, np.intp))
    columns = [numbers, ListColumn(REASON, [reasons[row] for row in rows]), *titles]
    if (source := table.source).label is not None:
        (header,) = free_headers([source.names[source.label]], [it.header for it in columns])
        columns.insert(1, ListColumn(header, source.labels(np.array(rows, np.intp))))
    return columns


def left_out_reasons(table: Table) -> dict[int, str]:
    """By the source's row number."""
    return {row: group.reason for group in table.left_out for row in group.rows.tolist()}


def source_row_results(table: Table, placement: Placement, model: Model) -> list[ListColumn]:
    """For every row that was read: its result or its customer's, and why it was left out."""
    source, columns = table.source, _result_columns(placement, model)
    last = _last_columns(placement, model)
    reasons = left_out_reasons(table)
    if not reasons and len(source.rows) == len(table.source_rows):
        return [*columns, ListColumn(LEFT_OUT, [None] * len(source.rows)), *last]
    members = table.members()

    def spread(column: ListColumn) -> ListColumn:
        return column._replace(cells=np.array([*column.cells, None], object)[members].tolist())

    # A customer who is left out is listed by the first line alone.
    own, leading = source.rows.tolist(), np.where(members < 0, source.leading_rows, 0).tolist()
    why = [reasons.get(row) or reasons.get(first) for row, first in zip(own, leading, strict=True)]
    return [*map(spread, columns), ListColumn(LEFT_OUT, why), *map(spread, last)]


def free_headers(headers: Sequence[str], ours: Collection[str]) -> list[str]:
    """The source's headers, with "(source)" after any that one of ours has too."""
    reserved = set(map(fold, ours))
    taken = reserved | set(map(fold, headers))
    free = []
    for header in headers:
        if fold(header) in reserved:
            while fold(header) in taken:
                header += " (source)"
            taken.add(fold(header))
        free.append(header)
    return free


def sampled(cells: Sequence[Cell]) -> Sequence[Cell]:
    return cells[:: max(1, len(cells) // _SAMPLED_CELLS)]


def _keys(table: Table, room: int, used: float) -> list[Column]:
    """The labels that fit, in the table's order. Short ones that tell rows apart fit first."""

    def cost(column: Column) -> tuple[bool, float]:
        some = sampled(column.cells)
        return len(set(some)) < len(some), _bytes_each(column.cells)

    kept: set[Column] = set()
    for column in sorted(labels(table), key=cost)[:room]:
        used += _bytes_each(column.cells)
        if used * len(table.source_rows) <= (_MOST_BYTES if kept else _MOST_BYTES_WITH_ONE_LABEL):
            kept.add(column)
    return [column for column in labels(table) if column in kept]


def _bytes_each(cells: Sequence[Cell]) -> float:
    return float(np.mean([len(f'"{cell}",'.encode(errors="replace")) for cell in sampled(cells)]))


def _wanted_values(table: Table, room: int, has_key: bool) -> list[Column]:
    """The used columns, led by the outcome, so that it stands beside its prediction.

    A long list stays quick to write: it repeats only the outcome and the labels. Source rows may
    move, so without a label a row is known by a few values.
    """
    shown = [column for column in table.columns if column.role not in ("label", "ignore")]
    shown.sort(key=lambda column: not column.is_outcome)
    cells = len(shown) * len(table.source_rows)
    fits = cells <= _MOST_COPIED_CELLS and len(shown) <= min(room, _MOST_COPIED_COLUMNS)
    if table.reconciliation or fits:
        return shown
    brief = [it for it in shown if not (has_key or it.is_outcome) and _text_bytes(it) <= _PROSE]
    brief.sort(key=lambda column: column.holds == "category")
    return [*(it for it in shown if it.is_outcome), *brief[:_KEY_COLUMNS]][: max(room, not has_key)]


def _within_bytes(columns: list[Column], n_rows: int) -> list[Column]:
    """Without the categories that take most room, where their text would be slow to write."""
    sizes = {it: len(it.name) + n_rows * _text_bytes(it) for it in columns}
    kept, used, prose = set(), 0.0, 0.0
    for column in sorted(columns, key=lambda it: (not it.is_outcome, sizes[it])):
        used += sizes[column]
        prose += sizes[column] * (_text_bytes(column) > _PROSE)
        if not column.levels or (used <= _MOST_COPIED_BYTES and prose <= _MOST_PROSE_BYTES):
            kept.add(column)
    return [column for column in columns if column in kept]


def _text_bytes(column: Column) -> float:
    """In bytes, of a cell on average; 0 for numbers."""
    if column.codes is None:
        return 0
    lengths = np.array([*(len(level.encode(errors="replace")) for level in column.levels), 0])
    ticked = lengths[column.codes] if column.ticks is None else column.ticks @ lengths[:-1]
    return float(ticked.mean())


def _copied(header: str, column: Column) -> ListColumn:
    is_date = column.holds == "date"
    pattern = column.pattern or ("yyyy-mm-dd" if is_date else None)
    return ListColumn(header, column_cells(column), pattern, is_date)


def column_cells(column: Column) -> Sequence[Cell]:
    if column.values is not None:
        cells: list[Cell] = column.values.tolist()
        return cells
    if column.ticks is not None:
        levels = np.array(column.levels, object)
        return [", ".join(levels[ticked]) or None for ticked in column.ticks]
    if column.codes is not None:
        return list(np.array([*column.levels, None], object)[column.codes])
    return column.cells
