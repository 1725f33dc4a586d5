"""The tabs of a result."""

from sheets_adapter import NewTab
from som_sheets.drawing.state import draw_state
from som_sheets.segments import wording
from som_sheets.segments.list_tabs import list_tabs
from som_sheets.segments.model import Model
from som_sheets.segments.report import draw_report
from som_sheets.segments.result import Analysis, PlacedTable
from som_sheets.segments.titles import MODEL, MODEL_KIND, REPORT, REPORT_KIND


def analysis_tabs(analysis: Analysis, model: Model) -> list[NewTab]:
    return [
        NewTab(REPORT_KIND, draw_report(analysis), REPORT),
        *list_tabs(analysis.table, analysis.placement, model),
        NewTab(MODEL_KIND, draw_state(model), MODEL, hidden=True),
    ]


def placement_tabs(placed: PlacedTable, model: Model, result_title: str) -> list[NewTab]:
    origin = f"Placed from {placed.table.title} on the map of {result_title}."
    return list_tabs(placed.table, placed.placement, model, [origin, *wording.notices(placed)])
