"""A text file or a workbook as a grid. Rows keep their numbers, and the file is only ever read."""

import re
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from som_sheets.errors import RefusalError
from som_sheets.tables import limits
from som_sheets.tables.files import delimited, separators
from som_sheets.tables.files.decoding import decode
from som_sheets.tables.grid import Grid
from som_sheets.tables.options import DecimalMark

if TYPE_CHECKING:
    from som_sheets.tables.files.excel import Workbook

_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_MARKUP = re.compile(r'\s*(<[?!]|<html|<table|\{\\rtf|(\[\s*)?\{\s*")', re.IGNORECASE)


@dataclass(frozen=True)
class FileOptions:
    """What is None is detected."""

    encoding: str | None = None
    separator: str | None = None
    tab: str | None = None  # a workbook's sheet


def read_file(path: str | Path, options: FileOptions | None = None) -> Grid:
    path, options = Path(path), options or FileOptions()
    separator = separators.named(options.separator) if options.separator else None
    if is_workbook(path):
        with _workbook(path) as book:
            return book.main_grid() if options.tab is None else book.named_grid(options.tab)
    title = path.stem.encode(errors="replace").decode()  # A name need not be UTF-8.
    if options.tab and options.tab.casefold() != title.casefold():
        raise RefusalError("no_such_tab", "A text file has no sheets. Leave out --tab.", 404)
    notices: list[str] = []
    text = decode(path.read_bytes(), options.encoding, notices)
    if not re.search(r'[^\s,;"]', text):
        raise RefusalError("empty_file", "The file is empty. Export or save the table again.")
    if _MARKUP.match(text):
        message = "The file holds HTML, XML, RTF or JSON. Save the table as CSV or xlsx."
        raise RefusalError("not_a_table", message)
    columns, separator = delimited.split(text, separator, notices)
    rows = np.arange(len(columns[0])) + 1
    mark: DecimalMark | None = "point" if separator == "," else None
    return Grid(title, columns, rows, is_text=True, usual_mark=mark, notices=notices)


def read_sheets(path: str | Path, *, hidden_only: bool = False) -> list[Grid]:
    """Every sheet of an xlsx file."""
    with _workbook(path) as book:
        titles = [title for title in book.titles if not (hidden_only and title in book.visible)]
        book.check(titles)
        return list(map(book.grid, titles))


def sheet_titles(path: str | Path) -> list[str]:
    with _workbook(path) as book:
        return book.titles


def check_workbook(path: str | Path) -> None:
    """Refuses a workbook that is damaged or past the limits, without reading its cells."""
    with _workbook(path) as book:
        book.check(book.titles)


def is_workbook(path: Path) -> bool:
    """By content, since exports often carry the wrong extension. Refuses what cannot be read."""
    try:
        if not path.is_file():
            raise RefusalError("unreadable_file", f"There is no file {path}. Check the path.")
        with path.open("rb") as file:
            start = file.read(len(_ZIP))
    except OSError as error:
        message = f"{path} cannot be read: {error.strerror}. Check the path."
        raise RefusalError("unreadable_file", message) from None
    if path.stat().st_size > limits.FILE_BYTES:
        raise limits.too_large(f"The file is past the limit of {limits.FILE_BYTES:,} bytes.")
    if start == _OLD_OFFICE:
        message = "The file is an old xls workbook or has a password. Save it as xlsx, without one."
        raise RefusalError("not_a_table", message)
    return start == _ZIP


def _workbook(path: str | Path) -> "AbstractContextManager[Workbook]":
    from som_sheets.tables.files.excel import opened

    return opened(Path(path))
