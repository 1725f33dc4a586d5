"""The rows of data under their names, before anything is known of the columns."""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from sheets_adapter import Box, Tab
from som_sheets.jobs.run import Run
from som_sheets.service.schemas import TableRequest
from som_sheets.tables.cells import WORD, Cells
from som_sheets.tables.decisions import DecisionLog, rows_named
from som_sheets.tables.grid import read_grid
from som_sheets.tables.header import column_names
from som_sheets.tables.layout import find_layout
from som_sheets.tables.limits import check_size
from som_sheets.tables.model import Indices, LeftOut, TableRecipe
from som_sheets.tables.rows import sort_out
from som_sheets.tables.selection import select
from som_sheets.tables.words import REMARK, fold
from som_sheets.text import counted, listed, short


@dataclass(frozen=True, eq=False)
class Body:
    tab: Tab
    header_row: int | None
    area: Box
    names: list[str]
    columns: dict[int, Cells]  # by their place on the tab
    rows: Indices
    left_out: list[LeftOut]


def read_body(
    run: Run, request: TableRequest, like: TableRecipe | None, account: DecisionLog
) -> Body:
    selection = select(run, request)
    grid = read_grid(run.sheet, selection, request.header_row)
    merges = grid.fill_merges(across=False)
    known = {fold(column.name) for column in like.columns} if like and like.has_header else set()
    found = DecisionLog()
    layout = find_layout(grid, selection, request.header_row, known, found)
    positions, left_out = sort_out(layout, grid.rows, request.skip_rows, request.keep_rows, found)
    merges += grid.fill_merges(across=True)
    outline, header = layout.outline, layout.header
    names, is_joined = column_names(outline, header, layout.left)

    used = outline.kinds[:, positions].any(axis=1)
    if header is not None:
        used |= outline.kinds[:, header] > 0
    first, last = np.flatnonzero(used)[[0, -1]].tolist() if used.any() else (0, 0)
    places = range(layout.left + first, layout.left + last + 1)
    check_size(len(positions), len(places))
    names = names[first : last + 1]
    if like and not like.has_header and header is None and len(like.columns) == len(names):
        names = [column.name for column in like.columns]

    rows = grid.rows[positions]
    read = np.concatenate([rows, *(each.rows for each in left_out)])
    top, bottom = (int(read.min()), int(read.max())) if len(read) else (1, 1)
    area = Box(top - 1, places[0], bottom - top + 1, len(places))
    header_row = None if header is None else int(grid.rows[header])
    account.decide(
        f"{counted(len(read), 'row')} of {area.a1} {'was' if len(read) == 1 else 'were'} read. "
        "Hidden and filtered rows count too."
    )
    if header_row is None:
        account.decide("There is no header row, so the columns are named by their letters.")
    else:
        joined = ", completed from the row above it" * is_joined
        account.decide(f"The header is row {header_row}{joined}.")
    extra = [] if header is None else [header, header - is_joined]
    if len(above := np.setdiff1d(layout.above, extra)):
        has_data = np.count_nonzero(outline.values[above]) > 2
        (account.warn if has_data else account.decide)(
            f"What stands before the data, in {rows_named(grid.rows[above])}, is not read."
        )
    account.decisions += found.decisions
    account.notices += found.notices
    in_data = np.isin([box.row + 1 for box in merges], rows)
    if merged := [box.a1 for box in compress(merges, in_data)]:
        account.decide(f"A merged cell gives its value to all that it covers: {listed(merged)}.")
    for each in left_out:
        account.warn(f"Left out {rows_named(each.rows)}: {each.reason}.")
    columns = {at: outline.columns[at - layout.left].take(positions) for at in places}
    if not REMARK.within(names[0]) and (filled := _fill_down(columns[places[0]])):
        account.warn(
            f"{short(names[0])} names each group of rows only once, so the name is carried down "
            f"into {counted(filled, 'empty cell')}."
        )
    return Body(grid.tab, header_row, area, names, columns, rows, left_out)


def _fill_down(cells: Cells) -> int:
    """As in a pivot table, where a first column names a group in its first row only."""
    heads = np.flatnonzero(cells.codes >= 0)
    are_names = np.isnan(cells.numbers).all() and (cells.text_kinds == WORD).all()
    if not are_names or not 2 <= len(heads) == len(cells.texts) <= len(cells.codes) / 2:
        return 0
    sizes = np.diff(heads, append=len(cells.codes))
    if heads[0] or np.mean(sizes == 1) > 0.2:
        return 0
    cells.codes = np.repeat(cells.codes[heads], sizes)
    return len(cells.codes) - len(heads)
