"""The colour demo's tab: read-outs on the left, the map from C3, and a strip of earlier stages."""

from collections.abc import Sequence

from sheets_adapter import EVERY_EDGE, Box, Line, Picture, Style, Value, cell_name, hex_code
from som_sheets.colour_map.schemas import Winner
from som_sheets.colour_map.state import ColourMap, LastStep
from som_sheets.drawing.colours import EMPTY, MUTED, Colours, inks
from som_sheets.drawing.layout import SWATCH_PIXELS, Layout, paint_swatches, prepare_swatches
from som_sheets.schemas import Quality
from som_sheets.shapes import MapShape

SAMPLE = Box(2, 0)
STAGES = {"Start": 0.0, "After 10%": 0.1, "After 50%": 0.5, "After 100%": 1.0}

_READ_OUTS = Box(2, 0, 8, 2)
_LABELS = {
    (2, 1): "↓ The winner's row and column",
    (4, 1): "← Distance from the sample to the winner",
    (5, 1): "← Steps so far",
    (6, 1): "← Seed",
    (7, 1): "← Quantization error: lower fits closer",
    (8, 1): "← Topographic error: 0 is fully ordered",
    (9, 1): "← Recipe",
}
_INTRODUCTION = (
    "At each step the cell most like a random colour wins, and it and its neighbours move toward "
    "that colour. In the SOM menu choose Train, or Step for one at a time."
)
_LEGEND = (
    "Double border: the last winner. Dashed: neighbours that a Step moved. "
    "Type a colour into the map, or into A3, and the next run learns from it."
)
_CAPTION = Style(ink=MUTED, size=9, valign="middle")
_LABEL = Style(ink=MUTED, size=9, align="left", wrap="wrap")
_STAGE_SIDE = 16  # units; larger maps are reduced to it
_LONG_SIDE = 60  # for a small map that is long, such as a line or a block's slices
_STAGE_PIXELS = 121
_GAP_PIXELS = 14
_DEFAULT_HEIGHT, _DEFAULT_WIDTH = 21, 100


class ColourMapView:
    def __init__(self, shape: MapShape) -> None:
        self.layout = Layout(shape.lattice)
        self.map = self.layout.box(2, 2)
        self._stage_side = _STAGE_SIDE if shape.lattice.n_units > _STAGE_SIDE**2 else _LONG_SIDE
        rows, columns = self.layout.thumbnail_size(self._stage_side)
        self.stages = [
            Box(2, self.map.end_column + 1 + index * (columns + 1), rows, columns)
            for index in range(len(STAGES))
        ]
        self.captions = {
            (0, 0): "Colour map",
            (0, 2): _INTRODUCTION,
            (1, 0): "Last sample",
            **_LABELS,
            (self.map.end_row, 2): _LEGEND,
        } | {(1, box.column): title for box, title in zip(self.stages, STAGES, strict=True)}
        self.written = [self.map, _READ_OUTS, *(Box(*cell) for cell in self.captions)]

    def winner(self, last: LastStep) -> Winner:
        row, column, *_ = self.layout.unit_box(last.winner, self.map)
        cell = cell_name(row, column)
        return Winner(cell=cell, row=row + 1, column=column + 1, distance=last.distance)

    def erase(self, picture: Picture) -> None:
        if self.layout.span > 1:
            picture.unmerge(self.map)
        for box in self.written:
            picture.erase(box)
        for box in self.stages:
            picture.erase(box, values=False)
        picture.size_rows(2, max(self.map.rows + 1, _READ_OUTS.rows), _DEFAULT_HEIGHT)
        picture.size_columns(2, self.stages[-1].end_column - 2, _DEFAULT_WIDTH)

    def prepare(self, picture: Picture) -> None:
        """All that stays the same from run to run."""
        picture.size_rows(0, 1, 34)
        picture.size_rows(_READ_OUTS.row, _READ_OUTS.rows, SWATCH_PIXELS)
        picture.size_columns(0, 1, 104)
        picture.size_columns(1, 1, 148)
        prepare_swatches(picture, self.layout, self.map)
        for box in self.stages:
            picture.size_columns(box.column - 1, 1, _GAP_PIXELS)
            picture.size_columns(box.column, box.columns, -(-_STAGE_PIXELS // box.columns))
        picture.style(_READ_OUTS, Style(size=11, align="center", valign="middle"))
        for (row, column), text in self.captions.items():
            picture.text(row, column, text, _LABEL if (row, column) in _LABELS else _CAPTION)
        picture.style(Box(0, 0), Style(ink=0x000000, size=14, bold=True))
        picture.style(Box(1, 0), Style(align="center"))
        picture.style(Box(2, 1), Style(valign="bottom"))
        for row, pattern in ((4, "0.0"), (5, "#,##0"), (6, "0"), (7, "0.0"), (8, "0.000")):
            picture.style(Box(row, 0), Style(number=pattern))

    def show(
        self, picture: Picture, state: ColourMap, quality: Quality, moved: Sequence[bool] = ()
    ) -> None:
        paint_swatches(picture, self.layout, self.map, state.colours)
        picture.border(self.map, Line("none"), EVERY_EDGE)
        if any(moved):
            for run in self.layout.runs(self.map, moved):
                picture.border(run, Line("dashed"), EVERY_EDGE)
        self._show_read_outs(picture, state, quality)
        if state.last:
            ink = inks([state.colours[state.last.winner]])[0] or 0x000000
            picture.border(self.layout.unit_box(state.last.winner, self.map), Line("double", ink))

    def show_stages(self, picture: Picture, reached: Sequence[Colours]) -> None:
        for box, colours in zip(self.stages, reached, strict=False):
            picture.block(
                box.row, box.column, fills=self.layout.thumbnail(colours, self._stage_side)
            )
        for box in self.stages[len(reached) :]:
            picture.style(box, Style(fill=EMPTY))

    def _show_read_outs(self, picture: Picture, state: ColourMap, quality: Quality) -> None:
        if state.last:
            sample, winner = state.last.sample, self.winner(state.last)
            picture.block(2, 0, [[hex_code(sample)]], fills=[[sample]], inks=[inks([sample])])
            picture.block(3, 0, [[winner.row, winner.column]])
        else:
            picture.style(SAMPLE, Style(fill=EMPTY))
        values: list[Value] = [
            state.last.distance if state.last else None,
            state.steps,
            state.seed if state.seed < 10**11 else str(state.seed),  # Cells round long numbers.
            quality.quantization_error,
            quality.topographic_error,
            state.recipe,
        ]
        picture.block(4, 0, [[value] for value in values])
