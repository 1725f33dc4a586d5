"""The source's columns, with the value of every cell."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from som_sheets.errors import RefusalError
from som_sheets.tables.arrays import Flags, Floats, Indices
from som_sheets.tables.options import DecimalMark, TableOptions
from som_sheets.tables.ranges import letter
from som_sheets.tables.recipe import Notation
from som_sheets.tables.values import blank_codes, date_columns, notation, spellings
from som_sheets.tables.values.cells import Cells
from som_sheets.tables.values.content import Content, ContentType, content_of, real_words, ticked
from som_sheets.tables.values.forms import BLANK, ERROR, FLAG, WORD, Style
from som_sheets.tables.values.notation import Evidence
from som_sheets.tables.values.numbers import LARGEST, in_unit
from som_sheets.tables.values.zones import on_one_clock
from som_sheets.text import short

Kind = Literal["number", "date", "text"]
_OPTIONS = "decimal_mark", "date_order", "blank_codes"  # that are part of a notation
_PLAIN = Notation()
_MOST_BEYOND = 3  # times the largest percentage
_MOST_UNREADABLE = 0.75  # of a column that must hold numbers or dates


@dataclass(frozen=True, eq=False)
class SourceColumn:
    name: str
    place: int  # among the source's columns
    cells: Cells
    rows: Indices  # the source's own numbers
    is_unnamed: bool = False
    notation: Notation = _PLAIN
    content: ContentType = "text"
    values: Floats = field(default_factory=lambda: np.empty(0))  # NaN for a blank; none for text
    doubt: RefusalError | None = None  # stands only if the values are used
    inferred: str | None = None  # a decimal mark or date order that its own cells do not prove
    swapped: int = 0  # dates whose day and month a spreadsheet had exchanged
    has_other_zones: bool = False  # Some times were converted to its notation's zone.

    @property
    def letter(self) -> str:
        return letter(self.place)

    @property
    def kind(self) -> Kind:
        return "text" if self.content == "text" else "date" if self.content == "dates" else "number"

    def first_cell(self, chosen: Flags) -> str:
        return f"{self.letter}{self.rows[chosen.argmax()]}"

    def first_with(self, texts: Flags) -> str:
        """The first cell that holds one of those texts."""
        return self.first_cell(self.cells.spread(texts, False) & ~self.cells.is_stored_date)

    def noting(self, **changes: Any) -> "SourceColumn":
        return replace(self, notation=self.notation.model_copy(update=changes))

    @cached_property
    def blank(self) -> Flags:
        """Empty cells, errors and the spellings of blank."""
        blank = self.cells.kinds <= ERROR
        if meant := self.notation.real_words:
            is_spelt = self.cells.of_kind(BLANK)
            blank &= ~self.cells.where(lambda text: text.strip() in meant, is_spelt)
        return blank

    @cached_property
    def spellings(self) -> spellings.Spellings:
        return spellings.of_cells(self.cells, self.blank, self.notation.keeps_case)

    @property
    def keys(self) -> Indices:
        """A number for each distinct id, in order of appearance; -1 for a blank."""
        return self.spellings.keys

    def unreadable(self) -> Flags:
        """Cells that hold something else where a number or a date belongs."""
        no_number = self.cells.spread(self.cells.of_style(Style.NO_NUMBER), False)
        return np.asarray(np.isnan(self.values) & ~self.blank & ~no_number)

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
    outcome: str | None = None,
) -> list[SourceColumn]:
    """By name: `wanted` are the columns that must hold a "number" or a "date"."""
    contents = [
        _content(each, wanted.get(each.name), saved.get(each.name), each.name == outcome)
        for each in columns
    ]
    columns = [_noted(each, saved.get(each.name), options) for each in columns]
    evidence = [_evidence(*pair, usual_mark) for pair in zip(columns, contents, strict=True)]
    proven = {each.proven for each in evidence if each}
    customs = {each.custom for each in evidence if each}
    read = []
    for column, content, found in zip(columns, contents, evidence, strict=True):
        column = _settled(column, found, found.inferred(proven, customs)) if found else column
        read.append(_with_values(column, content, wanted.get(column.name)))
        if column.name in wanted and column.name != outcome:  # New rows may not know theirs yet.
            _require(read[-1], wanted[column.name], is_saved=column.name in saved)
    if saved or options.blank_codes is not None:
        return read
    numbers = [each for each in read if each.content == "numbers"]
    codes = dict(zip(numbers, blank_codes.detect([each.values for each in numbers]), strict=True))
    return [each.noting(blank_codes=codes[each]) if codes.get(each) else each for each in read]


def _content(
    column: SourceColumn, wanted: str | None, saved: Notation | None, is_outcome: bool
) -> Content:
    may_be_ticks = not saved and wanted != "date"
    found = content_of(column.name, column.cells, wanted, may_be_ticks, is_outcome)
    return found._replace(type="ticks") if saved and saved.blank_is_no else found


def _noted(column: SourceColumn, saved: Notation | None, given: TableOptions) -> SourceColumn:
    """With the notation that is known beforehand. The options overrule what was saved."""
    changes = {name: it for name in _OPTIONS if (it := getattr(given, name)) is not None}
    if saved:
        column = replace(column, notation=saved)
    elif meant := real_words(column.cells):
        changes["real_words"] = meant
    return column.noting(**changes) if changes else column


def _evidence(column: SourceColumn, content: Content, usual: DecimalMark | None) -> Evidence | None:
    if content.type == "numbers" and content.numeric.any():
        return notation.decimal_mark_evidence(column.cells, content.numeric, content.unit, usual)
    if content.type == "dates":
        return notation.date_order_evidence(column.cells, column.notation.date_order)
    return None


def _settled(column: SourceColumn, evidence: Evidence, inferred: str | None) -> SourceColumn:
    """With its decimal mark or date order: by its own cells, as given, or as inferred."""
    if proven := evidence.proven:
        return column.noting(**{evidence.option: proven})
    given = getattr(column.notation, evidence.option)
    if given in evidence.possible or not evidence.doubtful.any():
        return column
    doubt = None if inferred else evidence.refusal(column.first_with)
    return replace(column.noting(**{evidence.option: inferred}), inferred=inferred, doubt=doubt)


def _with_values(column: SourceColumn, content: Content, wanted: str | None) -> SourceColumn:
    cells, found, values = column.cells, content.type, column.values
    if found == "ticks":
        column, values = column.noting(blank_is_no=True), ticked(column.name, cells).astype(float)
    elif found == "checkboxes":
        is_true = cells.where(lambda text: text.strip().lower() == "true", cells.of_kind(FLAG))
        values = np.where(cells.kinds == FLAG, is_true, cells.figures())
    elif found == "times":
        values = date_columns.hours(cells)
    elif found == "dates":
        values, year, swapped = date_columns.days(cells, column.name, column.notation)
        column = replace(column.noting(first_year=year), swapped=swapped)
        values, written, is_moved = on_one_clock(cells, values, column.notation)
        column = replace(column, notation=written, has_other_zones=is_moved)
    elif found == "numbers":
        column = _with_unit(column, content, is_required=wanted == "number")
        if cells.of_style(Style.POINTS_DOWN).any():
            column = column.noting(has_arrows=True)
        values = _numbers(cells, content.numeric, column.notation)
        if wanted != "number" and not content.unit:
            days = date_columns.from_numbers(values, column.name, must=wanted == "date")
            found, values = (found, values) if days is None else ("dates", days)
    if found != "numbers" and column.notation.blank_codes:  # A flag's 0 is no code.
        column = column.noting(blank_codes=[])
    values = date_columns.without_placeholders(values) if found == "dates" else values
    return replace(column, content=found, values=values)


def _with_unit(column: SourceColumn, content: Content, *, is_required: bool) -> SourceColumn:
    saved, texts = column.notation.unit, column.cells.texts
    if saved and content.unit not in ("", saved) and is_required:
        cell = column.first_with(texts.unit_codes == texts.units.index(content.unit))
        raise RefusalError(
            "other_unit",
            f"{short(column.name)} is in {short(content.unit)}, as in {cell}, but the map was made "
            f"in {short(saved)}. Convert the column, or leave it out of the table.",
            options=["column_settings"],
        )
    return column.noting(unit=content.unit) if content.unit and not saved else column


def _numbers(cells: Cells, numeric: Flags, written: Notation) -> Floats:
    """A text in another unit than its column's is converted, or else blank."""
    texts, values = cells.texts, cells.numbers
    if numeric.any():
        sizes = np.array([in_unit(unit, written.unit) for unit in texts.units])[texts.unit_codes]
        read = texts.numbers(prefer_comma=written.decimal_mark == "comma") * sizes
        if written.has_arrows:
            read = np.where(cells.of_style(Style.POINTS_UP), np.abs(read), read)
        values = np.fmax(values, cells.spread(np.where(numeric, read, np.nan), np.nan))
        if written.unit == "%":
            values = np.where(_lacks_its_percent(cells, values), values / 100, values)
    is_lost = cells.is_stored_date | (np.abs(values) > LARGEST)
    return np.where(is_lost, np.nan, values) if is_lost.any() else values


def _lacks_its_percent(cells: Cells, values: Floats) -> Flags:
    """45 among 30% and 60% is 45%, but 1.2 among 90% and 110% is 120%."""
    is_bare = cells.spread(cells.texts.unit_codes == 0, True)
    largest = np.fmax.reduce(np.abs(values[~is_bare]), initial=0)
    return np.asarray(is_bare & (np.abs(values) > max(1, _MOST_BEYOND * largest)))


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
