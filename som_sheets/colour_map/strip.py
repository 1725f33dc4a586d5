"""The strip below the map: the learning curve, and the map at stages of the last Train."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil, log1p

import numpy as np

from sheets_adapter import Box, Line, Picture, Style
from som_sheets.colour_map.geometry import MAP_WIDTH, STAGE_SIDE, Geometry
from som_sheets.colour_map.scene import Scene
from som_sheets.colour_map.styles import CENTRED, HEADING, INK, NOTE, PALE, Texts
from som_sheets.drawing.colours import MUTED, WHITE, Colours, pack, unpack

STAGES = {"Start": 0.0, "After 10%": 0.1, "After 50%": 0.5, "After 100%": 1.0}

_STAGE_SPACING = 112
_MOST_BARS, _LEAST_BAR_WIDTH = 11, 36
_BAR = 0x669DF6
_CURVE = (
    "Each bar is the topographic error after so many steps. A lower bar is a more ordered map. "
    "The scale is logarithmic, so that small errors show."
)
_LINEAR_BELOW = 0.01  # the error at which the scale turns from linear to logarithmic


class Strip:
    def __init__(self, geometry: Geometry) -> None:
        self._geometry = geometry
        self._side = side = STAGE_SIDE // geometry.pitch
        top = geometry.strip_row + 1
        self._stages = [
            geometry.in_panel(top, side, index * _STAGE_SPACING, STAGE_SIDE)
            for index in range(len(STAGES))
        ]
        room = min(geometry.padded_map.columns, MAP_WIDTH // geometry.column_width)
        columns = max(ceil(_LEAST_BAR_WIDTH / geometry.column_width), room // _MOST_BARS)
        count = min(_MOST_BARS, room // columns)
        self._plot = Box(top, geometry.map.column, side, count * columns)
        self._bars = [
            Box(top, self._plot.column + index * columns, side, columns) for index in range(count)
        ]

    def captions(self) -> dict[Box, tuple[str, Style]]:
        geometry, plot = self._geometry, self._plot
        rows = geometry.rows_for(16, 16)
        right = replace(NOTE, align="right")
        return {
            Box(plot.row - 1, 0, 1, 2): ("Learning curve", HEADING),
            Box(plot.row, 0, plot.rows, 2): (_CURVE, replace(NOTE, valign="top")),
            Box(plot.end_row, 0, 1, 2): ("Steps →", right),
            geometry.in_panel(geometry.strip_row - rows, rows): ("The map during Train", HEADING),
            **{
                box._replace(row=box.row - 1, rows=1): (title, NOTE)
                for box, title in zip(self._stages, STAGES, strict=True)
            },
        }

    def prepare(self, picture: Picture) -> None:
        plot, every = self._plot, self._bars[0].columns
        for row, ink in (plot.row - 1, INK), (plot.end_row, MUTED):
            labels = plot._replace(row=row, rows=1)
            picture.style(labels, replace(CENTRED, ink=ink, size=7, valign="bottom", wrap="clip"))
            if every > 1:
                picture.merge(labels, every)
        for bar in self._bars[1:]:
            picture.border(bar, Line("solid_thick", WHITE), ["left"])
        picture.border(plot, Line("solid", MUTED), ["bottom"])
        self._show_stages(picture, [])

    def show(self, picture: Picture, scene: Scene) -> Texts:
        if scene.stages is not None:
            self._show_stages(picture, scene.stages)
        points = [*scene.state.curve, (scene.state.steps, scene.quality.topographic_error)]
        texts: Texts = {
            (row, bar.column): None for bar in self._bars for row in (bar.row - 1, bar.end_row)
        }
        picture.style(self._plot, Style(fill=PALE))
        for bar, (steps, error) in zip(self._bars, _thinned(points, len(self._bars)), strict=False):
            texts[bar.row - 1, bar.column] = f"{error:.3f}"
            texts[bar.end_row, bar.column] = f"{steps:,}" if steps < 10**5 else f"{steps // 1000}k"
            if error:
                _draw_bar(picture, bar, error)
        return texts

    def _show_stages(self, picture: Picture, reached: Sequence[Colours]) -> None:
        layout = self._geometry.layout
        rows, columns = layout.square_thumbnail_size(self._side)
        for box, colours in zip(self._stages, reached, strict=False):
            picture.block(box.row, box.column, fills=layout.thumbnail(colours, rows, columns))
        for box in self._stages[len(reached) :]:
            picture.style(box._replace(rows=rows, columns=columns), Style(fill=PALE))


def _thinned(points: list[tuple[int, float]], most: int) -> list[tuple[int, float]]:
    """The first and the last stay. The most crowded on a logarithmic axis go, one by one."""
    kept = list(points)
    while len(kept) > most:
        places = np.log1p([steps for steps, _ in kept])
        del kept[1 + int((places[2:] - places[:-2]).argmin())]
    return kept


def _draw_bar(picture: Picture, bar: Box, error: float) -> None:
    """At least one cell high. A part of a cell at the top is drawn as a tint (anti-aliasing)."""
    height = 1 + (bar.rows - 1) * log1p(error / _LINEAR_BELOW) / log1p(1 / _LINEAR_BELOW)
    rows, part = int(height), height % 1
    picture.style(bar._replace(row=bar.end_row - rows, rows=rows), Style(fill=_BAR))
    if rows < bar.rows:
        tint = int(pack(unpack(PALE) + part * (unpack(_BAR) - unpack(PALE))))
        picture.style(bar._replace(row=bar.end_row - rows - 1, rows=1), Style(fill=tint))
