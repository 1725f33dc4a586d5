"""From a source column and its role to the column that is handed on, and to its recipe."""

from dataclasses import replace
from functools import partial

import numpy as np

from som_sheets.tables.decisions import DecisionLog
from som_sheets.tables.model import Column
from som_sheets.tables.recipe import ColumnRecipe, Notation
from som_sheets.tables.roles.assigning import Assignment
from som_sheets.tables.roles.choices import ColumnChoice
from som_sheets.tables.values.cells import Cells
from som_sheets.tables.values.columns import SourceColumn
from som_sheets.tables.values.forms import Style
from som_sheets.tables.values.levels import levels_of
from som_sheets.tables.values.numbers import pattern_for
from som_sheets.tables.values.reporting import report_merges


def build(
    source: SourceColumn,
    found: Assignment,
    choice: ColumnChoice,
    log: DecisionLog,
    *,
    is_text: bool,
) -> Column:
    """`is_text` says that the source is a text file."""
    made = partial(Column, source.name, source.letter, found.role, found.reason, found.holds)
    made = partial(made, found.trained, rule=found.rule, is_unnamed=source.is_unnamed)
    if found.holds == "text":
        cells = _with_whole_numbers(source.cells) if is_text else source.cells
        return weighted(made(cells=cells), choice)
    if found.holds == "category":
        codes, levels, ordered, ticks, merged = levels_of(source, found.boxes)
        if found.role != "ignore":
            report_merges(source.name, merged, log)
        column = made(codes=codes, levels=levels, ticks=ticks, ordered=ordered)
        if ordered and found.rule == "levels":
            column = replace(column, reason=f"It has {ordered} levels in an order.")
        return weighted(column, choice)
    if source.doubt and found.role != "ignore":
        raise source.doubt
    values = np.full(len(source.rows), np.nan) if source.kind == "text" else source.known_values()
    pattern = "yyyy-mm-dd" if source.kind == "date" else pattern_for(values, source.notation.unit)
    return weighted(made(values=values, pattern=pattern), choice)


def _with_whole_numbers(cells: Cells) -> Cells:
    """As a spreadsheet opens a text file, so that look-ups match. Beside 007, 123 stays text."""
    if cells.of_style(Style.PADDED).any():
        return cells
    point, comma = cells.texts.first, cells.texts.second
    is_whole = cells.of_style(Style.PLAIN) & (point % 1 == 0) & ~(comma > point)
    return cells.with_numbers(cells.spread(np.where(is_whole, point, np.nan), np.nan))


def weighted(column: Column, choice: ColumnChoice) -> Column:
    if choice.role or choice.weight is not None:
        column = replace(column, is_chosen=True)
    if choice.weight is None and choice.transform is None:
        return column
    weight = column.weight if choice.weight is None else choice.weight
    transform, trained = choice.transform or column.transform, column.trained and weight > 0
    return replace(column, transform=transform, weight=weight, trained=trained)


def recipe_of(source: SourceColumn, found: Assignment) -> ColumnRecipe:
    notation = {name: getattr(source.notation, name) for name in Notation.model_fields}
    if source.kind == "text" and found.holds == "category":
        notation["keeps_case"] = source.spellings.merged.keeps_case
    return ColumnRecipe(
        **notation,
        name=source.name,
        role=found.role,
        holds=found.holds,
        trained=found.trained,
        separator=found.boxes and found.boxes.separator,
        continuations=list(found.boxes.continuations) if found.boxes else [],
    )
