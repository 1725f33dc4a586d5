"""A column's texts, grouped by shape so that each shape is examined only once."""

import re
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import TypeVar

from local_sheets.a1 import cell_name
from local_sheets.cells import NumberFormat, Value

_FIRST_ZERO = re.compile(rb"0(?<![0-9.,]0)")
_SAMPLE_LENGTH = 50_000
_DIGITS = bytes.maketrans(b"\xff0123456789", b"09999999999")  # UTF-8 has no byte FF

# Full-width forms and typographic marks, each to one plain character so that positions hold.
PLAIN_MARKS = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {
    ord(odd): ord(plain)
    for odd, plain in zip("−–\u2010\u2011’\xa0\u202f\u2009￥", "----'   ¥", strict=True)
}

Reader = Callable[[str], Value]
T = TypeVar("T")


class Column:
    """The shape of "-0.25" is "-0.99": digits become 9, but for a zero that starts a number.

    Texts are kept joined by NULs, which takes a tenth of the memory and stays in the CPU's cache.
    """

    def __init__(self, index: int, cells: str) -> None:
        self.index = index
        self._cells = self._texts = cells
        sample = cells[:_SAMPLE_LENGTH].split("\0")
        if 2 * len(set(sample)) < len(sample):
            self._texts = "\0".join(dict.fromkeys(self.cells()))
        self._shapes = _FIRST_ZERO.sub(b"\xff", self._texts.encode()).translate(_DIGITS).decode()
        self.shape_counts = Counter(self.shapes())

    def cells(self) -> list[str]:
        return self._cells.split("\0")

    def texts(self) -> list[str]:
        """Every text from the top down: once each in a column that repeats itself much."""
        return self._texts.split("\0")

    def shapes(self) -> list[str]:
        return self._shapes.split("\0")

    def shaped(self, shapes: Collection[str]) -> dict[str, str]:
        """The texts that have one of these shapes, each with its shape."""
        pairs = zip(self.texts(), self.shapes(), strict=True) if shapes else ()
        return {text: shape for text, shape in pairs if shape in shapes}

    def count(self, shapes: Collection[str]) -> int:
        return sum(self.shape_counts[shape] for shape in shapes)

    def example(self, shape: str) -> str:
        start = f"\0{self._shapes}\0".index(f"\0{shape}\0")
        return self._texts[start : start + len(shape)]

    def is_mostly(self, texts: Collection[str]) -> bool:
        """Whether these are half of the column, by distinct values or by filled cells."""
        filled = list(filter(None, self.cells()))
        count = sum(map(texts.__contains__, filled))
        by_value = len(texts) > 1 and 2 * len(texts) >= len(set(filled))
        return by_value or (count > 1 and 2 * count >= len(filled))

    def spread(self, items: list[T]) -> list[T]:
        """From one item for each of `texts()` to one for each cell."""
        if self._texts is self._cells:
            return items
        return list(map(dict(zip(self.texts(), items, strict=True)).__getitem__, self.cells()))

    def cell(self, text: str) -> str:
        """The name of the first cell that holds the text."""
        return cell_name(self.cells().index(text), self.index)


@dataclass
class Reading:
    """How to read and to show the texts of each shape. A reader hands back what it cannot read."""

    readers: dict[str, Reader] = field(default_factory=dict)
    formats: dict[str, NumberFormat] = field(default_factory=dict)
