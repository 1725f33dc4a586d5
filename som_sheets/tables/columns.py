"""From a column's content and verdict to the column that is handed on."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from som_sheets.tables.cells import ERROR
from som_sheets.tables.choices import Choice
from som_sheets.tables.content import Content
from som_sheets.tables.decisions import DecisionLog
from som_sheets.tables.levels import levels_of
from som_sheets.tables.model import Column, ColumnRecipe, Flags, Indices
from som_sheets.tables.numbers import pattern_for
from som_sheets.tables.verdict import Verdict
from som_sheets.text import counted, listed, number_text, short


def build(content: Content, found: Verdict, choice: Choice) -> Column:
    column = Column(
        content.name, content.letter, found.role, found.reason, found.holds, found.trained
    )
    column = weighted(column, choice)
    if found.holds == "text":
        cells = content.cells.originals()
        return replace(column, cells=cells, blanks=int(content.blank.sum()))
    if content.doubt and found.role != "ignore" and found.holds != "category":
        raise content.doubt
    if found.holds == "category":
        levels = levels_of(content, found.separator)
        reason = found.reason
        if levels.merged and found.role != "ignore":
            reason += " Spellings of one word, such as Yes, yes and Y, are one level."
        column = replace(column, codes=levels.codes, levels=levels.names, ticks=levels.ticks)
        return counted_blanks(replace(column, reason=reason))
    values = (
        content.known_values() if content.kind != "text" else np.full(len(content.rows), np.nan)
    )
    pattern = "yyyy-mm-dd" if content.kind == "date" else pattern_for(values, content.affix)
    return counted_blanks(replace(column, values=values, pattern=pattern))


def weighted(column: Column, choice: Choice) -> Column:
    weight = column.weight if choice.weight is None else choice.weight
    transform = choice.transform or column.transform
    return replace(
        column, transform=transform, weight=weight, trained=column.trained and weight > 0
    )


def blank_rows(column: Column) -> Flags:
    if column.values is not None:
        return np.isnan(column.values)
    if column.codes is not None:
        return column.codes < 0
    return np.asarray(np.fromiter(column.cells, object, len(column.cells)) == "")


def counted_blanks(column: Column) -> Column:
    return replace(column, blanks=int(blank_rows(column).sum()))


def take(column: Column, rows: Indices) -> Column:
    """Those rows, with only the levels that they use."""
    if column.values is not None:
        return counted_blanks(replace(column, values=column.values[rows]))
    if column.codes is None:
        cells = np.fromiter(column.cells, object, len(column.cells))[rows].tolist()
        return counted_blanks(replace(column, cells=cells))
    codes, ticks = column.codes[rows], column.ticks
    used = np.bincount(codes + 1, minlength=len(column.levels) + 1)[1:] > 0
    if ticks is not None:
        used = np.asarray(ticks[rows].any(axis=0))
        ticks = ticks[rows][:, used]
    levels = [level for level, is_used in zip(column.levels, used, strict=True) if is_used]
    codes = np.append(np.cumsum(used) - 1, -1)[codes]
    return counted_blanks(replace(column, codes=codes, levels=levels, ticks=ticks))


def recipe_of(content: Content, found: Verdict) -> ColumnRecipe:
    return ColumnRecipe(
        name=content.name,
        role=found.role,
        holds=found.holds,
        trained=found.trained,
        separator=found.separator,
        blank_is_no=content.blank_is_no,
        real_words=content.real_words,
        blank_codes=content.blank_codes,
        date_order=content.date_order,
        decimal_mark=content.decimal_mark,
    )


def report_values(contents: Sequence[Content], account: DecisionLog) -> None:
    """Say how the cells of these columns were read, wherever that was not plain."""

    def tell(say: bool, cells: dict[Content, Flags], what: str) -> None:
        if found := {content: chosen for content, chosen in cells.items() if chosen.any()}:
            count = sum(int(chosen.sum()) for chosen in found.values())
            first = next(content.first_cell(chosen) for content, chosen in found.items())
            names = listed((short(content.name) for content in found), 3)
            where = first if count == 1 else f"the first is {first}"
            (account.warn if say else account.decide)(
                f"{what}: {counted(count, 'cell')} of {names} ({where})."
            )

    valued = [content for content in contents if content.kind != "text"]
    numbers = [each for each in valued if each.kind == "number" and each.form == "plain"]
    coded = [content for content in numbers if content.coded_blank().any()]
    codes = {code for each in coded for code in each.blank_codes if code in each.values}
    tell(
        True,
        {content: content.unreadable() for content in valued},
        "What is no number or date is read as blank",
    )
    tell(
        True,
        {content: content.cells.where(content.cells.text_kinds == ERROR) for content in contents},
        "Error values are read as blank",
    )
    tell(
        True,
        {content: content.coded_blank() for content in coded},
        f"The code{'s' * (len(codes) > 1)} {listed(map(number_text, sorted(codes)))} stood for a "
        "blank (to change that, set the blank codes)",
    )
    tell(
        True,
        {each: each.marked for each in numbers if each.marked is not None},
        "A number with a mark or a word, such as <5 or 1.2M, is read as that number",
    )
    tell(
        False,
        {each: _spelt_blank(each) for each in contents},
        "Placeholders such as NA or a dash are read as blank",
    )
    tell(
        False,
        {each: (each.cells.codes >= 0) & ~np.isnan(each.values) for each in numbers},
        "Numbers that are stored as text are read as numbers",
    )
    for content in valued:
        if content.swapped:
            account.warn(
                f"The spreadsheet had exchanged day and month in {counted(content.swapped, 'date')}"
                f" of {short(content.name)}. They are read like the column's other dates."
            )
        elif content.kind == "date" and content.date_order:
            order = content.date_order.replace("_", " ")
            account.decide(f"Dates stored as text in {short(content.name)} are read {order}.")
    if serials := [short(content.name) for content in numbers if content.may_be_dates]:
        account.warn(
            f"The numbers of {listed(serials)} could be dates that have lost their format. If so, "
            "set the role to date."
        )
    if ticked := [short(content.name) for content in valued if content.blank_is_no]:
        account.decide(f"A mark means yes and an empty cell no in {listed(ticked)}.")


def _spelt_blank(content: Content) -> Flags:
    cells = content.cells
    blank = (
        content.blank
        if content.kind == "text"
        else np.isnan(content.values) & ~content.unreadable()
    )
    return np.asarray(blank & cells.where(cells.text_kinds != ERROR))
