"""Large areas, read in bands of rows so that no request nears Google's 180 seconds.

Google has no read of one revision. So all bands but the last are read a second time (a double
collect): if they are the same, the bands show the tab as it was when the last one was read.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import ceil
from typing import NamedTuple

import numpy as np

from sheets_adapter.errors import stale_read
from sheets_adapter.spreadsheet import Spreadsheet, per_address
from sheets_adapter.values import EncodedColumn, Part, Stored, read_blocks

BAND_CELLS = 3_000_000  # empty ones included: 100,000 rows of the usual 26 columns are one band

_Band = list[tuple[int, Part]]  # its rows of each part, with the part's index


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
    sheet: Spreadsheet, parts: Sequence[Part], *, serials: bool, most_bytes: int
) -> list[list[BandedColumn]] | None:
    """What `read_blocks` gives. It takes 2n - 1 requests for n bands, however many tabs."""

    def read(band: _Band, room: int) -> list[list[EncodedColumn]] | None:
        return read_blocks(sheet, [part for _, part in band], serials=serials, most_bytes=room)

    found: list[tuple[_Band, list[list[EncodedColumn]]]] = []
    room = most_bytes
    for band in _bands(parts):
        if (blocks := read(band, room)) is None:
            return None
        found.append((band, blocks))
        room -= sum(column.size for block in blocks for column in block)
    if any(read(band, most_bytes) != blocks for band, blocks in found[:-1]):
        raise stale_read()

    joined: list[list[BandedColumn]] = [[] for _ in parts]
    for band, blocks in found:
        for (index, (_, box)), block in zip(band, blocks, strict=True):
            columns = joined[index]
            columns += [BandedColumn([]) for _ in block[len(columns) :]]
            for column, encoded in zip(columns, block, strict=False):
                column.parts.append((box.row - parts[index][1].row, encoded))
    return joined


def _bands(parts: Sequence[Part]) -> Iterator[_Band]:
    """All parts are cut at the same rows, so that the bands have equally many cells."""
    widths = np.zeros(max((box.end_row for _, box in parts), default=0) + 1, np.int64)
    for _, box in parts:
        widths[box.row + 1 : box.end_row + 1] += box.columns
    above = widths.cumsum()
    cuts = above.searchsorted(np.linspace(0, above[-1], ceil(above[-1] / BAND_CELLS) + 1))
    for top, bottom in pairwise(cuts.tolist()):
        band = [
            (index, (tab, box._replace(row=first, rows=end - first)))
            for index, (tab, box) in enumerate(parts)
            if (first := max(top, box.row)) < (end := min(bottom, box.end_row))
        ]
        ranges = [tab.range(box) for _, (tab, box) in band]
        yield from (band[some] for some in per_address(ranges))
