"""The cell formats of an xlsx file (ECMA-376 part 1, 18.8)."""

import colorsys
import re
from xml.etree.ElementTree import Element

from openpyxl.styles.colors import COLOR_INDEX
from openpyxl.styles.numbers import BUILTIN_FORMATS

from worksheets.cells import PLAIN, SIDES, Border, Format, NumberFormat
from worksheets.xlsx.package import attributes, children, is_true
from worksheets.xlsx.styles import TRUE_OR_FALSE

_THEME_ORDER = "lt1 dk1 lt2 dk2 accent1 accent2 accent3 accent4 accent5 accent6 hlink folHlink"
_TEXT_COLOUR = {"theme": "1"}
# Excel's default fonts. Arial takes their place, and at their size it would not fit the columns.
_NARROW_FONTS = ("Calibri", "Aptos", "Carlito")
_HORIZONTAL = {"left": "LEFT", "center": "CENTER", "centerContinuous": "CENTER", "right": "RIGHT"}
_VERTICAL = {"top": "TOP", "center": "MIDDLE"}
_BORDERS = {
    "thin": "SOLID",
    "medium": "SOLID_MEDIUM",
    "thick": "SOLID_THICK",
    "double": "DOUBLE",
    "dotted": "DOTTED",
    "hair": "DOTTED",
}  # The others are kinds of dashes.
# These have no pattern in the file: Excel takes one from the reader's language.
_LOCAL_FORMATS = {
    **dict.fromkeys((14, *range(27, 32), 36, *range(50, 59), *range(71, 75), 81), "DATE"),
    **dict.fromkeys((*range(32, 36), 75, 76, 78, 79, 80), "TIME"),
    **dict.fromkeys((22, 77), "DATE_TIME"),
}
_NOT_A_FIELD = re.compile(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|general|am/pm|e[-+]', re.I)


class StyleSheet:
    def __init__(self, styles: Element, theme: Element) -> None:
        scheme = "themeElements/clrScheme"
        self._theme = [
            attributes(theme, f"{scheme}/{name}/srgbClr").get("val")
            or attributes(theme, f"{scheme}/{name}/sysClr").get("lastClr")
            for name in _THEME_ORDER.split()
        ]
        indexed = [each.get("rgb") for each in children(styles, "colors/indexedColors/rgbColor")]
        self._indexed = (indexed or list(COLOR_INDEX))[:64]  # The next two mean "automatic".
        self._patterns = {
            int(each.attrib["numFmtId"]): each.get("formatCode", "")
            for each in children(styles, "numFmts/numFmt")
        }
        self._fonts = dict(enumerate(map(self._font, children(styles, "fonts/font"))))
        self._fills = dict(enumerate(map(self._fill, children(styles, "fills/fill"))))
        self._borders = dict(enumerate(map(self._sides, children(styles, "borders/border"))))
        # By a cell's `s` attribute.
        self.formats = {
            str(index): self._format(xf) for index, xf in enumerate(children(styles, "cellXfs/xf"))
        }

    def colour(self, given: dict[str, str]) -> str | None:
        """None for an automatic colour."""
        code = given.get("rgb")
        for name, palette in ("theme", self._theme), ("indexed", self._indexed):
            if not code and 0 <= int(given.get(name, -1)) < len(palette):
                code = palette[int(given[name])]
        if not code or not re.fullmatch("[0-9A-Fa-f]{6,8}", code):
            return None
        return "#" + _tinted(bytes.fromhex(code[-6:]), float(given.get("tint", 0))).hex()

    def _font(self, font: Element) -> Format:
        def is_on(tag: str) -> bool | None:
            return any(is_true(each.get("val", "1")) for each in children(font, tag)) or None

        colour = attributes(font, "color")
        is_narrow = attributes(font, "name").get("val", "").startswith(_NARROW_FONTS)
        points = float(attributes(font, "sz").get("val", 10)) * (0.9 if is_narrow else 1)
        size = min(max(round(points), 1), 400)
        return Format(
            ink=None if colour == _TEXT_COLOUR else self.colour(colour),
            bold=is_on("b"),
            italic=is_on("i"),
            font_size=None if size == 10 else size,
        )

    def _fill(self, fill: Element) -> str | None:
        kind = attributes(fill, "patternFill").get("patternType", "none")
        if kind == "none":
            return self.colour(attributes(fill, "gradientFill/stop/color"))
        layer = "fgColor" if kind == "solid" else "bgColor"
        return self.colour(attributes(fill, f"patternFill/{layer}"))

    def _sides(self, border: Element) -> dict[str, Border]:
        return {
            side: Border(
                _BORDERS.get(style, "DASHED"),
                self.colour(attributes(border, f"{side}/color")) or "#000000",
            )
            for side in SIDES
            if (style := attributes(border, side).get("style", "none")) != "none"
        }

    def _format(self, xf: Element) -> Format | None:
        alignment = attributes(xf, "alignment")
        is_clipped = is_true(attributes(xf, "protection").get("hidden"))  # see styles.py
        borders = self._borders.get(int(xf.get("borderId", 0)), {})
        format = self._fonts.get(int(xf.get("fontId", 0)), PLAIN)._replace(
            fill=self._fills.get(int(xf.get("fillId", 0))),
            horizontal=_HORIZONTAL.get(alignment.get("horizontal", "")),
            vertical=_VERTICAL.get(alignment.get("vertical", "")),
            wrap="WRAP" if is_true(alignment.get("wrapText")) else "CLIP" if is_clipped else None,
            number=self._number_format(int(xf.get("numFmtId", 0))),
            top=borders.get("top"),
            bottom=borders.get("bottom"),
            left=borders.get("left"),
            right=borders.get("right"),
        )
        return None if format == PLAIN else format

    def _number_format(self, number: int) -> NumberFormat | None:
        if number not in self._patterns and number in _LOCAL_FORMATS:
            return NumberFormat(_LOCAL_FORMATS[number])
        pattern = self._patterns.get(number) or BUILTIN_FORMATS.get(number, "General")
        if pattern.lower() == "general" or pattern == TRUE_OR_FALSE.pattern:
            return None
        return NumberFormat(_type_of(pattern), pattern)


def _type_of(pattern: str) -> str:
    fields = _NOT_A_FIELD.sub("", pattern).lower().partition(";")[0]
    has_time = bool(re.search("[hs]|\\[m", fields))
    if re.search("[dy]", fields) or ("m" in fields and not has_time):
        return "DATE_TIME" if has_time else "DATE"
    if has_time:
        return "TIME"
    return "TEXT" if fields == "@" else "PERCENT" if "%" in fields else "NUMBER"


def _tinted(levels: bytes, tint: float) -> bytes:
    """A tint moves the lightness towards black (-1) or white (1)."""
    if not 0 < abs(tint) <= 1:
        return levels
    hue, lightness, saturation = colorsys.rgb_to_hls(*(level / 255 for level in levels))
    lightness += tint * (lightness if tint < 0 else 1 - lightness)
    return bytes(round(255 * each) for each in colorsys.hls_to_rgb(hue, lightness, saturation))
