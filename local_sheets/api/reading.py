"""spreadsheets.get. None stands for a field that Google leaves out of its reply."""

from collections.abc import Callable, Iterable
from functools import cache, partial
from itertools import zip_longest
from typing import Any

from local_sheets.a1 import Area
from local_sheets.api.cell_json import colour_style_json, format_json, value_json
from local_sheets.api.masks import Mask, select
from local_sheets.api.ranges import locate, range_json
from local_sheets.api.shapes import Json
from local_sheets.cells import Format, trimmed
from local_sheets.workbook import Tab, Workbook
from worksheets.sheet import COLUMN_WIDTH, ROW_HEIGHT, Metadata


def get(book: Workbook, arguments: Json) -> Json:
    asked: dict[Tab, list[Area]] = {}
    for text in arguments.get("ranges", []):
        tab, area = locate(book, text)
        asked.setdefault(tab, []).append(area)
    asked = asked or {tab: [tab.grid] for tab in book.tabs}
    # With a field mask, the mask alone decides whether cells are returned.
    with_cells = "fields" in arguments or arguments.get("includeGridData", False)
    return {
        "spreadsheetId": book.id,
        "properties": {"title": book.title, "locale": book.locale, "timeZone": "Etc/GMT"},
        "sheets": [_sheet(book, tab, asked[tab], with_cells) for tab in book.tabs if tab in asked],
        "spreadsheetUrl": f"https://docs.google.com/spreadsheets/d/{book.id}/edit",
    }


def _sheet(book: Workbook, tab: Tab, areas: list[Area], with_cells: bool) -> Json:
    def merges(mask: Mask) -> Any:
        found = [merge for merge in tab.merges if any(map(merge.overlaps, areas))]
        return select([range_json(tab, merge) for merge in found], mask) or None

    return {
        "properties": properties_json(book, tab),
        "data": [_grid_data(tab, area) for area in areas] if with_cells else None,
        "merges": merges,
        "basicFilter": tab.filter and {"range": range_json(tab, tab.filter)},
        "developerMetadata": [metadata_json(tab, entry) for entry in tab.metadata] or None,
    }


def properties_json(book: Workbook, tab: Tab) -> Json:
    return {
        "sheetId": tab.id,
        "title": tab.title,
        "index": book.tabs.index(tab),
        "sheetType": "GRID",
        "gridProperties": {
            "rowCount": tab.row_count,
            "columnCount": tab.column_count,
            "frozenRowCount": tab.frozen_rows or None,
            "frozenColumnCount": tab.frozen_columns or None,
            "hideGridlines": tab.hide_gridlines or None,
        },
        "hidden": tab.hidden or None,
        "tabColorStyle": colour_style_json(tab.colour),
    }


def metadata_json(tab: Tab, entry: Metadata) -> Json:
    return {
        "metadataId": entry.id,
        "metadataKey": entry.key,
        "metadataValue": entry.value or None,
        "location": {"locationType": "SHEET", "sheetId": tab.id or None},
        "visibility": "DOCUMENT",
    }


def _grid_data(tab: Tab, area: Area) -> Json:
    rows = (
        (tab.row_heights.get(row, ROW_HEIGHT), row in tab.hidden_rows, row in tab.filtered_rows)
        for row in range(area.top, area.bottom)
    )
    columns = (
        (tab.column_widths.get(column, COLUMN_WIDTH), column in tab.hidden_columns, False)
        for column in range(area.left, area.right)
    )
    return {
        "startRow": area.top or None,
        "startColumn": area.left or None,
        "rowData": partial(_row_data, tab, area),
        "rowMetadata": partial(_dimensions, rows),
        "columnMetadata": partial(_dimensions, columns),
    }


def _dimensions(states: Iterable[tuple[int, bool, bool]], mask: Mask) -> list[Json]:
    @cache
    def describe(size: int, by_user: bool, by_filter: bool) -> Any:
        hidden = {"hiddenByFilter": by_filter or None, "hiddenByUser": by_user or None}
        return select({**hidden, "pixelSize": size}, mask)

    return [describe(*state) for state in states]


def _row_data(tab: Tab, area: Area, mask: Mask) -> list[Json] | None:
    parts = _cell_parts(tab, mask and mask["values"])

    def cell(row: int, column: int) -> Json:
        return {name: item for name, part in parts if (item := part(row, column)) is not None}

    rows: list[Json | None] = []
    layers = zip_longest(*(layer.read(area) for layer in tab.layers), fillvalue=[])
    for row, contents in enumerate(layers, area.top):
        width = max(len(trimmed(items)) for items in contents)
        cells = [cell(row, column) for column in range(area.left, area.left + width)]
        rows.append({"values": cells} if cells else None)
    return [row or {} for row in trimmed(rows)] or None


def _cell_parts(tab: Tab, mask: Mask) -> list[tuple[str, Callable[[int, int], Any]]]:
    """For each chosen field of CellData, a function from a position to its JSON."""
    inner = mask or {}

    def masked(name: str, value: Json | None) -> Any:
        return value and select(value, inner.get(name))

    @cache
    def look(format: Format | None) -> Any:
        return format and (masked("userEnteredFormat", format_json(format)) or None)

    parts: dict[str, Callable[[int, int], Any]] = {
        "userEnteredValue": lambda *at: masked("userEnteredValue", value_json(tab.entered(*at))),
        "effectiveValue": lambda *at: masked("effectiveValue", value_json(tab.value(*at))),
        "formattedValue": lambda *at: tab.display(*at) or None,
        "userEnteredFormat": lambda *at: look(tab.formats.get(*at)),
        "note": tab.note,
    }
    return [(name, part) for name, part in parts.items() if mask is None or name in mask]
