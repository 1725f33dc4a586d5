"""An extract as a tab that is the user's own from the start."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

import numpy as np

from sheets_adapter import Box, NewTab, Picture, Style
from sheets_adapter.values import NumberFormat
from som_sheets.segments.extracting.columns import Extract, SourceCells
from som_sheets.segments.list_tabs import drawn_list
from som_sheets.segments.lists import Cell, ListColumn, free_headers

FormatAt = Callable[[int, int], NumberFormat | None]  # of a source cell, by row and column from 0

_CHECKBOX = {"TRUE": True, "FALSE": False}


def extract_tab(extract: Extract, format_at: FormatAt, known_rows: range) -> NewTab:
    """A cell outside `known_rows` gets the commonest number format of its column."""
    added = [column.header for column in extract.added]
    headers = free_headers([each.header for each in extract.own], added)
    formats = [_formats(each, format_at, known_rows) for each in extract.own]
    own = [
        ListColumn(header, _stored(each, of_cells))
        for header, each, of_cells in zip(headers, extract.own, formats, strict=True)
    ]
    picture, lines = drawn_list(own + extract.added)
    for place, of_cells in enumerate(formats):
        _apply(picture, place, of_cells)
    return NewTab(None, picture, gridlines=True, frozen_rows=1, table=lines)


def _formats(column: SourceCells, format_at: FormatAt, known: range) -> list[NumberFormat | None]:
    """Only numbers and dates have one; text needs none to stay text."""
    cells, rows = column.cells, (column.rows - 1).tolist()
    has_number = (~np.isnan(cells.numbers) | cells.is_stored_date).tolist()
    if not any(has_number):
        return [None] * len(rows)
    seen = (row for row, wanted in zip(rows, has_number, strict=True) if wanted and row in known)
    counts = Counter(format_at(row, column.place) for row in seen)
    counts = counts or Counter(filter(None, (format_at(row, column.place) for row in known)))
    usual = counts.most_common(1)[0][0] if counts else None
    return [
        format_at(row, column.place) if wanted and row in known else usual
        for row, wanted in zip(rows, has_number, strict=True)
    ]


def _stored(column: SourceCells, formats: Sequence[NumberFormat | None]) -> list[Cell]:
    """A date is its serial where its format comes along, and else the text that it shows."""
    cells = column.cells
    stored: list[Cell] = [_CHECKBOX.get(it, it) if isinstance(it, str) else it for it in cells]
    for at in np.flatnonzero(cells.is_stored_date).tolist():
        if cells.serials is not None and (found := formats[at]) and found.is_moment:
            stored[at] = float(cells.serials[at])
    return stored


def _apply(picture: Picture, place: int, formats: Sequence[NumberFormat | None]) -> None:
    for top, count, found in _runs(formats):
        if found:
            style = Style(number=found.pattern, number_type=found.type)
            picture.style(Box(1 + top, place, count, 1), style)


def _runs(formats: Sequence[NumberFormat | None]) -> Iterator[tuple[int, int, NumberFormat | None]]:
    top = 0
    for found, alike in groupby(formats):
        yield top, (count := len(list(alike))), found
        top += count
