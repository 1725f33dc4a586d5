"""What every result has, and what `place` returns."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from som_sheets.errors import RefusalError
from som_sheets.output import shown
from som_sheets.python.frames import Library, checked_library, frame_of, is_frame
from som_sheets.python.history import read_history
from som_sheets.python.keywords import checked_keywords, python_errors, with_keywords
from som_sheets.python.lists import facts_list, segments_list
from som_sheets.python.sheets import Sheet, add_tabs
from som_sheets.python.sources import Origin, read_cells
from som_sheets.segments import lists, wording
from som_sheets.segments.facts import (
    ColumnFacts,
    SegmentFacts,
)
from som_sheets.segments.files import PAGE_SUFFIX, SUFFIXES, save_result
from som_sheets.segments.listed_rows import ListedRows
from som_sheets.segments.listing import segment_lines
from som_sheets.segments.lists import ListColumn
from som_sheets.segments.model import Model
from som_sheets.segments.place import place
from som_sheets.segments.placing.earlier import Earlier
from som_sheets.segments.placing.facts import ShiftFacts
from som_sheets.segments.placing.files import placed_rows
from som_sheets.segments.placing.lists import change_lines, lapsed_list, moves_list
from som_sheets.segments.placing.periods import recipe_for
from som_sheets.segments.placing.wording import change_facts
from som_sheets.segments.replies import segment_facts, table_facts
from som_sheets.segments.result import Analysis, PlacedTable
from som_sheets.segments.tabs import new_tabs
from som_sheets.segments.titles import LEFT_OUT
from som_sheets.tables.options import TableOptions
from som_sheets.tables.reading import read_table
from som_sheets.text import printable

_FIRST_DATA_ROW = 2  # of a DataFrame, whose names count as row 1


class Result(ABC):
    """A trained map with its segments, and some rows on it.

    message: what was done, in a sentence or two.
    notices: what you should know at once.
    """

    _has_history = False  # Then some rows are not the frame's, so they cannot keep its index.

    def __init__(self, model: Model, title: str, origin: Origin, message: str) -> None:
        self._model, self._title, self._origin = model, title, origin
        self.message = message
        self.notices: list[str] = []

    @cached_property
    def segments(self) -> Any:
        """A DataFrame of each segment's name, size, group and rule, and its outcome and spend."""
        return frame_of(segments_list(self._segments()), self._origin.library)

    @cached_property
    def rows(self) -> Any:
        """A DataFrame like the Rows tab. From a pandas frame, it keeps the index."""
        return self._frame_of_rows(self._rows())

    @cached_property
    def left_out(self) -> Any:
        """A DataFrame of the rows that were not mapped, each with its reason."""
        return self._frame_of_rows(self._left_out())

    def place(
        self,
        table: Any,
        *,
        history: Any = None,
        previous: "PlacedResult | str | os.PathLike[str] | None" = None,
        frames: Library | None = None,
        **keywords: Any,
    ) -> "PlacedResult":
        """Give another table's rows these segments. Nothing is trained.

        The table is read as the first was. The keywords are `analyze`'s for reading.
        history: earlier lines to add to the new ones; a table, or a list of tables.
        previous: an earlier placement, or its xlsx, to compare with instead of the result.
        """
        with python_errors(table):
            options, of_file = checked_keywords(TableOptions, keywords)
            library = checked_library(frames) or (None if is_frame(table) else self._origin.library)
            grid, origin = read_cells(table, options, of_file, library)
            (added, files), model, result = read_history(history), self._model, self._earlier
            earlier = None
            if isinstance(previous, PlacedResult):
                earlier = Earlier(
                    "the previous placement", ListedRows.of(previous._rows(), model), False
                )
            elif isinstance(previous, str | os.PathLike):
                files += (Path(previous).expanduser().absolute(),)
                earlier = placed_rows(files[-1], model)
            elif previous is not None:
                raise RefusalError(
                    "invalid_request", "previous is a placement, or its xlsx's path."
                )
            read = read_table(grid, options, recipe_for(model, result.rows), added)
            origin = replace(origin, files=origin.files + files + self._origin.files)
            return PlacedResult(place(read, model, result, earlier), model, origin, result)

    @cached_property
    def _earlier(self) -> Earlier:
        """The result's own rows, which placements are compared with."""
        try:
            return Earlier(self._title, ListedRows.of(self._rows(), self._model))
        except RefusalError:  # A loaded result may have lost them.
            return Earlier(self._title, None)

    def __repr__(self) -> str:
        lines = [self.message, *segment_lines(self._segments()), *self._details()]
        return "\n".join(map(printable, [*lines, *(f"Note: {each}" for each in self.notices)]))

    def _frame_of_rows(self, columns: list[ListColumn]) -> Any:
        index = None if self._has_history else self._origin.index
        if index is not None:
            index = index.take(np.array(columns[0].cells, np.intp) - _FIRST_DATA_ROW)
            if index.name in (column.header for column in columns):
                index = index.rename(None)  # pandas would call the name ambiguous.
        return frame_of(columns, self._origin.library, index)

    def _details(self) -> Iterator[str]:
        return iter(())

    @abstractmethod
    def _segments(self) -> list[SegmentFacts]: ...

    @abstractmethod
    def _rows(self) -> list[ListColumn]: ...

    @abstractmethod
    def _left_out(self) -> list[ListColumn]: ...


class TableResult(Result):
    """It still has the table that was read."""

    def __init__(
        self, done: Analysis | PlacedTable, model: Model, title: str, origin: Origin
    ) -> None:
        super().__init__(model, title, origin, wording.message(done))
        self._done = done
        self.notices = list(map(with_keywords, wording.notices(done)))
        self.decisions = list(map(with_keywords, wording.decisions(done)))
        self.unusual_rows = int(done.placement.unusual.sum())

    @cached_property
    def aligned(self) -> Any:
        """A DataFrame with the result of every source row, in order, to put beside the source.

        A left-out row has nulls and its reason. After a roll-up, a line has its customer's result.
        """
        self._require_source()
        table, length = self._done.table, self._origin.frame_length
        columns = lists.source_row_results(table, self._done.placement, self._model)
        rows = table.source.rows
        if table.added:  # A history is not the source.
            rows = rows[rows <= table.added[0].offset]
            columns = [it._replace(cells=it.cells[: len(rows)]) for it in columns]
        if length is None:
            numbers = ListColumn(lists.SOURCE_ROW, rows.tolist())
            return frame_of([numbers, *columns], self._origin.library)
        for at, column in enumerate(columns):
            # Empty rows, and those outside a range, are not read.
            cells = np.full(length, "not read" if column.header == LEFT_OUT else None, object)
            cells[rows - _FIRST_DATA_ROW] = column.cells
            columns[at] = column._replace(cells=cells.tolist())
        return frame_of(columns, self._origin.library, self._origin.index)

    @cached_property
    def columns(self) -> Any:
        """A DataFrame of each column's role, the reason for it, its transform and its weight."""
        facts = table_facts(self._done.table, self._model.encoding).columns
        return frame_of(facts_list(ColumnFacts, facts), self._origin.library)

    def save(self, to: str | os.PathLike[str] | Sheet, *, force: bool = False) -> None:
        """As an xlsx file of the result's tabs, a csv file of all source rows, or tabs of a Sheet.

        A mapped result also saves as an html file: the explorer, which works offline.
        A file that exists is replaced only with `force`, and one that was read never is.
        """
        with python_errors():
            if isinstance(to, Sheet):
                add_tabs(to, *new_tabs(self._done, self._model))
            else:
                path = self._free_path(to, force)
                if path.suffix.lower() == ".csv":
                    self._require_source()
                save_result(path, self._done, self._model)

    def _require_source(self) -> None:
        if not self._origin.has_source:
            message = "A loaded result lacks its source’s cells. Use place(table) to get them."
            raise RefusalError("no_source", message)

    def _free_path(self, to: object, force: bool) -> Path:
        suffixes = (*SUFFIXES, *[PAGE_SUFFIX] * isinstance(self._done, Analysis))
        if not isinstance(to, str | os.PathLike) or Path(to).suffix.lower() not in suffixes:
            message = f"Give save() a path that ends in {' or '.join(suffixes)}, or a Sheet."
            raise RefusalError("invalid_request", message)
        path = Path(to).expanduser()
        if not os.path.exists(path):  # noqa: PTH110 (Path raises on a name that is too long)
            return path
        if any(file.exists() and file.samefile(path) for file in self._origin.files):
            message = f"{shown(path)} was read for this result. Choose another name."
            raise RefusalError("file_exists", message)
        if not force:
            message = f"{shown(path)} already exists. Choose another name, or pass force=True."
            raise RefusalError("file_exists", message)
        return path

    def _segments(self) -> list[SegmentFacts]:
        return segment_facts(self._done, self._model)

    def _rows(self) -> list[ListColumn]:
        return lists.rows_list(self._done.table, self._done.placement, self._model).columns

    def _left_out(self) -> list[ListColumn]:
        return lists.left_out_list(self._done.table)


class PlacedResult(TableResult):
    """A table that was placed on an earlier result's map. It has `decisions` and `unusual_rows`.

    changes: its `summary` in sentences, and its `period`, `moves`, `lapsed` and `drift` as in REST.
    """

    def __init__(self, placed: PlacedTable, model: Model, origin: Origin, result: Earlier) -> None:
        super().__init__(placed, model, placed.result_title, origin)
        self._earlier, self._lapsed = result, placed.changes.lapsed
        self._has_history = bool(placed.table.added)
        self.changes = change_facts(placed, model.segment_names)

    @cached_property
    def moves(self) -> Any:
        """A DataFrame of rows by previous and present segment; empty where no ids match."""
        columns = moves_list(self.changes.moves, self._model.segment_names)
        return frame_of(columns, self._origin.library)

    @cached_property
    def lapsed(self) -> Any:
        """A DataFrame of the customers who have stopped buying, those who spent most first."""
        return frame_of(lapsed_list(self._lapsed, self._model.segment_names), self._origin.library)

    @cached_property
    def drift(self) -> Any:
        """A DataFrame of the columns that no longer resemble the mapped ones; empty if all do."""
        shifts = self.changes.drift.columns if self.changes.drift else []
        return frame_of(facts_list(ShiftFacts, shifts), self._origin.library)

    def _details(self) -> Iterator[str]:
        return change_lines(self.changes, self._model.segment_names)
