"""One worksheet part as a Sheet (ECMA-376 part 1, 18.3)."""

from itertools import product
from xml.etree.ElementTree import Element

from worksheets.a1 import Area, parse_area
from worksheets.cells import Format
from worksheets.sheet import COLUMN_WIDTH, ROW_HEIGHT, Sheet
from worksheets.xlsx import MAX_AREA
from worksheets.xlsx.cell_reader import CellReader
from worksheets.xlsx.package import Package, attributes, children, is_true, rich_text
from worksheets.xlsx.style_sheet import StyleSheet

_PIXELS_A_POINT, _PIXELS_A_DIGIT = 4 / 3, 7
_MAX_MERGED_CELLS = 2_000_000
_MAX_SIZED_COLUMNS = 2000  # Programs size all 16,384, though a sheet uses few.


class SheetReader:
    def __init__(self, sheet: Sheet, styles: StyleSheet, cells: CellReader) -> None:
        self._sheet, self._styles, self._cells = sheet, styles, cells
        self._column_formats: list[Format | None] = []

    def read(self, package: Package, part: str) -> Element:
        """Fill the sheet. Returns the part's root, without its rows."""
        for element in package.stream(part, "cols", "row"):
            if element.tag.endswith("}row"):
                self._read_row(element)
            elif element.tag.endswith("}cols"):
                self._read_columns(element)
        if self._column_formats:
            formats = self._sheet.formats.rows
            formats += [self._column_formats] * (self._sheet.row_count - len(formats))
        self._read_view(element)
        self._read_merges(element)
        has_filter = children(element, "autoFilter")
        self._read_filter(element if has_filter else package.tree(package.linked(part, "table")))
        for comment in children(
            package.tree(package.linked(part, "comments")), "commentList/comment"
        ):
            self._read_note(comment)
        return element

    def _read_columns(self, columns: Element) -> None:
        sheet, first = self._sheet, 0
        for element in columns:
            first, end = max(first, int(element.attrib["min"]) - 1), int(element.attrib["max"])
            is_rest = end - first > _MAX_SIZED_COLUMNS
            span = range(
                first, min(max(first, sheet.column_count) if is_rest else end, MAX_AREA.right)
            )
            first = max(first, end)
            width = round(float(element.get("width", 0)) * _PIXELS_A_DIGIT)
            if width not in (0, COLUMN_WIDTH):
                sheet.column_widths.update(dict.fromkeys(span, _within_limits(width)))
            if is_true(element.get("hidden")):
                sheet.hidden_columns.update(span)
            if format := self._background(element.get("style", "0")):
                self._column_formats += [
                    format if column in span else None
                    for column in range(len(self._column_formats), min(end, sheet.column_count))
                ]

    def _background(self, style: str) -> Format | None:
        """The format of a whole row or column, unless it is the workbook's default."""
        format = self._styles.formats.get(style)
        return None if format == self._styles.formats.get("0") else format

    def _read_row(self, element: Element) -> None:
        sheet = self._sheet
        values, formats = sheet.values.rows, sheet.formats.rows
        row = int(element.get("r", len(values) + 1)) - 1
        if not len(values) <= row < MAX_AREA.bottom:
            raise ValueError("a row is out of order")
        if skipped := row - len(values):
            self._cells.spend(skipped // 10)
            values += [[]] * skipped
            formats += [self._column_formats] * skipped
        background = self._column_formats
        if is_true(element.get("customFormat")) and (
            own := self._background(element.get("s", "0"))
        ):
            background = [own] * sheet.column_count
        row_values, row_formats = self._cells.read_row(element, row, background)
        is_repeat = bool(formats) and formats[-1] == row_formats
        self._cells.spend(max(len(row_values), 0 if is_repeat else len(row_formats)))
        values.append(row_values)
        formats.append(formats[-1] if is_repeat else row_formats)
        height = round(float(element.get("ht", 0)) * _PIXELS_A_POINT)
        if height > (0 if is_true(element.get("customHeight")) else ROW_HEIGHT):
            sheet.row_heights[row] = _within_limits(height)
        if is_true(element.get("hidden")):
            sheet.hidden_rows.add(row)

    def _read_view(self, root: Element) -> None:
        sheet, view = self._sheet, "sheetViews/sheetView"
        sheet.hide_gridlines = not is_true(attributes(root, view).get("showGridLines", "1"))
        sheet.colour = self._styles.colour(attributes(root, "sheetPr/tabColor"))
        pane = attributes(root, f"{view}/pane")
        if pane.get("state", "").startswith("frozen"):
            sheet.frozen_rows = max(int(float(pane.get("ySplit", 0))), 0)
            sheet.frozen_columns = max(int(float(pane.get("xSplit", 0))), 0)

    def _read_merges(self, root: Element) -> None:
        """Those that overlap an earlier one, or that are vast, are left out."""
        merged: set[tuple[int, int]] = set()
        room = _MAX_MERGED_CELLS
        for element in children(root, "mergeCells/mergeCell"):
            area = _area(element.attrib["ref"])
            if 1 < area.height * area.width <= min(room, self._cells.room):
                room -= area.height * area.width
                self._cells.spend(area.height * area.width // 10)
                cells = set(product(range(area.top, area.bottom), range(area.left, area.right)))
                if merged.isdisjoint(cells):
                    merged |= cells
                    self._sheet.merges.append(area)

    def _read_filter(self, root: Element) -> None:
        """`root` is the worksheet, or its first Excel table."""
        sheet = self._sheet
        if not (name := attributes(root, "autoFilter").get("ref")):
            return
        sheet.filter = area = _area(name)
        conditions = children(root, "autoFilter/filterColumn")
        for condition in conditions:
            shown = {each.get("val", "") for each in children(condition, "filters/filter")}
            shown |= {""} if is_true(attributes(condition, "filters").get("blank")) else set()
            if shown and 0 <= (offset := int(condition.attrib["colId"])) < area.width:
                sheet.filter_values[area.left + offset] = frozenset(shown)
        if conditions or is_true(attributes(root, "sheetPr").get("filterMode")):
            sheet.filtered_rows = {row for row in sheet.hidden_rows if area.top < row < area.bottom}
            sheet.hidden_rows -= sheet.filtered_rows

    def _read_note(self, comment: Element) -> None:
        row, column, *_ = _area(comment.attrib["ref"])
        notes = self._sheet.notes
        self._cells.spend(column + max(row - len(notes.rows), 0) // 10)
        notes.write(row, column, [["".join(map(rich_text, children(comment, "text"))) or None]])


def _area(name: str) -> Area:
    area = parse_area(name, MAX_AREA.bottom, MAX_AREA.right)
    if not MAX_AREA.covers(area):
        raise ValueError("a range is outside the sheet")
    return area


def _within_limits(pixels: int) -> int:
    return min(max(pixels, 2), 2000)
