"""The two ways in: one table from any file, or every sheet of an Excel workbook."""

import csv
import io
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from local_sheets import by_hand
from local_sheets.importing.errors import FileError
from local_sheets.workbook import Tab, Workbook


@dataclass(frozen=True)
class Imported:
    tab: Tab
    notices: list[str]


def import_file(
    book: Workbook,
    path: str | Path,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    date_order: str | None = None,
) -> Imported:
    """Add the file's table as the book's last tab. `date_order` is "dmy", "mdy" or "ymd"."""
    import chardet
    import clevercsv

    path = Path(path)
    if path.suffix == ".xlsx":
        tabs = [tab for tab in import_workbook(book, path) if sheet in (None, tab.title)]
        if not tabs:
            raise FileError("no_such_tab", f"The file has no sheet {sheet}. Check --tab.")
        return Imported(tabs[0], [])
    data = path.read_bytes()
    text = data.decode(encoding or chardet.detect(data)["encoding"] or "utf-8")
    dialect = clevercsv.Detector().detect(text[:20_000])
    separator = separator or (dialect and dialect.delimiter) or ","
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
    typed = [
        [_typed(cell, decimal or ("," if separator == ";" else ".")) for cell in row]
        for row in rows
    ]
    return Imported(by_hand.add_tab(book, book.free_title(path.stem), typed), [])


def _typed(text: str, decimal: str) -> Any:
    try:
        return float(text.replace(decimal, ".")) if text[-1:].isdigit() else text
    except ValueError:
        return text


def import_workbook(book: Workbook, path: str | Path) -> list[Tab]:
    """Add every sheet of an Excel file, hidden ones hidden."""
    from python_calamine import SheetVisibleEnum, load_workbook

    source, tabs = load_workbook(path), []
    for sheet in source.sheets_metadata:
        rows = source.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(False)
        tabs.append(by_hand.add_tab(book, book.free_title(sheet.name), rows))
        tabs[-1].hidden = sheet.visible != SheetVisibleEnum.Visible
    return tabs
