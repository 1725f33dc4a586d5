"""Finding the table that a result was made from, in the spreadsheet as it is now."""

from collections.abc import Iterator, Sequence

from sheets_adapter import Spreadsheet, Tab
from sheets_adapter.values import read_top_rows
from som_sheets.jobs.schemas import JobRequest
from som_sheets.segments.listed_rows import HEADER_ROWS
from som_sheets.segments.lists import SEGMENT_NAME
from som_sheets.segments.model import Model
from som_sheets.service.schemas import TableRequest
from som_sheets.tables.words import fold

_MOST_SEARCHED = 12  # tabs


def users_tabs(tabs: Sequence[Tab]) -> list[Tab]:
    return [tab for tab in tabs if not (tab.kind or tab.abandoned_at) and tab.rows]


def tabs_with_headers(sheet: Spreadsheet, model: Model, active: Tab | None) -> list[Tab]:
    """One request: the user's tabs that have most of the mapped headers, and are no extracts."""
    tabs = sorted(users_tabs(sheet.tabs), key=lambda tab: (tab is not active, tab.hidden))
    tabs, found = tabs[:_MOST_SEARCHED], []
    wanted = {fold(column.name) for column in model.recipe.columns}
    for tab, top in zip(tabs, read_top_rows(sheet, tabs, HEADER_ROWS), strict=True):
        cells = {fold(str(cell)) for row in top for cell in row}
        has_headers = 2 * len(cells & wanted) > len(wanted) or (top and not model.recipe.has_header)
        if has_headers and fold(SEGMENT_NAME) not in cells - wanted:
            found.append(tab)
    return found


def layouts(request: JobRequest, tab: Tab, model: Model) -> Iterator[TableRequest]:
    """Where the table was mapped, and then as the tab is found now: it may outgrow its range."""
    saved = model.settings.options if model.settings else {}
    mapped = {name: saved[name] for name in ("range", "header_row") if saved.get(name) is not None}
    for layout in [mapped, {}] if mapped else [{}]:
        yield TableRequest(spreadsheet_id=request.spreadsheet_id, tab_id=tab.id, **layout)
