"""A spreadsheet's tabs as grids.

It takes a request for the tabs, one for the values, and one to confirm that the tabs are as
listed. Dates, a filter and a grid past the limits take one more each, and each further band two.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, islice, repeat
from typing import NamedTuple

import numpy as np

from sheets_adapter import Box, Spreadsheet, Tab
from sheets_adapter.bands import BandedColumn, read_in_bands
from sheets_adapter.errors import stale_read
from sheets_adapter.values import Part, Stored, read_filtered_rows
from som_sheets.errors import RefusalError
from som_sheets.jobs.run import Run
from som_sheets.service.schemas import TableRequest
from som_sheets.tables import limits
from som_sheets.tables.grid import Grid
from som_sheets.tables.ranges import Range, select, title_in
from som_sheets.tables.values.cells import Cells
from som_sheets.tables.values.forms import WORD
from som_sheets.tables.values.texts import LONGEST_VALUE

MAX_TEXT_BYTES = 60_000_000  # With this much, the service still needs under 900 MB.
_NUMBER_BYTES = 25  # the most that JSON spends on a cell besides its text
_NEAR = 2000  # rows: of a longer stretch above a selection, only the top is read
_MARGIN = 100  # rows for titles, headers and notes
_PROBES = 12
_MOST_RANGES = 12  # that an address has room for
_DATE_SHARE = 0.2  # of a column's texts, for it to be read again as serials
_SAMPLE, _WITNESS_ROWS = 100, 500

_Block = Iterable[list[Stored]]  # its columns


class _Selection(NamedTuple):
    tab: Tab
    box: Box
    boxes: list[Box]  # that are read: the selection and the rows above it, where its header may be


def read_grid(run: Run, request: TableRequest) -> Grid:
    return read_grids(run, [request])[0]


def read_grids(run: Run, requests: Sequence[TableRequest]) -> list[Grid]:
    """Together, in as many requests as one takes. The limit on text holds for them all."""
    sheet, selections = run.sheet, [_selection(run, request) for request in requests]
    tabs = [each.tab for each in selections]
    _check_sizes(sheet, selections)
    # Where a filter chooses the rows, it is read on both sides of them, to notice a sort.
    chooses = any(request.visible_only for request in requests)
    hidden_before = read_filtered_rows(sheet, tabs) if chooses else None
    parts = [[(each.tab, box) for box in each.boxes] for each in selections]
    grids = list(map(_grid, selections, _read(sheet, parts, serials=False)))

    dated = list(map(_date_columns, selections, grids))
    blocks = _read(sheet, [each.parts for each in dated], serials=True)
    grids = list(map(_with_serials, grids, dated, blocks))
    hidden = read_filtered_rows(sheet, tabs)
    if hidden_before not in (None, hidden):
        raise stale_read()
    return [
        replace(grid, filtered_rows=[row + 1 for row in hidden.get(tab.id, ())])
        for tab, grid in zip(tabs, grids, strict=True)
    ]


def _selection(run: Run, request: TableRequest) -> _Selection:
    tab = source_tab(run, request)
    top, left, bottom, right = select(request.range, Range(0, 0, tab.rows, tab.columns)).range
    box = Box(top, left, bottom - top, right - left)
    _check_places(request, box, run.sheet.as_first_listed(tab), tab)
    if top <= 2 * _NEAR:
        return _Selection(tab, box, [box._replace(row=0, rows=bottom)])
    first = max(0, min((request.header_row or 0) - 3, top - _NEAR))
    return _Selection(tab, box, [box._replace(row=first, rows=_NEAR), box])


def source_tab(run: Run, request: TableRequest) -> Tab:
    if title := title_in(request.range):
        request = request.model_copy(update={"tab": title})
    if not run.sheet.tabs:
        run.begin("reading")
        run.sheet.read_tabs(merges=True)
    theirs = (tab for tab in run.sheet.tabs if not tab.kind and not tab.hidden and tab.rows)
    tab = run.named_tab(request) or next(theirs, None)
    if tab is None or tab.kind or tab.abandoned_at:
        raise RefusalError(
            "result_as_input",
            "This tab is a result of SOM Sheets, so it cannot be mapped. Open the tab that holds "
            "your table and run the job again.",
        )
    if not tab.rows:
        raise RefusalError("no_table", "This tab has no cells. Open the tab that holds your table.")
    return tab


def _check_places(request: TableRequest, box: Box, before: Tab, now: Tab) -> None:
    """Once rows or columns have come or gone, the request's numbers may mean other cells."""
    names_rows = box.rows < now.rows or request.header_row or request.skip_rows or request.keep_rows
    names_columns = box.columns < now.columns
    if (names_rows and before.rows != now.rows) or (
        names_columns and before.columns != now.columns
    ):
        raise RefusalError(
            "changed",
            "Rows or columns were inserted or deleted while the table was being read. Check the "
            "range and the row numbers, and run the job again.",
            409,
        )


def _check_sizes(sheet: Spreadsheet, selections: Sequence[_Selection]) -> None:
    """A grid past the limits may be mostly empty. A few of its rows tell, in one small request."""
    parts = [[(each.tab, probe) for probe in _probes(each.box)] for each in selections]
    for each, own, blocks in zip(selections, parts, _read(sheet, parts, serials=True), strict=True):
        width = 0
        for (_, probe), block in zip(own, blocks, strict=True):
            if not (filled := sum(any(cell != "" for cell in column) for column in block)):
                break
            width = max(width, filled)
            limits.check_table(probe.end_row - each.box.row - _MARGIN - 1, width)


def _probes(box: Box) -> list[Box]:
    rows = box.rows - _MARGIN
    if rows <= limits.MAX_ROWS and rows * box.columns <= limits.MAX_CELLS:
        return []
    depths = {*np.linspace(0, box.rows - 1, _PROBES + 1)[1:].astype(int).tolist()}
    depths |= {limits.MAX_ROWS + _MARGIN + 1, limits.MAX_CELLS // box.columns + _MARGIN + 1}
    inside = (depth for depth in sorted(depths) if 2 <= depth < box.rows)
    return [box._replace(row=box.row + depth - 2, rows=3) for depth in inside]


def _read(
    sheet: Spreadsheet, tables: Sequence[Sequence[Part]], *, serials: bool
) -> list[list[_Block]]:
    """Each table's blocks. Columns are decoded on demand, so one is Python objects at a time."""
    parts = [part for table in tables for part in table]
    boxes = [box for _, box in parts]
    limit = f"{MAX_TEXT_BYTES // 10**6} MB"
    too_large = limits.too_large(f"The table holds more than the limit of {limit} of text.")
    cells = min(sum(box.rows * box.columns for box in boxes), limits.MAX_CELLS)
    most_bytes = MAX_TEXT_BYTES + _NUMBER_BYTES * cells
    blocks = read_in_bands(sheet, parts, serials=serials, most_bytes=most_bytes)
    if blocks is None:
        raise too_large
    is_large = sum(column.size for block in blocks for column in block) > MAX_TEXT_BYTES
    room = MAX_TEXT_BYTES

    def decoded(box: Box, block: list[BandedColumn]) -> _Block:
        nonlocal room
        block.reverse()
        while block:
            if block[-1].size - _NUMBER_BYTES * box.rows > room:
                raise too_large
            stored = block.pop().decode()  # which frees its JSON
            if is_large:
                room -= sum(len(cell.encode()) for cell in stored if type(cell) is str)
            if room < 0:
                raise too_large
            yield stored

    found = map(decoded, boxes, blocks)
    return [list(islice(found, len(table))) for table in tables]


def _grid(selection: _Selection, blocks: Sequence[_Block]) -> Grid:
    (tab, box, boxes), (*above, block) = selection, blocks
    if above:
        pairs = zip(chain(above[0], repeat([])), block, strict=False)
        block = ([*head, *[""] * (_NEAR - len(head)), *rest] for head, rest in pairs)
    columns = list(map(Cells.of, block))
    height = max(map(len, columns), default=0)
    rows = np.concatenate([np.arange(each.row, each.end_row) + 1 for each in boxes])[:height]
    merges = [Range(each.row, each.column, each.end_row, each.end_column) for each in tab.merges]
    whole = Range(0, 0, tab.rows, tab.columns)
    return Grid(tab.title, [it.padded(height) for it in columns], rows, box.column, whole, merges)


class _DateColumns(NamedTuple):
    start: int  # the selection's first row, in the grid
    chosen: list[int]
    witness: list[int]  # A column that is read twice shows whether the rows moved meanwhile.
    parts: list[Part]


def _date_columns(selection: _Selection, grid: Grid) -> _DateColumns:
    (tab, box, _), columns = selection, grid.columns
    start = int(np.searchsorted(grid.rows, box.row + 1))
    chosen = [at for at, cells in enumerate(columns) if _may_show_dates(cells)]
    if not chosen or not (height := len(grid.rows) - start):
        return _DateColumns(start, [], [], [])
    others = set(range(len(columns))) - set(chosen)
    head = slice(start, start + _WITNESS_ROWS)
    witness = sorted(others, key=lambda at: len(set(columns[at][head])))[-1:]
    places = np.array(sorted(chosen + witness))
    gaps = np.flatnonzero(np.diff(places) > 1) + 1
    spans = np.split(places, gaps) if len(gaps) < _MOST_RANGES else [places]
    boxes = [Box(box.row, box.column + int(it[0]), height, int(it[-1] - it[0]) + 1) for it in spans]
    return _DateColumns(start, chosen, witness, [(tab, each) for each in boxes])


def _with_serials(grid: Grid, dated: _DateColumns, blocks: Sequence[_Block]) -> Grid:
    """A cell that is text as shown and a number as a serial is a date, in any locale and format."""
    columns, start = list(grid.columns), dated.start
    for (_, box), block in zip(dated.parts, blocks, strict=True):
        for at, stored in enumerate(block, box.column - grid.left):
            if at in dated.witness and _has_moved(columns[at], start, stored):
                raise stale_read()
            if at in dated.chosen:
                serials = np.full(len(grid.rows), np.nan)
                found = [cell if type(cell) in (int, float) else np.nan for cell in stored]
                serials[start : start + len(found)] = found
                columns[at] = columns[at].with_serials(serials)
    return replace(grid, columns=columns)


def _may_show_dates(cells: Cells) -> bool:
    rows = np.flatnonzero((cells.codes >= 0) & (cells.kinds >= WORD))
    if len(rows) <= np.count_nonzero(~np.isnan(cells.numbers)) / 4:
        return False
    sample = rows[:: len(rows) // _SAMPLE + 1].tolist()
    return bool(np.mean([_may_show_a_date(cells.text(row)) for row in sample]) >= _DATE_SHARE)


def _may_show_a_date(text: str) -> bool:
    """Whether a date format of some locale could have produced the text."""
    groups = re.findall(r"\d+", text) if len(text) < LONGEST_VALUE else []
    years = [group for group in groups if len(group) in (4, 6, 8) and 18 <= int(group[:2]) <= 21]
    if any(len(group) > 3 and group not in years for group in groups):
        return False
    if len(groups) == 1:  # a month by name, or digits run together
        is_short = len(groups[0]) <= 2 and re.search(r"[^\W\d]{3}|[月월]", text) is not None
        return is_short or (bool(years) and text != years[0][:4])
    if len(groups) == 2 and not years and ":" not in text:  # a day and a month, not 12.75
        return all(0 < int(group) <= 31 for group in groups) or not re.search(r"\d[.,]\d", text)
    return bool(groups)


def _has_moved(before: Cells, start: int, after: list[Stored]) -> bool:
    """Cells that are empty, or are dates in one of the readings, say nothing."""
    return any(
        isinstance(old, str) == isinstance(new, str) and "" not in (old, new) and old != new
        for old, new in zip(before[start:], after, strict=False)
    )
