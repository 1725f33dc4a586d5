"""A column's distinct texts, grouped by shape so that each shape is examined only once."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from typing import TypeVar

from local_sheets.a1 import cell_name
from local_sheets.cells import Format, Value

_FIRST_ZERO = re.compile(rb"0(?<![0-9.,]0)")
_DIGITS = bytes.maketrans(b"\x010123456789", b"09999999999")

# Full-width forms and typographic marks, each to one plain character so that positions hold.
PLAIN_MARKS = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {
    ord(odd): ord(plain)
    for odd, plain in zip("−–\u2010\u2011’\xa0\u202f\u2009￥", "----'   ¥", strict=True)
}

Reader = Callable[[str], Value]
T = TypeVar("T")


class Column:
    """The shape of "-0.25" is "-0.99": digits become 9, but for a zero that starts a number."""

    def __init__(self, index: int, cells: list[str]) -> None:
        self.index = index
        self.cells = cells
        self.raw = list(dict.fromkeys(cells))
        self.texts = list(map(str.strip, self.raw))
        joined = _FIRST_ZERO.sub(b"\x01", "\0".join(self.texts).encode())
        self.shapes = joined.translate(_DIGITS).decode().split("\0")
        self.distinct_shapes = dict.fromkeys(self.shapes).keys()

    def shaped(self, shapes: Collection[str]) -> list[str]:
        """The distinct texts that have one of these shapes, from the top down."""
        if not shapes:
            return []
        return [text for text, at in zip(self.texts, self.shapes, strict=True) if at in shapes]

    def is_mostly(self, texts: Iterable[str]) -> bool:
        """Whether these are half of the column, by distinct values or by filled cells."""
        chosen = set(texts)
        if len(chosen) > 1 and 2 * len(chosen) >= len(self.texts):
            return True
        filled = list(filter(None, map(str.strip, self.cells)))
        count = sum(map(chosen.__contains__, filled))
        return count > 1 and 2 * count >= len(filled)

    def spread(self, items: list[T]) -> list[T]:
        """From one item for each distinct text to one for each cell."""
        if len(items) == len(self.cells):
            return items
        return list(map(dict(zip(self.raw, items, strict=True)).__getitem__, self.cells))

    def cell(self, text: str) -> str:
        """The name of the first cell that holds the text."""
        return cell_name(self.cells.index(self.raw[self.texts.index(text)]), self.index)


@dataclass
class Reading:
    """How to read and to show the texts of each shape. A reader hands back what it cannot read."""

    readers: dict[str, Reader] = field(default_factory=dict)
    formats: dict[str, Format] = field(default_factory=dict)
