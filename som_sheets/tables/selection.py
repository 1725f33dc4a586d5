"""The part of a tab that the user chose."""

import re
from dataclasses import dataclass

from sheets_adapter import Box, Tab
from som_sheets.errors import RefusalError
from som_sheets.jobs.run import Run
from som_sheets.service.schemas import TableRequest

_CORNER = r"\$?([A-Za-z]{1,3})?\$?([1-9][0-9]{0,8})?"
_RANGE = re.compile(rf"(?:(.+)!)?{_CORNER}(:{_CORNER})?", re.DOTALL)


@dataclass(frozen=True)
class Selection:
    tab: Tab
    box: Box  # the whole grid, unless `is_part`
    is_part: bool = False
    cursor: tuple[int, int] | None = None  # a single cell, which may pick one of several tables


def column_index(letters: str) -> int:
    index = 0
    for letter in letters.upper():
        index = index * 26 + ord(letter) - ord("A") + 1
    return index - 1


def select(run: Run, request: TableRequest) -> Selection:
    match = _RANGE.fullmatch((request.range or "").strip())
    if not match:
        raise _bad_range()
    title, left, top, second, right, bottom = match.groups()
    if title:
        title = title[1:-1].replace("''", "'") if title[0] == title[-1] == "'" else title
        request = request.model_copy(update={"tab": title})
    tab = _tab(run, request)
    grid = Box(0, 0, tab.rows, tab.columns)
    if not second and not left and not top:
        return Selection(tab, grid)
    if not second:
        right, bottom = left, top
    if not (left or top) or not (right or bottom) or not (second or (left and top)):
        raise _bad_range()
    rows = sorted([int(top or 1) - 1, int(bottom) - 1]) if bottom else [int(top or 1) - 1, tab.rows]
    first = column_index(left or "A")
    columns = sorted([first, column_index(right)]) if right else [first, tab.columns]
    if rows[0] == rows[1] and columns[0] == columns[1]:
        # Every tab opens with the cursor in A1, so that says nothing.
        return Selection(tab, grid, cursor=(rows[0], columns[0]) if rows[0] or first else None)
    height = min(rows[1] + 1, tab.rows) - rows[0]
    width = min(columns[1] + 1, tab.columns) - columns[0]
    if height <= 0 or width <= 0:
        raise RefusalError("bad_range", f"The range lies outside the tab, which is {grid.a1}.")
    box = Box(rows[0], columns[0], height, width)
    return Selection(tab, box, is_part=box != grid)


def _tab(run: Run, request: TableRequest) -> Tab:
    if not run.sheet.tabs:
        run.sheet.read_tabs(merges=True)
    theirs = (tab for tab in run.sheet.tabs if not tab.kind and not tab.hidden and tab.rows)
    tab = run.named_tab(request) or next(theirs, None)
    if tab is None or tab.kind or tab.abandoned_at:
        raise RefusalError(
            "result_as_input",
            "This tab is a result of SOM Sheets, so it cannot be mapped. Open the tab that holds "
            "your table and run the job again.",
        )
    if not tab.rows:
        raise RefusalError("no_table", "This tab has no cells. Open the tab that holds your table.")
    return tab


def _bad_range() -> RefusalError:
    return RefusalError("bad_range", "Give the range in A1 notation, such as B2:F200 or B:F.")
