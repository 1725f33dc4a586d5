"""Reads a report from the test spreadsheet, as a person sees it."""

from itertools import product
from typing import NamedTuple

import numpy as np

from local_sheets.a1 import Area
from sheets_adapter import NewTab, publish
from som_sheets.segments.report import draw_report


class Seen(NamedTuple):
    area: Area
    text: str
    fill: str | None
    note: str | None


def published(analysis, spreadsheet, book):
    (tab,) = publish(spreadsheet, "Report", [NewTab("report", draw_report(analysis))])
    return Report(book.tab(tab.id))


class Report:
    def __init__(self, tab):
        self.tab = tab
        self._merges = {
            place: merge
            for merge in tab.merges
            for place in product(range(merge.top, merge.bottom), range(merge.left, merge.right))
        }
        self.texts = [
            self.at(row, column)
            for row, values in enumerate(tab.values.rows)
            for column, value in enumerate(values)
            if value is not None
        ]
        self.words = "\n".join(cell.text for cell in self.texts)

    def at(self, row, column):
        area = self._merges.get((row, column), Area(row, column, row + 1, column + 1))
        first = area.top, area.left
        return Seen(area, self.tab.display(*first), self.tab.fill(*first), self.tab.note(*first))

    def find(self, text, last=False):
        return [cell for cell in self.texts if cell.text == text][-last]

    def line(self, text):
        """The cells with words in the first row that has this text."""
        return [cell for cell in self.texts if cell.area.top == self.find(text).area.top]

    def map(self, title):
        """The cell at each place of the map that has this title, and the row below the map."""
        area = self.find(title, last=title != "Segment map").area
        top, columns = area.top + 3, range(area.left, area.right)
        bottom = top
        while self.tab.row_height(bottom) == 2 or any(self.at(bottom, c).fill for c in columns):
            bottom += 1
        rows = [row for row in range(top, bottom) if self.tab.row_height(row) > 2]
        right = max(c for row in rows for c in columns if self.at(row, c).fill) + 1
        return [[self.at(row, c) for c in range(area.left, right)] for row in rows], bottom

    def units(self, title, layout):
        """The cell in the middle of each unit."""
        places, _ = self.map(title)
        assert len(places) == layout.rows
        stretch, rest = divmod(len(places[0]), layout.columns)
        assert not rest
        return [places[row][column * stretch] for row, column in layout.cells]

    def legend(self, title):
        """The words below the map's colour bar."""
        places, bottom = self.map(title)
        left = self.find(title, last=True).area.left
        cells = (self.at(bottom + 2, column) for column in range(left, left + len(places[0])))
        return [cell.text for cell in cells if cell.text]

    def size(self, area):
        widths = map(self.tab.column_width, range(area.left, area.right))
        return sum(widths), sum(map(self.tab.row_height, range(area.top, area.bottom)))


def darkness(cell):
    return -np.dot(list(bytes.fromhex(cell.fill[1:])), [0.2126, 0.7152, 0.0722])
