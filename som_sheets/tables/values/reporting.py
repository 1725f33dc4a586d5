"""Says how cells were read, wherever that was not plain."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from som_sheets.tables.arrays import Flags
from som_sheets.tables.decisions import DecisionLog
from som_sheets.tables.values.columns import SourceColumn
from som_sheets.tables.values.date_columns import may_be_serials, short_years
from som_sheets.tables.values.forms import BLANK, ERROR, Style
from som_sheets.tables.values.notation import IN_WORDS
from som_sheets.tables.values.spellings import Merged
from som_sheets.text import counted, listed, number_text, short

_PLACEHOLDERS = "Placeholders such as NA or a dash are read as blank"
_AS_TEXT = "Numbers that are stored as text are read as numbers"


def report_values(columns: Sequence[SourceColumn], log: DecisionLog, *, is_text: bool) -> None:
    """In a text file (`is_text`) numbers are always text."""
    found: dict[str, dict[SourceColumn, Flags]] = defaultdict(dict)
    for column in columns:
        for what, cells in _odd_cells(column):
            if cells.any() and not (is_text and what is _AS_TEXT):
                found[what][column] = cells
    for what, chosen in found.items():
        count = sum(int(cells.sum()) for cells in chosen.values())
        first = next(column.first_cell(cells) for column, cells in chosen.items())
        where = first if count == 1 else f"the first is {first}"
        say = log.decide if what in (_PLACEHOLDERS, _AS_TEXT) else log.warn
        say(f"{what}: {counted(count, 'cell')} of {_names(chosen)} ({where}).")
    report_notation(columns, log)
    bare = (each for each in columns if each.content == "numbers" and not each.notation.unit)
    if names := _names(each for each in bare if may_be_serials(each.values, each.name)):
        doubt = f"The numbers of {names} could be dates that have lost their format."
        log.warn(f"{doubt} If so, set the role to date.")
    if names := _names(each for each in columns if each.content == "ticks"):
        log.decide(f"A mark means yes and an empty cell no in {names}.")


def _odd_cells(column: SourceColumn) -> Iterator[tuple[str, Flags]]:
    """Each way of reading that needs a word, with the cells that were read so."""
    cells, has_text = column.cells, column.cells.counts.any()
    is_blank = column.blank if column.kind == "text" else np.isnan(column.values)
    if is_blank.any():
        unreadable = np.zeros_like(is_blank) if column.kind == "text" else column.unreadable()
        yield (
            "What is no number or date, or is in a unit that cannot be converted, is read as blank",
            unreadable,
        )
        yield "Errors are read as blank", cells.kinds == ERROR
        is_spelt = (cells.kinds == BLANK) | (cells.kinds > ERROR)
        yield _PLACEHOLDERS, is_blank & is_spelt & ~unreadable
    for code in column.notation.blank_codes:
        what = f"The code {number_text(code)} stood for a blank (the blank codes change that)"
        yield what, column.values == code
    if column.content == "numbers" and has_text:
        marked = cells.spread(cells.of_style(Style.MARKED), False) & ~is_blank
        yield "A number with a mark or a word, such as <5 or 1.2M, is read as that number", marked
        yield _AS_TEXT, (cells.codes >= 0) & ~is_blank
        if unit := column.notation.unit:
            is_other = ~np.isin(cells.texts.units, ("", unit))[cells.texts.unit_codes]
            yield f"Other units are converted to {unit}", cells.spread(is_other, False) & ~is_blank
        if unit == "%":
            is_bare = cells.spread(cells.texts.unit_codes == 0, True) & (
                np.abs(cells.figures()) > 1
            )
            is_scaled = np.abs(column.values) < np.abs(cells.figures()) / 2
            yield "A number that lacks the % of the others is read with it", is_bare & is_scaled


def report_notation(columns: Sequence[SourceColumn], log: DecisionLog) -> None:
    for column in (each for each in columns if each.kind == "date"):
        name, notation = short(column.name), column.notation
        order, year = notation.date_order, notation.first_year
        if order and not column.inferred and column.cells.counts.any():
            log.decide(f"Dates written as text in {name} have {IN_WORDS[order]}.")
        if column.swapped:
            log.warn(
                f"The spreadsheet had exchanged day and month in {counted(column.swapped, 'date')} "
                f"of {name}. They are read like the column's other dates."
            )
        if column.has_other_zones:
            hours, minutes = divmod(abs(zone := notation.zone or 0), 60)
            offset = f"{'-' if zone < 0 else '+'}{hours:02}:{minutes:02}" * bool(zone)
            log.warn(f"{name} has times of other zones. All are read in UTC{offset}.")
        if year and len(short_years(column.cells, order)):
            log.warn(f"Years of two digits in {name} are read as {year} to {year + 99}.")
    for answer, wording in IN_WORDS.items():
        if found := [each for each in columns if each.inferred == answer]:
            option = "decimal mark" if found[0].kind == "number" else "date order"
            log.warn(
                f"{_names(found)} could be read in two ways, and {'were' if found[1:] else 'was'} "
                f"read with {wording}. The {option} (--{option.replace(' ', '-')}) changes that."
            )


def report_merges(name: str, merged: Merged, log: DecisionLog) -> None:
    groups = (" = ".join(f"“{short(it)}”" for it in each[:6]) for each in sorted(merged.variants))
    if variants := listed(groups, 30):
        log.decide(f"In {short(name)}, spellings of one thing count as one: {variants}.")
    if merged.keeps_case:
        log.decide(f"In {short(name)}, texts that differ only in capitals are different things.")


def _names(columns: Iterable[SourceColumn]) -> str:
    return listed(short(each.name) for each in columns)
