"""What an xlsx file shows according to openpyxl, and what a tab shows."""

import io
from itertools import product

import openpyxl

from worksheets.text_fit import wrapped_row_heights


def looks(source):
    """By sheet: all that a reader sees, as values that compare."""
    book = openpyxl.load_workbook(io.BytesIO(source) if isinstance(source, bytes) else source)
    return {sheet.title: _sheet(sheet) for sheet in book}


def _sheet(sheet):
    styles = {}

    def style(cell):
        if cell.style_id not in styles:
            parts = cell.font, cell.fill, cell.border, cell.alignment, cell.number_format
            styles[cell.style_id] = repr(parts)
        return styles[cell.style_id]

    return {
        "state": sheet.sheet_state,
        "frozen": sheet.freeze_panes,
        "filter": sheet.auto_filter.ref,
        "gridlines": sheet.sheet_view.showGridLines,
        "merges": sorted(map(str, sheet.merged_cells.ranges)),
        "rows": {at: (row.height, row.hidden) for at, row in sheet.row_dimensions.items()},
        "columns": [(c.min, c.max, c.width, c.hidden) for c in sheet.column_dimensions.values()],
    } | {
        cell.coordinate: (
            cell.value,
            cell.data_type,
            style(cell),
            cell.comment and cell.comment.text,
        )
        for row in sheet.iter_rows()
        for cell in row
    }


def appearance(tab):
    """All that a person sees of a tab of the test spreadsheet, as values that compare."""
    used = tab.used_area()
    fitted = wrapped_row_heights(tab)
    layout = {
        "flags": (tab.hidden, tab.hide_gridlines, tab.colour, tab.frozen_rows, tab.frozen_columns),
        "merges": sorted(tab.merges),
        "filter": (tab.filter, tab.filter_values, tab.filtered_rows),
        "rows": [fitted.get(row) or tab.row_height(row) for row in range(used.bottom)],
        "columns": list(map(tab.column_width, range(used.right))),
    }
    cells = {at: _cell(tab, *at) for at in product(range(used.bottom), range(used.right))}
    return layout | cells


def _cell(tab, row, column):
    format = tab.format(row, column)
    look = format._replace(
        bold=bool(format.bold),
        italic=bool(format.italic),
        font_size=format.font_size or 10,
        vertical=format.vertical or "BOTTOM",
        wrap=format.wrap or "OVERFLOW_CELL",
        number=None,
    )
    return tab.entered(row, column), tab.display(row, column), look, tab.note(row, column)
