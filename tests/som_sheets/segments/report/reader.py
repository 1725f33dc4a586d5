"""Reads a tab of a result from the test spreadsheet, as a person sees it."""

from itertools import count, takewhile
from typing import NamedTuple

import numpy as np


class Seen(NamedTuple):
    row: int
    column: int
    value: object
    text: str
    fill: str | None


class Report:
    def __init__(self, tab):
        self.tab = tab
        self.texts = [
            self.at(row, column)
            for row, values in enumerate(tab.values.rows)
            for column, value in enumerate(values)
            if value not in (None, "")
        ]
        self.words = " ".join(word for cell in self.texts for word in cell.text.split())

    def at(self, *place):
        return Seen(*place, self.tab.value(*place), self.tab.display(*place), self.tab.fill(*place))

    def find(self, text):
        return next(cell for cell in self.texts if cell.text == text)

    def line(self, text):
        """The texts in the first row that has this one."""
        row = self.find(text).row
        return [cell.text for cell in self.texts if cell.row == row]

    def table(self, header):
        """The values under each title of the unbroken block of cells that has this one."""
        top = self.find(header).row
        titles = [cell for cell in self.texts if cell.row == top]
        assert [cell.column - titles[0].column for cell in titles] == list(range(len(titles)))
        columns = [cell.column for cell in titles]
        rows = takewhile(
            lambda row: all(self.at(row, at).text for at in columns[:2]), count(top + 1)
        )
        lines = [[self.tab.value(row, column) for column in columns] for row in rows]
        return dict(zip((cell.text for cell in titles), zip(*lines, strict=True), strict=True))

    def units(self, title, layout):
        """The first cell of each unit in the map below this title, or below the key's row."""
        corner = self.find(title)
        columns = range(corner.column, corner.column + layout.columns)
        top = next(r for r in count(corner.row + 1) if any(self.at(r, c).fill for c in columns))
        return [self.at(top + row, corner.column + column) for row, column in layout.cells]

    def overview_units(self, layout):
        """The same for the map beside the findings, which starts below its first number."""
        corner = next(cell for cell in self.texts if cell.row > 1 and cell.text == "1")
        return [self.at(corner.row + 1 + row, corner.column + at) for row, at in layout.cells]

    def key(self, title, layout):
        """The words below the map."""
        bottom, left = max(cell.row for cell in self.units(title, layout)), self.find(title).column
        return next(cell.text for cell in self.texts if cell.row > bottom and cell.column >= left)

    def size(self, area):
        widths = map(self.tab.column_width, range(area.left, area.right))
        return sum(widths), sum(map(self.tab.row_height, range(area.top, area.bottom)))


def darkness(cell):
    return -np.dot(list(bytes.fromhex((cell.fill or "#ffffff")[1:])), [0.2126, 0.7152, 0.0722])
