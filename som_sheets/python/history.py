"""The `history` of a placement: frames, paths or Sheets."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from som_sheets.python.frames import is_frame
from som_sheets.python.sources import read_cells
from som_sheets.tables.files import FileOptions
from som_sheets.tables.options import TableOptions
from som_sheets.tables.transactions.history import History


def read_history(given: Any) -> tuple[list[History], tuple[Path, ...]]:
    """From one table or a list of them. Also the files that were read."""
    tables = [] if given is None else given if isinstance(given, list | tuple) else [given]
    history, files, layout = [], list[Path](), TableOptions()
    for at, table in enumerate(tables):
        grid, origin = read_cells(table, layout, FileOptions(), None)
        title = f"history[{at}]" if len(tables) > 1 else "history"
        history.append(History(replace(grid, title=title) if is_frame(table) else grid, layout))
        files += origin.files
    return history, tuple(files)
