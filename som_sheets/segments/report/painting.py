"""A map in cells: its colours, the lines between segments, their numbers, and its axes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from math import ceil

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from sheets_adapter import Box, Line, Picture, Style, Value
from sheets_adapter.picture import Side
from som_core.arrays import Flags, Indices
from som_sheets.drawing.colours import MUTED, WHITE, inks
from som_sheets.drawing.layout import GAP
from som_sheets.segments.report.borders import strokes
from som_sheets.segments.report.page import Page
from som_sheets.segments.report.scales import BLANK, INK, segment_colours
from som_sheets.segments.report.tiles import Tiles
from som_sheets.segments.result import Analysis

AXIS_WIDTH, AXIS_HEIGHT = 24, 13
_AXIS = Style(ink=MUTED, size=7, align="center", valign="middle")
_CELLS_PER_BOX = 3  # what painting a box costs to send, in painted cells
_DIGIT_HEIGHT, _DIGITS_WIDTH = 11, 18  # the least pixels for a small number
_LEAST_RULED = 8  # pixels; smaller cells would be mostly lines
_MOST_STROKES = 400  # More would blacken a map of tiny cells.
_MOST_PATCHES = 3  # numbered for each segment


@dataclass(frozen=True)
class Shading:
    """A colour for each cell of a map."""

    classes: Indices  # (rows, columns): an index into `colours`, or BLANK
    colours: Sequence[int]

    @classmethod
    def of(cls, tiles: Tiles, per_tile: Indices, colours: Sequence[int]) -> "Shading":
        return cls(np.where(tiles.at == GAP, BLANK, per_tile[tiles.at]), colours)

    @cached_property
    def boxes(self) -> list[tuple[Box, int]]:
        """The painter's algorithm: a class's boxes may cover cells that a later class repaints."""
        steps = np.arange(len(self.colours))[:, None, None]
        masks = _bits(self.classes == steps), _bits(self.classes >= steps)
        layers = zip(self.colours, *masks, strict=True)
        return [(box, colour) for colour, own, free in layers for box in _cover(own, free)]

    @property
    def cost(self) -> float:
        """To send, in painted cells."""
        return min(len(self.boxes) * _CELLS_PER_BOX, self.classes.size)

    def paint(self, picture: Picture, row: int, column: int) -> None:
        if self.cost < self.classes.size:
            for (top, left, rows, columns), colour in self.boxes:
                picture.ground(Box(row + top, column + left, rows, columns), colour)
        else:
            fills = np.array([*self.colours, None])[self.classes]  # BLANK picks the last.
            picture.block(row, column, fills=fills.tolist())


def _bits(masks: Flags) -> list[list[int]]:
    """Each row of each mask as one integer, with the first column in its lowest bit."""
    data = np.packbits(masks, axis=2, bitorder="little")
    raw, size, rows = data.tobytes(), data.shape[2], data.shape[1]
    flat = [int.from_bytes(raw[at : at + size], "little") for at in range(0, len(raw), size)]
    return [flat[at : at + rows] for at in range(0, len(flat), rows)]


def _cover(wanted: list[int], free: list[int]) -> Iterator[Box]:
    """A greedy cover of the wanted cells by boxes of free ones: first wide, then deep."""
    for top in range(len(wanted)):
        while line := wanted[top]:
            first = line & -line
            stretch = free[top] & ~(free[top] + first) & -first  # the free run from `first` on
            left, end = first.bit_length() - 1, (line & stretch).bit_length()
            mask, bottom, last = (1 << end) - first, top, top
            while bottom < len(free) and free[bottom] & mask == mask:
                if wanted[bottom] & mask:
                    wanted[bottom] &= ~mask
                    last = bottom
                bottom += 1
            yield Box(top, left, last + 1 - top, end - left)


class MapPainter:
    """Draws one analysis's maps in cells of one size, in pixels."""

    def __init__(self, page: Page, analysis: Analysis, tiles: Tiles, width: int, height: int):
        self.page, self.tiles, self.width, self.height = page, tiles, width, height
        self.colours = segment_colours(analysis)
        self.segments = Shading.of(tiles, tiles.segments - 1, self.colours)
        self.lines = segment_lines(analysis, tiles.segment_at)

    def outline(self, row: int, column: int) -> None:
        draw_lines(self.page.picture, row, column, self.lines)

    def rule(self, row: int, column: int) -> None:
        """White lines between the cells, where each is a unit."""
        if self.tiles.span == 1 and min(self.width, self.height) >= _LEAST_RULED:
            box, line = Box(row, column, *self.tiles.at.shape), Line("solid", WHITE)
            self.page.picture.border(box, line, ["innerHorizontal", "innerVertical"])

    def number_rows(self, row: int, column: int) -> None:
        """Left of the map that starts there."""
        if self.height >= _DIGIT_HEIGHT:
            numbers = self.tiles.numbers(0)
            cells = [[numbers.get(at)] for at in range(self.tiles.rows)]
            self.page.picture.block(row, column - 1, cells, style=replace(_AXIS, align="right"))
            return
        rows = ceil(_DIGIT_HEIGHT / self.height)  # Text cannot run over into the next row.
        for at, number in _ticks(self.tiles.numbers(0), self.height, 3 * _DIGIT_HEIGHT).items():
            box = Box(row + at, column - 1, min(rows, self.tiles.rows - at))
            if box.rows == rows:
                self.page.picture.merge(box)
                self.page.picture.text(
                    *box[:2], number, replace(_AXIS, align="right", valign="top")
                )

    def number_columns(self, row: int, columns: Sequence[int]) -> None:
        """Above each map that starts in this row. Numbers cannot run over, but text can."""
        numbers: dict[int, Value] = {**self.tiles.numbers(1)}
        if self.width < _DIGITS_WIDTH:
            ticks = _ticks(self.tiles.numbers(1), self.width, _DIGITS_WIDTH + 6)
            numbers = {at: str(number) for at, number in ticks.items()}
        texts = {left + at: number for left in columns for at, number in numbers.items()}
        self.page.across(row - 1, texts, _AXIS)

    def number_segments(self, row: int, column: int, fills: Shading, most: int = 10) -> None:
        """In the middle of each one's largest patches.

        Cells too low for a digit are merged, if there are no more than `most` segments.
        """
        size = 10 if self.height >= 18 else 8 if self.height >= 13 else 7
        large = (ceil(_DIGIT_HEIGHT / self.height), ceil(_DIGITS_WIDTH / self.width))
        picture, is_low = self.page.picture, self.height < _DIGIT_HEIGHT
        if is_low and len(self.colours) > most:
            return
        for segment in range(1, len(self.colours) + 1):
            patches = _middles(self.tiles.segment_at == segment)
            for rank, (top, left, depth) in enumerate(patches[:_MOST_PATCHES]):
                box = Box(row + top, column + left)
                if rank and (is_low or (not depth and self.height < _DIGITS_WIDTH)):
                    break
                if is_low and 2 * depth >= max(large):
                    box = Box(box.row - large[0] // 2, box.column - large[1] // 2, *large)
                    picture.merge(box)
                step = fills.classes[box.row - row, box.column - column]
                ink = step != BLANK and inks([fills.colours[step]])[0]
                look = Style(ink=ink or INK, size=size, bold=True, align="center", valign="middle")
                picture.text(box.row, box.column, str(segment), look)


Lines = list[tuple[Box, Line, Sequence[Side]]]


def segment_lines(analysis: Analysis, segments: Indices) -> Lines:
    """Between segments, and thicker between groups. Segment 0 is off the map."""
    groups = np.array([0, *(segment.group for segment in analysis.segments)])[segments]
    levels = [(segments, Line("solid", INK))]
    if analysis.has_nested_segments:
        levels.append((groups, Line("solid_thick", INK)))
    lines: Lines = []
    for regions, line in levels:
        if len(found := list(islice(strokes(regions), _MOST_STROKES + 1))) <= _MOST_STROKES:
            lines += [(box, line, sides) for box, sides in found]
    return lines


def draw_lines(picture: Picture, row: int, column: int, lines: Lines) -> None:
    for box, line, sides in lines:
        picture.border(box._replace(row=row + box.row, column=column + box.column), line, sides)


def _ticks(numbers: dict[int, int], pixels: int, apart: int) -> dict[int, int]:
    """The first number, and then round ones where there are such, at least so far apart."""
    places, least = list(numbers), ceil(apart / pixels)
    per_number = (places[-1] - places[0]) / max(1, numbers[places[-1]] - numbers[places[0]])
    if per_number < 1:  # Each cell joins several units.
        return {at: numbers[at] for at in places[:: 2 * least]}
    step = next(step for step in (5, 10, 20, 50) if (step - 1) * per_number >= least)
    return {at: number for at, number in numbers.items() if number == 1 or not number % step}


def _middles(mask: Flags) -> list[tuple[int, int, int]]:
    """The row, column and depth of the innermost cell of each patch, largest first."""
    depths, core = np.zeros(mask.shape, int), np.pad(mask, 1)
    while (inner := sliding_window_view(core, (3, 3)).all(axis=(2, 3))).any():
        depths += inner
        core[1:-1, 1:-1] = inner
    middles = []
    for patch in sorted(_patches(mask), key=len, reverse=True)[:_MOST_PATCHES]:
        cells = np.array(patch)
        offsets = np.hypot(*(cells - cells.mean(axis=0)).T)
        row, column = patch[np.lexsort((offsets, -depths[tuple(cells.T)]))[0]]
        middles.append((row, column, int(depths[row, column])))
    return middles


def _patches(mask: Flags) -> Iterator[list[tuple[int, int]]]:
    left = {(row, column) for row, column in np.argwhere(mask).tolist()}
    while left:
        found = [min(left)]
        left.remove(found[0])
        for row, column in found:
            near = {(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)}
            found += near & left
            left -= near
        yield found
