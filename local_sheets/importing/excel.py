"""The sheets of an xlsx file, with values as they are stored."""

import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

import python_calamine as calamine

from local_sheets import by_hand
from local_sheets.a1 import Area
from local_sheets.cells import ERROR_TYPES, CellError, trimmed
from local_sheets.grid import clip
from local_sheets.importing import limits
from local_sheets.importing.archive import Archive
from local_sheets.importing.errors import FileError
from local_sheets.workbook import Tab, Workbook

_COVER_CELLS = 100  # the most that a sheet of notes or contents has side by side


class Excel:
    def __init__(self, archive: Archive, source: calamine.CalamineWorkbook) -> None:
        self._archive = archive
        self._source = source
        self._hidden = {
            sheet.name: sheet.visible != calamine.SheetVisibleEnum.Visible
            for sheet in source.sheets_metadata
            if sheet.typ == calamine.SheetTypeEnum.WorkSheet
        }

    def all_tabs(self) -> list[Tab]:
        tabs, cells = [], 0
        for title, hidden in self._hidden.items():
            tabs.append(tab := self._tab(title, []))
            tab.hidden = hidden
            cells += sum(map(len, tab.values.rows))
            limits.check_total(cells)
        return tabs

    def chosen_tab(self, title: str | None, notices: list[str]) -> Tab:
        if title is None:
            return self._first_table(notices)
        for name in self._hidden:
            if name.strip().lower() == title.strip().lower():
                return self._tab(title if title in self._hidden else name, notices)
        raise FileError(
            "no_such_tab",
            f'The workbook has no sheet "{title}". Give --tab one of {_listed(self._hidden)}.',
        )

    def _first_table(self, notices: list[str]) -> Tab:
        """A cover sheet gives way to a later sheet with a far larger table."""
        visible = [title for title, hidden in self._hidden.items() if not hidden]
        chosen: tuple[Tab, list[str]] | None = None
        size = 0
        for title in visible:
            said: list[str] = []
            tab = self._tab(title, said)
            filled = [len(row) - row.count(None) for row in tab.values.rows]
            cells = sum(count for count in filled if count > 1)
            if any(filled) and (not chosen or cells > 4 * size):
                chosen, size = (tab, said), cells
            if size > _COVER_CELLS:
                break
        if not chosen:
            raise FileError(
                "empty_file",
                "No visible sheet of the workbook holds anything. Check that it was saved, or "
                f"give --tab one of {_listed(self._hidden)}.",
            )
        tab, said = chosen
        if others := [title for title in visible if title != tab.title]:
            notices.append(f'The sheet "{tab.title}" was read. --tab chooses {_listed(others)}.')
        notices += said
        return tab

    def _tab(self, title: str, notices: list[str]) -> Tab:
        if self._archive.check_sheet(title):
            notices.append(
                "Some formulas were saved without their results and were read as blank. Open the "
                "workbook in a spreadsheet program and save it again."
            )
        sheet = self._source.get_sheet_by_name(title, load_merged_cells=True)
        bottom, right = sheet.end or (0, 0)
        limits.check_extent(bottom + 1, right + 1)
        rows = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
        scratch = Workbook(title)
        scratch.tabs.clear()
        tab = by_hand.add_tab(scratch, title, map(_with_our_errors, rows))
        merges = (
            Area(*first, last[0] + 1, last[1] + 1) for first, last in sheet.merged_cell_ranges
        )
        tab.merges = [clip(tab, area) for area in merges if area.overlaps(tab.grid)]
        return tab


@contextmanager
def opened(path: Path) -> Iterator[Excel]:
    try:
        with path.open("rb") as file, ZipFile(file) as zip:
            archive = Archive(zip)
            file.seek(0)  # given a path, the reader would trust its extension
            with calamine.CalamineWorkbook.from_filelike(file) as source:
                yield Excel(archive, source)
    except (
        BadZipFile,
        EOFError,
        KeyError,
        ParseError,
        RuntimeError,
        calamine.CalamineError,
        zlib.error,
    ):
        raise FileError(
            "not_a_table",
            "The file is a damaged workbook, or an archive that is not xlsx. Unpack it, or open it "
            "in a spreadsheet program and save it as xlsx or CSV.",
        ) from None


def _with_our_errors(row: list[Any]) -> list[Any]:
    if calamine.CellError in map(type, row):
        row = [_error(cell.value) if type(cell) is calamine.CellError else cell for cell in row]
    return trimmed(row) if row and row[-1] is None else row


def _error(code: str) -> CellError:
    return CellError(code if code in ERROR_TYPES else "#ERROR!")


def _listed(titles: Iterable[str]) -> str:
    return ", ".join(f'"{title}"' for title in titles)
