"""The Rows tab, and the list of rows that were left out."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sheets_adapter import Box, NewTab, Picture, Style, Value
from som_core import Lattice
from som_sheets.drawing.layout import Layout
from som_sheets.segments.decisions import listing
from som_sheets.segments.result import Placement
from som_sheets.segments.rows import labels
from som_sheets.tables.model import Column, Table
from som_sheets.tables.words import fold

SOURCE_ROW = "Source row"
RESULT_HEADERS = ("Segment", "Segment name", "Unit row", "Unit column", "Distance", "Unusual")

_MOST_CELLS = 4_500_000  # leaves room in one spreadsheet for the largest table that is read
_MOST_BYTES = 13_000_000  # seven requests; only a list's first label may go beyond
_RESULT_BYTES = 30  # of a line, without its labels and its segment's name
_MOST_COPIED_CELLS = 20_000
_KEY_COLUMNS = 3
_MOST_DRAWN_LINES = 5000
_HEADER = Style(fill=0xF1F3F4, bold=True, valign="middle", wrap="clip")
_CENTRED = {SOURCE_ROW, *RESULT_HEADERS} - {"Segment name"}
_WIDEST = 420


class Listed(NamedTuple):
    header: str
    cells: Sequence[Value]
    pattern: str | None = None


def rows_tabs(
    table: Table, lattice: Lattice, placement: Placement, names: Sequence[str], note: str = ""
) -> list[NewTab]:
    """`note` goes on the first header."""
    layout = Layout(lattice)
    unit_rows, unit_columns = (layout.cells // (1, layout.span) + 1)[placement.winners].T
    results = [
        placement.segments.tolist(),
        np.array(["", *names], object)[placement.segments].tolist(),
        unit_rows.tolist(),
        unit_columns.tolist(),
        placement.distances.round(2).tolist(),
        np.array(["no", "yes"], object)[placement.unusual.astype(np.intp)].tolist(),
    ]
    room = max(1, _MOST_CELLS // len(table.source_rows) - 1 - len(results))
    keys = _keys(table, room, _RESULT_BYTES + _bytes_each(results[1]))
    if others := [column.name for column in labels(table) if column not in keys]:
        note += f"\n\nTo keep this long list quick to write, it leaves out {listing(others)}."
    columns = [
        Listed(SOURCE_ROW, table.source_rows.tolist()),
        *map(_copied, keys),
        *(
            Listed(header, cells, "0.00" if header == "Distance" else None)
            for header, cells in zip(RESULT_HEADERS, results, strict=True)
        ),
        *map(_copied, _carried(table, room)),
    ]
    picture, lines = _list(columns)
    if note:
        picture.block(0, 0, notes=[[note.strip()]])
    rows = NewTab("rows", picture, "Rows", gridlines=True, frozen_rows=1, table=lines)
    return [rows, *_left_out(table)]


def _keys(table: Table, room: int, used: float) -> list[Column]:
    """The labels that fit, in the table's order. Short ones that tell rows apart fit first."""

    def cost(column: Column) -> tuple[bool, float]:
        some = _some(column.cells)
        return len(set(some)) < len(some), _bytes_each(column.cells)

    kept: list[Column] = []
    for column in sorted(labels(table), key=cost)[:room]:
        used += _bytes_each(column.cells)
        if not kept or used * len(table.source_rows) <= _MOST_BYTES:
            kept.append(column)
    return [column for column in labels(table) if column in kept]


def _some(cells: Sequence[Value]) -> Sequence[Value]:
    return cells[:: max(1, len(cells) // 500)]


def _bytes_each(cells: Sequence[Value]) -> float:
    return float(np.mean([len(f'"{cell}",'.encode(errors="replace")) for cell in _some(cells)]))


def _carried(table: Table, room: int) -> list[Column]:
    """Source rows may move, so a row must be known by more than its number.

    A long list stays quick to write: it repeats only the labels or, without one, a few values.
    """
    shown = [column for column in table.columns if column.role not in ("label", "ignore")]
    if table.reconciliation or len(shown) * len(table.source_rows) <= _MOST_COPIED_CELLS:
        return shown
    if labels(table):
        return []
    return sorted(shown, key=lambda column: column.holds == "category")[: min(room, _KEY_COLUMNS)]


def _copied(column: Column) -> Listed:
    ours = fold(column.name) in map(fold, (SOURCE_ROW, *RESULT_HEADERS))
    pattern = column.pattern or ("yyyy-mm-dd" if column.holds == "date" else None)
    return Listed(column.name + " (source)" * ours, _cells(column), pattern)


def _cells(column: Column) -> Sequence[Value]:
    if column.values is not None:
        cells: list[Value] = column.values.tolist()
        return cells
    if column.ticks is not None:
        levels = np.array(column.levels, object)
        return [", ".join(levels[ticked]) or None for ticked in column.ticks]
    if column.codes is not None:
        return list(np.array([*column.levels, None], object)[column.codes])
    return column.cells


def _left_out(table: Table) -> Iterator[NewTab]:
    pairs = sorted((row, group.reason) for group in table.left_out for row in group.rows.tolist())
    if not pairs:
        return
    rows, reasons = zip(*pairs, strict=True)
    picture, lines = _list([Listed(SOURCE_ROW, rows), Listed("Reason", reasons)])
    if len(lines) <= _MOST_DRAWN_LINES:  # As part of the drawing, it costs no request of its own.
        picture.block(0, 0, lines)
        lines = []
    yield NewTab("left-out", picture, "Left out", gridlines=True, frozen_rows=1, table=lines)


def _list(columns: Sequence[Listed]) -> tuple[Picture, list[Sequence[Value]]]:
    """The look of a list with a header and a filter, and its lines."""
    count = len(columns[0].cells)
    picture = Picture(filter=Box(0, 0, count + 1, len(columns)))
    picture.style(Box(0, 0, 1, len(columns)), _HEADER)
    picture.size_rows(0, 1, 28)
    for index, column in enumerate(columns):
        picture.size_columns(index, 1, _width(column))
        if column.header in _CENTRED:
            picture.style(Box(0, index, count + 1, 1), Style(align="center"))
        if column.pattern:
            picture.style(Box(1, index, count, 1), Style(number=column.pattern))
    header = [column.header for column in columns]
    return picture, [header, *zip(*(column.cells for column in columns), strict=True)]


def _width(column: Listed) -> int:
    some = _some(column.cells)
    longest = max((len(cell) for cell in some if isinstance(cell, str)), default=9)
    # The filter's button covers the end of a header.
    return min(_WIDEST, max(7 * longest + 16, 7 * min(len(column.header), 30) + 52))
