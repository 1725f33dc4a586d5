"""Place: score a table against an earlier result."""

from sheets_adapter import publish
from som_sheets.drawing.state import read_state
from som_sheets.jobs.run import Run
from som_sheets.jobs.schemas import TabName
from som_sheets.segments.model import REMEDY, Model
from som_sheets.segments.place import place
from som_sheets.segments.tabs import new_tabs
from som_sheets.service.jobs.results import find_result
from som_sheets.service.schemas import PlaceReply, PlaceRequest
from som_sheets.service.sheet_source import read_grid
from som_sheets.service.table_replies import place_reply
from som_sheets.tables.reading import read_table


def perform(run: Run, request: PlaceRequest) -> PlaceReply:
    run.begin("reading")
    result = find_result(run.sheet.read_tabs(merges=True), request.result)
    (entries,) = run.sheet.read_entries(result.model)
    return place_on(read_state(Model, entries, REMEDY), result.shown.title, run, request)


def place_on(model: Model, result_title: str, run: Run, request: PlaceRequest) -> PlaceReply:
    """The model need not come from this spreadsheet."""
    table = read_table(read_grid(run, request), request, like=model.recipe)

    run.begin("placing")
    placed = place(table, model, result_title)

    run.begin("writing")
    tabs = publish(run.sheet, *new_tabs(placed, model))
    return place_reply(placed, model, TabName.of(*tabs))
