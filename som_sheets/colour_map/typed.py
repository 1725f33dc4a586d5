"""Colours that a person typed."""

import re

from sheets_adapter import Entries, Entry, Value, cell_name, hex_code
from som_sheets.colour_map.state import ColourMap
from som_sheets.colour_map.view import SAMPLE, ColourMapView
from som_sheets.errors import RefusalError

HOW_TO_WRITE = "Write a colour as #ff8800, rgb(255, 136, 0) or a name such as orange."


def parse_colour(text: str) -> int | None:
    text = text.strip()
    if re.fullmatch("#?[0-9a-fA-F]{6}", text):
        return int(text[-6:], 16)
    from PIL import ImageColor

    try:
        levels = ImageColor.getrgb(text)
        return int.from_bytes(bytes(levels)) if len(levels) == 3 else None  # Cells have no alpha.
    except ValueError:
        return None


def typed_units(entries: Entries, view: ColourMapView, state: ColourMap) -> dict[int, int]:
    """The units whose cells hold another colour than the one that we wrote."""
    cells = [(row, column) for row, column in (view.layout.cells + view.map[:2]).tolist()]
    typed = {}
    for unit, (cell, written) in enumerate(zip(cells, state.colours.tolist(), strict=True)):
        entry = entries.get(cell)
        if entry is None or entry.value != hex_code(written):
            colour = _colour_in(cell, entry)
            if colour != written:
                typed[unit] = colour
    for cell in sorted(entries.keys() - cells):
        if view.map.holds(*cell) and entries[cell].value is not None:
            raise RefusalError(
                "cell_in_the_way",
                f"Cell {cell_name(*cell)} lies in a gap of the map, where training would erase "
                "it. Move what it holds elsewhere.",
            )
    return typed


def count_non_colours(entries: Entries, view: ColourMapView) -> int:
    """How many of the map's cells hold something that is not a colour."""
    values = [entry.value for cell, entry in entries.items() if view.map.holds(*cell)]
    return sum(value is not None and not _is_colour(value) for value in values)


def _is_colour(value: Value) -> bool:
    return isinstance(value, str) and parse_colour(value) is not None


def typed_sample(entries: Entries, state: ColourMap) -> int | None:
    cell = SAMPLE.row, SAMPLE.column
    entry = entries.get(cell)
    if entry is None or entry.value in (None, state.last and hex_code(state.last.sample)):
        return None
    return _colour_in(cell, entry)


def _colour_in(cell: tuple[int, int], entry: Entry | None) -> int:
    if entry is None or entry.value is None:
        problem = "is empty"
    elif entry.is_formula:
        problem = "holds a formula"
    elif isinstance(entry.value, str) and (colour := parse_colour(entry.value)) is not None:
        return colour
    else:
        problem = "does not hold a colour"
    raise RefusalError(
        "not_a_colour",
        f"Cell {cell_name(*cell)} {problem}. {HOW_TO_WRITE} Or choose Initialize to start again.",
    )
