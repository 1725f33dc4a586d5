"""What the lists of rows hold, for a tab, a csv file or a DataFrame."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from som_core.arrays import Indices
from som_sheets.segments.model import Model
from som_sheets.segments.result import Placement
from som_sheets.segments.rows import labels
from som_sheets.segments.titles import LEFT_OUT
from som_sheets.tables.model import Column, Table
from som_sheets.tables.words import fold

SOURCE_ROW = "Source row"
SEGMENT, SEGMENT_NAME, DISTANCE = "Segment", "Segment name", "Distance"
RESULT_HEADERS = (SEGMENT, SEGMENT_NAME, "Unit row", "Unit column", DISTANCE, "Unusual")
REASON, SHARE = "Reason", "Share"

_MOST_CELLS = 4_500_000  # leaves room in one spreadsheet for the largest table that is read
_MOST_BYTES = 13_000_000  # seven requests
_MOST_BYTES_WITH_ONE_LABEL = 60_000_000  # 500,000 keys of 50 characters; more is prose
_RESULT_BYTES = 30  # of a line, without its labels and its segment's name
_MOST_COPIED_CELLS, _MOST_COPIED_TEXT = 20_000, 1_500_000  # the text in characters
_LONGEST_KEY_LEVEL = 100  # characters, on average
_KEY_COLUMNS = 3
_SAMPLED_CELLS = 500

Cell = str | float | int | bool | None  # None, "" and NaN are blank.


class ListColumn(NamedTuple):
    header: str
    cells: Sequence[Cell]
    pattern: str | None = None  # for its numbers
    is_date: bool = False  # Its numbers are days since 1899-12-30.


class RowsList(NamedTuple):
    columns: list[ListColumn]
    omitted_labels: list[str]  # too long to write for so many rows


def result_columns(placement: Placement, model: Model) -> list[ListColumn]:
    unit_rows, unit_columns = _unit_places(model)[placement.winners].T
    cells = [
        placement.segments.tolist(),
        np.array(["", *model.segment_names], object)[placement.segments].tolist(),
        unit_rows.tolist(),
        unit_columns.tolist(),
        placement.distances.round(2).tolist(),
        np.array(["no", "yes"], object)[placement.unusual.astype(np.intp)].tolist(),
    ]
    patterns = None, None, None, None, "0.00", None
    return list(map(ListColumn, RESULT_HEADERS, cells, patterns))


def _unit_places(model: Model) -> Indices:
    """(n_units, 2): each unit's row and column from 1. An offset of half a unit does not count."""
    return np.floor(model.shape.lattice.positions).astype(np.intp) + 1


def rows_list(table: Table, placement: Placement, model: Model) -> RowsList:
    results = result_columns(placement, model)
    room = max(1, _MOST_CELLS // len(table.source_rows) - 1 - len(results))
    keys = _keys(table, room, _RESULT_BYTES + _bytes_each(results[1].cells))
    carried = _carried(table, room, bool(keys))
    headers = free_headers([each.name for each in keys + carried], (SOURCE_ROW, *RESULT_HEADERS))
    copied = list(map(_copied, headers, keys + carried))
    numbers = ListColumn(SOURCE_ROW, table.source_rows.tolist())
    return RowsList(
        [numbers, *copied[: len(keys)], *results, *copied[len(keys) :]],
        [column.name for column in labels(table) if column not in keys],
    )


def left_out_list(table: Table) -> list[ListColumn]:
    """Each row's number, its label if the source has one, and the reason."""
    reasons = left_out_reasons(table)
    rows = sorted(reasons)
    columns = [ListColumn(SOURCE_ROW, rows), ListColumn(REASON, [reasons[row] for row in rows])]
    if (source := table.source).label is not None:
        (header,) = free_headers([source.names[source.label]], (SOURCE_ROW, REASON))
        columns.insert(1, ListColumn(header, source.labels(np.array(rows, np.intp))))
    return columns


def left_out_reasons(table: Table) -> dict[int, str]:
    """By the source's row number."""
    return {row: group.reason for group in table.left_out for row in group.rows.tolist()}


def source_row_results(table: Table, placement: Placement, model: Model) -> list[ListColumn]:
    """For every row that was read: its result or its customer's, and why it was left out."""
    source, columns = table.source, result_columns(placement, model)
    reasons = left_out_reasons(table)
    if not reasons and len(source.rows) == len(table.source_rows):
        return [*columns, ListColumn(LEFT_OUT, [None] * len(source.rows))]
    members = table.members()
    columns = [
        column._replace(cells=np.array([*column.cells, None], object)[members].tolist())
        for column in columns
    ]
    # A customer who is left out is listed by the first line alone.
    own, leading = source.rows.tolist(), np.where(members < 0, source.leading_rows, 0).tolist()
    why = [reasons.get(row) or reasons.get(first) for row, first in zip(own, leading, strict=True)]
    return [*columns, ListColumn(LEFT_OUT, why)]


def segments_list(names: Sequence[str], sizes: Sequence[int] | None) -> list[ListColumn]:
    """`sizes` is None where the rows are not known."""
    columns = [ListColumn(SEGMENT, range(1, len(names) + 1)), ListColumn(SEGMENT_NAME, names)]
    if sizes is not None:
        shares = [size / max(1, sum(sizes)) for size in sizes]
        columns += [ListColumn("Rows", sizes), ListColumn(SHARE, shares)]
    return columns


def segment_sizes(segments: Sequence[Cell], count: int) -> list[int]:
    sizes = Counter(segments)
    return [sizes[segment] for segment in range(1, count + 1)]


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


def _carried(table: Table, room: int, has_key: bool) -> list[Column]:
    """Source rows may move, so a row must be known by more than its number.

    A long list stays quick to write: it repeats only the labels or, without one, a few values.
    """
    shown = [column for column in table.columns if column.role not in ("label", "ignore")]
    n_rows = len(table.source_rows)
    if table.reconciliation or (
        len(shown) * n_rows <= _MOST_COPIED_CELLS
        and sum(len(each.name) + n_rows * _level_length(each) for each in shown)
        <= _MOST_COPIED_TEXT
    ):
        return shown
    if has_key:
        return []
    brief = [column for column in shown if _level_length(column) <= _LONGEST_KEY_LEVEL]
    return sorted(brief, key=lambda column: column.holds == "category")[: min(room, _KEY_COLUMNS)]


def _level_length(column: Column) -> float:
    return sum(map(len, column.levels)) / max(1, len(column.levels))


def _copied(header: str, column: Column) -> ListColumn:
    is_date = column.holds == "date"
    pattern = column.pattern or ("yyyy-mm-dd" if is_date else None)
    return ListColumn(header, _cells(column), pattern, is_date)


def _cells(column: Column) -> Sequence[Cell]:
    if column.values is not None:
        cells: list[Cell] = column.values.tolist()
        return cells
    if column.ticks is not None:
        levels = np.array(column.levels, object)
        return [", ".join(levels[ticked]) or None for ticked in column.ticks]
    if column.codes is not None:
        return list(np.array([*column.levels, None], object)[column.codes])
    return column.cells
