"""Cells as they come from a spreadsheet, a file or a DataFrame."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from som_sheets.tables.arrays import Indices
from som_sheets.tables.limits import GRID_COLUMNS, GRID_ROWS
from som_sheets.tables.options import DecimalMark
from som_sheets.tables.ranges import Range
from som_sheets.tables.values.cells import Cells


@dataclass(frozen=True, eq=False)
class Grid:
    """Positions count from 0 within the grid; `rows` and `left` tie them to the source."""

    title: str
    columns: Sequence[Cells]
    rows: Indices  # the source's own numbers, counted from 1
    left: int = 0
    whole: Range = field(default=Range(0, 0, GRID_ROWS, GRID_COLUMNS))  # of the source
    merges: Sequence[Range] = ()
    filtered_rows: Sequence[int] = ()  # the numbers of those that a filter hides
    header_row: int | None = None  # where the source itself knows it
    is_text: bool = False  # A text file stores numbers as text too.
    usual_mark: DecimalMark | None = None  # the decimal mark that the file's separator implies
    notices: Sequence[str] = ()  # what was decided in reading a file
    has_other_sheets: bool = False  # It was picked from a workbook, not named by the user.

    def position(self, row_number: int) -> int:
        """Of that row, or of the next that was read."""
        return int(np.searchsorted(self.rows, row_number))

    def cropped(self, chosen: Range) -> "Grid":
        """The chosen cells and the rows above them, where their header may be."""
        rows = slice(self.position(chosen.bottom + 1))
        columns = self.columns[chosen.left - self.left : chosen.right - self.left]
        columns = [cells.take(rows) for cells in columns]
        return replace(self, columns=columns, rows=self.rows[rows], left=chosen.left)

    def with_merges_filled(self, *, across: bool) -> "Grid":
        """Copy each merged cell's value down, or across."""
        copies: dict[int, list[tuple[slice, Cells]]] = defaultdict(list)
        for merge in self.merges:
            rows = slice(self.position(merge.top + 1), self.position(merge.bottom + 1))
            first, width = merge.left - self.left, merge.right - merge.left
            is_read = merge.top + 1 in self.rows[rows][:1] and 0 <= first < len(self.columns)
            is_wide = width > 1 if across else merge.bottom - merge.top > 1
            if is_read and is_wide and self.columns[first].text(rows.start):
                for at in range(first + 1, first + width) if across else [first]:
                    copies[at].append((rows, self.columns[first]))
        columns = [
            cells.filled_from(copies[at]) if at in copies else cells
            for at, cells in enumerate(self.columns)
        ]
        return replace(self, columns=columns)
