"""A tab's values as they are stored, whatever the locale and the number formats show."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from sheets_adapter.geometry import Box
from sheets_adapter.spreadsheet import Spreadsheet
from sheets_adapter.tabs import Tab

Stored = str | float | int | bool  # "" for an empty cell


class NumberFormat(NamedTuple):
    type: str  # Google's, such as CURRENCY
    pattern: str  # "" for the locale's usual one

    @property
    def is_moment(self) -> bool:
        """Whether it shows a date or a time."""
        return self.type in ("DATE", "TIME", "DATE_TIME")


class EncodedColumn(NamedTuple):
    """Still JSON, which takes a tenth of the memory of Python's objects."""

    json: msgspec.Raw

    @property
    def size(self) -> int:
        return len(self.json)

    def decode(self) -> list[Stored]:
        """Google drops the empty cells at the end."""
        cells: list[Stored] = msgspec.json.decode(self.json)
        return cells


class _Range(msgspec.Struct):
    values: list[msgspec.Raw] = msgspec.field(default_factory=list)


class _Reply(msgspec.Struct, rename="camel"):
    value_ranges: list[_Range]


def read_columns(
    sheet: Spreadsheet, tab: Tab, boxes: Sequence[Box], *, serials: bool, most_bytes: int
) -> list[list[EncodedColumn]] | None:
    """One request: the columns of each box, or None as soon as the reply passes `most_bytes`.

    A date comes as the text that it shows or, with `serials`, as days since 1899-12-30.
    """
    parts = [(tab, box) for box in boxes]
    return read_blocks(sheet, parts, serials=serials, most_bytes=most_bytes)


def read_blocks(
    sheet: Spreadsheet, parts: Sequence[tuple[Tab, Box]], *, serials: bool, most_bytes: int
) -> list[list[EncodedColumn]] | None:
    """The same for boxes in any tabs."""
    if not parts:
        return []
    reply = sheet.client.get_bytes(
        "/values:batchGet",
        most_bytes,
        ranges=[sheet.range_to_read(tab, box) for tab, box in parts],
        majorDimension="COLUMNS",  # A few long lists parse faster than many short ones.
        valueRenderOption="UNFORMATTED_VALUE",
        dateTimeRenderOption="SERIAL_NUMBER" if serials else "FORMATTED_STRING",
    )
    if len(reply) > most_bytes:
        return None
    blocks = msgspec.json.decode(reply, type=_Reply).value_ranges
    return [list(map(EncodedColumn, found.values)) for found in blocks]


def read_filtered_rows(sheet: Spreadsheet, tab: Tab) -> list[int]:
    """One request: the rows that the tab's filter hides. Only grid data tells."""
    reply = sheet.client.get(
        "",
        ranges=sheet.range_to_read(tab, Box(0, 0, tab.rows)),
        fields="sheets.data.rowMetadata.hiddenByFilter",
    )
    grids = [grid for found in reply.get("sheets", []) for grid in found.get("data", [])]
    rows = grids[0].get("rowMetadata", []) if grids else []
    return [row for row, facts in enumerate(rows) if facts.get("hiddenByFilter")]


def read_top_rows(sheet: Spreadsheet, tabs: Sequence[Tab], count: int) -> list[list[list[Stored]]]:
    """One request: each tab's first rows, as they show."""
    ranges = [
        sheet.range_to_read(tab, Box(0, 0, min(count, tab.rows), tab.columns)) for tab in tabs
    ]
    found = sheet.client.get("/values:batchGet", ranges=ranges)["valueRanges"] if tabs else []
    return [each.get("values", []) for each in found]


def read_number_formats(
    sheet: Spreadsheet, tab: Tab, box: Box
) -> dict[tuple[int, int], NumberFormat]:
    """One request: by row and column, of the cells that have one."""
    fields = "sheets.data.rowData.values.userEnteredFormat.numberFormat"
    reply = sheet.client.get("", ranges=sheet.range_to_read(tab, box), fields=fields)
    grids = [grid for found in reply.get("sheets", []) for grid in found.get("data", [])]
    return {
        (row, column): NumberFormat(number["type"], number.get("pattern", ""))
        for row, cells in enumerate(grids[0].get("rowData", []) if grids else [], box.row)
        for column, cell in enumerate(cells.get("values", []), box.column)
        if "type" in (number := cell.get("userEnteredFormat", {}).get("numberFormat", {}))
    }
