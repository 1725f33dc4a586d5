"""The colour map's tab: the map with its marks and read-outs, the panel and the strip.

Formats go into a picture. Texts are returned, since a cell that the user has filled is skipped.
"""

from dataclasses import replace

from sheets_adapter import EVERY_EDGE, Box, Line, Picture, Style, Value, cell_name, hex_code
from som_sheets.colour_map.geometry import LEGIBLE_ROW, READ_OUTS, SAMPLE, Geometry
from som_sheets.colour_map.panel import SidePanel
from som_sheets.colour_map.scene import Scene, Update
from som_sheets.colour_map.schemas import Winner
from som_sheets.colour_map.state import LastStep
from som_sheets.colour_map.strip import Strip
from som_sheets.colour_map.styles import INK, NOTE, PALE, Texts, text_box
from som_sheets.drawing.colours import WHITE, Colours, inks, is_dark

_INTRODUCTION = "Each cell holds a colour. Training brings similar colours next to each other."
_SHAPES = {
    "rectangular": "rectangular grid",
    "hexagonal": "hexagonal grid",
    "torus": "torus, whose opposite edges join",
    "hexagonal-torus": "hexagonal torus, whose opposite edges join",
    "line": "line",
    "ring": "ring, whose ends join",
    "sphere": "sphere, drawn from pole to pole",
    "block": "block, with its layers side by side",
}
_LABELS = {
    2: "Below: winner’s row, column",
    4: "← Distance before it moved",
    5: "← Steps so far",
    6: "← Seed",
    7: "← Quantization error",
    8: "← Topographic error",
    9: "← Recipe: rules for the pull",
}
_NUMBER_PATTERNS = {4: "0.0", 5: "#,##0", 6: "0", 7: "0.0", 8: "0.000"}
_CODE_POINTS = {44: 7, 38: 6}  # the font size of a hex code, by the width that it needs
_NO_ROOM_FOR_INK = 5  # In a cell this narrow the padding hides the code, which saves its bytes.


class ColourMapView:
    def __init__(self, geometry: Geometry) -> None:
        self.geometry = geometry
        self._panel, self._strip = SidePanel(geometry), Strip(geometry)
        fitting = [size for width, size in _CODE_POINTS.items() if geometry.unit_width >= width]
        self._code_size = max(fitting, default=None)
        self._has_legible_rows = geometry.row_height >= LEGIBLE_ROW
        self._captions = self._own_captions() | self._panel.captions() | self._strip.captions()

    def _own_captions(self) -> dict[Box, tuple[str, Style]]:
        shape = self.geometry.shape
        size = " × ".join(f"{side:,}" for side in shape.size) + "-unit" * (len(shape.size) == 1)
        title = Style(ink=INK, size=14, bold=True, valign="middle")
        label = replace(NOTE, size=8 if self.geometry.row_height > LEGIBLE_ROW + 1 else 7)
        labels = _LABELS if self._has_legible_rows else {}
        return {
            Box(0, 0): (f"Colour map: {size} {_SHAPES[shape.name]}", title),
            Box(1, 0): ("Last sample", replace(NOTE, align="center")),
            Box(1, 2): (_INTRODUCTION, replace(NOTE, size=9, valign="top", wrap=None)),
            **{Box(row, 1): (text, replace(label, wrap="clip")) for row, text in labels.items()},
        }

    @property
    def captions(self) -> Texts:
        """The texts that stay the same from run to run."""
        return {(box.row, box.column): text for box, (text, _) in self._captions.items()}

    def winner(self, last: LastStep) -> Winner:
        row, column, *_ = self.geometry.layout.unit_box(last.winner, self.geometry.map)
        cell = cell_name(row, column)
        return Winner(cell=cell, row=row + 1, column=column + 1, distance=last.distance)

    def prepare(self, picture: Picture) -> None:
        """The sizes, merges and formats that stay the same, but for the merges of the map."""
        geometry = self.geometry
        geometry.size_cells(picture)
        codes = Style(size=self._code_size or 1, valign="middle", wrap="clip")
        picture.style(geometry.map, replace(codes, align="center" if self._code_size else "left"))
        size = min(11, max(1, int(geometry.row_height / 1.6)))
        ink = INK if self._has_legible_rows else WHITE
        picture.style(READ_OUTS, Style(ink=ink, size=size, align="center", valign="middle"))
        for row, pattern in _NUMBER_PATTERNS.items():
            picture.style(Box(row, 0), Style(number=pattern))
        for box, (_, style) in self._captions.items():
            text_box(picture, box, style)
        self._panel.prepare(picture)
        self._strip.prepare(picture)

    def show(self, picture: Picture, scene: Scene) -> Texts:
        colours = scene.state.colours
        self._paint_map(picture, colours)
        # As plain text, a typed 008000 or 0080e0 stays a code. A paste may have taken the format.
        for box in self.geometry.map, Box(*SAMPLE):
            picture.style(box, Style(number="@"))
        picture.border(self.geometry.map, Line("none"), EVERY_EDGE)
        if scene.update:
            if scene.marks_neighbours:
                self._mark_neighbours(picture, scene.update)
            winner = scene.update.step.winner
            box = self.geometry.layout.unit_box(winner, self.geometry.map)
            picture.border(box, Line("double", inks([colours[winner]])[0] or 0x000000))
        texts = self._read_outs(picture, scene)
        return texts | self._panel.show(picture, scene) | self._strip.show(picture, scene)

    def _paint_map(self, picture: Picture, colours: Colours) -> None:
        """Every cell holds its hex code. One too small to show it has ink of its own colour."""
        geometry, grid = self.geometry, self.geometry.layout.grid
        fills: list[int] = colours.tolist()
        codes: list[Value] = [hex_code(fill) for fill in fills]
        ink = grid(inks(colours)) if self._code_size else grid(fills)
        picture.block(
            geometry.map.row,
            geometry.map.column,
            grid(codes),
            fills=grid(fills),
            inks=ink if geometry.unit_width > _NO_ROOM_FOR_INK else None,
        )

    def _mark_neighbours(self, picture: Picture, update: Update) -> None:
        layout, dark = self.geometry.layout, is_dark(update.after.colours)
        pulled = update.pulled_neighbours
        strongly = pulled & (update.pulls >= update.pulls.max() / 2)
        weakly = pulled & ~strongly & self.geometry.has_room_for_dots
        for line, units in (Line("dotted"), weakly), (Line("dashed"), strongly):
            for ink, chosen in (0x000000, units & ~dark), (WHITE, units & dark):
                for run in layout.runs(self.geometry.map, chosen.tolist()):
                    picture.border(run, line._replace(colour=ink), EVERY_EDGE)

    def _read_outs(self, picture: Picture, scene: Scene) -> Texts:
        state, last = scene.state, scene.state.last
        winner = self.winner(last) if last else None
        fill = last.sample if last else PALE
        ink = inks([fill])[0] or 0x000000 if self._has_legible_rows else fill
        picture.style(Box(*SAMPLE), Style(fill=fill, ink=ink))
        return {
            SAMPLE: hex_code(last.sample) if last else None,
            (3, 0): winner.row if winner else None,
            (3, 1): winner.column if winner else None,
            (4, 0): winner.distance if winner else None,
            (5, 0): state.steps,
            (6, 0): state.seed if state.seed < 10**11 else str(state.seed),  # Cells round those.
            (7, 0): scene.quality.quantization_error,
            (8, 0): scene.quality.topographic_error,
            (9, 0): state.recipe,
        }
