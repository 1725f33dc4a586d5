"""Where the table is among the titles, notes and other tables of a tab."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from som_sheets.errors import RefusalError
from som_sheets.tables.arrays import Flags, Indices
from som_sheets.tables.decisions import DecisionLog
from som_sheets.tables.grid import Grid
from som_sheets.tables.layout.headings import find_header, first_row, headings
from som_sheets.tables.layout.outline import POINTED_SHARE, Outline, stretches
from som_sheets.tables.ranges import Selection, letter
from som_sheets.tables.values.forms import EMPTY

_SAME_ROWS = 0.7  # the share of their rows that two sides of one table both fill
_FEW_CELLS = 3  # beside a table, which need no notice


class Layout(NamedTuple):
    """Rows are positions in the grid."""

    left: int  # the tab's column of the outline's first
    outline: Outline
    header: int | None
    repeats: Flags  # copies of the header's rows, as at the top of each page
    above: Indices  # the chosen rows that are not empty and come before the body
    body: Flags  # the table's rows below the header that are not empty


def find_layout(
    grid: Grid, chosen: Selection, header_row: int | None, known: Collection[str], log: DecisionLog
) -> Layout:
    """`known` are the folded names of a saved table's columns."""
    top = grid.position(chosen.range.top + 1)
    filled = np.array([cells.kinds > EMPTY for cells in grid.columns])
    if not filled.size or not filled[:, top:].any():
        place = "selection" if chosen.is_part else "tab"
        raise RefusalError("no_table", f"The {place} is empty. Select your table and try again.")
    left, right = _table_span(filled, grid, chosen, log)
    header = grid.position(header_row) if header_row else None
    if header_row and not (header_row in grid.rows and filled[left:right, header].any()):
        raise RefusalError(
            "bad_header_row",
            f"Row {header_row} is empty or below the selection, so it cannot be the header. "
            "Give another header row, or 0 for none.",
            options=["header_row"],
        )
    cursor = grid.position(chosen.cursor[0] + 1) if chosen.cursor and header is None else header
    outline = Outline(grid.columns[left:right], max(top, header or 0), cursor)
    candidates = headings(outline)
    if header_row is None:
        header, start = find_header(outline, candidates, known, grid.rows)
    else:
        start = first_row(outline) if header is None else header + 1
    body = (outline.width > 0) | outline.filled_down
    body[: max(start, top)] = False
    repeats = _repeats(outline, header, start)
    if end := _next_table(outline, candidates[~repeats[candidates]], start):
        body[end:] = False
        log.warn(
            f"Another table seems to begin in row {grid.rows[end]}, so reading stops above it. "
            "Select that table to map it."
        )
    above = top + np.flatnonzero(outline.width[top:start])
    return Layout(grid.left + left, outline, header, repeats, above, body)


def _table_span(filled: Flags, grid: Grid, chosen: Selection, log: DecisionLog) -> tuple[int, int]:
    """An empty column parts two tables, unless both sides fill the same rows."""
    starts, ends = stretches(filled.max(axis=1))
    if chosen.is_part or len(starts) == 1:
        return int(starts[0]), int(ends[-1])
    sizes = np.add.reduceat(np.count_nonzero(filled, axis=1), starts)
    cursor = chosen.cursor[1] - grid.left if chosen.cursor else -1
    is_pointed = (starts <= cursor) & (cursor < ends) & (sizes >= POINTED_SHARE * sizes.max())
    rows = np.logical_or.reduceat(filled, starts)
    main = rows[np.where(is_pointed, np.inf, sizes).argmax()]
    joined = np.flatnonzero((rows & main).sum(axis=1) >= _SAME_ROWS * (rows | main).sum(axis=1))
    left, right = int(starts[joined[0]]), int(ends[joined[-1]])
    if beside := sizes.sum() - sizes[joined[0] : joined[-1] + 1].sum():
        span = f"{letter(grid.left + left)}–{letter(grid.left + right - 1)}"
        (log.warn if beside > _FEW_CELLS else log.decide)(
            f"The table is in columns {span}. Cells beyond the empty column beside it are not "
            "read; select them with the table to include them."
        )
    return left, right


def _repeats(outline: Outline, header: int | None, start: int) -> Flags:
    """Copies of the header, with those of the rows around it that belong to it."""
    found = np.zeros(len(outline.width), bool)
    if header is not None and len(copies := outline.copies(header)):
        for row in range(max(header - 1, 0), start):
            found[np.intersect1d(outline.copies(row), copies + row - header)] = True
    return found


def _next_table(outline: Outline, candidates: Indices, start: int) -> int | None:
    """Where the next run begins that has values under a header of its own."""
    for row, first in zip(candidates, outline.run_start(candidates).tolist(), strict=True):
        if outline.values[start:first].any() and outline.values[row + 1 : row + 2].any():
            return int(first)
    return None
