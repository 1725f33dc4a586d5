"""spreadsheets.batchUpdate: requests run in order, and apply all together or not at all."""

from collections.abc import Callable

from local_sheets.api import cell_requests, reading, sheet_requests
from local_sheets.api.ranges import Editor
from local_sheets.api.shapes import Json
from local_sheets.errors import SheetsError
from local_sheets.workbook import Workbook

_HANDLERS: dict[str, Callable[[Editor, Json], Json | None]] = {
    "addSheet": sheet_requests.add_sheet,
    "deleteSheet": sheet_requests.delete_sheet,
    "updateSheetProperties": sheet_requests.update_sheet_properties,
    "updateDimensionProperties": sheet_requests.update_dimension_properties,
    "appendDimension": sheet_requests.append_dimension,
    "createDeveloperMetadata": sheet_requests.create_developer_metadata,
    "setBasicFilter": sheet_requests.set_basic_filter,
    "updateCells": cell_requests.update_cells,
    "repeatCell": cell_requests.repeat_cell,
    "updateBorders": cell_requests.update_borders,
    "mergeCells": cell_requests.merge_cells,
    "unmergeCells": cell_requests.unmerge_cells,
    "copyPaste": cell_requests.copy_paste,
}


def batch_update(book: Workbook, arguments: Json) -> Json:
    if not arguments.get("requests"):
        raise SheetsError("Must specify at least one request.")
    replies = []
    with book.change() as change:
        editor = Editor(book, change)
        for index, request in enumerate(arguments["requests"]):
            if len(request) != 1:
                raise SheetsError(f"Invalid requests[{index}]: Set exactly one kind of request.")
            ((kind, details),) = request.items()
            try:
                replies.append({kind: _HANDLERS[kind](editor, details)})
            except SheetsError as error:
                raise SheetsError(f"Invalid requests[{index}].{kind}: {error.message}") from None
    reply: Json = {"spreadsheetId": book.id, "replies": replies}
    if arguments.get("includeSpreadsheetInResponse"):
        ranges = arguments.get("responseRanges", [])
        reply["updatedSpreadsheet"] = reading.get(book, arguments | {"ranges": ranges})
    return reply
