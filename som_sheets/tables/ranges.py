"""Cells by name, and the part of a grid that the user chose. Positions count from 0."""

import re
from typing import NamedTuple

from som_sheets.errors import RefusalError

_CORNER = r"\$?([A-Za-z]{1,3})?\$?([1-9][0-9]{0,8})?"
_RANGE = re.compile(rf"(?:(.+)!)?{_CORNER}(:{_CORNER})?", re.DOTALL)


class Range(NamedTuple):
    top: int
    left: int
    bottom: int  # The last row and column are the ones before these.
    right: int

    @property
    def a1(self) -> str:
        return f"{letter(self.left)}{self.top + 1}:{letter(self.right - 1)}{self.bottom}"


class Selection(NamedTuple):
    range: Range  # the whole grid, unless `is_part`
    is_part: bool = False
    cursor: tuple[int, int] | None = None  # a single cell, which may pick one of several tables


def letter(column: int) -> str:
    before, last = divmod(column, 26)
    return (letter(before - 1) if before else "") + chr(ord("A") + last)


def column_index(letters: str) -> int:
    return sum((ord(each) - 64) * 26**at for at, each in enumerate(letters.upper()[::-1])) - 1


def title_in(a1: str | None) -> str | None:
    """The tab that a range such as 'Q1'!B2:F9 names."""
    title: str | None = _parsed(a1)[1]
    return title[1:-1].replace("''", "'") if title and title[0] == title[-1] == "'" else title


def select(a1: str | None, whole: Range) -> Selection:
    _, left, top, second, right, bottom = _parsed(a1).groups()
    if not (second or left or top):
        return Selection(whole)
    if not second:
        right, bottom = left, top
    if not (left or top) or not (right or bottom) or not (second or (left and top)):
        raise _bad_range()
    row, column = int(top or 1) - 1, column_index(left or "A")
    rows = sorted([row, int(bottom) - 1]) if bottom else [row, whole.bottom]
    columns = sorted([column, column_index(right)]) if right else [column, whole.right]
    if rows[0] == rows[1] and columns[0] == columns[1]:
        # Every tab opens with the cursor in A1, so that says nothing.
        return Selection(whole, cursor=(row, column) if row or column else None)
    if rows[0] >= whole.bottom or columns[0] >= whole.right:
        raise RefusalError(
            "bad_range", f"The range lies outside the tab, which is {whole.a1}.", options=["range"]
        )
    ends = min(rows[1] + 1, whole.bottom), min(columns[1] + 1, whole.right)
    chosen = Range(rows[0], columns[0], *ends)
    return Selection(chosen, is_part=chosen != whole)


def _parsed(a1: str | None) -> re.Match[str]:
    if match := _RANGE.fullmatch((a1 or "").strip()):
        return match
    raise _bad_range()


def _bad_range() -> RefusalError:
    return RefusalError(
        "bad_range", "Give the range in A1 notation, such as B2:F200 or B:F.", options=["range"]
    )
