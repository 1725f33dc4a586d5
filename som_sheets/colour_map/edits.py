"""What a person has changed in the tab since the last run wrote it."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from math import isclose

from sheets_adapter import Entries, Entry, Value, cell_name
from som_sheets.colour_map.geometry import SAMPLE, Cell, Geometry
from som_sheets.errors import RefusalError
from som_sheets.text import listed

HOW_TO_WRITE = "Write a colour as #ff8800, rgb(255, 136, 0) or a name such as orange."
_MOST_NAMED = 50
_EMPTY = Entry(None, False, None)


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


def colour_in(value: Value) -> int | None:
    """A cell that is not plain text makes a number of a code such as 008000 or 0080e0.

    Only six digits with no zero at either end can have come from just one code.
    """
    if type(value) is int:
        return parse_colour(str(value)) if value % 10 else None
    return parse_colour(value) if isinstance(value, str) else None


def cell_names(cells: Iterable[Cell]) -> str:
    return listed([cell_name(*cell) for cell in sorted(cells)], _MOST_NAMED)


@dataclass(frozen=True)
class Edits:
    written: dict[Cell, Value]  # by the last run
    changed: Entries  # the cells that hold something else now, or nothing
    notes: set[Cell]

    @classmethod
    def of(cls, entries: Entries, written: dict[Cell, Value]) -> "Edits":
        changed = {}
        for cell in entries.keys() | written.keys():
            entry = entries.get(cell, _EMPTY)
            if not _same(entry.value, written.get(cell)):
                changed[cell] = entry._replace(note=None)
        return cls(written, changed, {cell for cell, entry in entries.items() if entry.note})

    def updated(self, values: Entries, has: Callable[[Cell], bool]) -> "Edits":
        """By a later copy of the cells that it `has`, in which a formula stands as its result."""
        changed = dict(self.changed)
        for cell in values.keys() | self.written.keys() | self.changed.keys():
            entry, was = values.get(cell, _EMPTY), self.value(cell)
            if not (_same(entry.value, was) or was == f'="{entry.value}"') and has(cell):
                changed[cell] = entry
        return Edits(self.written, changed, self.notes)

    def value(self, cell: Cell) -> Value:
        return self.changed[cell].value if cell in self.changed else self.written.get(cell)

    @property
    def typed(self) -> set[Cell]:
        return {cell for cell, entry in self.changed.items() if entry.value is not None}

    def moved_caption(self) -> tuple[Cell, Cell] | None:
        """Where a text of ours was and where it is, which shows that the cells have shifted."""
        lost = {
            text: cell
            for cell in self.changed
            if isinstance(text := self.written.get(cell), str) and " " in text
        }
        moves = (
            (lost[entry.value], cell)
            for cell, entry in self.changed.items()
            if isinstance(entry.value, str) and entry.value in lost
        )
        return min(moves, default=None)

    def typed_colours(self, geometry: Geometry) -> dict[Cell, int]:
        """Those in the map and in the sample's cell. Refuses anything else there, all at once."""
        places = {*geometry.unit_cells(), SAMPLE}
        colours: dict[Cell, int] = {}
        wrong: dict[tuple[str, str], list[Cell]] = {}
        for cell, entry in sorted(self.changed.items()):
            if cell not in places:
                if not geometry.map.holds(*cell):
                    continue
                problem = "lies in a gap of the map", "lie in gaps of the map"
            elif entry.value is None:
                if cell == SAMPLE:
                    continue
                problem = "is empty", "are empty"
            elif entry.is_formula:
                problem = "holds a formula", "hold formulas"
            elif (colour := colour_in(entry.value)) is None:
                problem = "does not hold a colour", "do not hold colours"
            else:
                colours[cell] = colour
                continue
            wrong.setdefault(problem, []).append(cell)
        if wrong:
            raise _refusal(wrong, places)
        return colours


def _same(found: Value, written: Value) -> bool:
    if isinstance(found, float) and isinstance(written, float):
        return isclose(found, written, rel_tol=1e-12)  # An xlsx file drops the last digit.
    return found == written


def _refusal(wrong: dict[tuple[str, str], list[Cell]], places: set[Cell]) -> RefusalError:
    sentences = [
        f"Cell {cell_names(cells)} {one}."
        if len(cells) == 1
        else f"Cells {cell_names(cells)} {many}."
        for (one, many), cells in wrong.items()
    ]
    in_places = {cell in places for cells in wrong.values() for cell in cells}
    sentences += [HOW_TO_WRITE] * (True in in_places)
    sentences += ["Training would erase what is in a gap, so move it."] * (False in in_places)
    code = "not_a_colour" if True in in_places else "cell_in_the_way"
    return RefusalError(code, " ".join([*sentences, "Or choose Initialize for a new map."]))
