"""New tabs saved straight to an xlsx file, as they would look published to a spreadsheet."""

import os
from collections.abc import Sequence
from math import isfinite
from typing import Any

from sheets_adapter import Box, Line, NewTab, Picture, Style, Value, hex_code
from sheets_adapter.picture import Block, Side
from sheets_adapter.publishing import planned
from sheets_adapter.tabs import finished_mark
from som_sheets.errors import RefusalError
from som_sheets.output import replacing, shown
from worksheets import cells
from worksheets.a1 import Area
from worksheets.cells import PLAIN, Border, NumberFormat
from worksheets.sheet import Metadata, Sheet
from worksheets.xlsx import XlsxError
from worksheets.xlsx.writing import xlsx_bytes


def save_tabs(path: str | os.PathLike[str], name: str, new_tabs: Sequence[NewTab]) -> list[str]:
    """Save the tabs as one group, titled `name` and their suffixes. Returns the titles.

    The file is written whole or not at all; RefusalError says why not.
    """
    sheets = [_sheet(new, f"{name} {new.suffix}".strip(), new_tabs[0].id) for new in new_tabs]
    save_sheets(path, sheets)
    return [sheet.title for sheet in sheets]


def save_sheets(path: str | os.PathLike[str], sheets: Sequence[Sheet]) -> None:
    try:
        with replacing(path) as file:
            file.write(xlsx_bytes(sheets, "SOM Sheets"))
    except XlsxError as error:
        raise RefusalError("not_saved", f"{shown(path)} cannot be saved. {error}") from None


def unit_format(unit: str) -> NumberFormat:
    """For a column of percentages ("%"), or of amounts with this currency sign."""
    return (
        NumberFormat("PERCENT", "0.00%")
        if unit == "%"
        else NumberFormat("CURRENCY", f'"{unit}"#,##0.00')
    )


def _sheet(new: NewTab, title: str, group: int) -> Sheet:
    tab = planned(new, group)
    sheet = Sheet(
        tab.id,
        title,
        tab.rows,
        tab.columns,
        hidden=new.hidden,
        frozen_rows=new.frozen_rows,
        frozen_columns=new.frozen_columns,
        hide_gridlines=not new.gridlines,
        metadata=[Metadata(tab.id, *finished_mark(tab))],
    )
    sheet.values.write(0, 0, list(map(_stored, new.table)))
    _draw(sheet, new.picture)
    return sheet


def _draw(sheet: Sheet, picture: Picture) -> None:
    """A new sheet has nothing to unmerge or erase."""
    for box, every in picture.merges:
        width = every or box.columns
        if box.rows * width > 1:
            lefts = range(box.column, box.end_column, width)
            sheet.merges += [Area(box.row, left, box.end_row, left + width) for left in lefts]
    for rows, pixels in picture.row_heights:
        sheet.row_heights.update(dict.fromkeys(rows, pixels))
    for columns, pixels in picture.column_widths:
        sheet.column_widths.update(dict.fromkeys(columns, pixels))
    for box, colour in picture.grounds:
        sheet.formats.fill(_area(box), PLAIN._replace(fill=_colour(colour)))
    for box, style in picture.styles:
        sheet.restyle(_area(box), **_format_fields(style))
    for block in picture.blocks:
        _draw_block(sheet, block)
    for box, formula in picture.formulas:
        sheet.values.fill(_area(box), cells.entered_formula(formula))
    for box, line, sides in picture.borders:
        _draw_borders(sheet, box, line, sides)
    sheet.filter = picture.filter and _area(picture.filter)


def _area(box: Box) -> Area:
    return Area(box.row, box.column, box.end_row, box.end_column)


def _stored(values: Sequence[Value]) -> list[cells.Value]:
    """NaN and the infinities leave a blank."""
    return [None if isinstance(each, float) and not isfinite(each) else each for each in values]


def _format_fields(style: Style) -> dict[str, Any]:
    fields = {
        "fill": _colour(style.fill),
        "ink": _colour(style.ink),
        "font_size": style.size,
        "bold": style.bold,
        "italic": style.italic,
        "horizontal": style.align and style.align.upper(),
        "vertical": style.valign and style.valign.upper(),
        "wrap": style.wrap and style.wrap.upper(),
        "number": style.number and NumberFormat("NUMBER", style.number),
    }
    return {name: value for name, value in fields.items() if value is not None}


def _colour(colour: int | None) -> str | None:
    return None if colour is None else hex_code(colour)


def _draw_block(sheet: Sheet, block: Block) -> None:
    top, left = block.box.row, block.box.column
    if block.values:
        sheet.values.write(top, left, list(map(_stored, block.values)))
    if block.notes:
        sheet.notes.write(top, left, list(map(list, block.notes)))
    for name, layer in ("fill", block.fills), ("ink", block.inks):
        for row, colours in enumerate(layer or (), top):
            formats = [
                _recoloured(sheet.format(row, column), name, colour)
                for column, colour in enumerate(colours, left)
            ]
            sheet.formats.write(row, left, [formats])


def _recoloured(format: cells.Format, name: str, colour: int | None) -> cells.Format | None:
    change: dict[str, Any] = {name: _colour(colour)}
    new = format._replace(**change)
    return None if new == PLAIN else new


def _draw_borders(sheet: Sheet, box: Box, line: Line, sides: Sequence[Side]) -> None:
    border = None if line.style == "none" else Border(line.style.upper(), hex_code(line.colour))
    sheet.set_borders(_area(box), dict.fromkeys(sides, border))
