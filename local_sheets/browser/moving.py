"""Where Ctrl and an arrow take the cursor. The caller holds the book's lock."""

from local_sheets.a1 import Area
from local_sheets.workbook import Tab


def edge(tab: Tab, row: int, column: int, down: int, across: int) -> tuple[int, int]:
    """The end of this run of filled cells, or else the next filled cell, or the end of the grid."""
    line = (
        Area(row, 0, row + 1, tab.column_count)
        if across
        else Area(0, column, tab.row_count, column + 1)
    )
    start, count = (column, tab.column_count) if across else (row, tab.row_count)
    size = tab.column_width if across else tab.row_height

    def cell(index: int) -> tuple[int, int]:
        return (row, index) if across else (index, column)

    corners = {
        index: (merge.top, merge.left)
        for merge in tab.merges
        if merge.overlaps(line)
        for index in (range(merge.left, merge.right) if across else range(merge.top, merge.bottom))
    }

    def is_filled(index: int) -> bool:
        return tab.entered(*corners.get(index, cell(index))) is not None

    ahead = range(start + 1, count) if down + across > 0 else range(start - 1, -1, -1)
    last, is_in_run = start, False
    for index in filter(size, ahead):
        if start in corners and corners.get(index) == corners[start]:
            continue
        if last == start:
            is_in_run = is_filled(start) and is_filled(index)
        if is_filled(index) != is_in_run:
            return cell(last if is_in_run else index)
        last = index
    return cell(last)
