"""The lines between segments, in the tiles' rows and columns."""

from collections.abc import Iterator

import numpy as np

from sheets_adapter import Box
from sheets_adapter.picture import Side
from som_core.arrays import Flags, Indices

Stroke = tuple[Box, list[Side]]


def strokes(segments: Indices) -> Iterator[Stroke]:
    """Two lines that meet at a corner are two sides of one box, which halves the requests."""
    uprights = dict.fromkeys(_runs(_partings(segments.T)))
    ending_at = {(end, run[0] + 1): run for run in uprights for end in run[1:]}
    for row, start, stop in _runs(_partings(segments)):
        met = (ending_at.get((row + 1, end)) for end in (start, stop))
        if run := next((run for run in met if run in uprights), None):
            del uprights[run]
            column, top, bottom = run
            sides: list[Side] = ["top" if top == row + 1 else "bottom"]
            sides.append("left" if column + 1 == start else "right")
            yield Box(top, start, bottom - top, stop - start), sides
        else:
            yield Box(row, start, 1, stop - start), ["bottom"]
    for column, top, bottom in uprights:
        yield Box(top, column, bottom - top, 1), ["right"]


def _partings(segments: Indices) -> Flags:
    """Whether a line runs below each place. Segment 0 is off the map."""
    above, below = segments[:-1], segments[1:]
    partings: Flags = (above != below) & (above > 0) & (below > 0)
    return partings


def _runs(mask: Flags) -> Iterator[tuple[int, int, int]]:
    ends = np.argwhere(np.diff(mask, axis=1, prepend=False, append=False))
    for line, start, _, stop in ends.reshape(-1, 4).tolist():
        yield line, start, stop
