"""The rows of data under their names, before anything is known of the columns."""

from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from som_sheets.errors import RefusalError
from som_sheets.tables import limits, ranges, words
from som_sheets.tables.arrays import Flags, Indices
from som_sheets.tables.decisions import DecisionLog, Restatement, rows_named
from som_sheets.tables.grid import Grid
from som_sheets.tables.layout.finding import Layout, find_layout
from som_sheets.tables.layout.header import named_columns
from som_sheets.tables.layout.named_rows import UserRows, user_rows
from som_sheets.tables.layout.outline import places
from som_sheets.tables.layout.rows import RULES, group_rows
from som_sheets.tables.model import LeftOut
from som_sheets.tables.options import TableOptions
from som_sheets.tables.recipe import TableRecipe
from som_sheets.tables.values.columns import SourceColumn
from som_sheets.tables.values.forms import EMPTY, WORD
from som_sheets.text import counted, listed, short

_FEW_ROWS = 10  # More that are named like totals are just named so.
_LONE_SHARE = 0.2  # of a pivot table's groups, which may have only one row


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
    grid = grid.cropped(selection.range).with_merges_filled(across=False)
    known = {words.fold(each.name) for each in like.columns} if like and like.has_header else set()
    given = grid.header_row if options.header_row is None else options.header_row
    layout = find_layout(grid, selection, given, known, log)
    columns = named_columns(grid.with_merges_filled(across=True), layout, like, log)
    chosen = user_rows(columns, layout.body, options, like)
    hidden = np.isin(grid.rows, np.array(grid.filtered_rows, np.intp))
    data, left_out = _sort_out(layout, grid.rows, chosen, hidden & options.visible_only, log)
    headings = group_rows(layout)[0]
    columns = _trimmed(columns, layout, data | headings)
    limits.check_table(size := int(data.sum()), len(columns))

    numbers = grid.rows[layout.body]
    top, bottom = numbers[[0, -1]].tolist() if len(numbers) else (1, 1)
    area = ranges.Range(top - 1, columns[0].place, bottom, columns[-1].place + 1)
    verb = "was" if len(numbers) == 1 else "were"
    log.decide(f"{counted(len(numbers), 'row')} of {area.a1} {verb} read.")
    in_data = np.isin(np.array([it.top + 1 for it in grid.merges], np.intp), grid.rows[data])
    if merged := listed(merge.a1 for merge in compress(grid.merges, in_data)):
        log.decide(f"A merged cell gives its value to all that it covers: {merged}.")
    filtered = int(hidden[layout.body if options.visible_only else data].sum())
    if filtered and not options.visible_only:
        fact = f"A filter hides {filtered:,} of the {counted(size, 'row')}, and they are used too."
        advice = "To leave them out, choose the visible rows only (--visible-only)."
        log.warn(Restatement(f"{fact} {advice}"))
    read = _taken(columns, layout.body)
    kept = _taken(columns, data) if left_out else read.copy()
    if headings.any():
        kept[0] = _under_headings(columns[0], headings, data, log)
    else:
        kept[0] = _with_groups(kept[0], log)
    header_row = None if layout.header is None else int(grid.rows[layout.header])
    return Body(header_row, area, kept, read, left_out, chosen, filtered)


def _sort_out(
    layout: Layout, numbers: Indices, user: UserRows, hidden: Flags, log: DecisionLog
) -> tuple[Flags, list[LeftOut]]:
    """The rows of data, and the others. `numbers` are the source's row numbers."""
    data, left_out = layout.body.copy(), []

    def leave(chosen: Flags, reason: str) -> None:
        if len(rows := numbers[chosen & data]):
            left_out.append(LeftOut(reason, rows))
            log.warn(f"Left out {rows_named(rows)}: {reason}.")
            data[chosen] = False

    for reason, rule in RULES.items():
        leave(rule(layout, data) & ~user.kept, reason)
    leave(user.skipped, "skipped as asked")
    leave(hidden, "hidden by a filter")
    doubtful = numbers[data & ~user.kept & (layout.outline.total_names > 0)]
    if 0 < len(doubtful) <= _FEW_ROWS:
        log.decide(
            f"The name in {rows_named(doubtful)} suggests a total but the figures do not, so it is "
            "read as data. Leave it out if it is one."
        )
    return data, left_out


def _trimmed(columns: list[SourceColumn], layout: Layout, data: Flags) -> list[SourceColumn]:
    """Without the outer columns that only titles and notes use."""
    rows = data | (np.arange(len(data)) == layout.header)
    used = np.flatnonzero(np.any(layout.outline.kinds, axis=1, where=rows))
    return columns[used[0] : used[-1] + 1] if len(used) else columns[:1]


def _taken(columns: list[SourceColumn], chosen: Flags) -> list[SourceColumn]:
    rows = places(chosen)
    numbers = columns[0].rows[rows]
    return [replace(each, cells=each.cells.take(rows), rows=numbers) for each in columns]


def _under_headings(
    column: SourceColumn, headings: Flags, data: Flags, log: DecisionLog
) -> SourceColumn:
    log.warn(f"Each row takes its {short(column.name)} from the heading above it.")
    above = np.maximum.accumulate(np.where(headings, np.arange(len(headings)), 0))
    return replace(column, cells=column.cells.take(above[data]), rows=column.rows[data])


def _with_groups(column: SourceColumn, log: DecisionLog) -> SourceColumn:
    """As in a pivot table, where a first column names a group in its first row only."""
    cells = column.cells
    heads = np.flatnonzero(cells.kinds != EMPTY)
    if not 2 <= len(heads) <= len(cells) / 2 or heads[0] or words.REMARK.within(column.name):
        return column
    sizes = np.diff(heads, append=len(cells))
    are_names = (cells.kinds[heads] == WORD).all() and cells.counts.max() == 1
    if not are_names or np.mean(sizes == 1) > _LONE_SHARE:
        return column
    log.warn(
        f"{short(column.name)} names each group of rows only once, so the name is carried down "
        f"into {counted(len(cells) - len(heads), 'empty cell')}."
    )
    return replace(column, cells=cells.take(np.repeat(heads, sizes)))
