"""Saved state as the cells of a hidden tab."""

from pydantic import BaseModel

from sheets_adapter import Entries, Picture
from som_sheets import saved


def draw_state(model: BaseModel) -> Picture:
    picture = Picture()
    picture.block(0, 0, [[value] for value in saved.to_cells(model)])
    return picture


def read_state(model: type[saved.Model], entries: Entries, remedy: str) -> saved.Model:
    column = {row: entry.value for (row, at), entry in entries.items() if at == 0}
    return saved.from_cells(model, column, remedy)
