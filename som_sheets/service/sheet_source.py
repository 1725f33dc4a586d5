"""A spreadsheet's tab as a grid.

It takes a request for the tabs, one for the values, and one to confirm that the tab is as it was
listed. Dates, a filter and a grid past the limits take one more each, and each further band two.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, repeat

import numpy as np

from sheets_adapter import Box, Spreadsheet, Tab
from sheets_adapter.bands import BandedColumn, read_in_bands
from sheets_adapter.errors import stale_read
from sheets_adapter.values import Stored, read_filtered_rows
from som_sheets.errors import RefusalError
from som_sheets.jobs.run import Run
from som_sheets.service.schemas import TableRequest
from som_sheets.tables import limits
from som_sheets.tables.arrays import Indices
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


def read_grid(run: Run, request: TableRequest) -> Grid:
    """The selection and the rows above it, where its header may be."""
    sheet, tab = run.sheet, source_tab(run, request)
    whole = Range(0, 0, tab.rows, tab.columns)
    top, left, bottom, right = select(request.range, whole).range
    box = Box(top, left, bottom - top, right - left)
    _check_places(request, box, sheet.as_first_listed(tab), tab)
    _check_size(sheet, tab, box)
    boxes = [box._replace(row=0, rows=bottom)]
    if top > 2 * _NEAR:
        first = max(0, min((request.header_row or 0) - 3, top - _NEAR))
        boxes = [box._replace(row=first, rows=_NEAR), box]
    # Where the filter chooses the rows, it is read on both sides of them, to notice a sort.
    hidden_before = (
        read_filtered_rows(sheet, tab) if tab.has_filter and request.visible_only else None
    )
    columns = _read_cells(sheet, tab, boxes)
    height = max(map(len, columns), default=0)
    rows = np.concatenate([np.arange(each.row, each.end_row) + 1 for each in boxes])[:height]
    cells = _with_serials(sheet, tab, [each.padded(height) for each in columns], rows, box)
    filtered = read_filtered_rows(sheet, tab) if tab.has_filter else []
    if hidden_before not in (None, filtered):
        raise stale_read()
    merges = [Range(each.row, each.column, each.end_row, each.end_column) for each in tab.merges]
    return Grid(tab.title, cells, rows, left, whole, merges, [row + 1 for row in filtered])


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


def _check_size(sheet: Spreadsheet, tab: Tab, box: Box) -> None:
    """A grid past the limits may be mostly empty. A few of its rows tell, in one small request."""
    rows = box.rows - _MARGIN
    if rows <= limits.MAX_ROWS and rows * box.columns <= limits.MAX_CELLS:
        return
    depths = {*np.linspace(0, box.rows - 1, _PROBES + 1)[1:].astype(int).tolist()}
    depths |= {limits.MAX_ROWS + _MARGIN + 1, limits.MAX_CELLS // box.columns + _MARGIN + 1}
    inside = (depth for depth in sorted(depths) if 2 <= depth < box.rows)
    probes = [box._replace(row=box.row + depth - 2, rows=3) for depth in inside]
    width = 0
    for probe, block in zip(probes, _read(sheet, tab, probes, serials=True), strict=True):
        if not (filled := sum(any(cell != "" for cell in column) for column in block)):
            return
        width = max(width, filled)
        limits.check_table(probe.end_row - box.row - _MARGIN - 1, width)


def _read(
    sheet: Spreadsheet, tab: Tab, boxes: Sequence[Box], *, serials: bool
) -> list[Iterable[list[Stored]]]:
    """Each box's columns, decoded one by one so that only one is Python objects at a time."""
    limit = f"{MAX_TEXT_BYTES // 10**6} MB"
    too_large = limits.too_large(f"The table holds more than the limit of {limit} of text.")
    cells = min(sum(box.rows * box.columns for box in boxes), limits.MAX_CELLS)
    most_bytes = MAX_TEXT_BYTES + _NUMBER_BYTES * cells
    blocks = read_in_bands(sheet, tab, boxes, serials=serials, most_bytes=most_bytes)
    if blocks is None:
        raise too_large
    is_large = sum(column.size for block in blocks for column in block) > MAX_TEXT_BYTES
    room = MAX_TEXT_BYTES

    def decoded(box: Box, block: Sequence[BandedColumn]) -> Iterable[list[Stored]]:
        nonlocal room
        for column in block:
            if column.size - _NUMBER_BYTES * box.rows > room:
                raise too_large
            stored = column.decode()
            if is_large:
                room -= sum(len(cell.encode()) for cell in stored if type(cell) is str)
            if room < 0:
                raise too_large
            yield stored

    return list(map(decoded, boxes, blocks))


def _read_cells(sheet: Spreadsheet, tab: Tab, boxes: Sequence[Box]) -> list[Cells]:
    *above, block = _read(sheet, tab, boxes, serials=False)
    if not above:
        return list(map(Cells.of, block))
    pairs = zip(chain(above[0], repeat([])), block, strict=False)
    return [Cells.of([*head, *[""] * (_NEAR - len(head)), *rest]) for head, rest in pairs]


def _with_serials(
    sheet: Spreadsheet, tab: Tab, columns: list[Cells], rows: Indices, box: Box
) -> list[Cells]:
    """A cell that is text as shown and a number as a serial is a date, in any locale and format."""
    start = int(np.searchsorted(rows, box.row + 1))
    chosen = [at for at, cells in enumerate(columns) if _may_show_dates(cells)]
    if not chosen or start == len(rows):
        return columns
    # A column that is read twice shows whether the rows moved between the requests.
    others = set(range(len(columns))) - set(chosen)
    head = slice(start, start + _WITNESS_ROWS)
    witness = sorted(others, key=lambda at: len(set(columns[at][head])))[-1:]
    places = np.array(sorted(chosen + witness))
    gaps = np.flatnonzero(np.diff(places) > 1) + 1
    spans = np.split(places, gaps) if len(gaps) < _MOST_RANGES else [places]
    height = len(rows) - start
    boxes = [Box(box.row, box.column + int(it[0]), height, int(it[-1] - it[0]) + 1) for it in spans]
    columns = list(columns)
    for part, block in zip(boxes, _read(sheet, tab, boxes, serials=True), strict=True):
        for at, stored in enumerate(block, part.column - box.column):
            if at in witness and _has_moved(columns[at], start, stored):
                raise stale_read()
            if at in chosen:
                serials = np.full(len(rows), np.nan)
                found = [cell if type(cell) in (int, float) else np.nan for cell in stored]
                serials[start : start + len(found)] = found
                columns[at] = columns[at].with_serials(serials)
    return columns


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
