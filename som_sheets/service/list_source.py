"""A Rows tab as columns, in one request."""

from sheets_adapter import Box, Spreadsheet, Tab
from sheets_adapter.values import read_columns
from som_sheets.segments.listed_rows import ListedRows
from som_sheets.segments.lists import ListColumn
from som_sheets.segments.model import Model
from som_sheets.segments.revising.saved_lists import HEADER_ROWS, find_headers
from som_sheets.segments.titles import KINDS, ROWS

_MOST_BYTES = 120_000_000  # more than any that is written


def rows_tab(sheet: Spreadsheet, group: int | None) -> Tab | None:
    return next((it for it in sheet.tabs if it.group == group and it.kind == KINDS[ROWS]), None)


def listed_rows(sheet: Spreadsheet, tab: Tab | None, model: Model) -> ListedRows | None:
    """None if the tab is gone, or no longer a list of rows."""
    if tab is None:
        return None
    whole = Box(0, 0, tab.rows, tab.columns)
    blocks = read_columns(sheet, tab, [whole], serials=True, most_bytes=_MOST_BYTES)
    columns = [each.decode() for each in (blocks[0] if blocks else ())]
    top, places = find_headers([cells[:HEADER_ROWS] for cells in columns])
    height = max(map(len, columns), default=0)
    lists = [
        ListColumn(header, [*columns[at][top + 1 :], *[""] * (height - len(columns[at]))])
        for header, at in places.items()
    ]
    return ListedRows.of(lists, model)
