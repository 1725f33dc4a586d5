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

_SUMMARY_SHARE = 0.25  # of the largest sheet's cells, up to which a sheet is a cover or a summary
_DAMAGE = BadZipFile, EOFError, KeyError, OSError, ParseError, RuntimeError, zlib.error
_NO_RESULTS = (
    "Some formulas were saved without their results and were read as blank. Open the workbook in "
    "a spreadsheet program and save it again."
)


class Workbook:
    def __init__(self, archive: Archive, source: calamine.CalamineWorkbook) -> None:
        self._survey, self._source = archive.survey, source
        sheets = [it for it in source.sheets_metadata if it.typ == calamine.SheetTypeEnum.WorkSheet]
        self.titles = [sheet.name for sheet in sheets]
        self.visible = [it.name for it in sheets if it.visible == calamine.SheetVisibleEnum.Visible]

    def check(self, titles: Iterable[str]) -> None:
        sheets = list(map(self._survey, titles))
        for sheet in sheets:
            limits.check_grid(sheet.height, sheet.width)
        if sum(sheet.cells for sheet in sheets) > limits.GRID_CELLS:
            raise limits.too_large(f"The file is past the limit of {limits.GRID_CELLS:,} cells.")

    def named_grid(self, title: str) -> Grid:
        for name in sorted(self.titles, key=lambda name: name != title):
            if name.strip().casefold() == title.strip().casefold():
                return self.grid(name)
        advice = f"Give --tab one of {_listed(self.titles)}."
        raise RefusalError("no_such_tab", f'The workbook has no sheet "{title}". {advice}', 404)

    def main_grid(self) -> Grid:
        """The first visible sheet, unless it is a cover or a summary before a far larger table."""
        sizes = {title: self._survey(title).cells for title in self.visible}
        if not any(sizes.values()):
            raise RefusalError(
                "empty_file",
                "No visible sheet of the workbook holds anything. Check that it was saved, or "
                f"give --tab one of {_listed(self.titles)}.",
            )
        best = next(it for it in sizes if sizes[it] > _SUMMARY_SHARE * max(sizes.values()))
        grid = self.grid(best)
        if others := _listed(title for title in self.visible if title != best):
            notice = f'The sheet "{best}" was read. --tab chooses {others}.'
            return replace(grid, notices=[notice, *grid.notices], has_other_sheets=True)
        return grid

    def grid(self, title: str) -> Grid:
        self.check([title])
        sheet = self._source.get_sheet_by_name(title, load_merged_cells=True)
        bottom, right = sheet.end or (0, 0)
        limits.check_grid(bottom + 1, right + 1)
        rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        columns = [Cells.of_objects(_with_error_codes(it)) for it in zip(*rows, strict=True)]
        merges = [Range(*first, row + 1, at + 1) for first, (row, at) in sheet.merged_cell_ranges]
        survey, grid = self._survey(title), Grid(title, columns, np.arange(len(rows)) + 1)
        notices = [_NO_RESULTS] if survey.lacks_results else []
        return replace(grid, merges=merges, filtered_rows=survey.filtered_rows, notices=notices)


@contextmanager
def opened(path: Path) -> Iterator[Workbook]:
    try:
        with path.open("rb") as file, ZipFile(file) as zip:
            archive = Archive(zip)
            file.seek(0)  # Given a path, the reader would trust its extension.
            with calamine.CalamineWorkbook.from_filelike(file) as source:
                yield Workbook(archive, source)
    except (*_DAMAGE, calamine.CalamineError):
        raise RefusalError(
            "not_a_table",
            "The file is a damaged workbook, or is not xlsx. Unpack it, or open it in a "
            "spreadsheet program and save it as xlsx or CSV.",
        ) from None


def _with_error_codes(column: tuple[Any, ...]) -> list[Any]:
    return [cell.value if type(cell) is calamine.CellError else cell for cell in column]


def _listed(titles: Iterable[str]) -> str:
    return ", ".join(f'"{title}"' for title in titles)
