"""A picture as batchUpdate requests, each already compact JSON."""

from collections.abc import Iterator, Sequence
from itertools import repeat
from math import isfinite
from typing import Any

import orjson

from sheets_adapter.bodies import Json, encode, in_parts
from sheets_adapter.colours import Colour, to_google, to_google_json
from sheets_adapter.geometry import Box
from sheets_adapter.picture import Block, Picture, Style, Value

# Small enough that the parts of large blocks pack into batches with little room left over.
_PART_BYTES = 250_000
# With a request for each merge, a larger colour map or palette would take more batches.
_MOST_PLAIN_MERGES = 1000
_LAYER_FIELDS = (
    "userEnteredValue",
    "userEnteredFormat.backgroundColor",
    "userEnteredFormat.textFormat.foregroundColor",
    "note",
)


def draw(picture: Picture, tab_id: int) -> Iterator[bytes]:
    yield from map(encode, _preparations(picture, tab_id))
    for box, colour in picture.grounds:
        yield _ground(box, colour, tab_id)
    for box, style in picture.styles:
        yield encode({"repeatCell": {"range": _grid_range(box, tab_id), **_format(style)}})
    for block in picture.blocks:
        yield from _update_cells(block, tab_id)
    for box, formula in picture.formulas:
        cell = {"cell": {"userEnteredValue": {"formulaValue": formula}}}
        area = _grid_range(box, tab_id)
        yield encode({"repeatCell": {"range": area, **cell, "fields": "userEnteredValue"}})
    for box, line, sides in picture.borders:
        border: Json = {"style": line.style.upper()}
        if line.style != "none":
            border["color"] = to_google(line.colour)
        edges = dict.fromkeys(sides, border)
        yield encode({"updateBorders": {"range": _grid_range(box, tab_id), **edges}})
    if picture.filter:
        yield encode({"setBasicFilter": {"filter": {"range": _grid_range(picture.filter, tab_id)}}})


def paste_values(source: Box, source_id: int, destination: Box, tab_id: int) -> bytes:
    ends = {
        "source": _grid_range(source, source_id),
        "destination": _grid_range(destination, tab_id),
    }
    return encode({"copyPaste": {**ends, "pasteType": "PASTE_VALUES"}})


def _preparations(picture: Picture, tab_id: int) -> Iterator[Json]:
    for box in picture.unmerged:
        yield {"unmergeCells": {"range": _grid_range(box, tab_id)}}
    for box, values in picture.erased:
        area = _grid_range(box, tab_id)
        fields = "userEnteredValue,userEnteredFormat" if values else "userEnteredFormat"
        yield {"repeatCell": {"range": area, "cell": {}, "fields": fields}}
    pieces = sum(box.columns // (every or box.columns) for box, every in picture.merges)
    for box, every in picture.merges:
        width = every or box.columns
        lefts = range(box.column, box.end_column, width)
        is_pasted = pieces > _MOST_PLAIN_MERGES and len(lefts) > 1
        for left in lefts[:1] if is_pasted else lefts:
            area = _grid_range(Box(box.row, left, box.rows, width), tab_id)
            yield {"mergeCells": {"range": area, "mergeType": "MERGE_ALL"}}
        if is_pasted:  # A paste repeats its source, merge included.
            rest = Box(box.row, box.column + width, box.rows, box.columns - width)
            paste = {"source": area, "destination": _grid_range(rest, tab_id)}
            yield {"copyPaste": {**paste, "pasteType": "PASTE_NORMAL"}}
    for dimension, sizes in (("ROWS", picture.row_heights), ("COLUMNS", picture.column_widths)):
        for span, pixels in sizes:
            ends = {"startIndex": span.start, "endIndex": span.stop}
            yield {
                "updateDimensionProperties": {
                    "range": {"sheetId": tab_id, "dimension": dimension, **ends},
                    "properties": {"pixelSize": pixels},
                    "fields": "pixelSize",
                }
            }


def _ground(box: Box, colour: Colour, tab_id: int) -> bytes:
    cell = {"userEnteredFormat": {"backgroundColor": to_google(colour)}}
    area = _grid_range(box, tab_id)
    return encode({"repeatCell": {"range": area, "cell": cell, "fields": "userEnteredFormat"}})


def _grid_range(box: Box, tab_id: int) -> Json:
    return {
        "sheetId": tab_id,
        "startRowIndex": box.row,
        "endRowIndex": box.end_row,
        "startColumnIndex": box.column,
        "endColumnIndex": box.end_column,
    }


def _given(**fields: Any) -> Json:
    return {name: value for name, value in fields.items() if value is not None}


def _format(style: Style) -> Json:
    font = _given(
        foregroundColor=None if style.ink is None else to_google(style.ink),
        fontSize=style.size,
        bold=style.bold,
        italic=style.italic,
    )
    cell = _given(
        backgroundColor=None if style.fill is None else to_google(style.fill),
        horizontalAlignment=style.align and style.align.upper(),
        verticalAlignment=style.valign and style.valign.upper(),
        wrapStrategy=style.wrap and style.wrap.upper(),
        numberFormat=_number_format(style),
    )
    # Naming the leaves keeps the rest of each cell's format.
    leaves = [*cell, *(f"textFormat.{name}" for name in font)]
    if font:
        cell["textFormat"] = font
    return {"cell": {"userEnteredFormat": cell}, "fields": f"userEnteredFormat({','.join(leaves)})"}


def _number_format(style: Style) -> Json | None:
    if style.number_type:
        return _given(type=style.number_type, pattern=style.number or None)
    if not (pattern := style.number):
        return None
    if pattern == "@":
        return {"type": "TEXT"}
    kind = "DATE" if "yy" in pattern else "PERCENT" if "%" in pattern else "NUMBER"
    return {"type": kind, "pattern": pattern}


def _update_cells(block: Block, tab_id: int) -> Iterator[bytes]:
    box, *layers = block
    fields = ",".join(name for name, layer in zip(_LAYER_FIELDS, layers, strict=True) if layer)
    blank: Sequence[Any] = [None] * box.columns
    rows: list[Json]
    if block.fills and not (block.values or block.inks or block.notes):
        rows = [{"values": _encoded_fills(row)} for row in block.fills]
    else:
        rows = [
            {"values": list(map(_cell, *row))}
            for row in zip(*(layer or repeat(blank, box.rows) for layer in layers), strict=True)
        ]

    def request(offset: int, part: Sequence[Json]) -> Json:
        start = {"sheetId": tab_id, "rowIndex": box.row + offset, "columnIndex": box.column}
        return {"updateCells": {"start": start, "rows": part, "fields": fields}}

    return in_parts(rows, request, _PART_BYTES)


def _encoded_fills(fills: Sequence[Colour | None]) -> orjson.Fragment:
    """What `_cell` gives for fills alone. Pictures have thousands of such cells."""
    cells = [
        "{}"
        if fill is None
        else f'{{"userEnteredFormat":{{"backgroundColor":{{{to_google_json(fill)}}}}}}}'
        for fill in fills
    ]
    return orjson.Fragment(f"[{','.join(cells)}]")


def _cell(value: Value, fill: Colour | None, ink: Colour | None, note: str | None) -> Json:
    cell: Json = {}
    if isinstance(value, str):
        if value:
            cell["userEnteredValue"] = {"stringValue": value}
    elif isinstance(value, bool):
        cell["userEnteredValue"] = {"boolValue": value}
    elif value is not None and isfinite(value):
        cell["userEnteredValue"] = {"numberValue": value}
    if fill is not None:
        cell["userEnteredFormat"] = {"backgroundColor": to_google(fill)}
    if ink is not None:
        cell.setdefault("userEnteredFormat", {})["textFormat"] = {"foregroundColor": to_google(ink)}
    if note:
        cell["note"] = note
    return cell
