"""Typing, clearing, copying and pasting, as edits that can be undone.

The caller holds the book's lock. Rows that the filter hides take no part.
"""

import csv
import io
import re
from collections.abc import Iterator
from itertools import count, islice
from typing import Any, NamedTuple

from local_sheets import by_hand, formulas, grid
from local_sheets.a1 import Area, cell_name
from local_sheets.browser.history import Edit
from local_sheets.cells import PLAIN, CellError, Format, Formula, Layer, Value
from local_sheets.errors import SheetsError
from local_sheets.workbook import Tab, Workbook
from worksheets.cells import NOT_EVALUATED, entered_formula
from worksheets.text_fit import merges_by_cell

MAX_BLOCK_CELLS = 2_000_000

_ADDED_ROWS = 1000
_CODE = re.compile(r"0\d+|\d{16,}")  # As a number, it would lose digits.
_Rows = dict[int, list[Any]]  # by row: the cells from an edit's left column on


class Block(NamedTuple):
    """What is on the clipboard. Text from another program has no formats and no origin."""

    text: str
    values: list[list[Value]]
    formats: list[list[Format | None]] | None = None
    rows: list[int] | None = None  # where it was copied
    left: int = 0
    texts: list[list[str]] | None = None  # from another program, for cells with a number format


def typing(book: Workbook, tab: Tab, row: int, column: int, text: str) -> Edit | None:
    area = Area(row, column, row + 1, column + 1)
    grid.check_inside(tab, area)
    return _writing(tab, area, {row: [by_hand.typed(text, book.locale, tab.format(row, column))]})


def clearing(tab: Tab, area: Area) -> Edit | None:
    rows = _shown_rows(tab, area.top, min(area.bottom, len(tab.values.rows)))
    widths = {row: min(len(tab.values.rows[row]), area.right) - area.left for row in rows}
    return _writing(tab, area, {row: [None] * width for row, width in widths.items()})


def copied(tab: Tab, area: Area) -> Block:
    """The text is what the cells show, between tabs, as other spreadsheets expect it."""
    if area.height == tab.row_count:  # whole columns
        area = area._replace(bottom=max(len(tab.values.rows), 1))
    rows, columns = list(_shown_rows(tab, area.top, area.bottom)), range(area.left, area.right)
    _check_size(len(rows) * len(columns))
    lines = ("\t".join(_quoted(tab.display(row, column)) for column in columns) for row in rows)
    return Block(
        "\n".join(lines),
        [[tab.entered(row, column) for column in columns] for row in rows],
        [[tab.formats.get(row, column) for column in columns] for row in rows],
        rows,
        area.left,
    )


def parsed(text: str, locale: str) -> Block:
    """Lines of tab-separated text, each cell taken as if it were typed."""
    _check_size(text.count("\t") + text.count("\n"))
    try:
        lines = list(csv.reader(io.StringIO(text, newline=""), "excel-tab", strict=True))
    except csv.Error:  # Its quotation marks are ordinary text.
        lines = [line.split("\t") for line in text.splitlines()]
    width = max([1, *map(len, lines)])
    _check_size(len(lines) * width)
    texts = [line + [""] * (width - len(line)) for line in lines]
    return Block(text, [[_pasted(cell, locale) for cell in line] for line in texts], texts=texts)


def _pasted(text: str, locale: str, format: Format = PLAIN) -> Value:
    return text if _CODE.fullmatch(text) else by_hand.typed(text, locale, format)


def pasting(book: Workbook, tab: Tab, selection: Area, block: Block) -> Edit | None:
    """One cell fills the selection. A block starts at its corner, and the grid grows to hold it."""
    if not block.values:
        return None
    height, width, across = len(block.values), len(block.values[0]), 1
    if height == width == 1:
        _check_size(selection.height * selection.width)
        rows, across = list(_shown_rows(tab, selection.top, selection.bottom)), selection.width
    else:
        rows = list(islice(_shown_rows(tab, selection.top), height))
    if not rows:
        return None
    area = selection._replace(bottom=rows[-1] + 1, right=selection.left + width * across)

    merges = merges_by_cell(tab)
    values: _Rows = {}
    for index, row in enumerate(rows):
        values[row] = line = block.values[index % height] * across
        for offset, value in enumerate(line):
            cell = row, area.left + offset
            if cell in merges and cell != merges[cell][:2]:
                line[offset] = None  # A merged cell has one value.
            elif block.texts and (format := tab.format(*cell)).number:
                text = block.texts[index % height][offset % width]
                line[offset] = _pasted(text, book.locale, format)
            elif isinstance(value, Formula) and block.rows:
                line[offset] = _moved(
                    value, (block.rows[index % height], block.left + offset % width), cell
                )
    formats = block.formats and {
        row: block.formats[n % height] * across for n, row in enumerate(rows)
    }
    edit = _writing(tab, area, values, formats or None)
    return edit if edit is None or tab.grid.covers(area) else _growing(book, edit)


def adding_rows(book: Workbook, tab: Tab) -> Edit:
    """Below the last, with the first of them selected."""
    rows = tab.row_count
    return Edit(
        tab,
        Area(rows, 0, rows + 1, 1),
        lambda: grid.resize(book, tab, rows + _ADDED_ROWS, tab.column_count),
        lambda: grid.crop(tab, rows, tab.column_count),
    )


def outdating(book: Workbook, edit: Edit | None) -> Edit | None:
    """The edit also takes away the saved results of the formulas that depend on its cells."""
    if edit is None:
        return None
    outdated: list[formulas.FormulaCell] = []

    def do() -> None:
        edit.do()
        outdated[:] = formulas.dependents(book, edit.tab, edit.area)
        for tab, row, column, formula in outdated:
            tab.values.write(row, column, [[Formula(formula.text, NOT_EVALUATED)]])

    def undo() -> None:
        for tab, row, column, formula in outdated:
            tab.values.write(row, column, [[formula]])
        edit.undo()

    return edit._replace(do=do, undo=undo)


def _growing(book: Workbook, edit: Edit) -> Edit:
    tab, rows, columns = edit.tab, edit.tab.row_count, edit.tab.column_count

    def do() -> None:
        grid.resize(book, tab, max(rows, edit.area.bottom), max(columns, edit.area.right))
        edit.do()

    def undo() -> None:
        edit.undo()
        grid.crop(tab, rows, columns)

    return edit._replace(do=do, undo=undo)


def _moved(formula: Formula, origin: tuple[int, int], target: tuple[int, int]) -> Value:
    """Relative references move with the formula. Its result is kept only if there are none."""
    from openpyxl.formula.tokenizer import TokenizerError
    from openpyxl.formula.translate import Translator, TranslatorError

    try:
        text = Translator(formula.text, cell_name(*origin)).translate_formula(cell_name(*target))
    except TranslatorError:
        return CellError("#REF!")
    except (TokenizerError, IndexError):
        return formula
    return formula if text == formula.text else entered_formula(text)


def _shown_rows(tab: Tab, top: int, bottom: int | None = None) -> Iterator[int]:
    rows = count(top) if bottom is None else range(top, bottom)
    return (row for row in rows if row not in tab.filtered_rows)


def _quoted(text: str) -> str:
    return '"{}"'.format(text.replace('"', '""')) if re.search(r'^"|[\t\r\n]', text) else text


def _check_size(cells: int) -> None:
    if cells > MAX_BLOCK_CELLS:
        raise SheetsError(f"At most {MAX_BLOCK_CELLS:,} cells can be copied or pasted at once.")


def _writing(tab: Tab, area: Area, values: _Rows, formats: _Rows | None = None) -> Edit | None:
    """None if it would change nothing."""
    after = values, formats or {}
    before = [
        {row: _read(layer, row, area.left, len(cells)) for row, cells in rows.items()}
        for layer, rows in zip(tab.layers, after, strict=False)
    ]
    if all(
        _is_same(old, new)
        for olds, news in zip(before, after, strict=True)
        for row in news
        for old, new in zip(olds[row], news[row], strict=True)
    ):
        return None

    def write(layers: Any) -> None:
        for layer, rows in zip(tab.layers, layers, strict=False):
            for row, cells in rows.items():
                layer.write(row, area.left, [cells])

    return Edit(tab, area, lambda: write(after), lambda: write(before))


def _read(layer: Layer[Any], row: int, left: int, width: int) -> list[Any]:
    return [layer.get(row, column) for column in range(left, left + width)]


def _is_same(one: object, other: object) -> bool:
    return one == other and type(one) is type(other)  # True equals 1
