"""The values and formats in a worksheet's rows (ECMA-376 part 1, 18.3.1.4)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache
from math import isfinite
from string import digits
from xml.etree.ElementTree import Element

from openpyxl.formula.tokenizer import TokenizerError
from openpyxl.formula.translate import Translator, TranslatorError

from worksheets.a1 import cell_name, column_index
from worksheets.cells import (
    EPOCH,
    ERROR_TYPES,
    NOT_EVALUATED,
    CellError,
    Format,
    Formula,
    Result,
    Value,
    stored_number,
    trimmed,
)
from worksheets.xlsx import MAX_AREA, XlsxError, unread
from worksheets.xlsx.package import children, rich_text, unescaped

_DAYS_TO_1904 = 1462
_column_of = cache(column_index)


@dataclass
class CellReader:
    """One for a workbook. Each sheet's rows are read in order."""

    strings: Sequence[str]
    formats: Mapping[str, Format | None]
    counts_from_1904: bool
    is_calculated: bool  # False if the file's writer could not calculate formulas
    room: int  # for cells; the empty ones before a row's last count too
    left_out: set[str]  # gains the kinds of things that were not read

    def __post_init__(self) -> None:
        self._shared_formulas: dict[str | None, Translator] = {}

    def read_row(
        self, element: Element, row: int, background: list[Format | None]
    ) -> tuple[list[Value], list[Format | None]]:
        """`background` is the look of the cells that the row does not list."""
        values: list[Value] = []
        formats = list(background)
        column = -1
        for cell in element:
            name = cell.get("r")
            column = _column_of(name.rstrip(digits)) if name else column + 1
            if not len(values) <= column < MAX_AREA.right:
                raise ValueError("a cell is out of order")
            format = self.formats.get(cell.get("s", "0"))
            if len(cell):
                values += [None] * (column - len(values))
                values.append(self._value(cell, format, row, column))
            elif column >= self.room // 100:
                continue  # Far-off formatting must not use up the room that values need.
            if column < len(formats):
                formats[column] = format
            elif format:
                formats += [None] * (column - len(formats))
                formats.append(format)
        return trimmed(values), trimmed(formats)

    def spend(self, cells: int) -> None:
        self.room -= cells
        if self.room < 0:
            raise XlsxError(
                "The workbook holds too much. Save only the rows and columns that you need."
            )

    def _value(self, cell: Element, format: Format | None, row: int, column: int) -> Value:
        result: Result = None
        formula = None
        for child in cell:
            if child.tag.endswith("}v"):
                result = self._result(cell.get("t"), child.text or "", format)
            elif child.tag.endswith("}is"):
                result = rich_text(child)
                if len(child) > 1 and children(child, "r"):
                    self.left_out.add(unread.RICH_TEXT)
            elif child.tag.endswith("}f"):
                formula = self._formula(child, row, column)
        if not formula or formula[1:] in ERROR_TYPES:
            return None if result == "" else result
        if result is None or (result == CellError("#VALUE!") and not self.is_calculated):
            return Formula(formula, NOT_EVALUATED)
        return Formula(formula, result)

    def _result(self, kind: str | None, text: str, format: Format | None) -> Result:
        if kind == "str":
            return unescaped(text)
        if not text:
            return None
        if kind == "s":
            return self.strings[int(text)]
        if kind == "b":
            return text in ("1", "true")
        if kind == "e":
            return CellError(text if text in ERROR_TYPES else "#ERROR!")
        if kind == "d":
            return _serial(text)
        number = float(text)
        if self.counts_from_1904 and format and format.number and "DATE" in format.number.type:
            number += _DAYS_TO_1904
        return stored_number(number) if isfinite(number) else CellError("#NUM!")

    def _formula(self, element: Element, row: int, column: int) -> str | None:
        """A shared formula is written out in its first cell only; the others shift it."""
        text = element.text and "=" + unescaped(element.text)
        if element.get("t") in ("array", "dataTable"):
            self.left_out.add(unread.ARRAY_FORMULAS)
        if element.get("t") != "shared":
            return text
        try:
            if not text:
                first = self._shared_formulas[element.get("si")]
                shifted: str = first.translate_formula(cell_name(row, column))
                self.spend(len(shifted) // 10)  # It takes memory, though no room in the file.
                return shifted
            self._shared_formulas.pop(element.get("si"), None)
            self._shared_formulas[element.get("si")] = Translator(text, cell_name(row, column))
        except (KeyError, TokenizerError, TranslatorError):
            pass  # The cell keeps its result.
        return text


def _serial(iso: str) -> float:
    is_time = iso[2:3] == ":"
    moment = datetime.fromisoformat(f"{EPOCH:%Y-%m-%d}T{iso}" if is_time else iso)
    return stored_number((moment.replace(tzinfo=None) - EPOCH) / timedelta(days=1))
