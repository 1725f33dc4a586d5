"""The rules that leave a row out. Each sees the rows that the earlier ones have left."""

from collections.abc import Callable
from itertools import compress

import numpy as np

from som_sheets.tables.arrays import Flags
from som_sheets.tables.layout.finding import Layout
from som_sheets.tables.layout.outline import CLOSING_ROWS, places
from som_sheets.tables.layout.totals import find_totals
from som_sheets.tables.values.forms import EMPTY, WORD

_NARROW_PERCENTILE = 5  # of the widths of a table's rows
_ENOUGH_ROWS = 10  # to show what a row of data always has
_UNNAMED_SHARE = 1 / 3  # of the rows, up to which one without a label may be a total


def group_rows(layout: Layout) -> tuple[Flags, Flags]:
    """Headings and totals, where the first column holds nothing else, as in accounts."""
    outline = layout.outline
    named = layout.body & (outline.kinds[0] != EMPTY)
    lines = layout.body & ~named
    headings = named & (outline.width == 1) & (outline.kinds[0] == WORD)
    totals = named & (outline.width > 1)
    lead_lines = np.count_nonzero(headings[:-1] & lines[1:])
    are_totals = 2 * np.count_nonzero(outline.total_names[totals]) >= totals.sum()
    is_grouped = lead_lines >= 2 and are_totals and headings.argmax() < lines.argmax()
    return headings & is_grouped, totals & is_grouped


def _notes(layout: Layout, rows: Flags) -> Flags:
    """Lone texts anywhere, and whatever is unlike the table below its last proper row."""
    outline, width, has_values = layout.outline, layout.outline.width, layout.outline.values > 0
    notes: Flags = rows & (width == 1) & ~has_values & (outline.usual_width >= 2)
    for cells in compress(outline.columns, outline.types == WORD) if notes.any() else ():
        answers = cells.codes[rows & (width > 1) & (cells.codes >= 0)]  # that other rows have too
        notes[notes] = ~np.isin(cells.codes[notes], answers)
    is_proper = rows & ~notes & (2 * width > outline.usual_width)
    proper = np.flatnonzero(is_proper & has_values if has_values.any() else is_proper)
    if len(proper) and outline.usual_width >= 2:
        below = proper[-1] + 1
        notes[below:] |= ~has_values[below:] & (outline.names[below:] > 0)
        narrow = np.percentile(width[:below][(rows & ~notes)[:below]], _NARROW_PERCENTILE)
        apart = below + np.argmin(np.r_[width[below:], 0])  # past an empty row
        notes[apart:] |= ~has_values[apart:] | (width[apart:] < narrow)
    return notes


def _totals(layout: Layout, rows: Flags) -> Flags:
    outline, found = layout.outline, np.zeros_like(rows)
    labels = outline.kinds[outline.types == WORD][:1]
    unnamed = (labels == EMPTY).any(axis=0)[rows]
    unnamed &= unnamed.sum() <= _UNNAMED_SHARE * len(unnamed)
    found[rows] = find_totals(outline.figures[:, places(rows)], outline.total_names[rows], unnamed)
    return found


def _closing_lines(layout: Layout, rows: Flags) -> Flags:
    """Last rows, such as a closing balance, that alone lack the first cell and half the others."""
    outline, width = layout.outline, layout.outline.width
    lacking: Flags = rows & (outline.kinds[(outline.types > EMPTY).argmax()] == EMPTY)
    data = np.flatnonzero(rows & ~lacking)
    if len(data) < _ENOUGH_ROWS or lacking[: data[-1]].any() or lacking.sum() > CLOSING_ROWS:
        return np.zeros_like(rows)
    return np.asarray(lacking & (2 * width <= outline.usual_width) & (width < width[data].min()))


RULES: dict[str, Callable[[Layout, Flags], Flags]] = {
    "formulas filled down below the data": lambda layout, _: layout.outline.filled_down,
    "the header again": lambda layout, _: layout.repeats,
    "the heading or total of a group": lambda layout, _: np.logical_or(*group_rows(layout)),
    "a note, or a name without values": _notes,
    "a total or average of other rows": _totals,
    "a closing line unlike the rows above": _closing_lines,
}
