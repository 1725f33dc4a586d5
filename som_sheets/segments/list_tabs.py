"""The Rows and Left out tabs: lists with a frozen header and a filter."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import overload

from sheets_adapter import Box, NewTab, Picture, Style, Value
from som_sheets.segments.lists import (
    GROUP,
    PREDICTED,
    PREVIOUS,
    RESULT_HEADERS,
    SEGMENT_NAME,
    SOURCE_ROW,
    ListColumn,
    left_out_list,
    rows_list,
    sampled,
)
from som_sheets.segments.model import Model
from som_sheets.segments.result import Placement
from som_sheets.segments.titles import LEFT_OUT, ROWS
from som_sheets.tables.model import Table
from som_sheets.text import Font, listed_names

_MOST_DRAWN_LINES = 5000
_HEADER = Style(fill=0xF1F3F4, bold=True, valign="top", wrap="wrap")
_CENTRED = {SOURCE_ROW, *RESULT_HEADERS, GROUP, PREDICTED, PREVIOUS} - {SEGMENT_NAME}
_WIDEST = 420

_Line = Sequence[Value]


def list_tabs(
    table: Table, placement: Placement, model: Model, notes: Sequence[str] = ()
) -> list[NewTab]:
    """`notes` go on the first header of Rows. Left out is made only if it has lines."""
    columns, omitted = rows_list(table, placement, model)
    if omitted:
        names = listed_names(omitted)
        notes = [*notes, f"To keep this long list quick to write, it leaves out {names}."]
    picture, lines = drawn_list(columns)
    if notes:
        picture.block(0, 0, notes=[["\n\n".join(notes)]])
    rows = NewTab("rows", picture, ROWS, gridlines=True, frozen_rows=1, table=lines)
    return [rows, _left_out(table)] if any(len(each.rows) for each in table.left_out) else [rows]


def _left_out(table: Table) -> NewTab:
    picture, lines = drawn_list(left_out_list(table))
    if len(lines) <= _MOST_DRAWN_LINES:  # As part of the drawing, it costs no request of its own.
        picture.block(0, 0, list(lines))
        lines = []
    return NewTab("left-out", picture, LEFT_OUT, gridlines=True, frozen_rows=1, table=lines)


def drawn_list(columns: Sequence[ListColumn]) -> tuple[Picture, Sequence[_Line]]:
    """The list's look, and its lines."""
    count = len(columns[0].cells)
    picture = Picture(filter=Box(0, 0, count + 1, len(columns)))
    picture.style(Box(0, 0, 1, len(columns)), _HEADER)
    picture.size_rows(0, 1, 54)  # two lines, and the filter's button below them
    looks = ((_width(it), it.header in _CENTRED, it.pattern) for it in columns)
    left = 0
    for (width, is_centred, pattern), alike in groupby(looks):  # few requests for a wide table
        span = len(list(alike))
        picture.size_columns(left, span, width)
        if is_centred:
            picture.style(Box(0, left, count + 1, span), Style(align="center"))
        if pattern:
            picture.style(Box(1, left, count, span), Style(number=pattern))
        left += span
    return picture, _Lines(columns)


@dataclass(frozen=True)
class _Lines(Sequence[_Line]):
    """The header and the lines, made on demand: all at once they take more room than the cells."""

    columns: Sequence[ListColumn]

    def __len__(self) -> int:
        return 1 + len(self.columns[0].cells)

    def __iter__(self) -> Iterator[_Line]:
        return iter(self[:])

    @overload
    def __getitem__(self, at: int) -> _Line: ...
    @overload
    def __getitem__(self, at: slice) -> list[_Line]: ...
    def __getitem__(self, at: int | slice) -> _Line | list[_Line]:
        if isinstance(at, int):
            return self[at : at + 1 or None][0]
        start, stop, step = at.indices(len(self))
        if start >= stop:
            return []
        header = [] if start else [[column.header for column in self.columns]]
        below = slice((start or step) - 1, stop - 1, step)
        return [*header, *zip(*(column.cells[below] for column in self.columns), strict=True)]


def _width(column: ListColumn) -> int:
    longest = max((len(cell) for cell in sampled(column.cells) if isinstance(cell, str)), default=9)
    if column.header in _CENTRED:  # Narrow, so that the last of them is on the first screen.
        return 7 * max(map(len, column.header.split())) + 22
    if column.header == SEGMENT_NAME:
        names = map(str, set(column.cells))
        return min(_WIDEST, round(max(map(Font().width, [SEGMENT_NAME, *names]))) + 16)
    return min(_WIDEST, max(7 * longest + 16, 7 * min(len(column.header), 30) + 30))
