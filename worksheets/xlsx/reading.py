"""An Excel file as sheets, with their looks.

openpyxl would read the same, but with an object for each cell, in one pass for formulas and
another for their results, and with dates rounded to the millisecond.
"""

import zlib
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError
from zipfile import BadZipFile, ZipFile

from worksheets.sheet import Sheet
from worksheets.text_fit import wrapped_row_heights
from worksheets.xlsx import XlsxError, identity, unread
from worksheets.xlsx.cell_reader import CellReader
from worksheets.xlsx.package import Package, attributes, children, is_true, rich_text, unescaped
from worksheets.xlsx.sheet_reader import SheetReader
from worksheets.xlsx.style_sheet import StyleSheet

MAX_SHEETS = 1000

_DAMAGE = (ArithmeticError, BadZipFile, EOFError, LookupError, ParseError, RuntimeError, ValueError)


class Contents(NamedTuple):
    sheets: list[Sheet]  # Each grid has its saved size, or the default: it may not fit the cells.
    active: Sheet
    left_out: list[str]  # kinds of things in the file that were not read


def read_xlsx(path: Path, max_cells: int) -> Contents:
    """Raises XlsxError for a file that is damaged, or that holds more than `max_cells`."""
    try:
        with ZipFile(path) as archive:
            return _read(Package(archive), max_cells, set(unread.in_parts(archive.namelist())))
    except (*_DAMAGE, zlib.error):
        raise XlsxError("The file is a damaged workbook, or an archive that is not xlsx.") from None


def _read(package: Package, max_cells: int, left_out: set[str]) -> Contents:
    part = package.linked("", "officeDocument") or ""
    book, links = package.tree(part), package.links(part)
    if len(children(book, "sheets/sheet")) > MAX_SHEETS:
        raise XlsxError(f"The workbook is past the limit of {MAX_SHEETS:,} sheets.")
    looks, theme = (package.tree(package.linked(part, kind)) for kind in ("styles", "theme"))
    styles = StyleSheet(looks, theme)
    left_out.update(unread.in_styles(looks))
    strings = _shared_strings(package, package.linked(part, "sharedStrings"), max_cells, left_out)
    cells = CellReader(
        strings,
        styles.formats,
        counts_from_1904=is_true(attributes(book, "workbookPr").get("date1904")),
        # Libraries ask for a calculation. So do our files, but they share no strings.
        is_calculated=not (strings and is_true(attributes(book, "calcPr").get("fullCalcOnLoad"))),
        room=max_cells,
        left_out=left_out,
    )
    sheets: dict[int, Sheet] = {}
    for index, entry in enumerate(children(book, "sheets/sheet")):
        link = links[next((value for key, value in entry.items() if key.endswith("}id")), "")]
        if link.kind != "worksheet":
            left_out.add(unread.CHARTS)
            continue
        is_hidden = entry.get("state", "visible") != "visible"
        sheets[index] = sheet = Sheet(index, unescaped(entry.attrib["name"]), hidden=is_hidden)
        root = SheetReader(sheet, styles, cells).read(package, link.part)
        sheet.row_heights |= wrapped_row_heights(sheet)
        left_out.update(unread.in_sheet(root))

    names = children(book, "definedNames/definedName")
    identity.restore(sheets, _by_sheet(names))
    if not all(name.attrib["name"].startswith(("_xl", identity.PREFIX)) for name in names):
        left_out.add("named ranges")
    visible = [sheet for sheet in sheets.values() if not sheet.hidden] or [sheets[min(sheets)]]
    active = sheets.get(int(attributes(book, "bookViews/workbookView").get("activeTab", 0)))
    active = active if active and active in visible else visible[0]
    active.hidden = False
    return Contents(list(sheets.values()), active, sorted(left_out))


def _shared_strings(package: Package, part: str | None, most: int, left_out: set[str]) -> list[str]:
    strings: list[str] = []
    for item in package.stream(part, "si") if part else ():
        if item.tag.endswith("}si"):
            strings.append(rich_text(item))
            if len(item) > 1 and children(item, "r"):
                left_out.add(unread.RICH_TEXT)
        if len(strings) > most:
            raise XlsxError(f"The workbook is past the limit of {most:,} cells.")
    return strings


def _by_sheet(names: list[Element]) -> dict[int, dict[str, str]]:
    formulas: dict[int, dict[str, str]] = {}
    for name in names:
        scope = formulas.setdefault(int(name.get("localSheetId", -1)), {})
        scope[name.attrib["name"]] = name.text or ""
    return formulas
