"""The tabs that a result or a placement makes."""

from dataclasses import replace

from sheets_adapter import NewTab
from som_sheets.drawing.state import draw_cells, draw_state
from som_sheets.segments import titles, wording
from som_sheets.segments.list_tabs import list_tabs
from som_sheets.segments.model import Model
from som_sheets.segments.placing.tabs import change_tabs
from som_sheets.segments.report import draw_report
from som_sheets.segments.result import Analysis, PlacedTable
from som_sheets.segments.revising.snapshot import snapshot_cells


def new_tabs(
    done: Analysis | PlacedTable, model: Model, source_id: int | None = None
) -> tuple[str, list[NewTab]]:
    """The name that their titles start with, and the tabs."""
    if isinstance(done, PlacedTable):
        origin = f"Placed from {done.table.title} on the map of {done.result_title}."
        notes = [origin, *wording.notices(done)]
        rows, *left_out = list_tabs(done.table, done.placement, model, notes)
        rows = replace(rows, source_id=source_id)
        return titles.PLACEMENT_NAME, [rows, *change_tabs(done, model), *left_out]
    report, *details = draw_report(done)
    snapshot = snapshot_cells(done.table, done.placement.winners, model)
    return titles.RESULT_NAME, [
        report,
        *list_tabs(done.table, done.placement, model),
        *details,
        NewTab(
            titles.MODEL_KIND, draw_state(model), titles.MODEL, hidden=True, source_id=source_id
        ),
        NewTab(titles.KINDS[titles.SNAPSHOT], draw_cells(snapshot), titles.SNAPSHOT, hidden=True),
    ]
