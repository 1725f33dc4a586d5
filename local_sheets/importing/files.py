"""The two ways in: one table from any file, or every sheet of an Excel workbook."""

import gc
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from local_sheets.errors import SheetsError
from local_sheets.importing import delimited, limits, separators
from local_sheets.importing.dates import DATE_ORDER
from local_sheets.importing.decoding import decode
from local_sheets.importing.errors import FileError
from local_sheets.importing.numbers import DECIMAL_MARK
from local_sheets.importing.typed import columns_of, typed
from local_sheets.workbook import MAX_TITLE, Tab, Workbook, new_id

_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_MARKUP = re.compile(r'\s*(<[?!]|<html|<table|\{\\rtf|(\[\s*)?\{\s*")', re.IGNORECASE)


@dataclass(frozen=True)
class Imported:
    tab: Tab
    notices: list[str]  # what was decided, where the user may want it otherwise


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
    """Add the file's table as the book's last tab, or raise FileError and add nothing.

    `decimal` ("." or ",") and `date_order` ("dmy", "mdy" or "ymd") settle the
    columns whose own cells leave it open. Only `sheet` applies to xlsx, whose cells have types.
    """
    path = Path(path)
    separator = separators.named(separator) if separator else None
    for question, answer in ((DECIMAL_MARK, decimal), (DATE_ORDER, date_order)):
        if answer and answer not in question.answers:
            raise FileError("bad_option", f"{answer} is not known. {question.remedy}")
    notices: list[str] = []
    with _importing(path):
        if _is_workbook(path):
            from local_sheets.importing.excel import opened

            with opened(path) as excel:
                tab = excel.chosen_tab(sheet, notices)
        else:
            tab = Tab(new_id(), path.stem[: MAX_TITLE - 4])
            if sheet and sheet.lower() != tab.title.lower():
                raise FileError("no_such_tab", "A text file has no sheets. Leave out --tab.")
            rows, separator = delimited.split(_text(path, encoding, notices), separator, notices)
            columns = columns_of(rows)
            tab.values, tab.formats = typed(columns, separator, decimal, date_order, notices)
            _fit_grid(tab, len(columns))
        _add(book, [tab])
    return Imported(tab, notices)


def import_workbook(book: Workbook, path: str | Path) -> list[Tab]:
    """Add every sheet of an xlsx file, hidden ones hidden. A text file counts as one sheet."""
    path = Path(path)
    with _importing(path):
        if not _is_workbook(path):
            return [import_file(book, path).tab]
        from local_sheets.importing.excel import opened

        with opened(path) as excel:
            tabs = excel.all_tabs()
        _add(book, tabs)
    return tabs


@contextmanager
def _importing(path: Path) -> Iterator[None]:
    # Rows hold no cycles, yet the collector would walk them all again and again.
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    except OSError as error:
        raise FileError(
            "unreadable_file", f"{path} cannot be read: {error.strerror}. Check the path."
        ) from None
    except SheetsError as error:
        raise limits.too_large(error.message) from None
    finally:
        if collecting:
            gc.enable()


def _is_workbook(path: Path) -> bool:
    """By content, since exports often carry the wrong extension."""
    if not path.is_file():
        raise FileError("unreadable_file", f"There is no file {path}. Check the path.")
    if path.stat().st_size > limits.MAX_FILE_BYTES:
        raise limits.too_large(f"The file is past the limit of {limits.MAX_FILE_BYTES:,} bytes.")
    with path.open("rb") as file:
        start = file.read(4)
    if start == _OLD_OFFICE:
        raise FileError(
            "not_a_table",
            "The file is an old xls workbook or has a password. Save it as xlsx, without one.",
        )
    return start == _ZIP


def _text(path: Path, encoding: str | None, notices: list[str]) -> str:
    data = path.read_bytes()
    text = decode(data, encoding, notices) if data else ""
    if not re.search(r'[^\s,;"]', text):
        raise FileError("empty_file", "The file is empty. Export or save the table again.")
    if _MARKUP.match(text):
        raise FileError(
            "not_a_table", "The file holds HTML, XML, RTF or JSON. Save the table as CSV or xlsx."
        )
    return text


def _fit_grid(tab: Tab, width: int) -> None:
    """Spare rows and columns count towards the book's limit, so a large table gets none."""
    height = len(tab.values.rows)
    tab.row_count = max(height, tab.row_count if width <= 1000 else 1)
    tab.column_count = max(width, tab.column_count if height <= 10_000 else 1)


def _add(book: Workbook, tabs: list[Tab]) -> None:
    with book.change():
        for tab in tabs:
            tab.title = book.free_title(tab.title)
            book.add(tab)
