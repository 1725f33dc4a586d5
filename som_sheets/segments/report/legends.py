"""What a map's colours mean, drawn below it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

import numpy as np

from sheets_adapter import Box, Line, Style, Value
from som_sheets.segments.report.page import CAPTION, Page, font_of
from som_sheets.segments.report.scales import RULE, ColourBar
from som_sheets.text import PADDING

_LABEL = replace(CAPTION, size=8, valign="middle")
_FONT = font_of(_LABEL)
_SWATCH_PIXELS = 14

Swatch = tuple[int, str]


@dataclass(frozen=True)
class Legend:
    bar: ColourBar | None = None
    swatches: Sequence[Swatch] = ()


def draw_legends(page: Page, lefts: Sequence[int], columns: int, legends: Sequence[Legend]) -> None:
    """A bar takes two lines, its colours and its labels, and a swatch takes one."""
    page.rows(8)
    chip = page.across(_SWATCH_PIXELS)
    room = (columns - chip) * page.column_pixels
    entries = [[*[legend.bar] * 2 * bool(legend.bar), *legend.swatches] for legend in legends]
    for index, line in enumerate(zip_longest(*entries)):
        words = {e[1]: _FONT.fit(e[1], room, 2) for e in line if isinstance(e, tuple)}
        heights = [_FONT.height(text, room) - 2 for text in words.values()]
        row = page.rows(max(heights, default=16 if index else 10)).row
        for left, entry in zip(lefts, line, strict=True):
            box = Box(row, left, 1, columns)
            if isinstance(entry, ColourBar):
                (_label_bar if index else _paint_bar)(page, box, entry)
            elif entry:
                swatch = box._replace(columns=chip)
                page.picture.block(row, left, fills=[[entry[0]] * chip])
                page.picture.border(swatch, Line("solid", RULE))
                page.write(Box(row, left + chip, 1, columns - chip), words[entry[1]], _LABEL)


def _paint_bar(page: Page, box: Box, bar: ColourBar) -> None:
    fills = bar.ramp.at(np.linspace(0, 1, box.columns)).tolist()
    page.picture.block(box.row, box.column, fills=[fills])


def _label_bar(page: Page, box: Box, bar: ColourBar) -> None:
    """The labels run over the empty cells between them, which saves three merges."""
    low, middle, high = bar.labels
    ends = 2 * max(_FONT.width(low), _FONT.width(high))
    labels: list[Value] = [low, *[None] * (box.columns - 2), high]
    if ends + _FONT.width(middle) + 4 * PADDING < box.columns * page.column_pixels:
        labels[box.columns // 2] = middle
    page.picture.block(box.row, box.column, [labels], style=replace(_LABEL, align="center"))
    page.picture.style(Box(box.row, box.column), Style(align="left"))
    page.picture.style(Box(box.row, box.end_column - 1), Style(align="right"))
