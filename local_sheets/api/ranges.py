"""Finds the tab and the cells that a request names, in A1 notation or as a GridRange."""

from local_sheets import grid
from local_sheets.a1 import Area, parse_area, split_title
from local_sheets.api.shapes import Json
from local_sheets.errors import SheetsError, unknown
from local_sheets.workbook import Change, Tab, Workbook


def locate(book: Workbook, text: str) -> tuple[Tab, Area]:
    """An A1 range, with its end cut to the grid. Without a title it is on the first visible tab."""
    unparsable = SheetsError(f"Unable to parse range: {text}")
    title, cells = split_title(text)
    tab = next(tab for tab in book.tabs if not tab.hidden) if title is None else book.find(title)
    if tab is None:
        raise unparsable
    try:
        area = tab.grid if cells is None else parse_area(cells, tab.row_count, tab.column_count)
    except ValueError:
        # Only what cannot be read as cells is tried as a bare title.
        if named := book.find(text):
            return named, named.grid
        raise unparsable from None
    if not area.overlaps(tab.grid):
        raise grid.beyond_grid(tab, area)
    return tab, grid.clip(tab, area)


def grid_area(tab: Tab, grid_range: Json) -> Area:
    area = Area(
        grid_range.get("startRowIndex", 0),
        grid_range.get("startColumnIndex", 0),
        grid_range.get("endRowIndex", tab.row_count),
        grid_range.get("endColumnIndex", tab.column_count),
    )
    if min(area) < 0:
        raise SheetsError("GridRange indexes must be >= 0")
    if area.top >= tab.row_count or area.left >= tab.column_count:
        raise grid.beyond_grid(tab, area)
    if area.height <= 0 or area.width <= 0:
        raise unknown("ranges that are empty or end before they start")
    grid.check_inside(tab, area)
    return area


def range_json(tab: Tab, area: Area) -> Json:
    return {
        "sheetId": tab.id or None,
        "startRowIndex": area.top,
        "endRowIndex": area.bottom,
        "startColumnIndex": area.left,
        "endColumnIndex": area.right,
    }


class Editor:
    """Hands out the tabs that one atomic API call may change."""

    def __init__(self, book: Workbook, change: Change) -> None:
        self.book = book
        self._change = change

    def open(self, tab: Tab) -> Tab:
        if tab.protected:
            raise SheetsError(
                "You are trying to edit a protected cell or object. Please contact the "
                "spreadsheet owner to remove protection if you need to edit."
            )
        return self._change.touch(tab)

    def tab(self, message: Json) -> Tab:
        """The tab of the message's sheetId, which is 0 when left out."""
        return self.open(self.book.tab(message.get("sheetId", 0)))

    def area(self, grid_range: Json) -> tuple[Tab, Area]:
        tab = self.tab(grid_range)
        return tab, grid_area(tab, grid_range)
