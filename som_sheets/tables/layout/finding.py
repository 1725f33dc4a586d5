"""Where the table is among the titles, notes and other tables of a tab."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from som_sheets.errors import RefusalError
from som_sheets.tables.arrays import Flags, Indices
from som_sheets.tables.decisions import DecisionLog
from som_sheets.tables.grid import Grid
from som_sheets.tables.layout.header import names_row
from som_sheets.tables.layout.outline import Outline
from som_sheets.tables.layout.series import is_series
from som_sheets.tables.ranges import Selection, letter
from som_sheets.tables.values.forms import BLANK, EMPTY, WORD
from som_sheets.tables.words import fold

_TOP = 60  # rows in which a saved table's names are looked for


@dataclass(frozen=True, eq=False)
class Layout:
    """Rows are positions in the grid."""

    left: int  # the tab's column of the outline's first
    outline: Outline
    header: int | None
    above: Indices  # the chosen rows that are not empty and come before the start
    start: int
    end: int

    def below_header(self) -> Flags:
        """The table's rows that are not empty."""
        rows: Flags = (self.outline.width > 0) | self.outline.filled_down
        rows[: self.start] = rows[self.end :] = False
        return rows


def find_layout(
    grid: Grid,
    selection: Selection,
    header_row: int | None,
    known_names: Collection[str],
    log: DecisionLog,
) -> Layout:
    first_chosen = grid.position(selection.range.top + 1)
    filled = np.array([cells.kinds > EMPTY for cells in grid.columns])
    if not filled.size or not filled[:, first_chosen:].any():
        place = "selection" if selection.is_part else "tab"
        raise RefusalError("no_table", f"The {place} is empty. Select your table and try again.")
    left, right = _table_columns(filled, grid, selection, log)
    cursor = grid.position(selection.cursor[0] + 1) if selection.cursor else None
    if header_row:
        cursor = grid.position(header_row)
        if header_row not in grid.rows or not filled[left:right, cursor].any():
            raise RefusalError(
                "bad_header_row",
                f"Row {header_row} is empty or below the selection, so it cannot be the header. "
                "Give another header row, or 0 for none.",
                options=["header_row"],
            )
    floor = max(first_chosen, cursor or 0) if header_row else first_chosen
    outline = Outline(grid.columns[left:right], floor, cursor)
    bands = _header_bands(outline)
    header: int | None
    if header_row and cursor is not None:
        header, start = cursor, cursor + 1
    elif header_row == 0:
        header, start = None, _first_row(outline)
    else:
        header, start = _header(outline, bands)
        known = _known_header(outline, known_names, header)
        header, start = (header, start) if known is None else (known, known + 1)
        if header is None:
            _check_first_row(outline, start, int(grid.rows[start]))
    repeats = [] if header is None else outline.copies(header).tolist()
    later = (band for band in bands if band[0] > start and not set(band) & set(repeats))
    end = next((band[0] for band in later if _heads_data(outline, band)), len(grid.rows))
    if end < len(grid.rows):
        end = int(outline.run_starts[outline.run_of(end)])
        log.warn(
            f"Another table seems to begin in row {grid.rows[end]}, so reading stops above it. "
            "Select that table to map it."
        )
    above = first_chosen + np.flatnonzero(outline.width[first_chosen:start])
    return Layout(grid.left + left, outline, header, above, max(start, first_chosen), end)


def _table_columns(
    filled: Flags, grid: Grid, selection: Selection, log: DecisionLog
) -> tuple[int, int]:
    """An empty column parts two tables, unless both sides fill the same rows."""
    sizes = np.count_nonzero(filled, axis=1)
    edges = np.flatnonzero(np.diff(np.r_[False, sizes > 0, False])).tolist()
    blocks = list(zip(edges[::2], edges[1::2], strict=True))
    if selection.is_part or len(blocks) == 1:
        return edges[0], edges[-1]
    size = {block: sizes[slice(*block)].sum() for block in blocks}
    main = max(blocks, key=size.__getitem__)
    for block in blocks:
        pointed = selection.cursor and block[0] <= selection.cursor[1] - grid.left < block[1]
        if pointed and size[block] >= size[main] / 4:
            main = block
    rows = {block: filled[slice(*block)].any(axis=0) for block in blocks}
    joined = [
        b for b in blocks if (rows[b] & rows[main]).sum() >= 0.7 * (rows[b] | rows[main]).sum()
    ]
    left, right = joined[0][0], joined[-1][1]
    if (left, right) != (edges[0], edges[-1]):
        span = f"{letter(grid.left + left)}–{letter(grid.left + right - 1)}"
        say = log.warn if sizes.sum() - sizes[left:right].sum() > 3 else log.decide
        say(
            f"The table is in columns {span}. Cells beyond the empty column beside it are not "
            "read; select them with the table to include them."
        )
    return left, right


def _data_rows(outline: Outline) -> Flags:
    is_full = outline.width >= 0.75 * outline.usual_width
    return np.asarray(is_full & (outline.values > outline.names))


def _header_bands(outline: Outline) -> list[list[int]]:
    """Rows that name the value columns before any data of their run, grouped by table."""
    data = _data_rows(outline)
    wide = 2 * outline.width > np.count_nonzero(outline.types)
    heads = (outline.names > outline.values) & wide
    for run in sorted({*range(len(outline.run_starts))[:20], int(outline.run_of(outline.bulk[0]))}):
        start, end = outline.run_starts[run], outline.run_ends[run]
        for row in start + np.flatnonzero((outline.values > 0)[start:end] & wide[start:end])[:3]:
            if heads[row] or is_series(outline, row, has_rival=bool(heads[:row].any())):
                data[row], heads[row] = False, True
            elif data[row]:
                break
    data_before: Indices = np.cumsum(data) - data
    rows = np.flatnonzero(heads)
    rows = rows[data_before[rows] == data_before[outline.run_starts[outline.run_of(rows)]]]
    bands: dict[int, list[int]] = {}
    for row in rows[:200].tolist():
        # A row of data with words for numbers gives itself away by its categories.
        if row == rows[0] or not outline.recurs(row) or outline.names[row] > 2:
            bands.setdefault(int(data_before[row]), []).append(row)
    return list(bands.values())


def _heads_data(outline: Outline, band: list[int]) -> bool:
    return bool(outline.values[band[-1] + 1 : band[-1] + 2].any())


def _header(outline: Outline, bands: list[list[int]]) -> tuple[int | None, int]:
    """The row of the names, and the first row below all that belongs to the header."""
    above = [band for band in bands if band[0] <= outline.bulk[len(outline.bulk) // 2]]
    above = above[:1] + [band for band in above[1:] if _heads_data(outline, band)]
    if above:
        names = outline.texts(above[-1][-1])
        last = next(band[-1] for band in above if outline.texts(band[-1]) == names)
    else:
        first = _first_row(outline)
        found = _plain_header(outline, first)
        if found is None:
            return None, first
        last = found
    in_words = outline.kinds[outline.types == WORD]
    while last + 1 < outline.bulk[-1] and outline.names[last + 1] > outline.values[last + 1] == 0:
        if (in_words[:, last + 1] > BLANK).any() or outline.kinds[0, last + 1] != EMPTY:
            break
        last += 1  # units, or the lower of two header rows
    last += _completes_header(outline, last)
    return names_row(outline, last), last + 1


def _completes_header(outline: Outline, header: int) -> bool:
    """Whether the next row names the columns that this one leaves open, as under a question."""
    if header + 1 >= outline.bulk[0] or outline.values[header + 1]:
        return False
    upper, lower = (outline.kinds[outline.types > 0, row] for row in (header, header + 1))
    gaps = upper == EMPTY
    return bool(gaps.any() and not gaps[0] and lower[0] == EMPTY and (lower[gaps] >= WORD).all())


def _first_row(outline: Outline) -> int:
    """Of a table that may have no header: the first row that is not a title."""
    wide = 2 * outline.width > outline.usual_width
    in_run = np.arange(len(wide)) >= outline.run_starts[outline.run_of(outline.bulk[0])]
    narrow = np.percentile(outline.width[outline.bulk], 25)
    sparse = in_run & (outline.width >= narrow) & (outline.values > 0)
    return int((wide | (sparse & (outline.names == 0))).argmax())


def _plain_header(outline: Outline, first: int) -> int | None:
    """A header that leaves value columns unnamed, or heads a table that has none."""
    names, values = outline.names[first], outline.values[first]
    if not values:
        is_data = outline.recurs(first) >= 0.5 or (not names and BLANK in outline.kinds[:, first])
        return None if is_data and not names else first
    over = first - 1
    if not first or not outline.names[over] or outline.values[over]:
        return None
    is_title = outline.kinds[0, over] != EMPTY and (outline.kinds[:, over] == WORD).sum() < 2
    return None if is_title else over


def _check_first_row(outline: Outline, first: int, row_number: int) -> None:
    if 0 < outline.values[first] <= 2 * outline.names[first] and not outline.recurs(first):
        raise RefusalError(
            "unclear_header",
            f"Row {row_number} has both words and numbers above columns of numbers, so it could "
            f"be the header or data. Set the header row to {row_number}, or to 0 for none.",
            options=["header_row"],
        )


def _known_header(outline: Outline, names: Collection[str], found: int | None) -> int | None:
    """A row that has more of a saved table's names than the header that was found."""

    def matches(row: int) -> int:
        return len({fold(text) for text in outline.texts(row)}.intersection(names))

    if not names or (found is not None and 2 * matches(found) > len(names)):
        return None
    best = max(np.flatnonzero(outline.width)[:_TOP].tolist(), key=matches)
    is_better = found is None or (best != found and matches(best) > matches(found))
    return best if is_better and 2 * matches(best) > outline.width[best] else None
