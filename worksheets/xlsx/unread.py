"""Names for what a workbook holds and a Sheet has no place for."""

from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element

from worksheets.xlsx.package import children

CHARTS = "charts and pictures"
RICH_TEXT = "formats of parts of a text"
ARRAY_FORMULAS = "ranges of array formulas"

_IN_SHEETS = {
    "drawing": CHARTS,
    "conditionalFormatting": "conditional formats",
    "dataValidations": "validation rules",
    "tableParts": "table styles and names",
    "hyperlinks": "links",
    "sheetProtection": "protections",
    "headerFooter/*": "headers and footers",
    "extLst/ext/sparklineGroups": "sparklines",
    "extLst/ext/conditionalFormattings": "conditional formats",
    "extLst/ext/dataValidations": "validation rules",
}
_IN_FONTS = {"u": "underlines", "strike": "strike-throughs", "vertAlign": "raised or lowered text"}
_IN_ALIGNMENTS = {"indent": "indents", "textRotation": "rotated text"}
_IN_PART_NAMES = {
    "vbaProject": "macros",
    "pivotTables/": "pivot tables",
    "externalLinks/": "links to other files",
    "threadedComments/": "comment threads",
    "connections.xml": "data connections",
}
_OFF = ("0", "false", "none", "baseline")


def in_sheet(root: Element) -> Iterator[str]:
    return (things for path, things in _IN_SHEETS.items() if children(root, path))


def in_styles(styles: Element) -> Iterator[str]:
    fonts = children(styles, "fonts/font")
    for xf in children(styles, "cellXfs/xf"):
        number = int(xf.get("fontId", 0))
        for font in fonts[number : number + 1]:
            for tag, things in _IN_FONTS.items():
                if any(each.get("val") not in _OFF for each in children(font, tag)):
                    yield things
            if number and any(each.get("val") != "Arial" for each in children(font, "name")):
                yield "fonts"
        for alignment in children(xf, "alignment"):
            for name, things in _IN_ALIGNMENTS.items():
                if alignment.get(name, "0") not in _OFF:
                    yield things


def in_parts(names: Iterable[str]) -> Iterator[str]:
    return (things for name in names for key, things in _IN_PART_NAMES.items() if key in name)
