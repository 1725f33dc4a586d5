"""Distinct names for the columns, from one header row or two."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np

from som_sheets.tables.decisions import DecisionLog, rows_named
from som_sheets.tables.grid import Grid
from som_sheets.tables.layout.finding import Layout
from som_sheets.tables.layout.outline import row_texts
from som_sheets.tables.ranges import letter
from som_sheets.tables.recipe import TableRecipe
from som_sheets.tables.values.columns import SourceColumn
from som_sheets.tables.words import fold

_ONLY_AN_ANSWER = re.compile(r"(open-ended )?(response|answer)", re.IGNORECASE)


def named_columns(
    grid: Grid, layout: Layout, like: TableRecipe | None, log: DecisionLog
) -> list[SourceColumn]:
    header, above = layout.header, layout.above
    cells = grid.columns[layout.left - grid.left :][: len(layout.outline.columns)]
    if header is None:
        found = [""] * len(cells)
        log.decide("There is no header row, so the columns are named by their letters.")
    else:
        own = row_texts(cells, header)
        found = _completed(own, row_texts(cells, header - 1)) if header else own
        joined = ", completed from the row above it" * (found != own)
        log.decide(f"The header is row {grid.rows[header]}{joined}.")
        above = np.setdiff1d(above, [header, header - bool(joined)])
    if len(above):
        say = log.warn if np.count_nonzero(layout.outline.values[above]) > 2 else log.decide
        say(f"What stands before the data, in {rows_named(grid.rows[above])}, is not read.")
    names = distinct(name or f"Column {letter(at)}" for at, name in enumerate(found, layout.left))
    if like and not like.has_header and header is None and len(like.columns) == len(names):
        names = [column.name for column in like.columns]
    return [
        SourceColumn(name, layout.left + at, cells[at], grid.rows, is_unnamed=not found[at])
        for at, name in enumerate(names)
    ]


def _completed(names: list[str], above: list[str]) -> list[str]:
    """The row above completes the names that are missing or repeated."""
    if above[0] and len(set(above) - {""}) == 1 and (names[0] or not all(names[1:])):
        return names  # It is a title.
    counts = Counter(map(fold, names))
    completed, group = [], ""
    for name, upper in zip(names, above, strict=True):
        name = "" if upper and _ONLY_AN_ANSWER.fullmatch(name) else name
        if upper:
            group = upper if name and name != upper else ""
        repeated = name and group and counts[fold(name)] > 1
        completed.append(f"{group} {name}" if repeated else name or upper)
    return completed


def distinct(names: Iterable[str]) -> list[str]:
    taken: dict[str, str] = {}
    copies: Counter[str] = Counter()
    for name in names:
        free = name
        while fold(free) in taken:
            copies[name] += 1
            free = f"{name} ({copies[name] + 1})"
        taken[fold(free)] = free
    return list(taken.values())
