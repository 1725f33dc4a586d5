"""The rows that a placement is compared with, from a saved workbook."""

from pathlib import Path

from som_sheets.errors import RefusalError
from som_sheets.output import shown
from som_sheets.segments.files import SavedModel, saved_list
from som_sheets.segments.listed_rows import ListedRows
from som_sheets.segments.lists import SEGMENT
from som_sheets.segments.model import Model
from som_sheets.segments.placing.earlier import Earlier
from som_sheets.segments.titles import PLACEMENT_NAME, ROWS, sibling_title
from som_sheets.tables.files import is_workbook


def result_rows(path: Path, saved: SavedModel) -> Earlier:
    columns = saved_list(path, sibling_title(saved.sheet_title, ROWS), SEGMENT)
    return Earlier(shown(path.name), ListedRows.of(columns or [], saved.model))


def placed_rows(path: Path, model: Model) -> Earlier:
    if is_workbook(path) and (columns := saved_list(path, f"{PLACEMENT_NAME} {ROWS}", SEGMENT)):
        return Earlier(shown(path.name), ListedRows.of(columns, model), is_result=False)
    message = f"{shown(path)} holds no placement. Give the xlsx that place saved."
    raise RefusalError("no_result", message, 404, options=["previous"])
