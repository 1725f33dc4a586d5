"""The cells that were read from the tab."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sheets_adapter import Box, Spreadsheet, Tab
from sheets_adapter.values import read_columns
from som_sheets.errors import RefusalError
from som_sheets.tables.cells import BLANK, ERROR, Cells
from som_sheets.tables.dates import may_show_a_date
from som_sheets.tables.limits import check_grid
from som_sheets.tables.model import Floats, Indices
from som_sheets.tables.selection import Selection

_NEAR = 2000  # rows: of a longer stretch above a selection, only the top is read


@dataclass(frozen=True, eq=False)
class Grid:
    """Positions count from 0 within the grid; `rows` and `left` tie them to the tab."""

    tab: Tab
    columns: Sequence[Cells]
    rows: Indices  # the sheet's own numbers, counted from 1
    left: int

    def position(self, row_number: int) -> int:
        """Of that row, or of the next that was read."""
        return int(np.searchsorted(self.rows, row_number))

    def fill_merges(self, *, across: bool) -> list[Box]:
        """Copy each merged cell's value down, or across. Gives the merges that it changed."""
        changed = []
        for merge in self.tab.merges:
            top, end = self.position(merge.row + 1), self.position(merge.end_row + 1)
            first = merge.column - self.left
            if top == end or self.rows[top] != merge.row + 1 or not 0 <= first < len(self.columns):
                continue
            source = self.columns[first]
            for cells in self.columns[first : first + (merge.columns if across else 1)]:
                cells.copy_in(source, top, end)
            if source.text(top) and (merge.columns if across else merge.rows) > 1:
                changed.append(merge)
        return changed


def read_grid(sheet: Spreadsheet, selection: Selection, header_row: int | None) -> Grid:
    """The selection and the rows above it, where its header may be."""
    tab, box = selection.tab, selection.box
    check_grid(sheet, tab, box)
    boxes = [box._replace(row=0, rows=box.end_row)]
    if box.row > 2 * _NEAR:
        top = max(0, min((header_row or 0) - 3, box.row - _NEAR))
        boxes = [box._replace(row=top, rows=_NEAR), box]
    *above, block = read_columns(sheet, tab, boxes, dates="shown")
    height = max(map(len, block), default=0)
    rows = np.arange(height) + boxes[-1].row + 1
    for head in above:
        rows = np.r_[np.arange(_NEAR) + boxes[0].row + 1, rows]
        head += [[]] * (len(block) - len(head))
        block = [[*a, *[""] * (_NEAR - len(a)), *b] for a, b in zip(head, block, strict=False)]
    # Popping lets go of each column's Python objects as soon as it has become arrays.
    columns = [Cells.of(block.pop(), len(rows)) for _ in range(len(block))]
    return Grid(tab, columns[::-1], rows, box.column)


def read_serials(
    sheet: Spreadsheet, tab: Tab, columns: dict[int, Cells], rows: Indices, wanted: set[int]
) -> dict[int, Floats]:
    """For the wanted columns that may show dates: the number in each cell, or NaN.

    `columns` are by their place on the tab, and hold the cells of `rows`.
    """
    chosen = [at for at in sorted(wanted) if _may_show_dates(columns[at])]
    if not chosen:
        return {}
    # A column that is read twice shows whether the rows moved between the requests.
    others = [at for at in columns if at not in chosen]
    witness = sorted(others, key=lambda at: _variety(columns[at]))[-1:]
    places = np.array(sorted(chosen + witness))
    # The address has room for only so many ranges.
    gaps = np.flatnonzero(np.diff(places) > 1) + 1
    spans = np.split(places, gaps) if len(gaps) < 12 else [places]
    top, height = int(rows[0]) - 1, int(rows[-1] - rows[0]) + 1
    boxes = [Box(top, int(span[0]), height, int(span[-1] - span[0]) + 1) for span in spans]
    again = dict.fromkeys(places.tolist(), Cells.of([], height))
    for box, block in zip(boxes, read_columns(sheet, tab, boxes, dates="serial"), strict=True):
        again |= {at: Cells.of(stored, height) for at, stored in enumerate(block, box.column)}
    for at in witness:
        if _moved(columns[at], again[at].take(rows - rows[0])):
            raise RefusalError(
                "changed", "The table changed while it was being read. Run the job again.", 409
            )
    return {at: again[at].numbers[rows - rows[0]] for at in chosen}


def _may_show_dates(cells: Cells) -> bool:
    counts = cells.counts() * ~np.isin(cells.text_kinds, (BLANK, ERROR))
    if counts.sum() <= np.count_nonzero(~np.isnan(cells.numbers)) / 4:
        return False
    step = len(counts) // 100 + 1
    likely = np.array(list(map(may_show_a_date, cells.texts[::step])))
    return bool(likely @ counts[::step] >= counts[::step].sum() / 2)


def _variety(cells: Cells) -> int:
    return len(np.unique(cells.numbers[:500])) + len(np.unique(cells.codes[:500]))


def _moved(before: Cells, after: Cells) -> bool:
    """Cells that are empty or dates in one of the readings say nothing."""
    if (np.abs(before.numbers - after.numbers) > 0).any():
        return True
    both = np.flatnonzero((before.codes >= 0) & (after.codes >= 0))
    return any(before.text(row) != after.text(row) for row in both[:: len(both) // 500 + 1])
