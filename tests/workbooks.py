"""What an xlsx file shows, according to openpyxl."""

import io

import openpyxl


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
