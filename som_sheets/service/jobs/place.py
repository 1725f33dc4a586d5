"""Place: score a table against an earlier result."""

from sheets_adapter import publish
from som_sheets.drawing.state import read_state
from som_sheets.errors import RefusalError
from som_sheets.jobs.run import Run
from som_sheets.jobs.schemas import TabName
from som_sheets.segments.model import REMEDY, Model
from som_sheets.segments.place import place
from som_sheets.segments.placing.earlier import Earlier
from som_sheets.segments.placing.periods import recipe_for
from som_sheets.segments.tabs import new_tabs
from som_sheets.service.jobs.results import find_result
from som_sheets.service.list_source import listed_rows, rows_tab
from som_sheets.service.placing import find_placement, offering_history, read_with_history
from som_sheets.service.schemas import PlaceReply, PlaceRequest
from som_sheets.service.sheet_source import source_tab
from som_sheets.service.table_replies import place_reply
from som_sheets.tables.reading import read_table


def perform(run: Run, request: PlaceRequest) -> PlaceReply:
    run.begin("reading")
    found = find_result(run.sheet.read_tabs(merges=True), request.result)
    (entries,) = run.sheet.read_entries(found.model)
    model = read_state(Model, entries, REMEDY)
    is_needed = request.previous is None or not model.baseline
    rows = rows_tab(run.sheet, found.model.group) if is_needed else None
    result = Earlier(found.shown.title, listed_rows(run.sheet, rows, model))
    return place_on(model, result, run, request, found.model.source_id)


def place_on(
    model: Model, result: Earlier, run: Run, request: PlaceRequest, source_id: int | None = None
) -> PlaceReply:
    """The model need not come from this spreadsheet. `source_id` is the tab that was mapped."""
    tab, previous = source_tab(run, request), None
    if request.previous is not None:
        rows = find_placement(run.sheet.tabs, request.previous)
        previous = Earlier(rows.title, listed_rows(run.sheet, rows, model), is_result=False)
    grid, history = read_with_history(run, request, request, model, source_id)
    table = read_table(grid, request, recipe_for(model, result.rows), history)

    run.begin("placing")
    try:
        placed = place(table, model, result, previous)
    except RefusalError as refusal:
        raise offering_history(refusal, run, request, tab, source_id) from None

    run.begin("writing")
    tabs = publish(run.sheet, *new_tabs(placed, model, tab.id))
    return place_reply(placed, model, TabName.of(*tabs))
