"""Cell formats as XlsxWriter's."""

from collections.abc import Mapping
from typing import Any

from worksheets.cells import SIDES, Format, NumberFormat

TRUE_OR_FALSE = NumberFormat("NUMBER", '"TRUE";"TRUE";"FALSE"')  # or LibreOffice shows 1 and 0

_BORDERS = {"SOLID": 1, "SOLID_MEDIUM": 2, "DASHED": 3, "DOTTED": 4, "SOLID_THICK": 5, "DOUBLE": 6}
_VERTICAL = {"TOP": "top", "MIDDLE": "vcenter"}
_FONT = {"font_name": "Arial", "font_size": 10}


def style_properties(format: Format, default_patterns: Mapping[str, str]) -> dict[str, Any]:
    number = format.number
    properties = {
        "bg_color": format.fill,
        "font_color": format.ink,
        "bold": format.bold,
        "italic": format.italic,
        "font_size": format.font_size,
        "align": format.horizontal and format.horizontal.lower(),
        "valign": _VERTICAL.get(format.vertical or ""),
        "text_wrap": format.wrap == "WRAP",
        # Excel cannot clip text. This flag, idle in an unprotected sheet, brings it back to us.
        "hidden": format.wrap == "CLIP",
        "num_format": number and (number.pattern or default_patterns.get(number.type)),
    }
    for side in SIDES:
        if border := getattr(format, side):
            properties |= {side: _BORDERS[border.style], f"{side}_color": border.colour}
    return _FONT | {name: value for name, value in properties.items() if value}
