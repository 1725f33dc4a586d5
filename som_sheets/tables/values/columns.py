"""The source's columns, with the value of every cell."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from som_sheets.errors import RefusalError
from som_sheets.tables import words
from som_sheets.tables.arrays import Flags, Floats, Indices
from som_sheets.tables.options import DateOrder, DecimalMark, TableOptions
from som_sheets.tables.ranges import letter
from som_sheets.tables.recipe import Notation
from som_sheets.tables.values import blank_codes, calendar, date_columns, notation, spellings
from som_sheets.tables.values.cells import Cells
from som_sheets.tables.values.content import Content, ContentType, content_of, real_words, ticked
from som_sheets.tables.values.forms import BLANK, DATE, ERROR, FLAG, MARKED, WORD, Style
from som_sheets.tables.values.numbers import LARGEST
from som_sheets.text import short

Kind = Literal["number", "date", "text"]
_MOST_UNREADABLE = 0.75  # of a column that must hold numbers or dates


@dataclass(frozen=True, eq=False)
class SourceColumn:
    name: str
    place: int  # among the source's columns
    cells: Cells
    rows: Indices  # the source's own numbers
    is_unnamed: bool = False
    notation: Notation = field(default_factory=Notation)
    content: ContentType = "text"
    values: Floats = field(default_factory=lambda: np.empty(0))  # NaN for a blank; none for text
    doubt: RefusalError | None = None  # stands only if the values are used
    inferred: str | None = None  # a decimal mark or date order that its own cells do not prove
    swapped: int = 0  # dates whose day and month a spreadsheet had exchanged

    @property
    def letter(self) -> str:
        return letter(self.place)

    @property
    def kind(self) -> Kind:
        return "text" if self.content == "text" else "date" if self.content == "dates" else "number"

    def first_cell(self, chosen: Flags) -> str:
        return f"{self.letter}{self.rows[chosen.argmax()]}"

    def noting(self, **changes: Any) -> "SourceColumn":
        return replace(self, notation=self.notation.model_copy(update=changes))

    @cached_property
    def blank(self) -> Flags:
        """Empty cells, errors and the spellings of blank."""
        blank = self.cells.kinds <= ERROR
        if meant := self.notation.real_words:
            is_spelt = self.cells.texts.kinds == BLANK
            blank &= ~self.cells.where(lambda text: text.strip() in meant, is_spelt)
        return blank

    @cached_property
    def spellings(self) -> spellings.Spellings:
        return spellings.of_cells(self.cells, self.blank, self.notation.keeps_case)

    @property
    def keys(self) -> Indices:
        """A number for each distinct id, in order of appearance; -1 for a blank."""
        return self.spellings.keys

    @property
    def has_short_years(self) -> bool:
        texts = self.cells.texts
        dates = texts.first[(texts.kinds == DATE) & (self.cells.counts > 0)]
        return len(calendar.short_years(dates, "day_first")) > 0

    def unreadable(self) -> Flags:
        """Cells that hold something else where a number or a date belongs."""
        no_number = self.cells.spread(self.cells.texts.styles == Style.NO_NUMBER, False)
        return np.asarray(np.isnan(self.values) & ~self.blank & ~no_number)

    def marked(self) -> Flags:
        """Cells that are numbers only without their marks."""
        is_marked = self.cells.spread(np.isin(self.cells.texts.styles, MARKED), False)
        return np.asarray(is_marked & ~np.isnan(self.values))

    def coded_blank(self) -> Flags:
        return np.isin(self.values, self.notation.blank_codes)

    def known_values(self) -> Floats:
        """The values, with NaN for the codes that stand for a blank."""
        has_codes = self.notation.blank_codes
        return np.where(self.coded_blank(), np.nan, self.values) if has_codes else self.values


def read_values(
    columns: list[SourceColumn],
    options: TableOptions,
    usual_mark: DecimalMark | None,
    wanted: Mapping[str, str],
    saved: Mapping[str, Notation],
) -> list[SourceColumn]:
    """By name: `wanted` are the columns that must hold a "number" or a "date"."""
    columns = [
        replace(each, notation=saved.get(each.name) or Notation(real_words=real_words(each.cells)))
        for each in columns
    ]
    contents = [_content(each, wanted.get(each.name), each.name in saved) for each in columns]
    marks = [
        notation.decimal_mark_evidence(each.cells, found.numeric, found.unit, usual_mark)
        if found.type == "numbers" and found.numeric.any()
        else None
        for each, found in zip(columns, contents, strict=True)
    ]
    given_marks = [options.decimal_mark or each.notation.decimal_mark for each in columns]
    given_orders = [options.date_order or each.notation.date_order for each in columns]
    orders = [
        notation.date_order_evidence(each.cells, given) if found.type == "dates" else None
        for each, found, given in zip(columns, contents, given_orders, strict=True)
    ]
    answers = zip(
        notation.settle(marks, given_marks), notation.settle(orders, given_orders), strict=True
    )
    for at, (mark, order) in enumerate(answers):
        column = columns[at].noting(decimal_mark=mark.value, date_order=order.value)
        for answer, evidence in ((mark, marks[at]), (order, orders[at])):
            if answer.is_missing and evidence:
                doubt = evidence.refusal(column.cells, column.letter, column.rows)
                column = replace(column, doubt=doubt)
            elif answer.is_inferred:
                column = replace(column, inferred=answer.value)
        columns[at] = _with_values(column, contents[at], wanted.get(column.name))
        if must := wanted.get(column.name):
            _require(columns[at], must, is_saved=column.name in saved)
    return _with_blank_codes(columns, options.blank_codes, detect=not saved)


def _content(column: SourceColumn, wanted: str | None, is_saved: bool) -> Content:
    found = content_of(column.name, column.cells, wanted, not is_saved and wanted != "date")
    return found._replace(type="ticks") if column.notation.blank_is_no else found


def _with_values(column: SourceColumn, content: Content, wanted: str | None) -> SourceColumn:
    cells = column.cells
    column = replace(column, content=content.type)
    match content.type:
        case "ticks":
            values = ticked(column.name, cells).astype(float)
            return replace(column.noting(blank_is_no=True), values=values)
        case "checkboxes":
            true = cells.where(
                lambda text: text.strip().lower() == "true", cells.texts.kinds == FLAG
            )
            return replace(column, values=np.where(cells.kinds == FLAG, true, cells.figures()))
        case "times":
            return replace(column, values=date_columns.hours(cells))
        case "dates":
            order: DateOrder | None = column.notation.date_order
            is_birth = words.BIRTH.within(column.name)
            days, year, swapped = date_columns.days(
                cells, order, column.notation.first_year, is_birth
            )
            values = calendar.without_placeholders(days)
            return replace(column.noting(first_year=year), values=values, swapped=swapped)
        case "numbers":
            column = _with_numbers(column, content, is_required=wanted == "number")
            if wanted != "number" and not content.unit:
                found = date_columns.from_numbers(column.values, column.name, wanted == "date")
                if found is not None:
                    return replace(
                        column, content="dates", values=calendar.without_placeholders(found)
                    )
    return column


def _with_numbers(column: SourceColumn, content: Content, *, is_required: bool) -> SourceColumn:
    """A text in another unit than its column's is blank. One that only one mark can read has it."""
    cells, texts = column.cells, column.cells.texts
    unit, values = column.notation.unit or content.unit, cells.numbers
    if content.unit not in ("", unit) and is_required:
        cell = column.first_cell(
            cells.spread(texts.unit_codes == texts.units.index(content.unit), False)
        )
        raise RefusalError(
            "other_unit",
            f"{short(column.name)} is in {short(content.unit)}, as in {cell}, but the map was made "
            f"in {short(unit)}. Convert the column, or leave it out of the table.",
            options=["column_settings"],
        )
    if content.numeric.any():
        is_comma = column.notation.decimal_mark == "comma"
        first, other = (texts.second, texts.first) if is_comma else (texts.first, texts.second)
        suits = (
            content.numeric
            & np.array([each in ("", unit) for each in texts.units])[texts.unit_codes]
        )
        read = cells.spread(
            np.where(suits, np.where(np.isnan(first), other, first), np.nan), np.nan
        )
        values = np.where(cells.is_stored_date, np.nan, np.fmax(read, values))
    if (too_large := np.abs(values) > LARGEST).any():
        values = np.where(too_large, np.nan, values)
    return replace(column.noting(unit=unit) if unit else column, values=values)


def _require(column: SourceColumn, wanted: str, *, is_saved: bool) -> None:
    mistaken = column.kind != wanted and (wanted == "date" or is_saved)  # Dates may be numbers.
    lost = ~column.blank if mistaken else column.unreadable()
    if lost.sum() > _MOST_UNREADABLE * np.count_nonzero(column.cells.kinds >= WORD):
        raise RefusalError(
            f"not_a_{wanted}",
            f"Column {column.letter} must hold {wanted}s, but has something else, as in "
            f"{column.first_cell(lost)}. Correct it, or give it another role.",
            options=["column_settings"],
        )


def _with_blank_codes(
    columns: list[SourceColumn], given: list[float] | None, *, detect: bool
) -> list[SourceColumn]:
    numbers = [each for each in columns if each.content == "numbers"]
    if given is not None:
        found = [given] * len(numbers)
    elif detect:
        found = blank_codes.detect([each.values for each in numbers])
    else:
        return columns
    codes = dict(zip(numbers, found, strict=True))
    return [
        each.noting(blank_codes=codes[each])
        if codes.get(each) not in (None, each.notation.blank_codes)
        else each
        for each in columns
    ]
