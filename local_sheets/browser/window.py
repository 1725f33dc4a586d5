"""The part of a tab that a browser draws, as JSON. The caller holds the book's lock."""

from collections.abc import Callable, Collection, Iterator
from itertools import groupby
from typing import Any

from local_sheets.a1 import Area
from local_sheets.cells import Format, Formula
from local_sheets.display import DATE_TYPES, display
from local_sheets.workbook import Tab
from worksheets.cells import NOT_EVALUATED

NO_CALCULATION = (
    "The test spreadsheet does not calculate, so this formula shows #ERROR!. "
    "It is kept, and a download has it."
)


def layout(tab: Tab) -> dict[str, Any]:
    odd_rows = [*tab.row_heights, *tab.hidden_rows, *tab.filtered_rows]
    odd_columns = [*tab.column_widths, *tab.hidden_columns]
    return {
        "rows": _runs(tab.row_count, tab.row_height, odd_rows),
        "columns": _runs(tab.column_count, tab.column_width, odd_columns),
        "frozenRows": tab.frozen_rows,
        "frozenColumns": tab.frozen_columns,
        "gridlines": not tab.hide_gridlines,
        "merges": [list(merge) for merge in tab.merges],
        "filter": tab.filter and {"area": list(tab.filter), "tested": list(tab.filter_values)},
    }


def _runs(count: int, size_of: Callable[[int], int], odd: Collection[int]) -> list[list[int]]:
    """[how many, pixels] for each run of equal sizes. All past the last odd one are alike."""
    end = min(count, max(odd, default=-1) + 1)
    runs = [[len(list(run)), size] for size, run in groupby(map(size_of, range(end)))]
    return [*runs, [count - end, size_of(end)]]


def cells(tab: Tab, rows: set[int], columns: set[int]) -> dict[str, Any]:
    """The cells in these rows and columns, and those outside that show inside them.

    A cell is [row, column, text, index of its style, text to edit, note].
    """
    places = {(row, column) for row in rows for column in _columns_to_draw(tab, row, columns)}
    places.update((merge.top, merge.left) for merge in tab.merges if _shows(merge, rows, columns))
    styles: dict[tuple[Format, str, bool], int] = {}
    found = []
    for row, column in sorted(places):
        if all(layer.get(row, column) is None for layer in tab.layers):
            continue
        is_text = isinstance(tab.value(row, column), str)
        look = tab.format(row, column), tab.alignment(row, column), is_text
        style = styles.setdefault(look, len(styles))
        text, note = tab.display(row, column), tab.note(row, column)
        if tab.value(row, column) == NOT_EVALUATED:
            note = f"{NO_CALCULATION}\n\n{note or ''}".rstrip()
        found.append([row, column, text, style, _text_to_edit(tab, row, column), note])
    return {"cells": found, "styles": [_style(*look) for look in styles]}


def _columns_to_draw(tab: Tab, row: int, columns: set[int]) -> Iterator[int]:
    width = max(len(layer.rows[row]) if row < len(layer.rows) else 0 for layer in tab.layers)
    for inside, group in groupby(range(width), columns.__contains__):
        if inside:
            yield from group
        elif filled := [column for column in group if tab.entered(row, column) is not None]:
            # The nearest text on either side may overflow into the window.
            yield from (filled[0], filled[-1])


def _shows(merge: Area, rows: set[int], columns: set[int]) -> bool:
    return any(row in rows for row in range(merge.top, merge.bottom)) and any(
        column in columns for column in range(merge.left, merge.right)
    )


def _text_to_edit(tab: Tab, row: int, column: int) -> str:
    entered, number = tab.entered(row, column), tab.format(row, column).number
    if isinstance(entered, Formula):
        return entered.text
    return display(entered, number if number and number.type in DATE_TYPES else None, tab.locale)


def _style(look: Format, alignment: str, is_text: bool) -> dict[str, Any]:
    style = look._replace(horizontal=alignment, number=None)._asdict()
    style["overflows"] = is_text and look.wrap in (None, "OVERFLOW_CELL")
    return {name: value for name, value in style.items() if value}
