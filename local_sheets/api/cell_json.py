"""Colours, formats and values, to and from Google's JSON."""

import struct
from collections.abc import Callable
from typing import Any

from local_sheets.api.masks import Path
from local_sheets.api.shapes import SIDES, Json, required
from local_sheets.cells import ERROR_TYPES, Border, CellError, Format, Formula, NumberFormat, Value
from local_sheets.display import formatter
from local_sheets.errors import SheetsError, unknown
from local_sheets.workbook import check_text
from worksheets.cells import entered_formula, stored_number

_CHANNELS = ("red", "green", "blue")


def _as_float32_prints(level: int) -> float:
    single = struct.pack("f", level / 255)
    (exact,) = struct.unpack("f", single)
    candidates = (float(f"{exact:.{digits}g}") for digits in range(1, 10))
    shortest = next(number for number in candidates if struct.pack("f", number) == single)
    return stored_number(shortest)


_FRACTIONS = [_as_float32_prints(level) for level in range(256)]


def read_colour(colour: Json) -> str:
    red, green, blue = colour.get("red", 0), colour.get("green", 0), colour.get("blue", 0)
    if not (0 <= red <= 1 and 0 <= green <= 1 and 0 <= blue <= 1):
        raise unknown("colour channels outside 0 to 1, which Google turns into a wrong colour")
    # Floored: a recorded 0.5 came back as 127/255.
    return "#" + bytes((int(red * 255), int(green * 255), int(blue * 255))).hex()


def read_colour_style(style: Json) -> str | None:
    return read_colour(style["rgbColor"]) if "rgbColor" in style else None


def read_border(border: Json) -> Border | None:
    if required(border, "style") == "NONE":
        return None
    colour = read_colour_style(border.get("colorStyle", {})) or read_colour(border.get("color", {}))
    return Border(border["style"], colour)


def _read_number_format(number: Json) -> NumberFormat:
    result = NumberFormat(required(number, "type"), number.get("pattern", ""))
    formatter(result, "en_US")  # refuses a pattern that could not be shown
    return result


def _read_font_size(size: int) -> int:
    if not 1 <= size <= 400:
        raise unknown("font sizes outside 1 to 400")
    return size


# For each field of Format: where it is in userEnteredFormat, and how to read it.
FORMAT_FIELDS: dict[str, tuple[Path, Callable[[Any], Any]]] = {
    "fill": (("backgroundColor",), read_colour),
    "ink": (("textFormat", "foregroundColor"), read_colour),
    "bold": (("textFormat", "bold"), bool),
    "italic": (("textFormat", "italic"), bool),
    "font_size": (("textFormat", "fontSize"), _read_font_size),
    "horizontal": (("horizontalAlignment",), str),
    "vertical": (("verticalAlignment",), str),
    "wrap": (("wrapStrategy",), str),
    "number": (("numberFormat",), _read_number_format),
    **{side: (("borders", side), read_border) for side in SIDES},
}


def read_value(value: Json | None) -> Value:
    if not value:
        return None
    if len(value) > 1:
        raise SheetsError(f"A value has one kind only, not {' and '.join(value)}.")
    ((kind, item),) = value.items()
    if kind == "stringValue":
        return check_text(item)
    if kind == "formulaValue":
        return entered_formula(check_text(item))
    return stored_number(item) if kind == "numberValue" else bool(item)


def colour_json(colour: str | None) -> Json | None:
    if colour is None:
        return None
    levels = zip(_CHANNELS, bytes.fromhex(colour[1:]), strict=True)
    return {channel: _FRACTIONS[level] for channel, level in levels if level}


def colour_style_json(colour: str | None) -> Json | None:
    return None if colour is None else {"rgbColor": colour_json(colour)}


def format_json(format: Format) -> Json:
    text = {
        "foregroundColor": colour_json(format.ink),
        "fontSize": format.font_size,
        "bold": format.bold,
        "italic": format.italic,
        "foregroundColorStyle": colour_style_json(format.ink),
    }
    borders = {side: _border_json(border) for side in SIDES if (border := getattr(format, side))}
    number = format.number
    return {
        "numberFormat": number and {"type": number.type, "pattern": number.pattern or None},
        "backgroundColor": colour_json(format.fill),
        "borders": borders or None,
        "horizontalAlignment": format.horizontal,
        "verticalAlignment": format.vertical,
        "wrapStrategy": format.wrap,
        "textFormat": text if any(item is not None for item in text.values()) else None,
        "backgroundColorStyle": colour_style_json(format.fill),
    }


def _border_json(border: Border) -> Json:
    return {
        "style": border.style,
        "width": border.width,
        "color": colour_json(border.colour),
        "colorStyle": colour_style_json(border.colour),
    }


def value_json(value: Value) -> Json | None:
    if value is None:
        return None
    if isinstance(value, str):
        return {"stringValue": value}
    if isinstance(value, Formula):
        return {"formulaValue": value.text}
    if isinstance(value, CellError):
        return {"errorValue": {"type": ERROR_TYPES[value.code], "message": value.message or None}}
    return {"boolValue" if isinstance(value, bool) else "numberValue": value}
