"""A map's values, written so that one typed a moment earlier stays.

An unchanged cell is left alone, and a hex code is written on condition that the cell still holds
the old one (compare-and-set). Google has no such condition for a number or an empty cell.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sheets_adapter import Box, Picture, Value, hex_code
from som_sheets.colour_map.geometry import SAMPLE, Cell, Geometry
from som_sheets.colour_map.state import ColourMap

_MOST_REPLACEMENTS = 2000  # Each is a request of 200 bytes in the batch.


class Formula(NamedTuple):
    text: str


Values = Mapping[Cell, Value | Formula]


def codes_of(state: ColourMap) -> dict[Cell, Value]:
    codes = map(hex_code, state.colours.tolist())
    return dict(zip(Geometry(state.shape).unit_cells(), codes, strict=True))


def write_values(
    picture: Picture, geometry: Geometry, values: Values, standing: Sequence[Values] = ()
) -> None:
    """`standing` lists what the tab may hold, since a frame without an answer may have landed.

    Without it, every value is written.
    """
    cells = geometry.unit_cells()
    olds: dict[Cell, list[Value | Formula]] = {}
    for each in standing:
        for cell, value in values.items():
            if (old := each.get(cell)) != value and old not in olds.setdefault(cell, []):
                olds[cell].append(old)
    units = set(cells)
    if not standing or sum(len(olds[cell]) for cell in units & olds.keys()) > _MOST_REPLACEMENTS:
        codes: list[Value] = [str(values[cell]) for cell in cells]
        picture.block(geometry.map.row, geometry.map.column, geometry.layout.grid(codes))
        values = {cell: value for cell, value in values.items() if cell not in units}
    for cell, value in values.items():
        if standing and cell not in olds:
            continue
        texts = [old for old in olds.get(cell, ()) if isinstance(old, str) and old]
        holds_code = isinstance(value, str) and (cell in units or cell == SAMPLE)
        if isinstance(value, Formula):
            picture.formula(*cell, value.text)
        elif holds_code and texts and texts == olds[cell]:
            box = Box(*cell, 1, geometry.layout.span if cell in units else 1)
            for old in texts:
                picture.replace(box, old, str(value))
        else:
            picture.text(*cell, value)
