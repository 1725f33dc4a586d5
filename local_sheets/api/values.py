"""spreadsheets.values: get, batchGet, update, batchUpdate and clear."""

from itertools import zip_longest
from typing import Any

from local_sheets import grid
from local_sheets.a1 import Area, column_name, split_title
from local_sheets.api.ranges import Editor, locate
from local_sheets.api.shapes import Json, required
from local_sheets.cells import CellError, Format, Formula, Value, trimmed
from local_sheets.display import DATE_TYPES, display
from local_sheets.errors import SheetsError
from local_sheets.workbook import Tab, Workbook, check_text
from worksheets.cells import stored_number

_PLAIN_TYPES = frozenset({str, int, float, bool})


def get(book: Workbook, arguments: Json) -> Json:
    tab, area = locate(book, arguments["range"])
    dimension = arguments.get("majorDimension", "ROWS")
    rows = _rendered(tab, area, arguments)
    if dimension == "COLUMNS":
        width = max(map(len, rows), default=0)
        rows = [[row[at] if at < len(row) else None for row in rows] for at in range(width)]
    rows = [trimmed(row) for row in rows]
    while rows and not rows[-1]:
        rows.pop()
    rows = [["" if item is None else item for item in row] if None in row else row for row in rows]
    return {
        "range": grid.range_name(tab, area),
        "majorDimension": dimension,
        "values": lambda mask: rows or None,  # as a function, so that no mask walks every cell
    }


def batch_get(book: Workbook, arguments: Json) -> Json:
    found = [get(book, {**arguments, "range": text}) for text in arguments.get("ranges", [])]
    return {"spreadsheetId": book.id, "valueRanges": found or None}


def _rendered(tab: Tab, area: Area, arguments: Json) -> list[list[Any]]:
    option = arguments.get("valueRenderOption", "FORMATTED_VALUE")
    formatted = option == "FORMATTED_VALUE"
    dates_as_text = arguments.get("dateTimeRenderOption") == "FORMATTED_STRING"

    def render(value: Value, format: Format | None) -> Any:
        if isinstance(value, Formula):
            value = value.text if option == "FORMULA" else value.result
        if value is None:
            return None
        if formatted or (dates_as_text and _is_date(format) and type(value) in (int, float)):
            return display(value, format.number if format else None, tab.locale)
        if isinstance(value, CellError):
            return f"{value.code} ({value.message})" if value.message else value.code
        return value

    rows = tab.values.read(area)
    needs_formats = formatted or dates_as_text
    formats = tab.formats.rows[area.top : area.bottom] if needs_formats else []
    distinct = {id(looks): looks for looks in formats}
    dated = {key for key, looks in distinct.items() if any(map(_is_date, looks))}
    for index, row in enumerate(rows):
        looks = formats[index] if index < len(formats) else []
        if formatted or id(looks) in dated or not _PLAIN_TYPES.issuperset(map(type, row)):
            looks = looks[area.left : area.right]
            rows[index] = [render(value, look) for value, look in zip_longest(row, looks)]
    return rows


def _is_date(format: Format | None) -> bool:
    return format is not None and format.number is not None and format.number.type in DATE_TYPES


def update(book: Workbook, arguments: Json) -> Json:
    required(arguments, "valueInputOption")
    with book.change() as change:
        return _summary(book, *_write(Editor(book, change), arguments))


def batch_update(book: Workbook, arguments: Json) -> Json:
    required(arguments, "valueInputOption")
    with book.change() as change:
        written = [_write(Editor(book, change), data) for data in arguments.get("data", [])]
    rows = {(tab, row) for tab, area, _ in written for row in range(area.top, area.bottom)}
    columns = {(tab, column) for tab, area, _ in written for column in range(area.left, area.right)}
    return {
        "spreadsheetId": book.id,
        "totalUpdatedRows": len(rows) or None,
        "totalUpdatedColumns": len(columns) or None,
        "totalUpdatedCells": sum(count for _, _, count in written) or None,
        "totalUpdatedSheets": len({tab for tab, _, count in written if count}) or None,
        "responses": [_summary(book, *result) for result in written] or None,
    }


def _summary(book: Workbook, tab: Tab, area: Area, count: int) -> Json:
    first_cell = area._replace(bottom=area.top + 1, right=area.left + 1)
    return {
        "spreadsheetId": book.id,
        "updatedRange": grid.range_name(tab, area if count else first_cell),
        "updatedRows": area.height or None,
        "updatedColumns": area.width or None,
        "updatedCells": count or None,
    }


def _write(editor: Editor, data: Json) -> tuple[Tab, Area, int]:
    """Write one ValueRange; gives the tab, the area written and the number of cells."""
    tab, asked = locate(editor.book, required(data, "range"))
    editor.open(tab)
    rows = data.get("values", [])
    if not all(type(row) is list for row in rows):
        raise SheetsError("Invalid value at 'data.values': each row must be a list.")
    if data.get("majorDimension") == "COLUMNS":
        rows = [list(row) for row in zip_longest(*rows)]
    width = max(map(len, rows), default=0)
    area = Area(0, 0, len(rows) if width else 0, width).moved(asked.top, asked.left)
    grid.check_inside(tab, area)
    # A single cell only says where to start; any other range is a limit.
    is_anchor = asked.height == asked.width == 1 and ":" not in (
        split_title(data["range"])[1] or ""
    )
    if not is_anchor and not asked.covers(area):
        too_long = area.bottom > asked.bottom
        where = f"row [{area.bottom}]" if too_long else f"column [{column_name(area.right - 1)}]"
        raise SheetsError(
            f"Requested writing within range [{data['range']}], but tried writing to {where}"
        )
    count = sum(len(row) - row.count(None) for row in rows)
    for index, row in enumerate(rows):
        rows[index] = [
            tab.entered(area.top + index, column) if item is None else _stored(item)
            for column, item in enumerate(row, area.left)
        ]
    tab.values.write(area.top, area.left, rows[: area.height])
    return tab, area, count


def _stored(item: Any) -> Value:
    kind = type(item)
    if kind is str:
        return check_text(item) or None
    if kind is float or kind is int:
        return stored_number(item)
    if kind is bool:
        return bool(item)
    raise SheetsError("Invalid values: a cell takes a string, a number or a boolean.")


def clear(book: Workbook, arguments: Json) -> Json:
    with book.change() as change:
        tab, area = locate(book, arguments["range"])
        Editor(book, change).open(tab).values.clear(area)
    return {"spreadsheetId": book.id, "clearedRange": grid.range_name(tab, area)}
