"""The JSON that the test spreadsheet knows, and a check that refuses everything else.

A shape is a dict of fields, a list of one shape, a tuple of enum names, or a type.
"""

import re
from typing import Any

import orjson

from local_sheets.cells import ERROR_TYPES
from local_sheets.errors import SheetsError, unknown

Json = dict[str, Any]

COLOUR = {"red": float, "green": float, "blue": float}
COLOUR_STYLE = {"rgbColor": COLOUR}
BORDER = {
    "style": ("SOLID", "SOLID_MEDIUM", "SOLID_THICK", "DOUBLE", "DASHED", "DOTTED", "NONE"),
    "color": COLOUR,
    "colorStyle": COLOUR_STYLE,
}
SIDES = ("top", "bottom", "left", "right")
TEXT_FORMAT = {"foregroundColor": COLOUR, "bold": bool, "italic": bool, "fontSize": int}
FORMAT = {
    "backgroundColor": COLOUR,
    "textFormat": TEXT_FORMAT,
    "horizontalAlignment": ("LEFT", "CENTER", "RIGHT"),
    "verticalAlignment": ("TOP", "MIDDLE", "BOTTOM"),
    "wrapStrategy": ("OVERFLOW_CELL", "CLIP", "WRAP"),
    "borders": dict.fromkeys(SIDES, BORDER),
    "numberFormat": {
        "type": ("NUMBER", "PERCENT", "CURRENCY", "DATE", "TIME", "DATE_TIME", "TEXT"),
        "pattern": str,
    },
}
VALUE = {"stringValue": str, "numberValue": float, "boolValue": bool, "formulaValue": str}
CELL = {"userEnteredValue": VALUE, "userEnteredFormat": FORMAT, "note": str}
RANGE = dict.fromkeys(
    ("sheetId", "startRowIndex", "endRowIndex", "startColumnIndex", "endColumnIndex"), int
)
DIMENSION = ("ROWS", "COLUMNS")
DIMENSION_PROPERTIES = {"pixelSize": int, "hiddenByUser": bool}
SHEET_PROPERTIES = {
    "sheetId": int,
    "title": str,
    "index": int,
    "sheetType": ("GRID",),
    "hidden": bool,
    "tabColorStyle": COLOUR_STYLE,
    "gridProperties": {
        "rowCount": int,
        "columnCount": int,
        "frozenRowCount": int,
        "frozenColumnCount": int,
        "hideGridlines": bool,
    },
}
METADATA = {
    "metadataId": int,
    "metadataKey": str,
    "metadataValue": str,
    "location": {"sheetId": int},
    "visibility": ("DOCUMENT",),
}
REQUEST = {
    "addSheet": {"properties": SHEET_PROPERTIES},
    "deleteSheet": {"sheetId": int},
    "updateSheetProperties": {"properties": SHEET_PROPERTIES, "fields": str},
    "updateCells": {
        "start": {"sheetId": int, "rowIndex": int, "columnIndex": int},
        "range": RANGE,
        "rows": [{"values": [CELL]}],
        "fields": str,
    },
    "repeatCell": {"range": RANGE, "cell": CELL, "fields": str},
    "updateBorders": {
        "range": RANGE,
        **dict.fromkeys((*SIDES, "innerHorizontal", "innerVertical"), BORDER),
    },
    "mergeCells": {"range": RANGE, "mergeType": ("MERGE_ALL", "MERGE_ROWS", "MERGE_COLUMNS")},
    "unmergeCells": {"range": RANGE},
    "copyPaste": {
        "source": RANGE,
        "destination": RANGE,
        "pasteType": ("PASTE_NORMAL", "PASTE_VALUES"),
        "pasteOrientation": ("NORMAL",),
    },
    "appendDimension": {"sheetId": int, "dimension": DIMENSION, "length": int},
    "updateDimensionProperties": {
        "range": {"sheetId": int, "dimension": DIMENSION, "startIndex": int, "endIndex": int},
        "properties": DIMENSION_PROPERTIES,
        "fields": str,
    },
    "createDeveloperMetadata": {"developerMetadata": METADATA},
    "setBasicFilter": {"filter": {"range": RANGE}},
}
VALUE_RANGE = {"range": str, "majorDimension": DIMENSION, "values": list}
INPUT_OPTION = ("RAW",)

# Replies have shapes too, so that a field mask can be checked against them.
_VALUE_READ = {**VALUE, "errorValue": {"type": tuple(ERROR_TYPES.values()), "message": str}}
_CELL_READ = {
    "userEnteredValue": _VALUE_READ,
    "effectiveValue": _VALUE_READ,
    "formattedValue": str,
    "note": str,
    "userEnteredFormat": {
        **FORMAT,
        "backgroundColorStyle": COLOUR_STYLE,
        "textFormat": {**TEXT_FORMAT, "foregroundColorStyle": COLOUR_STYLE},
    },
}
_DIMENSION_READ = {**DIMENSION_PROPERTIES, "hiddenByFilter": bool}
_SHEET_READ = {
    "properties": SHEET_PROPERTIES,
    "merges": [RANGE],
    "developerMetadata": [{**METADATA, "location": {"sheetId": int, "locationType": str}}],
    "basicFilter": {"range": RANGE},
    "data": [
        {
            "startRow": int,
            "startColumn": int,
            "rowData": [{"values": [_CELL_READ]}],
            "rowMetadata": [_DIMENSION_READ],
            "columnMetadata": [_DIMENSION_READ],
        }
    ],
}
SPREADSHEET = {
    "spreadsheetId": str,
    "spreadsheetUrl": str,
    "properties": {"title": str, "locale": str, "timeZone": str},
    "sheets": [_SHEET_READ],
}


class _MismatchError(Exception):
    def __init__(self, value: Any, shape: Any) -> None:
        self.value, self.shape = value, shape
        self.path = ""  # built on the way out, so that valid input never pays for it


def check(value: Any, shape: Any, root: str = "") -> None:
    """Refuse a value that does not fit the shape. Null fields count as absent and are removed."""
    try:
        _check(value, shape)
    except _MismatchError as mismatch:
        raise _refusal(mismatch, (root + mismatch.path).lstrip(".")) from None


def _check(value: Any, shape: Any) -> None:
    kind = type(value)
    if kind is dict and type(shape) is dict:
        has_null = False
        for name, item in value.items():
            inner = shape.get(name)
            if (type(item) is inner and inner is not int) or (inner is float and type(item) is int):
                continue
            if item is None and inner is not None:
                has_null = True
                continue
            try:
                _check(item, inner)
            except _MismatchError as mismatch:
                mismatch.path = f".{name}{mismatch.path}"
                raise
        if has_null:
            for name in [name for name, item in value.items() if item is None]:
                del value[name]
    elif kind is list and type(shape) is list:
        for index, item in enumerate(value):
            try:
                _check(item, shape[0])
            except _MismatchError as mismatch:
                mismatch.path = f"[{index}]{mismatch.path}"
                raise
    elif kind is int and shape is int:
        if not -(2**31) <= value < 2**31:
            raise _MismatchError(value, shape)
    elif kind is not shape and not (type(shape) is tuple and value in shape):
        raise _MismatchError(value, shape)


_TYPE_NAMES = {
    int: "TYPE_INT32",
    float: "TYPE_DOUBLE",
    str: "TYPE_STRING",
    bool: "TYPE_BOOL",
    list: "type.googleapis.com/google.protobuf.ListValue",
}


def _refusal(mismatch: _MismatchError, path: str) -> SheetsError:
    if mismatch.shape is None:
        return unknown(f"the field '{path}'")
    shown = orjson.dumps(mismatch.value).decode()[:80]
    if isinstance(mismatch.shape, tuple):
        return unknown(f"the value {shown} at '{path}'")
    expected = _TYPE_NAMES[mismatch.shape] if isinstance(mismatch.shape, type) else "TYPE_MESSAGE"
    field = re.sub("[A-Z]", lambda capital: "_" + capital[0].lower(), path)
    return SheetsError(f"Invalid value at '{field}' ({expected}), {shown}", field=field)


def required(message: Json, name: str) -> Any:
    if name not in message:
        raise SheetsError(f"{name} is required.")
    return message[name]
