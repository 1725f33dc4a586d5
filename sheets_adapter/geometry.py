"""Places on a tab. Rows and columns count from 0."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple


class Box(NamedTuple):
    row: int
    column: int
    rows: int = 1
    columns: int = 1

    @property
    def end_row(self) -> int:
        return self.row + self.rows

    @property
    def end_column(self) -> int:
        return self.column + self.columns

    @property
    def a1(self) -> str:
        last = cell_name(self.end_row - 1, self.end_column - 1)
        return f"{cell_name(self.row, self.column)}:{last}"

    def holds(self, row: int, column: int) -> bool:
        return self.row <= row < self.end_row and self.column <= column < self.end_column

    def covers(self, other: "Box") -> bool:
        return self.holds(*other[:2]) and self.holds(other.end_row - 1, other.end_column - 1)

    def cells(self) -> Iterator[tuple[int, int]]:
        return product(range(self.row, self.end_row), range(self.column, self.end_column))


def column_name(column: int) -> str:
    before, letter = divmod(column, 26)
    return (column_name(before - 1) if before else "") + chr(ord("A") + letter)


def cell_name(row: int, column: int) -> str:
    return f"{column_name(column)}{row + 1}"
