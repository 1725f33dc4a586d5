"""An extract as a tab that is the user's own from the start."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from sheets_adapter import Box, NewTab, Picture, Style
from sheets_adapter.values import NumberFormat
from som_core.arrays import Flags, Indices
from som_sheets.segments.extracting.columns import Extract, SourceCells
from som_sheets.segments.list_tabs import drawn_list
from som_sheets.segments.lists import Cell, ListColumn, free_headers

Formats = Sequence[NumberFormat | None]

_CHECKBOX = {"TRUE": True, "FALSE": False}
_BAND_CELLS = 500_000  # whose formats one request reads: about 40 MB


def extract_tab(extract: Extract, read_formats: Callable[[Box], Sequence[Formats]]) -> NewTab:
    """`read_formats` gives the rows of a box of the source."""
    added = [column.header for column in extract.added]
    headers = free_headers([each.header for each in extract.own], added)
    formats, codes = _formats(extract.own, read_formats)
    is_moment = np.array([bool(each and each.is_moment) for each in formats])
    own = [
        ListColumn(header, _stored(each, is_moment[of_cells]))
        for header, each, of_cells in zip(headers, extract.own, codes, strict=True)
    ]
    picture, lines = drawn_list(own + extract.added)
    for place, (each, of_cells) in enumerate(zip(extract.own, codes, strict=True)):
        _apply(picture, place, _has_number(each), of_cells, formats)
    return NewTab(None, picture, gridlines=True, frozen_rows=1, table=lines)


def _has_number(column: SourceCells) -> Flags:
    """Only numbers and dates need their format; text needs none to stay text."""
    return ~np.isnan(column.cells.numbers) | column.cells.is_stored_date


def _formats(
    columns: Sequence[SourceCells], read: Callable[[Box], Sequence[Formats]]
) -> tuple[Formats, list[Indices]]:
    """The distinct formats, and for each column its cells' places among them."""
    known: dict[NumberFormat | None, int] = {None: 0}
    codes = [np.zeros(len(each.rows), np.intp) for each in columns]
    numeric = [pair for pair in zip(columns, codes, strict=True) if _has_number(pair[0]).any()]
    for box in _bands([each for each, _ in numeric]):
        found = read(box)
        for each, own in numeric:
            inside = np.flatnonzero((each.rows > box.row) & (each.rows <= box.end_row))
            rows, at = (each.rows[inside] - 1 - box.row).tolist(), each.place - box.column
            own[inside] = [known.setdefault(found[row][at], len(known)) for row in rows]
    return list(known), codes


def _bands(columns: Sequence[SourceCells]) -> Iterator[Box]:
    """Boxes that hold all the columns' cells."""
    if not columns:
        return
    left, width = columns[0].place, columns[-1].place + 1 - columns[0].place
    rows = np.unique(np.concatenate([each.rows for each in columns])) - 1
    while len(rows):
        inside, rows = np.split(rows, [rows.searchsorted(rows[0] + _BAND_CELLS // width)])
        yield Box(int(inside[0]), left, int(inside[-1] - inside[0]) + 1, width)


def _stored(column: SourceCells, is_moment: Flags) -> Sequence[Cell]:
    """A date is its serial where its format comes along, and else the text that it shows."""
    cells = column.cells
    if cells.serials is not None:
        cells = cells.with_numbers(np.where(is_moment, cells.serials, np.nan))
    if not np.isin(cells.texts.strings, list(_CHECKBOX)).any():
        return cells
    return [_CHECKBOX.get(it, it) if isinstance(it, str) else it for it in cells]


def _apply(
    picture: Picture, place: int, has_number: Flags, codes: Indices, formats: Formats
) -> None:
    """One request for each run of a format. Texts and blanks do not end a run."""
    lines = np.flatnonzero(has_number)
    tops = lines[np.diff(codes[lines], prepend=-1) != 0].tolist()
    for top, end in pairwise([*tops, len(codes)]):
        if found := formats[codes[top]]:
            style = Style(number=found.pattern, number_type=found.type)
            picture.style(Box(1 + top, place, end - top, 1), style)
