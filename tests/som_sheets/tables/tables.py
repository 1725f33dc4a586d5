"""Small made-up tables, and short ways to look at a table that was read."""

import random

import numpy as np

from som_sheets.tables.grid import Grid
from som_sheets.tables.options import TableOptions
from som_sheets.tables.reading import read_table
from som_sheets.tables.values.cells import Cells

HEADER = ["name", "spend", "visits", "region"]


def customers(count=12, seed=0):
    rng = random.Random(seed)
    return [
        [
            f"Shop {chr(65 + at % 26)}{chr(97 + at // 26)}",
            round(rng.uniform(20, 900), 2),
            rng.randint(11, 60),
            ("North", "South", "West")[at % 3],
        ]
        for at in range(count)
    ]


def measures(count, seed=0):
    return np.random.default_rng(seed).normal(50, 10, count).round(2).tolist()


def from_columns(**columns):
    return [list(columns), *map(list, zip(*columns.values(), strict=True))]


def beside_a_measure(name, cells):
    """A table whose second column is the one under test."""
    return from_columns(**{"length": measures(len(cells)), name: cells})


def column(table, name):
    return next(each for each in table.columns if each.name == name)


def names(table):
    return [each.name for each in table.columns]


def roles(table):
    return {each.name: each.role for each in table.columns}


def entries(each):
    """A column's entries as plain Python, with None for a blank."""
    if each.values is not None:
        return [None if np.isnan(value) else value for value in each.values.tolist()]
    if each.ticks is not None:
        return [[each.levels[at] for at in np.flatnonzero(row)] for row in each.ticks]
    if each.codes is not None:
        return [None if code < 0 else each.levels[code] for code in each.codes]
    return list(each.cells)


def as_rows(table):
    return [list(row) for row in zip(*map(entries, table.columns), strict=True)]


def left_out(table):
    return {each.reason: each.rows.tolist() for each in table.left_out}


def said(sentences, *pieces):
    return any(all(piece in sentence for piece in pieces) for sentence in sentences)


def of_columns(columns, like=None, **options):
    """A table that is read without a spreadsheet."""
    cells = [Cells.of_objects([name, *cells]) for name, cells in columns.items()]
    grid = Grid("Made up", cells, np.arange(len(cells[0])) + 1)
    return read_table(grid, TableOptions(**options), like)
