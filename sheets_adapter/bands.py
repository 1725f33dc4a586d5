"""Large areas, read in bands of rows so that no request nears Google's 180 seconds.

Google has no read of one revision. So all bands but the last are read a second time (a double
collect): if they are the same, the bands show the tab as it was when the last one was read.
"""

from collections.abc import Sequence
from itertools import pairwise
from math import ceil
from typing import NamedTuple

from sheets_adapter.errors import stale_read
from sheets_adapter.geometry import Box
from sheets_adapter.spreadsheet import Spreadsheet
from sheets_adapter.tabs import Tab
from sheets_adapter.values import EncodedColumn, Stored, read_columns

BAND_CELLS = 3_000_000  # empty ones included: 100,000 rows of the usual 26 columns are one band

_Band = dict[int, Box]  # its part of each box, by the box's index


class BandedColumn(NamedTuple):
    parts: list[tuple[int, EncodedColumn]]  # each with its first row, counted in the column

    @property
    def size(self) -> int:
        return sum(part.size for _, part in self.parts)

    def decode(self) -> list[Stored]:
        cells: list[Stored] = []
        for row, part in self.parts:
            if not row:
                cells = part.decode()
            elif stored := part.decode():
                cells += [""] * (row - len(cells)) + stored
        return cells


def read_in_bands(
    sheet: Spreadsheet, tab: Tab, boxes: Sequence[Box], *, serials: bool, most_bytes: int
) -> list[list[BandedColumn]] | None:
    """What `read_columns` gives. It takes 2n - 1 requests for n bands."""

    def read(band: _Band, room: int) -> list[list[EncodedColumn]] | None:
        return read_columns(sheet, tab, list(band.values()), serials=serials, most_bytes=room)

    found: list[tuple[_Band, list[list[EncodedColumn]]]] = []
    room = most_bytes
    for band in _bands(boxes):
        if (blocks := read(band, room)) is None:
            return None
        found.append((band, blocks))
        room -= sum(column.size for block in blocks for column in block)
    if any(read(band, most_bytes) != blocks for band, blocks in found[:-1]):
        raise stale_read()

    joined: list[list[BandedColumn]] = [[] for _ in boxes]
    for band, blocks in found:
        for (index, part), block in zip(band.items(), blocks, strict=True):
            columns = joined[index]
            columns += [BandedColumn([]) for _ in block[len(columns) :]]
            for column, encoded in zip(columns, block, strict=False):
                column.parts.append((part.row - boxes[index].row, encoded))
    return joined


def _bands(boxes: Sequence[Box]) -> list[_Band]:
    """The largest box is cut evenly, and the others at the same rows."""
    count = ceil(sum(box.rows * box.columns for box in boxes) / BAND_CELLS)
    largest = max(boxes, key=lambda box: box.rows * box.columns)
    cuts = {largest.row + largest.rows * number // count for number in range(1, count)}
    edges = sorted({0, *cuts, max(box.end_row for box in boxes)})
    bands = (
        {
            index: box._replace(row=first, rows=end - first)
            for index, box in enumerate(boxes)
            if (first := max(top, box.row)) < (end := min(bottom, box.end_row))
        }
        for top, bottom in pairwise(edges)
    )
    return list(filter(None, bands))
