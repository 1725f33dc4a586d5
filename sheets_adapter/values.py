"""A tab's values as they are stored, whatever the locale and the number formats show."""

from collections.abc import Sequence
from functools import cache
from math import inf
from typing import NamedTuple

import msgspec

from sheets_adapter.geometry import Box
from sheets_adapter.spreadsheet import Spreadsheet, per_address
from sheets_adapter.tabs import Tab

Stored = str | float | int | bool  # "" for an empty cell
Part = tuple[Tab, Box]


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


def read_blocks(
    sheet: Spreadsheet, parts: Sequence[Part], *, serials: bool, most_bytes: int
) -> list[list[EncodedColumn]] | None:
    """One request: the columns of each part, or None as soon as the reply passes `most_bytes`.

    A date comes as the text that it shows or, with `serials`, as days since 1899-12-30.
    """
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
    # As copies, so that each column can be freed on its own.
    return [[EncodedColumn(column.copy()) for column in found.values] for found in blocks]


def read_filtered_rows(sheet: Spreadsheet, tabs: Sequence[Tab]) -> dict[int, list[int]]:
    """By tab id, the rows that a filter hides. Only grid data tells, in one request."""
    ranges = [sheet.range_to_read(tab, Box(0, 0, tab.rows)) for tab in tabs if tab.has_filter]
    fields, hidden = "sheets(properties.sheetId,data.rowMetadata.hiddenByFilter)", {}
    for some in per_address(ranges):
        for found in sheet.client.get("", ranges=ranges[some], fields=fields).get("sheets", []):
            rows = (row for grid in found.get("data", []) for row in grid.get("rowMetadata", []))
            hidden[found.get("properties", {}).get("sheetId", 0)] = [
                row for row, facts in enumerate(rows) if facts.get("hiddenByFilter")
            ]
    return hidden


def read_top_rows(sheet: Spreadsheet, tabs: Sequence[Tab], count: int) -> list[list[list[Stored]]]:
    """One request: each tab's first rows, as they show."""
    ranges = [
        sheet.range_to_read(tab, Box(0, 0, min(count, tab.rows), tab.columns)) for tab in tabs
    ]
    found = sheet.client.get("/values:batchGet", ranges=ranges)["valueRanges"] if tabs else []
    return [each.get("values", []) for each in found]


class _Grid(msgspec.Struct, rename="camel"):
    row_data: list[msgspec.Raw] = msgspec.field(default_factory=list)


class _Sheet(msgspec.Struct):
    data: list[_Grid] = msgspec.field(default_factory=list)


class _Sheets(msgspec.Struct):
    sheets: list[_Sheet] = msgspec.field(default_factory=list)


def read_number_formats(sheet: Spreadsheet, tab: Tab, box: Box) -> list[list[NumberFormat | None]]:
    """One request: the box's rows. Most are alike, so each distinct one is decoded once."""
    shared = cache(NumberFormat)

    @cache
    def decoded(row: bytes) -> list[NumberFormat | None]:
        cells = msgspec.json.decode(row).get("values", [])
        found = [cell.get("userEnteredFormat", {}).get("numberFormat", {}) for cell in cells]
        found += [{}] * (box.columns - len(found))
        return [shared(it["type"], it.get("pattern", "")) if "type" in it else None for it in found]

    fields = "sheets.data.rowData.values.userEnteredFormat.numberFormat"
    reply = sheet.client.get_bytes("", inf, ranges=sheet.range_to_read(tab, box), fields=fields)
    grids = [grid for it in msgspec.json.decode(reply, type=_Sheets).sheets for grid in it.data]
    rows = [decoded(bytes(row)) for grid in grids for row in grid.row_data]
    return rows + [decoded(b"{}")] * (box.rows - len(rows))
