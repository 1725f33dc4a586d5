"""How small and how large a table may be."""

import numpy as np

from sheets_adapter import Box, Spreadsheet, Tab
from sheets_adapter.values import read_columns
from som_sheets.errors import RefusalError

MIN_ROWS = 3
MAX_ROWS = 500_000
MAX_CELLS = 5_000_000
_MARGIN = 100  # rows for titles, headers and notes
_PROBES = 12


def check_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS or rows * columns > MAX_CELLS:
        raise RefusalError(
            "too_large",
            f"The table has at least {rows:,} rows of {columns:,} columns, and the limits are "
            f"{MAX_ROWS:,} rows and {MAX_CELLS:,} cells. Select fewer rows or columns.",
            413,
        )


def check_grid(sheet: Spreadsheet, tab: Tab, box: Box) -> None:
    """A grid past the limits may be mostly empty. A few of its rows tell, in one small request."""
    if box.rows - _MARGIN <= MAX_ROWS and (box.rows - _MARGIN) * box.columns <= MAX_CELLS:
        return
    depths = {*np.linspace(0, box.rows - 1, _PROBES + 1)[1:].astype(int).tolist()}
    depths |= {MAX_ROWS + _MARGIN + 1, MAX_CELLS // box.columns + _MARGIN + 1}
    probes = [
        box._replace(row=box.row + depth - 2, rows=3)
        for depth in sorted(depths)
        if 2 <= depth < box.rows
    ]
    width = 0
    blocks = read_columns(sheet, tab, probes, dates="serial")
    for probe, block in zip(probes, blocks, strict=True):
        filled = sum(any(cell != "" for cell in column) for column in block)
        if not filled:
            return
        width = max(width, filled)
        check_size(probe.end_row - box.row - _MARGIN - 1, width)
