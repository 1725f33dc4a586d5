"""Saved state as the cells of a hidden tab."""

from collections.abc import Sequence

from pydantic import BaseModel

from sheets_adapter import Entries, Picture
from som_sheets import saved


def draw_state(model: BaseModel) -> Picture:
    return draw_cells(saved.to_cells(model))


def draw_cells(column: Sequence[str | int]) -> Picture:
    picture = Picture()
    picture.block(0, 0, [[value] for value in column])
    return picture


def read_state(model: type[saved.Model], entries: Entries, remedy: str) -> saved.Model:
    column = {row: entry.value for (row, at), entry in entries.items() if at == 0}
    return saved.from_cells(model, column, remedy)
