"""From a source column and its role to the column that is handed on, and to its recipe."""

from dataclasses import replace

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
    column = Column(
        source.name, source.letter, found.role, found.reason, found.holds, found.trained
    )
    column = weighted(replace(column, rule=found.rule, is_unnamed=source.is_unnamed), choice)
    if found.holds == "text":
        cells = _with_whole_numbers(source.cells) if is_text else source.cells
        return replace(column, cells=cells, blanks=int(source.blank.sum()))
    if found.holds == "category":
        levels = levels_of(source, found.boxes)
        if found.role != "ignore":
            report_merges(source.name, levels.merged, log)
        if levels.ordered and found.rule == "levels":
            column = replace(column, reason=f"It has {levels.ordered} levels in an order.")
        column = replace(column, codes=levels.codes, levels=levels.names, ticks=levels.ticks)
        return replace(column, ordered=levels.ordered).with_blanks_counted()
    if source.doubt and found.role != "ignore":
        raise source.doubt
    values = np.full(len(source.rows), np.nan) if source.kind == "text" else source.known_values()
    pattern = "yyyy-mm-dd" if source.kind == "date" else pattern_for(values, source.notation.unit)
    return replace(column, values=values, pattern=pattern).with_blanks_counted()


def _with_whole_numbers(cells: Cells) -> Cells:
    """As a spreadsheet opens a text file, so that look-ups match. Beside 007, 123 stays text."""
    texts = cells.texts
    if Style.PADDED in texts.styles[cells.counts > 0]:
        return cells
    is_whole = (
        (texts.styles == Style.PLAIN) & (texts.first % 1 == 0) & ~(texts.second > texts.first)
    )
    return cells.with_numbers(cells.spread(np.where(is_whole, texts.first, np.nan), np.nan))


def weighted(column: Column, choice: ColumnChoice) -> Column:
    weight = column.weight if choice.weight is None else choice.weight
    transform = choice.transform or column.transform
    return replace(
        column, transform=transform, weight=weight, trained=column.trained and weight > 0
    )


def recipe_of(source: SourceColumn, found: Assignment) -> ColumnRecipe:
    notation = {name: getattr(source.notation, name) for name in Notation.model_fields}
    if source.kind == "text" and (found.holds == "category" or found.rule == "roll_up"):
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
