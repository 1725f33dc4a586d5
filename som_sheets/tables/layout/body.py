"""The rows of data under their names, before anything is known of the columns."""

from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from som_sheets.errors import RefusalError
from som_sheets.tables import limits, ranges, words
from som_sheets.tables.arrays import Indices
from som_sheets.tables.decisions import DecisionLog, Restatement, rows_named
from som_sheets.tables.grid import Grid
from som_sheets.tables.layout.finding import Layout, find_layout
from som_sheets.tables.layout.header import column_names
from som_sheets.tables.layout.named_rows import UserRows, user_rows
from som_sheets.tables.layout.rows import sort_out
from som_sheets.tables.model import LeftOut
from som_sheets.tables.options import TableOptions
from som_sheets.tables.recipe import TableRecipe
from som_sheets.tables.values.cells import Cells
from som_sheets.tables.values.columns import SourceColumn
from som_sheets.tables.values.forms import EMPTY, WORD
from som_sheets.text import counted, listed, short


@dataclass(frozen=True, eq=False)
class Body:
    header_row: int | None
    area: ranges.Range
    columns: list[SourceColumn]  # with the rows of data
    read: list[SourceColumn]  # with the rows that are left out too
    left_out: list[LeftOut]
    user_rows: UserRows
    filtered_rows: int


def read_body(
    grid: Grid, options: TableOptions, like: TableRecipe | None, log: DecisionLog
) -> Body:
    title = ranges.title_in(options.range)
    if title and title.casefold() != grid.title.casefold():
        message = f'The range names another sheet than "{short(grid.title)}". Leave its name out.'
        raise RefusalError("no_such_tab", message, 404)
    selection = ranges.select(options.range, grid.whole)
    grid, merges = grid.cropped(selection.range).with_merges_filled(across=False)
    known = {words.fold(each.name) for each in like.columns} if like and like.has_header else set()
    header_row = grid.header_row if options.header_row is None else options.header_row
    found = DecisionLog()
    layout = find_layout(grid, selection, header_row, known, found)
    grid, across = grid.with_merges_filled(across=True)
    header_row = None if layout.header is None else int(grid.rows[layout.header])

    columns, is_joined = _named_columns(grid, layout, like)
    chosen = user_rows(columns, layout.below_header(), options, like)
    hidden = np.isin(grid.rows, grid.filtered_rows)
    data, left_out = sort_out(
        layout, grid.rows, chosen, hidden if options.visible_only else None, found
    )
    read = np.flatnonzero(layout.below_header())
    columns = _trimmed(columns, layout, data)
    limits.check_table(len(data), len(columns))

    top, bottom = grid.rows[read[[0, -1]]].tolist() if len(read) else (1, 1)
    area = ranges.Range(top - 1, columns[0].place, bottom, columns[-1].place + 1)
    log.decide(
        f"{counted(len(read), 'row')} of {area.a1} {'was' if len(read) == 1 else 'were'} read."
    )
    _report_header(grid, layout, is_joined, log)
    log.extend(found)
    in_data = np.isin([merge.top + 1 for merge in merges + across], grid.rows[data])
    if merged := [merge.a1 for merge in dict.fromkeys(compress(merges + across, in_data))]:
        log.decide(f"A merged cell gives its value to all that it covers: {listed(merged)}.")
    for each in left_out:
        log.warn(f"Left out {rows_named(each.rows)}: {each.reason}.")
    if count := int(hidden[data].sum()):
        log.warn(
            Restatement(
                f"A filter hides {count:,} of the {counted(len(data), 'row')}, and they are used "
                "too. To leave them out, choose the visible rows only (--visible-only)."
            )
        )
    kept = _taken(columns, data)
    kept[0] = _filled_down(kept[0], log)
    filtered = count if not options.visible_only else int(hidden[read].sum())
    return Body(header_row, area, kept, _taken(columns, read), left_out, chosen, filtered)


def _named_columns(
    grid: Grid, layout: Layout, like: TableRecipe | None
) -> tuple[list[SourceColumn], bool]:
    cells = grid.columns[layout.left - grid.left :][: len(layout.outline.columns)]
    names, unnamed, is_joined = column_names(cells, layout.header, layout.left)
    if like and not like.has_header and layout.header is None and len(like.columns) == len(names):
        names = [column.name for column in like.columns]
    named = enumerate(zip(names, cells, unnamed, strict=True), layout.left)
    return [
        SourceColumn(name, at, it, grid.rows, lacks) for at, (name, it, lacks) in named
    ], is_joined


def _trimmed(columns: list[SourceColumn], layout: Layout, data: Indices) -> list[SourceColumn]:
    """Without the outer columns that only titles and notes use."""
    rows = data if layout.header is None else np.r_[layout.header, data]
    used = np.flatnonzero(layout.outline.kinds[:, rows].any(axis=1))
    return columns[used[0] : used[-1] + 1] if len(used) else columns[:1]


def _taken(columns: list[SourceColumn], positions: Indices) -> list[SourceColumn]:
    rows = columns[0].rows[positions]
    return [replace(each, cells=each.cells.take(positions), rows=rows) for each in columns]


def _report_header(grid: Grid, layout: Layout, is_joined: bool, log: DecisionLog) -> None:
    header, above = layout.header, layout.above
    if header is None:
        log.decide("There is no header row, so the columns are named by their letters.")
    else:
        joined = ", completed from the row above it" * is_joined
        log.decide(f"The header is row {grid.rows[header]}{joined}.")
        above = np.setdiff1d(above, [header, header - is_joined])
    if len(above):
        has_data = np.count_nonzero(layout.outline.values[above]) > 2
        (log.warn if has_data else log.decide)(
            f"What stands before the data, in {rows_named(grid.rows[above])}, is not read."
        )


def _filled_down(column: SourceColumn, log: DecisionLog) -> SourceColumn:
    """As in a pivot table, where a first column names a group in its first row only."""
    cells = column.cells
    heads = np.flatnonzero(cells.kinds != EMPTY)
    if not 2 <= len(heads) <= len(cells) / 2 or heads[0] or words.REMARK.within(column.name):
        return column
    sizes = np.diff(heads, append=len(cells))
    are_names = (cells.kinds[heads] == WORD).all() and cells.counts.max() == 1
    if not are_names or np.mean(sizes == 1) > 0.2:
        return column
    log.warn(
        f"{short(column.name)} names each group of rows only once, so the name is carried down "
        f"into {counted(len(cells) - len(heads), 'empty cell')}."
    )
    return replace(
        column, cells=Cells(cells.numbers, np.repeat(cells.codes[heads], sizes), cells.texts)
    )
