"""A workbook as an Excel file that looks and prints like the tabs."""

import io
import re
from collections.abc import Callable
from functools import cache
from itertools import zip_longest
from typing import Any

import xlsxwriter
from xlsxwriter.worksheet import Worksheet

from local_sheets.a1 import Area, cell_name
from local_sheets.cells import PLAIN, CellError, Format, Formula, NumberFormat, Value
from local_sheets.display import pattern_of
from local_sheets.errors import SheetsError
from local_sheets.text_fit import fitted_height, merges_by_cell
from local_sheets.workbook import COLUMN_WIDTH, ROW_HEIGHT, Tab, Workbook

MAX_TITLE = 31
MAX_TEXT = 32_767
MAX_ROW_HEIGHT = 545  # pixels
MAX_AREA = Area(0, 0, 1_048_576, 16_384)

_BORDERS = {"SOLID": 1, "SOLID_MEDIUM": 2, "DASHED": 3, "DOTTED": 4, "SOLID_THICK": 5, "DOUBLE": 6}
_VERTICAL = {"TOP": "top", "MIDDLE": "vcenter"}
_TRUE_OR_FALSE = NumberFormat("NUMBER", '"TRUE";"TRUE";"FALSE"')  # or LibreOffice shows 1 and 0
_FONT = {"font_name": "Arial", "font_size": 10}


def to_xlsx(book: Workbook, active_id: int | None = None) -> bytes:
    """The file opens on the active tab, or else on the first.

    Raises SheetsError, rather than cut anything, if a cell or a tab is too big for Excel.
    """
    with book.lock:
        tabs = [tab.copy() for tab in book.tabs]
    output = io.BytesIO()
    workbook = xlsxwriter.Workbook(output, {"in_memory": True})
    workbook.set_properties({"title": book.title})

    @cache
    def style(format: Format) -> Any:
        return workbook.add_format(_style_properties(format, book.locale))

    first_visible = next(tab for tab in tabs if not tab.hidden)
    active = next((tab for tab in tabs if tab.id == active_id), first_visible)
    for tab in tabs:
        taken = {sheet.name.lower() for sheet in workbook.worksheets()}
        sheet = workbook.add_worksheet(_excel_title(tab.title, taken))
        used = tab.used_area()
        if not MAX_AREA.covers(used):
            raise SheetsError(f'The tab "{tab.title}" has more rows or columns than Excel allows.')
        _lay_out(sheet, tab, used)
        _write_cells(sheet, tab, style)
        if tab is first_visible:
            sheet.set_first_sheet()
        if tab is active:
            sheet.activate()
    workbook.close()
    return output.getvalue()


def _excel_title(title: str, taken: set[str]) -> str:
    """Shortened in the middle, since both ends of a title tell tabs apart."""
    legal = re.sub(r"[\[\]:*?/\\\x00-\x1f]|^'|'$", "_", title)
    number = 1
    while True:
        name = legal if number == 1 else f"({number}) {legal}"
        if len(name) > MAX_TITLE:
            name = f"{name[: MAX_TITLE // 2]}…{name[-(MAX_TITLE // 2) :]}"
        if name.lower() not in taken:
            return name
        number += 1


def _style_properties(format: Format, locale: str) -> dict[str, Any]:
    properties = {
        "bg_color": format.fill,
        "font_color": format.ink,
        "bold": format.bold,
        "italic": format.italic,
        "font_size": format.font_size,
        "align": format.horizontal and format.horizontal.lower(),
        "valign": _VERTICAL.get(format.vertical or ""),
        "text_wrap": format.wrap == "WRAP",
        "num_format": format.number and pattern_of(format.number, locale),
    }
    for side in ("top", "bottom", "left", "right"):
        if border := getattr(format, side):
            properties |= {side: _BORDERS[border.style], f"{side}_color": border.colour}
    return _FONT | {name: value for name, value in properties.items() if value}


def _lay_out(sheet: Worksheet, tab: Tab, used: Area) -> None:
    for column in range(used.right):
        hidden = {"hidden": column in tab.hidden_columns}
        sheet.set_column_pixels(
            column, column, tab.column_width(column) or COLUMN_WIDTH, None, hidden
        )
    hidden_rows = tab.hidden_rows | tab.filtered_rows
    merged = merges_by_cell(tab)
    for row in tab.row_heights.keys() | hidden_rows | _wrapping_rows(tab):
        if row < used.bottom:
            height = min(fitted_height(tab, row, merged) or ROW_HEIGHT, MAX_ROW_HEIGHT)
            sheet.set_row_pixels(row, height, None, {"hidden": row in hidden_rows})
    if tab.frozen_rows or tab.frozen_columns:
        sheet.freeze_panes(tab.frozen_rows, tab.frozen_columns)
    if tab.frozen_rows:
        sheet.repeat_rows(0, tab.frozen_rows - 1)
    if tab.filter:
        sheet.autofilter(*_corners(tab.filter))
    if tab.hide_gridlines:
        sheet.hide_gridlines(2)
    if tab.colour:
        sheet.set_tab_color(tab.colour)
    if tab.hidden:
        sheet.hide()
    sheet.fit_to_pages(1, 0)
    sheet.set_margins(0.4, 0.4, 0.4, 0.4)


def _wrapping_rows(tab: Tab) -> set[int]:
    """These get a height of their own, since LibreOffice does not always grow them."""
    rows = enumerate(tab.formats.rows)
    return {row for row, formats in rows if any(item and item.wrap == "WRAP" for item in formats)}


def _corners(area: Area) -> tuple[int, int, int, int]:
    return area.top, area.left, area.bottom - 1, area.right - 1


def _write_cells(sheet: Worksheet, tab: Tab, style: Callable[[Format], Any]) -> None:
    for merge in tab.merges:
        sheet.merge_range(*_corners(merge), "", style(PLAIN))
    layers = zip_longest(*(layer.rows for layer in tab.layers), fillvalue=[])
    for row, contents in enumerate(layers):
        for column, (value, format, note) in enumerate(zip_longest(*contents)):
            if (isinstance(value, str) and len(value) > MAX_TEXT) or len(note or "") > MAX_TEXT:
                raise SheetsError(
                    f'Cell {cell_name(row, column)} of "{tab.title}" has more than the '
                    f"{MAX_TEXT:,} characters that Excel allows. Shorten it and save again."
                )
            if isinstance(value, bool):
                format = (format or PLAIN)._replace(number=_TRUE_OR_FALSE)
            if value is not None or format:
                _write_value(sheet, row, column, value, style(format or PLAIN))
            if note:
                sheet.write_comment(row, column, note, {"x_scale": 2, "y_scale": 2})


def _write_value(sheet: Worksheet, row: int, column: int, value: Value, style: Any) -> None:
    if value is None or value == "":
        sheet.write_blank(row, column, None, style)
    elif isinstance(value, str):
        if value.startswith("<r>") and value.endswith("</r>"):
            # XlsxWriter would take such a string for its own markup and leave it unescaped.
            sheet.write_rich_string(row, column, value[0], value[1], value[2:], style)
        else:
            sheet.write_string(row, column, value, style)
    elif isinstance(value, bool):
        sheet.write_boolean(row, column, value, style)
    elif isinstance(value, CellError):
        code = _excel_error(value)
        sheet.write_formula(row, column, f"={code}", style, code)
    elif isinstance(value, Formula):
        result = _excel_error(value.result) if isinstance(value.result, CellError) else value.result
        sheet.write_formula(row, column, value.text, style, "" if result is None else result)
    else:
        sheet.write_number(row, column, value, style)


def _excel_error(error: CellError) -> str:
    return "#VALUE!" if error.code == "#ERROR!" else error.code  # Excel has no #ERROR!
