"""The rows of a worksheet as SpreadsheetML (ECMA-376 part 1, 18.3.1.73 and 18.3.1.4).

XlsxWriter keeps an object for each cell and rounds numbers to 16 digits. Streaming the rows is
five times as fast, takes no memory and keeps numbers exact.
"""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import zip_longest
from typing import Any
from xml.sax.saxutils import escape

from xlsxwriter.worksheet import Worksheet

from worksheets.a1 import cell_name, column_name
from worksheets.cells import NOT_EVALUATED, PLAIN, CellError, Format, Formula, Value
from worksheets.sheet import Sheet
from worksheets.xlsx import XlsxError
from worksheets.xlsx.styles import TRUE_OR_FALSE

MAX_TEXT = 32_767

# What XML cannot carry is written as _xHHHH_, and so is the start of text that looks like that.
_NOT_IN_XML = r"\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff"
_UNSAFE = re.compile(rf"[{_NOT_IN_XML}]|_(?=x[0-9A-Fa-f]{{4}}[_{_NOT_IN_XML}])")


class StreamedWorksheet(Worksheet):  # type: ignore[misc]
    """XlsxWriter writes all of the worksheet but its rows, which come from `stream`."""

    def stream(
        self, sheet: Sheet, heights: dict[int, int], style_of: Callable[[Format], Any]
    ) -> None:
        """`heights` are in pixels; `style_of` gives XlsxWriter's format."""
        self._source, self._heights, self._style_of = sheet, heights, style_of

    def _write_sheet_data(self) -> None:
        self.fh.write("<sheetData>")
        self.fh.writelines(self._rows())
        self.fh.write("</sheetData>")

    def _rows(self) -> Iterator[str]:
        sheet = self._source
        attributes = {
            row: f' ht="{0.75 * px}" customHeight="1"' for row, px in self._heights.items()
        }
        for row in sheet.hidden_rows | sheet.filtered_rows:
            attributes[row] = attributes.get(row, "") + ' hidden="1"'
        letters = list(
            map(
                column_name, range(max(map(len, sheet.values.rows + sheet.formats.rows), default=0))
            )
        )
        plain, styled_row, styles = self._style(PLAIN), None, []
        rows = zip_longest(
            sheet.values.rows,
            sheet.formats.rows,
            range(max(attributes, default=-1) + 1),
            fillvalue=(),
        )
        for row, (values, formats, _) in enumerate(rows):
            if formats is not styled_row:  # The rows of a long table share one list.
                styled_row, styles = formats, [item and self._style(item) for item in formats]
            number, cells = str(row + 1), []
            for column, (value, style) in enumerate(zip_longest(values, styles)):
                if type(value) is float or type(value) is int:
                    content = f"><v>{value}</v></c>"
                elif type(value) is str and 0 < len(value) <= MAX_TEXT // 2:
                    content = _text_content(value)
                elif value is None and not style:
                    continue
                else:
                    content = self._content(value, row, column)
                    if isinstance(sheet.value(row, column), bool):
                        style = self._style(
                            sheet.format(row, column)._replace(number=TRUE_OR_FALSE)
                        )
                cells.append(f'<c r="{letters[column]}{number}"{style or plain}{content}')
            if cells or row in attributes:
                yield f'<row r="{number}"{attributes.get(row, "")}>{"".join(cells)}</row>'

    def _style(self, format: Format) -> str:
        return f' s="{self._style_of(format)._get_xf_index()}"'

    def _content(self, value: Value, row: int, column: int) -> str:
        """The end of a cell's element, for a value of any kind."""
        if value is None or value == "":
            return "/>"
        if isinstance(value, str):
            return _text_content(checked_text(value, self._source, row, column))
        formula = ""
        if isinstance(value, Formula):
            formula = f"<f>{escape(with_escapes(self._prepare_formula(value.text, True)))}</f>"
            value = value.result
        if value is None or value == NOT_EVALUATED:
            return f">{formula}</c>"  # With no result, Excel and LibreOffice calculate one.
        if isinstance(value, CellError):
            kind, stored = "e", value.code.replace("#ERROR!", "#VALUE!")  # Excel has no #ERROR!
        elif isinstance(value, str):
            kind, stored = "str", escape(with_escapes(value))
        elif isinstance(value, bool):
            kind, stored = "b", str(int(value))
        else:
            kind, stored = "n", str(value)
        return f' t="{kind}">{formula}<v>{stored}</v></c>'


def checked_text(text: str, sheet: Sheet, row: int, column: int) -> str:
    if len(text.encode("utf-16-le", "surrogatepass")) > 2 * MAX_TEXT:
        raise XlsxError(
            f'Cell {cell_name(row, column)} of "{sheet.title}" has more than the '
            f"{MAX_TEXT:,} characters that Excel allows. Shorten it and save again."
        )
    return text


@lru_cache(maxsize=256)
def _text_content(text: str) -> str:
    space = ' xml:space="preserve"' if text != text.strip() else ""
    return f' t="inlineStr"><is><t{space}>{escape(with_escapes(text))}</t></is></c>'


def with_escapes(text: str) -> str:
    return _UNSAFE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
