"""The batchUpdate requests that change a tab as a whole."""

from local_sheets import grid
from local_sheets.api import masks
from local_sheets.api.cell_json import read_colour_style
from local_sheets.api.ranges import Editor
from local_sheets.api.reading import metadata_json, properties_json
from local_sheets.api.shapes import DIMENSION_PROPERTIES, SHEET_PROPERTIES, Json, required
from local_sheets.errors import SheetsError, unknown
from local_sheets.workbook import Tab, Workbook, new_id
from worksheets.sheet import Metadata

MAX_METADATA_TEXT = 30_000

_PROPERTIES = {
    "id": ("sheetId",),
    "title": ("title",),
    "index": ("index",),
    "hidden": ("hidden",),
    "colour": ("tabColorStyle", "rgbColor"),
    "row_count": ("gridProperties", "rowCount"),
    "column_count": ("gridProperties", "columnCount"),
    "frozen_rows": ("gridProperties", "frozenRowCount"),
    "frozen_columns": ("gridProperties", "frozenColumnCount"),
    "hide_gridlines": ("gridProperties", "hideGridlines"),
}


def add_sheet(editor: Editor, request: Json) -> Json:
    book, properties = editor.book, request.get("properties", {})
    size = properties.get("gridProperties", {})
    tab = Tab(
        properties.get("sheetId", new_id()),
        properties.get("title") or book.free_title(f"Sheet{len(book.tabs) + 1}"),
        size.get("rowCount", 1000),
        size.get("columnCount", 26),
    )
    if tab.id < 0:
        raise SheetsError("The sheet id must be non-negative.")
    book.add(tab, _index(book, properties))
    given = [name for name, path in _PROPERTIES.items() if masks.at(properties, path) is not None]
    _set_appearance(book, tab, properties, given)
    return {"properties": properties_json(book, tab)}


def delete_sheet(editor: Editor, request: Json) -> None:
    editor.book.remove(editor.tab(request))


def update_sheet_properties(editor: Editor, request: Json) -> None:
    book, properties = editor.book, required(request, "properties")
    tab = editor.tab(properties)
    names = masks.chosen(request, SHEET_PROPERTIES, _PROPERTIES)
    if "title" in names:
        book.check_title(tab, properties.get("title", ""))
        tab.title = properties["title"]
    if "index" in names:
        # The index counts places as they are before the move.
        old, new = book.tabs.index(tab), _index(book, properties)
        book.tabs.insert(new - (new > old), book.tabs.pop(old))
    if "row_count" in names or "column_count" in names:
        size = properties.get("gridProperties", {})
        rows = size.get("rowCount", 0) if "row_count" in names else tab.row_count
        columns = size.get("columnCount", 0) if "column_count" in names else tab.column_count
        grid.resize(book, tab, rows, columns)
    _set_appearance(book, tab, properties, names)


def _index(book: Workbook, properties: Json) -> int:
    index: int = properties.get("index", len(book.tabs))
    if not 0 <= index <= len(book.tabs):
        raise SheetsError(f"The sheet index must be between 0 and {len(book.tabs)}.")
    return index


def _set_appearance(book: Workbook, tab: Tab, properties: Json, names: list[str]) -> None:
    defaults = {"hidden": False, "hide_gridlines": False, "frozen_rows": 0, "frozen_columns": 0}
    for name in defaults.keys() & names:
        setattr(tab, name, masks.at(properties, _PROPERTIES[name]) or defaults[name])
    if "colour" in names:
        tab.colour = read_colour_style(properties.get("tabColorStyle", {}))
    if all(other.hidden for other in book.tabs):
        raise SheetsError("You can't hide all the sheets in a document.")
    if not (0 <= tab.frozen_rows < tab.row_count and 0 <= tab.frozen_columns < tab.column_count):
        raise SheetsError("You can't freeze all visible rows or columns on the sheet.")
    if any(grid.crosses_frozen_edge(tab, merge) for merge in tab.merges):
        raise SheetsError("You can't freeze rows or columns that hold only part of a merged cell.")


def append_dimension(editor: Editor, request: Json) -> None:
    tab, length = editor.tab(request), request.get("length", 0)
    if length < 1:
        raise unknown("how to append less than one row or column")
    down, across = (length, 0) if required(request, "dimension") == "ROWS" else (0, length)
    grid.resize(editor.book, tab, tab.row_count + down, tab.column_count + across)


def update_dimension_properties(editor: Editor, request: Json) -> None:
    span, properties = required(request, "range"), required(request, "properties")
    word = "Row" if required(span, "dimension") == "ROWS" else "Column"
    tab, area = editor.area({name.replace("Index", f"{word}Index"): span[name] for name in span})
    if word == "Row":
        indices, sizes, hidden = range(area.top, area.bottom), tab.row_heights, tab.hidden_rows
    else:
        indices, sizes, hidden = range(area.left, area.right), tab.column_widths, tab.hidden_columns
    fields = {name: (name,) for name in DIMENSION_PROPERTIES}
    names = masks.chosen(request, DIMENSION_PROPERTIES, fields)
    if "pixelSize" in names:
        if not 2 <= properties.get("pixelSize", 0) <= 2000:
            raise unknown("pixel sizes outside 2 to 2000")
        sizes.update(dict.fromkeys(indices, properties["pixelSize"]))
    if "hiddenByUser" in names:
        (hidden.update if properties.get("hiddenByUser") else hidden.difference_update)(indices)


def create_developer_metadata(editor: Editor, request: Json) -> Json:
    given = required(request, "developerMetadata")
    required(given, "visibility")
    required(required(given, "location"), "sheetId")
    tab = editor.tab(given["location"])
    entry = Metadata(
        given.get("metadataId", new_id()),
        given.get("metadataKey", ""),
        given.get("metadataValue", ""),
    )
    if not entry.key or entry.id <= 0:
        raise SheetsError("Developer metadata needs a key, and its id must be positive.")
    if any(entry.id == taken.id for other in editor.book.tabs for taken in other.metadata):
        raise SheetsError(
            f"Cannot create developer metadata with id {entry.id}: it already exists."
        )
    tab.metadata.append(entry)
    if sum(len(item.key) + len(item.value) for item in tab.metadata) > MAX_METADATA_TEXT:
        raise SheetsError(
            f"The developer metadata of a sheet cannot exceed {MAX_METADATA_TEXT} characters."
        )
    return {"developerMetadata": metadata_json(tab, entry)}


def set_basic_filter(editor: Editor, request: Json) -> None:
    tab, area = editor.area(required(required(request, "filter"), "range"))
    if any(merge.height > 1 and merge.overlaps(area) for merge in tab.merges):
        raise SheetsError("You can't create a filter in a range that contains vertical merges.")
    tab.filter, tab.filter_values, tab.filtered_rows = area, {}, set()
