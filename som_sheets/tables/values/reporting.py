"""Says how cells were read, wherever that was not plain."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from som_sheets.tables.arrays import Flags
from som_sheets.tables.decisions import DecisionLog
from som_sheets.tables.values.columns import SourceColumn
from som_sheets.tables.values.date_columns import may_be_serials
from som_sheets.tables.values.forms import BLANK, ERROR
from som_sheets.tables.values.notation import IN_WORDS
from som_sheets.tables.values.spellings import Merged
from som_sheets.text import counted, listed, number_text, short


def _names(columns: Sequence[SourceColumn]) -> str:
    return listed(short(each.name) for each in columns)


def report_notation(columns: Sequence[SourceColumn], log: DecisionLog) -> None:
    inferred: dict[str, list[SourceColumn]] = defaultdict(list)
    for column in columns:
        order, year = column.notation.date_order, column.notation.first_year
        if column.inferred:
            inferred[column.inferred].append(column)
        elif column.kind == "date" and order and column.cells.counts.any():
            log.decide(f"Dates written as text in {short(column.name)} have {IN_WORDS[order]}.")
        if column.swapped:
            log.warn(
                f"The spreadsheet had exchanged day and month in {counted(column.swapped, 'date')} "
                f"of {short(column.name)}. They are read like the column's other dates."
            )
        if column.kind == "date" and year and column.has_short_years:
            log.warn(
                f"Years of two digits in {short(column.name)} are read as {year} to {year + 99}."
            )
    for answer, found in inferred.items():
        option = (
            "decimal mark (--decimal-mark)"
            if found[0].kind == "number"
            else "date order (--date-order)"
        )
        log.warn(
            f"{_names(found)} could be read in two ways, and {'were' if found[1:] else 'was'} read "
            f"with {IN_WORDS[answer]}. The {option} changes that."
        )


def report_values(columns: Sequence[SourceColumn], log: DecisionLog, *, is_text: bool) -> None:
    """In a text file (`is_text`) numbers are always text."""

    def tell(
        say: Callable[[str], None],
        among: Sequence[SourceColumn],
        cells: Callable[[SourceColumn], Flags],
        what: str,
    ) -> None:
        if found := {each: chosen for each in among if (chosen := cells(each)).any()}:
            count = sum(int(chosen.sum()) for chosen in found.values())
            first = next(each.first_cell(chosen) for each, chosen in found.items())
            where = first if count == 1 else f"the first is {first}"
            say(f"{what}: {counted(count, 'cell')} of {_names(list(found))} ({where}).")

    valued = [each for each in columns if each.kind != "text"]
    numbers = [each for each in columns if each.content == "numbers"]
    with_text = [each for each in columns if each.cells.counts.any()]
    written = [each for each in with_text if each.content == "numbers"]
    with_gaps = [each for each in valued if np.isnan(each.values).any()]
    coded = [each for each in numbers if each.notation.blank_codes]
    codes = sorted({it for each in coded for it in each.notation.blank_codes if it in each.values})
    stood = f"The code{'s' * (len(codes) > 1)} {listed(map(number_text, codes))} stood for a blank"

    what = "What is no number or date, or is in another unit than its column, is read as blank"
    tell(log.warn, with_gaps, SourceColumn.unreadable, what)
    tell(log.warn, with_text, lambda each: each.cells.kinds == ERROR, "Errors are read as blank")
    tell(log.warn, coded, SourceColumn.coded_blank, f"{stood} (the blank codes change that)")
    what = "A number with a mark or a word, such as <5 or 1.2M, is read as that number"
    tell(log.warn, written, SourceColumn.marked, what)
    tell(
        log.warn, written, _without_percent, "Some cells lack the % of the others, so 45 is 4,500%"
    )
    tell(log.decide, with_text, _spelt_blank, "Placeholders such as NA or a dash are read as blank")
    what = "Numbers that are stored as text are read as numbers"
    tell(
        log.decide,
        [] if is_text else written,
        lambda it: (it.cells.codes >= 0) & ~np.isnan(it.values),
        what,
    )
    report_notation(valued, log)
    if serials := [
        it for it in numbers if not it.notation.unit and may_be_serials(it.values, it.name)
    ]:
        log.warn(
            f"The numbers of {_names(serials)} could be dates that have lost their format. If so, "
            "set the role to date."
        )
    if ticked := [each for each in valued if each.content == "ticks"]:
        log.decide(f"A mark means yes and an empty cell no in {_names(ticked)}.")


def report_merges(name: str, merged: Merged, log: DecisionLog) -> None:
    if merged.variants:
        groups = (
            " = ".join(f"“{short(text)}”" for text in each[:6]) for each in sorted(merged.variants)
        )
        log.decide(f"In {short(name)}, spellings of one thing count as one: {listed(groups, 30)}.")
    if merged.keeps_case:
        log.decide(f"In {short(name)}, texts that differ only in capitals are different things.")


def _without_percent(column: SourceColumn) -> Flags:
    is_bare = column.cells.spread(column.cells.texts.unit_codes == 0, True)
    return np.asarray(is_bare & (np.abs(column.values) > 1) & (column.notation.unit == "%"))


def _spelt_blank(column: SourceColumn) -> Flags:
    kinds = column.cells.kinds
    if column.kind == "text":
        return np.asarray(column.blank & (kinds == BLANK))
    return np.asarray(
        np.isnan(column.values) & ~column.unreadable() & (kinds >= BLANK) & (kinds != ERROR)
    )
