"""What Place takes from a spreadsheet besides the new rows: history, and earlier placements."""

from collections.abc import Sequence

from sheets_adapter import Tab
from som_sheets.errors import Alternative, RefusalError
from som_sheets.jobs.run import Run
from som_sheets.segments.model import Model
from som_sheets.segments.titles import KINDS, MODEL_KIND, ROWS
from som_sheets.service.mapped_tables import layouts, users_tabs
from som_sheets.service.schemas import PlaceRequest, TableRequest
from som_sheets.service.sheet_source import read_grids
from som_sheets.tables.grid import Grid
from som_sheets.tables.transactions.history import History
from som_sheets.text import listed, short


def read_with_history(
    run: Run, table: TableRequest, request: PlaceRequest, model: Model, source_id: int | None
) -> tuple[Grid, list[History]]:
    """All tabs in the same requests. The result's own source is read where it was mapped."""
    named = request.history if isinstance(request.history, list) else [request.history]
    tabs = {it.id: it for it in (_users_tab(run, each) for each in named)}.values()
    asked = [
        next(layouts(request, tab, model))
        if tab.id == source_id
        else TableRequest(spreadsheet_id=request.spreadsheet_id, tab_id=tab.id)
        for tab in tabs
    ]
    grid, *earlier = read_grids(run, [table, *asked])
    return grid, list(map(History, earlier, asked))


def _users_tab(run: Run, wanted: str | int) -> Tab:
    theirs = users_tabs(run.sheet.tabs)
    if tab := _named(theirs, wanted):
        return tab
    message = (
        f"There is no such tab of history. Choose from: {', '.join(it.title for it in theirs)}."
    )
    raise RefusalError("no_such_tab", message, 404, options=["history"])


def _named(tabs: Sequence[Tab], wanted: str | int) -> Tab | None:
    by_title = (tab for tab in tabs if tab.title.casefold() == str(wanted).strip().casefold())
    by_id = (tab for tab in tabs if str(tab.id) == str(wanted))
    return next(by_id, None) if isinstance(wanted, int) else next(by_title, next(by_id, None))


def placements(tabs: Sequence[Tab]) -> list[Tab]:
    """The Rows tab of each, the last first."""
    of_results = {tab.group for tab in tabs if tab.kind == MODEL_KIND}
    return [
        tab for tab in reversed(tabs) if tab.kind == KINDS[ROWS] and tab.group not in of_results
    ]


def find_placement(tabs: Sequence[Tab], wanted: str | int) -> Tab:
    """By its name, or by the title or id of one of its tabs."""
    found = {tab.group: tab for tab in placements(tabs)}
    members = [tab for tab in tabs if tab.kind and tab.group in found]
    if tab := _named(members, wanted) or _named(members, f"{wanted} {ROWS}"):
        return found[tab.group]
    titles = ", ".join(tab.title for tab in found.values())
    message = f"There is no such placement.{f' Choose from: {titles}.' * bool(found)}"
    raise RefusalError("no_result", message, 404, options=["previous"])


def offering_history(
    refusal: RefusalError, run: Run, request: PlaceRequest, table: Tab, source_id: int | None
) -> RefusalError:
    """A short period may be settled by the mapped tab, and by those that were placed since."""
    if refusal.code != "short_period" or not run.sheet.tab(source_id):
        return refusal
    since = [tab.source_id for tab in placements(run.sheet.tabs)]
    for ids in dict.fromkeys([(*since, source_id), (source_id,)]):
        tabs = [
            it for id_ in dict.fromkeys(ids) if (it := run.sheet.tab(id_)) and it.id != table.id
        ]
        label = f"Add the lines of {listed(short(tab.title) for tab in reversed(tabs))}"
        offer = Alternative(label, {"history": [tab.id for tab in tabs]})
        if (
            tabs
            and offer.options["history"] != request.history
            and offer not in refusal.alternatives
        ):
            refusal.alternatives += (offer,)
    return refusal
