"""The tab as version 0.1 drew it, whose saved state does not list the cells that it wrote."""

from sheets_adapter import Box, Entries, Picture, Value, hex_code
from som_sheets.colour_map.geometry import READ_OUTS, SAMPLE, Cell, reset_sizes
from som_sheets.colour_map.state import ColourMap
from som_sheets.drawing.layout import UnitLayout

_STAGES = ("Start", "After 10%", "After 50%", "After 100%")
_CAPTIONS = {
    (0, 0): "Colour map",
    (0, 2): "At each step the cell most like a random colour wins, and it and its neighbours move "
    "toward that colour. In the SOM menu choose Train, or Step for one at a time.",
    (1, 0): "Last sample",
    (2, 1): "↓ The winner's row and column",
    (4, 1): "← Distance from the sample to the winner",
    (5, 1): "← Steps so far",
    (6, 1): "← Seed",
    (7, 1): "← Quantization error: lower fits closer",
    (8, 1): "← Topographic error: 0 is fully ordered",
    (9, 1): "← Recipe",
}
_LEGEND = (
    "Double border: the last winner. Dashed: neighbours that a Step moved. "
    "Type a colour into the map, or into A3, and the next run learns from it."
)
_FIGURES = ((3, 0), (3, 1), (4, 0), (5, 0), (6, 0), (7, 0), (8, 0))


class FirstLayout:
    def __init__(self, state: ColourMap) -> None:
        self._state = state
        layout = UnitLayout(state.shape.lattice)
        self._map = layout.box(2, 2)
        rows, columns = layout.thumbnail_size(16 if state.shape.lattice.n_units > 256 else 60)
        self._stages = [
            Box(2, self._map.end_column + 1 + index * (columns + 1), rows, columns)
            for index in range(len(_STAGES))
        ]

    def written(self, entries: Entries) -> dict[Cell, Value]:
        state = self._state
        cells: dict[Cell, Value] = {**_CAPTIONS, (self._map.end_row, 2): _LEGEND}
        cells |= {(1, box.column): title for box, title in zip(self._stages, _STAGES, strict=True)}
        cells |= {(6, 0): str(state.seed), (9, 0): state.recipe}  # A long seed was text.
        if state.last:
            cells[SAMPLE] = hex_code(state.last.sample)
        for cell in entries.keys() & _FIGURES:
            if type(entries[cell].value) in (int, float):
                cells[cell] = entries[cell].value
        return cells

    def erase(self, picture: Picture) -> None:
        """The sizes and formats of all but the map. Values stay."""
        for box in self._stages:
            picture.erase(box, values=False)
        rows = max(self._map.rows + 1, READ_OUTS.rows)
        reset_sizes(picture, Box(2, 2, rows, self._stages[-1].end_column - 2))
