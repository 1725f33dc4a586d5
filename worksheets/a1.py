"""Rectangles of cells and their A1 names. All indices count from zero."""

import re
from typing import NamedTuple

_CORNER = re.compile(r"\$?([A-Za-z]{1,3})?\$?([1-9][0-9]{0,9})?")


class Area(NamedTuple):
    """A rectangle of cells; `bottom` and `right` are exclusive."""

    top: int
    left: int
    bottom: int
    right: int

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def width(self) -> int:
        return self.right - self.left

    def overlaps(self, other: "Area") -> bool:
        return (
            self.top < other.bottom
            and other.top < self.bottom
            and self.left < other.right
            and other.left < self.right
        )

    def covers(self, other: "Area") -> bool:
        return (
            self.top <= other.top
            and self.left <= other.left
            and other.bottom <= self.bottom
            and other.right <= self.right
        )

    def moved(self, down: int, across: int) -> "Area":
        return Area(self.top + down, self.left + across, self.bottom + down, self.right + across)


def column_name(column: int) -> str:
    """0 -> "A", 26 -> "AA"."""
    rest, letter = divmod(column, 26)
    return (column_name(rest - 1) if rest else "") + chr(ord("A") + letter)


def column_index(name: str) -> int:
    """The inverse of `column_name`."""
    number = 0
    for letter in name.upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return number - 1


def cell_name(row: int, column: int) -> str:
    """(2, 1) -> "B3"."""
    return f"{column_name(column)}{row + 1}"


def area_name(area: Area) -> str:
    """Such as "A1:C3", or "A1" for one cell."""
    first, last = cell_name(area.top, area.left), cell_name(area.bottom - 1, area.right - 1)
    return first if first == last else f"{first}:{last}"


def parse_area(text: str, row_count: int, column_count: int) -> Area:
    """Read "B3", "A1:C3", "A:C", "2:5" or "A2:C"; an open end stops at the given counts.

    Raises ValueError for anything else. A written end is not cut to the counts.
    """
    corners = [_CORNER.fullmatch(part) for part in text.split(":")]
    parts = [corner.groups() for corner in corners if corner and any(corner.groups())]
    if len(parts) != len(corners) or len(parts) > 2 or (len(parts) == 1 and not all(parts[0])):
        raise ValueError(f"Unable to parse range: {text}")
    top, bottom = _span([int(row) - 1 if row else None for _, row in parts], row_count)
    left, right = _span([column_index(name) if name else None for name, _ in parts], column_count)
    return Area(top, left, bottom, right)


def _span(ends: list[int | None], count: int) -> tuple[int, int]:
    given = [end for end in ends if end is not None]
    start = min(given, default=0)
    return start, max(given) + 1 if len(given) == len(ends) else max(count, start + 1)
