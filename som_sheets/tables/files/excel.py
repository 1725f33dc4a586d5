"""The sheets of an xlsx file, with values as they are stored."""

import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

import numpy as np
import python_calamine as calamine

from som_sheets.errors import RefusalError
from som_sheets.tables import limits
from som_sheets.tables.files.archive import Archive
from som_sheets.tables.grid import Grid
from som_sheets.tables.ranges import Range
from som_sheets.tables.values.cells import Cells

_FAR_LONGER = 4  # times, for a later sheet to be taken for the data behind a summary


class Workbook:
    def __init__(self, archive: Archive, source: calamine.CalamineWorkbook) -> None:
        self._archive = archive
        self._source = source
        self._is_hidden = {
            sheet.name: sheet.visible != calamine.SheetVisibleEnum.Visible
            for sheet in source.sheets_metadata
            if sheet.typ == calamine.SheetTypeEnum.WorkSheet
        }

    def check(self) -> None:
        sheets = list(map(self._archive.survey, self._is_hidden))
        for sheet in sheets:
            sheet.check()
        if sum(sheet.cells for sheet in sheets) > limits.GRID_CELLS:
            raise limits.too_large(
                f"The workbook is past the limit of {limits.GRID_CELLS:,} cells."
            )

    def all_grids(self, hidden_only: bool) -> list[Grid]:
        if not hidden_only:
            self.check()
        return [self._grid(title) for title, it in self._is_hidden.items() if it or not hidden_only]

    def chosen_grid(self, title: str | None) -> Grid:
        if title is None:
            return self._main_grid()
        for name in sorted(self._is_hidden, key=lambda name: name != title):
            if name.strip().casefold() == title.strip().casefold():
                return self._grid(name)
        message = (
            f'The workbook has no sheet "{title}". Give --tab one of {_listed(self._is_hidden)}.'
        )
        raise RefusalError("no_such_tab", message, 404)

    def _main_grid(self) -> Grid:
        """The first sheet, unless it is a cover or a summary before a far longer table."""
        visible = [title for title, is_hidden in self._is_hidden.items() if not is_hidden]
        sheets = {title: found for title in visible if (found := self._archive.survey(title)).cells}
        if not sheets:
            raise RefusalError(
                "empty_file",
                "No visible sheet of the workbook holds anything. Check that it was saved, or "
                f"give --tab one of {_listed(self._is_hidden)}.",
            )
        best = next(iter(sheets))
        for title, sheet in sheets.items():
            is_larger = not sheets[best].is_table and sheet.cells > sheets[best].cells
            if sheet.is_table and (is_larger or sheet.height > _FAR_LONGER * sheets[best].height):
                best = title
        grid = self._grid(best)
        if not (others := [title for title in visible if title != best]):
            return grid
        notice = f'The sheet "{best}" was read. --tab chooses {_listed(others)}.'
        return replace(grid, notices=[notice, *grid.notices], has_other_sheets=True)

    def _grid(self, title: str) -> Grid:
        survey = self._archive.survey(title)
        survey.check()
        sheet = self._source.get_sheet_by_name(title, load_merged_cells=True)
        bottom, right = sheet.end or (0, 0)
        limits.check_grid(bottom + 1, right + 1)
        rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        columns = [Cells.of_objects(_with_error_codes(it)) for it in zip(*rows, strict=True)]
        merges = [Range(*first, row + 1, at + 1) for first, (row, at) in sheet.merged_cell_ranges]
        notices = [
            "Some formulas were saved without their results and were read as blank. Open the "
            "workbook in a spreadsheet program and save it again."
        ] * survey.lacks_results
        numbers = np.arange(len(rows)) + 1
        return Grid(
            title,
            columns,
            numbers,
            merges=merges,
            filtered_rows=survey.filtered_rows,
            notices=notices,
        )


@contextmanager
def opened(path: Path) -> Iterator[Workbook]:
    damage = (
        BadZipFile,
        EOFError,
        KeyError,
        ParseError,
        RuntimeError,
        calamine.CalamineError,
        zlib.error,
    )
    try:
        with path.open("rb") as file, ZipFile(file) as zip:
            archive = Archive(zip)
            file.seek(0)  # Given a path, the reader would trust its extension.
            with calamine.CalamineWorkbook.from_filelike(file) as source:
                yield Workbook(archive, source)
    except damage:
        raise RefusalError(
            "not_a_table",
            "The file is a damaged workbook, or is not xlsx. Unpack it, or open it in a "
            "spreadsheet program and save it as xlsx or CSV.",
        ) from None


def _with_error_codes(column: tuple[Any, ...]) -> tuple[Any, ...]:
    if calamine.CellError not in map(type, column):
        return column
    return tuple(cell.value if type(cell) is calamine.CellError else cell for cell in column)


def _listed(titles: Iterable[str]) -> str:
    return ", ".join(f'"{title}"' for title in titles)
