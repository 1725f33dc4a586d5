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
    olds = {
        cell: [old for old in dict.fromkeys(each.get(cell) for each in standing) if old != value]
        for cell, value in values.items()
    }
    if not standing or sum(len(olds[cell]) for cell in cells) > _MOST_REPLACEMENTS:
        codes: list[Value] = [str(values[cell]) for cell in cells]
        picture.block(geometry.map.row, geometry.map.column, geometry.layout.grid(codes))
        values = {cell: value for cell, value in values.items() if not geometry.map.holds(*cell)}
    for cell, value in values.items():
        if standing and not olds[cell]:
            continue
        is_unit = geometry.map.holds(*cell)
        texts = [old for old in olds[cell] if isinstance(old, str) and old]
        if isinstance(value, Formula):
            picture.formula(*cell, value.text)
        elif (
            texts and texts == olds[cell] and (is_unit or cell == SAMPLE) and isinstance(value, str)
        ):
            for old in texts:
                picture.replace(Box(*cell, 1, geometry.layout.span if is_unit else 1), old, value)
        else:
            picture.text(*cell, value)
