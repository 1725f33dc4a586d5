"""Where a lattice's units lie among cells. Every view of a map goes through this."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

import numpy as np

from sheets_adapter import Box, Picture, hex_code
from som_core import Lattice
from som_sheets.drawing.colours import Colours

T = TypeVar("T")
GAP = -1


class UnitLayout:
    """Cells count from the top left of the drawing."""

    def __init__(self, lattice: Lattice) -> None:
        # Where rows are offset by half a unit, a unit is two merged cells.
        self.span = 2 if (lattice.positions[:, 1] % 1).any() else 1
        self.cells = np.rint(lattice.positions * (1, self.span)).astype(np.intp)  # (n_units, 2)
        self.rows, self.columns = map(int, self.cells.max(axis=0) + np.array([1, self.span]))
        self.unit_at = np.full((self.rows, self.columns), GAP)
        for offset in range(self.span):
            self.unit_at[self.cells[:, 0], self.cells[:, 1] + offset] = np.arange(len(self.cells))

    def box(self, row: int, column: int) -> Box:
        return Box(row, column, self.rows, self.columns)

    def unit_box(self, unit: int, drawing: Box) -> Box:
        row, column = self.cells[unit].tolist()
        return Box(drawing.row + row, drawing.column + column, 1, self.span)

    def grid(self, per_unit: Sequence[T]) -> list[list[T | None]]:
        """Each unit's item in its first cell."""
        grid: list[list[T | None]] = [[None] * self.columns for _ in range(self.rows)]
        for (row, column), item in zip(self.cells.tolist(), per_unit, strict=True):
            grid[row][column] = item
        return grid

    def runs(self, drawing: Box, chosen: Sequence[bool] | None = None) -> Iterator[Box]:
        """The unbroken stretches of units, or of chosen units, in each row."""
        covered = self.unit_at != GAP
        if chosen is not None:
            covered &= np.asarray(chosen)[self.unit_at]
        edges = np.argwhere(np.diff(covered, axis=1, prepend=False, append=False))
        for row, start, _, end in edges.reshape(-1, 4).tolist():
            yield Box(drawing.row + row, drawing.column + start, 1, end - start)

    def merge(self, picture: Picture, drawing: Box) -> None:
        if self.span > 1:
            for run in self.runs(drawing):
                picture.merge(run, every=self.span)

    def thumbnail(self, colours: Colours, rows: int, columns: int) -> list[list[int | None]]:
        """Fills for so many unmerged cells: picked units, never blends."""
        picked = self.unit_at[np.ix_(_spread(self.rows, rows), _spread(self.columns, columns))]
        fills = [*colours.tolist(), None]  # GAP picks the last.
        return [[fills[unit] for unit in row] for row in picked.tolist()]

    def square_thumbnail_size(self, side: int) -> tuple[int, int]:
        """Rows and columns of square cells, at most `side`. A thin map is thickened to show."""
        sides = self.rows, self.columns / self.span
        scale = side / max(sides)
        scale = scale // 1 if scale // 1 > 0.8 * scale else scale  # Whole cells keep units equal.
        rows, columns = (max(side // 4, round(length * scale)) for length in sides)
        return rows, columns

    def thumbnail_size(self, side: int) -> tuple[int, int]:
        """With at most `side` units to a side, and a column for each half of an offset unit."""
        scale = min(1, side / max(self.rows, self.columns // self.span))
        return max(1, round(self.rows * scale)), max(1, round(self.columns * scale))

    def hex_codes(self, colours: Colours) -> list[list[str | None]]:
        """The colour of every cell, for replies and terminals."""
        codes = [*map(hex_code, colours.tolist()), None]
        return [[codes[unit] for unit in row] for row in self.unit_at.tolist()]


def _spread(length: int, count: int) -> list[int]:
    return [(2 * index + 1) * length // (2 * count) for index in range(count)]
