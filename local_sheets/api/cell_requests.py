"""The batchUpdate requests that change cells."""

from functools import partial
from typing import Any

from local_sheets import grid
from local_sheets.a1 import Area
from local_sheets.api import masks
from local_sheets.api.cell_json import FORMAT_FIELDS, read_border, read_value
from local_sheets.api.ranges import Editor, grid_area
from local_sheets.api.shapes import CELL, Json, required
from local_sheets.cells import PLAIN, Format
from local_sheets.errors import SheetsError, unknown
from local_sheets.workbook import Tab

_CELL_FIELDS = {
    "value": ("userEnteredValue",),
    "note": ("note",),
    **{name: ("userEnteredFormat", *path) for name, (path, _) in FORMAT_FIELDS.items()},
}


class _Stamp:
    """Reads the masked parts of cells. A masked part that a cell lacks is cleared."""

    def __init__(self, request: Json) -> None:
        names = masks.chosen(request, CELL, _CELL_FIELDS)
        self.sets_value, self.sets_note = "value" in names, "note" in names
        self.format_fields = [
            (Format._fields.index(name), *FORMAT_FIELDS[name])
            for name in names
            if name in FORMAT_FIELDS
        ]
        self._shared: dict[Format, Format | None] = {PLAIN: None}

    def format(self, cell: Json, old: Format | None) -> Format | None:
        given = cell.get("userEnteredFormat", {})
        parts: list[Any] = list(old or PLAIN)
        for index, path, read in self.format_fields:
            item = masks.at(given, path) if path[0] in given else None
            parts[index] = None if item is None else read(item)
        new = Format._make(parts)
        return self._shared.setdefault(new, new)

    def repeat(self, tab: Tab, area: Area, cell: Json) -> None:
        if self.sets_value:
            tab.values.fill(area, read_value(cell.get("userEnteredValue")))
        if self.sets_note:
            tab.notes.fill(area, cell.get("note") or None)
        if self.format_fields:
            tab.formats.change(area, partial(self.format, cell))

    def write(self, tab: Tab, row: int, left: int, cells: list[Json]) -> None:
        if self.sets_value:
            values = [read_value(cell.get("userEnteredValue")) for cell in cells]
            tab.values.write(row, left, [values])
        if self.sets_note:
            tab.notes.write(row, left, [[cell.get("note") or None for cell in cells]])
        if self.format_fields:
            old = partial(tab.formats.get, row)
            formats = [self.format(cell, old(column)) for column, cell in enumerate(cells, left)]
            tab.formats.write(row, left, [formats])


def update_cells(editor: Editor, request: Json) -> None:
    if ("start" in request) == ("range" in request):
        raise SheetsError("Exactly one of start and range must be set.")
    stamp = _Stamp(request)
    if "range" in request:
        tab, area = editor.area(request["range"])
        stamp.repeat(tab, area, {})
    else:
        start = request["start"]
        tab = editor.tab(start)
        top, left = start.get("rowIndex", 0), start.get("columnIndex", 0)
        area = grid_area(tab, {"startRowIndex": top, "startColumnIndex": left})
    for row, row_data in enumerate(request.get("rows", []), area.top):
        cells = row_data.get("values", [])
        if row >= area.bottom:
            raise _overrun("row", area.bottom)
        if len(cells) > area.width:
            raise _overrun("column", area.right)
        stamp.write(tab, row, area.left, cells)


def _overrun(dimension: str, end: int) -> SheetsError:
    return SheetsError(
        f"Attempting to write {dimension}: {end}, "
        f"beyond the last requested {dimension} of: {end - 1}"
    )


def repeat_cell(editor: Editor, request: Json) -> None:
    tab, area = editor.area(required(request, "range"))
    _Stamp(request).repeat(tab, area, request.get("cell", {}))


def update_borders(editor: Editor, request: Json) -> None:
    tab, area = editor.area(required(request, "range"))
    tab.set_borders(area, {side: read_border(request[side]) for side in request.keys() - {"range"}})


def merge_cells(editor: Editor, request: Json) -> None:
    tab, area = editor.area(required(request, "range"))
    kind = request.get("mergeType", "MERGE_ALL")
    height = 1 if kind == "MERGE_ROWS" else area.height
    width = 1 if kind == "MERGE_COLUMNS" else area.width
    grid.merge(tab, area, _tiles(area, height, width))


def _tiles(area: Area, height: int, width: int) -> list[Area]:
    return [
        Area(top, left, top + height, left + width)
        for top in range(area.top, area.bottom, height)
        for left in range(area.left, area.right, width)
    ]


def unmerge_cells(editor: Editor, request: Json) -> None:
    grid.unmerge(*editor.area(required(request, "range")))


def copy_paste(editor: Editor, request: Json) -> None:
    origin = editor.book.tab(required(request, "source").get("sheetId", 0))
    source = grid_area(origin, request["source"])
    tab, asked = editor.area(required(request, "destination"))
    down, across = _repeats(asked.height, source.height), _repeats(asked.width, source.width)
    target = Area(0, 0, down * source.height, across * source.width).moved(asked.top, asked.left)
    grid.check_inside(tab, target)
    if request.get("pasteType") == "PASTE_VALUES":
        columns = range(source.left, source.right)
        rows: list[list[Any]] = [
            [origin.value(row, column) for column in columns] * across
            for row in range(source.top, source.bottom)
        ]
        if any(merge.overlaps(target) for merge in tab.merges):
            raise unknown("how to paste values into a merged range")
        tab.values.write(target.top, target.left, rows * down)
        return
    merges = [merge for merge in origin.merges if merge.overlaps(source)]
    if not all(source.covers(merge) for merge in merges):
        raise unknown("how to copy a part of a merged range")
    for copied, layer in zip(origin.layers, tab.layers, strict=True):
        rows = copied.read(source)
        rows += [[]] * (source.height - len(rows))
        rows = [(row + [None] * (source.width - len(row))) * across for row in rows]
        layer.write(target.top, target.left, rows * down)
    pasted = [
        merge.moved(tile.top - source.top, tile.left - source.left)
        for tile in _tiles(target, source.height, source.width)
        for merge in merges
    ]
    grid.merge(tab, target, pasted)


def _repeats(destination: int, source: int) -> int:
    if destination > source and destination % source:
        raise unknown("how to paste into a larger range that is not a multiple of the source")
    return max(1, destination // source)
