"""Sheets as an Excel file that looks and prints like them."""

import io
import re
import traceback
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from tempfile import TemporaryDirectory
from typing import Any

from xlsxwriter.exceptions import FileCreateError

from worksheets.a1 import Area
from worksheets.cells import PLAIN, Format
from worksheets.sheet import COLUMN_WIDTH, Sheet
from worksheets.text_fit import wrapped_row_heights
from worksheets.xlsx import MAX_AREA, XlsxError
from worksheets.xlsx.format_limit import substitutes
from worksheets.xlsx.identity import defined_names
from worksheets.xlsx.notes import Workbook
from worksheets.xlsx.rows import StreamedWorksheet, checked_text
from worksheets.xlsx.styles import style_properties

MAX_TITLE = 31
MAX_ROW_HEIGHT = 545  # pixels


def xlsx_bytes(
    sheets: Sequence[Sheet],
    title: str,
    active_id: int | None = None,
    default_patterns: Mapping[str, str] | None = None,
) -> bytes:
    """The file opens on the active sheet, or else on the first that is visible.

    `default_patterns` serve, by type, the number formats that have no pattern of their own.
    Raises XlsxError, rather than cut anything, if a cell or a sheet is too big for Excel.
    """
    visible = [sheet for sheet in sheets if not sheet.hidden]
    active = next((sheet for sheet in visible if sheet.id == active_id), visible[0])
    file, rounded = io.BytesIO(), substitutes(sheets)
    with TemporaryDirectory() as folder:
        workbook = Workbook(file, {"tmpdir": folder})
        workbook.set_properties({"title": title})

        @cache
        def style_of(format: Format) -> Any:
            properties = style_properties(rounded.get(format, format), default_patterns or {})
            return workbook.add_format(properties)

        for sheet, name in zip(sheets, _excel_titles(sheets), strict=True):
            worksheet = workbook.add_worksheet(name, StreamedWorksheet)
            _lay_out(worksheet, sheet, style_of(PLAIN))
            _write_notes(worksheet, sheet)
            worksheet.stream(sheet, _row_heights(sheet), style_of)
            for key, formula in defined_names(sheet, name).items():
                workbook.defined_names.append([key, worksheet.index, formula, True])  # hidden
            if sheet is visible[0]:
                worksheet.set_first_sheet()
            if sheet is active:
                worksheet.activate()
        try:
            workbook.close()
        except BaseException as error:
            cause = error.args[0] if isinstance(error, FileCreateError) else error  # an OSError
            traceback.clear_frames(cause.__traceback__)  # closes the archive before its file
            raise cause from None
    return file.getvalue()


def _excel_titles(sheets: Sequence[Sheet]) -> Iterator[str]:
    """Shortened in the middle, since both ends of a title tell sheets apart."""
    taken = {"history"}  # Excel reserves it.
    for sheet in sheets:
        legal = re.sub(r"[\[\]:*?/\\\x00-\x1f\ud800-\udfff]|^'|'$", "_", sheet.title)
        name, number = _shortened(legal), 1
        while name.lower() in taken:
            number += 1
            name = _shortened(f"({number}) {legal}")
        taken.add(name.lower())
        yield name


def _shortened(title: str) -> str:
    units = title.encode("utf-16-le")  # Excel counts these, two bytes each.
    if len(units) <= 2 * MAX_TITLE:
        return title
    ends = units[: MAX_TITLE - 1], units[1 - MAX_TITLE :]
    return "…".join(end.decode("utf-16-le", "ignore") for end in ends)


def _lay_out(worksheet: StreamedWorksheet, sheet: Sheet, plain: Any) -> None:
    used = sheet.used_area()
    if not MAX_AREA.covers(used):
        raise XlsxError(f'The tab "{sheet.title}" has more rows or columns than Excel allows.')
    for row, column in (0, 0), (max(used.bottom - 1, 0), max(used.right - 1, 0)):
        worksheet.write_blank(row, column, None, plain)  # sets the extent that the file declares
    for column in {*range(used.right), *sheet.column_widths, *sheet.hidden_columns}:
        width = sheet.column_widths.get(column, COLUMN_WIDTH)
        worksheet.set_column_pixels(
            column, column, width, None, {"hidden": column in sheet.hidden_columns}
        )
    for merge in sheet.merges:
        worksheet.merge_range(*_corners(merge), "", plain)
    if sheet.frozen_rows or sheet.frozen_columns:
        worksheet.freeze_panes(sheet.frozen_rows, sheet.frozen_columns)
    if sheet.frozen_rows:
        worksheet.repeat_rows(0, sheet.frozen_rows - 1)
    if sheet.filter:
        worksheet.autofilter(*_corners(sheet.filter))
        worksheet.filter_on = bool(sheet.filtered_rows)
        for column, shown in sheet.filter_values.items():
            worksheet.filter_column_list(column, [text or "Blanks" for text in sorted(shown)])
    if sheet.hide_gridlines:
        worksheet.hide_gridlines(2)
        # On a drawing, digits are text so that they can run over narrow cells.
        worksheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
    if sheet.colour:
        worksheet.set_tab_color(sheet.colour)
    if sheet.hidden:
        worksheet.hide()
    worksheet.fit_to_pages(1, 0)
    worksheet.set_margins(0.4, 0.4, 0.4, 0.4)


def _row_heights(sheet: Sheet) -> dict[int, int]:
    """Rows with wrapped text get a height too, since LibreOffice does not always grow them."""
    heights = wrapped_row_heights(sheet) | sheet.row_heights
    return {row: min(px, MAX_ROW_HEIGHT) for row, px in heights.items() if row < MAX_AREA.bottom}


def _write_notes(worksheet: StreamedWorksheet, sheet: Sheet) -> None:
    for row, notes in enumerate(sheet.notes.rows):
        for column, note in enumerate(notes):
            if note:
                text = checked_text(note, sheet, row, column)
                worksheet.write_comment(row, column, text, {"x_scale": 2, "y_scale": 2})


def _corners(area: Area) -> tuple[int, int, int, int]:
    return area.top, area.left, area.bottom - 1, area.right - 1
