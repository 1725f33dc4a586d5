"""One column's cells as arrays. Work on text is done once for each distinct text."""

import math
from array import array
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cached_property
from itertools import repeat
from numbers import Integral, Real
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from som_sheets.tables.arrays import Flags, Floats, Indices, Value
from som_sheets.tables.values.calendar import EPOCH
from som_sheets.tables.values.forms import AMOUNT, DATE, EMPTY, NUMBER, TIME, Kinds, Style
from som_sheets.tables.values.texts import Texts, distinct
from som_sheets.text import number_text

EXACT_INTEGERS = 2**53
_HEAD = 50  # rows that may hold titles and headers above a column of numbers


@dataclass(frozen=True, eq=False, repr=False)
class Cells(Sequence[Value]):
    """As a sequence, it gives the cells as they are in the source, so "007" stays "007"."""

    numbers: Floats  # NaN where no number is stored
    codes: Indices  # into `texts`, or -1; a checkbox reads TRUE or FALSE
    texts: Texts  # Parts of a column share them, so no cell may hold some.
    serials: Floats | None = None  # of stored dates and times, whose text is what they show

    @classmethod
    def of(cls, stored: Sequence[Value]) -> "Cells":
        numbers, codes = np.full(len(stored), np.nan), np.full(len(stored), -1, np.intp)
        if (below := _only_numbers(stored[_HEAD:])) is not None:
            numbers[_HEAD:], stored = below, stored[:_HEAD]
        rows, strings, types = np.arange(len(stored)), stored, set(map(type, stored))
        if types != {str}:
            is_text = np.fromiter(map(isinstance, stored, repeat((str, bool))), bool)
            objects = np.fromiter(stored, object, len(stored))
            numbers[rows[~is_text]] = objects[~is_text]
            rows, strings = rows[is_text], objects[is_text].tolist()
        if bool in types:
            strings = [str(each).upper() if type(each) is bool else each for each in strings]
        found, places = distinct(strings)
        texts = Texts.parse(found)  # type: ignore[arg-type]
        codes[rows] = np.where(texts.kinds[places] == EMPTY, -1, places)
        return cls(numbers, codes, texts)

    @classmethod
    def of_objects(cls, objects: Sequence[Any]) -> "Cells":
        """From any Python values: None, dates, decimals and so on."""
        if set(map(type, objects)) <= {str, type(None)}:
            return cls.of([each or "" for each in objects])
        serials, stored = np.full(len(objects), np.nan), list(objects)
        for row, item in enumerate(objects):
            if isinstance(item, date | time | timedelta):
                stored[row], serials[row] = _moment(item)
            elif type(item) is not str and not (type(item) is float and math.isfinite(item)):
                stored[row] = _plain(item)
        return cls.of(stored).with_serials(serials)

    def padded(self, length: int) -> "Cells":
        """With empty cells added."""
        if not (more := length - len(self)):
            return self
        codes = np.pad(self.codes, (0, more), constant_values=-1)
        return Cells(np.pad(self.numbers, (0, more), constant_values=np.nan), codes, self.texts)

    def with_numbers(self, numbers: Floats) -> "Cells":
        """These take the place of texts, wherever they are not NaN."""
        is_new = ~np.isnan(numbers)
        codes = np.where(is_new, -1, self.codes)
        return replace(self, numbers=np.where(is_new, numbers, self.numbers), codes=codes)

    def with_serials(self, serials: Floats) -> "Cells":
        serials = np.where(self.codes >= 0, serials, np.nan)
        return self if np.isnan(serials).all() else replace(self, serials=serials)

    def take(self, rows: Indices | slice) -> "Cells":
        serials = None if self.serials is None else self.serials[rows]
        return Cells(self.numbers[rows], self.codes[rows], self.texts, serials)

    def split(self, parts: int) -> Iterator["Cells"]:
        """Stretches of equal length, each with only its own texts."""
        stretches = self.numbers.reshape(parts, -1), self.codes.reshape(parts, -1)
        for numbers, codes in zip(*stretches, strict=True):
            used = np.unique(codes[codes >= 0])
            own = np.where(codes < 0, -1, used.searchsorted(codes))
            yield Cells(numbers, own, self.texts.take(used))

    def filled_from(self, copies: Sequence[tuple[slice, "Cells"]]) -> "Cells":
        """Each stretch of rows gets the value that its source has in the first of them."""
        stored = list(self)
        serials = np.full(len(self), np.nan) if self.serials is None else self.serials.copy()
        for rows, source in copies:
            stored[rows] = [source[rows.start]] * len(stored[rows])
            serials[rows] = np.nan if source.serials is None else source.serials[rows.start]
        return Cells.of(stored).with_serials(serials)

    def spread(self, per_text: NDArray[Any], otherwise: object) -> NDArray[Any]:
        """For each cell, its text's entry."""
        return np.concatenate([per_text, np.array([otherwise], per_text.dtype)])[self.codes]

    @cached_property
    def is_stored_date(self) -> Flags:
        return np.zeros(len(self), bool) if self.serials is None else ~np.isnan(self.serials)

    @cached_property
    def kinds(self) -> Kinds:
        kinds = self.spread(self.texts.kinds, EMPTY)
        kinds[~np.isnan(self.numbers)] = NUMBER
        if self.serials is not None:
            kinds[self.is_stored_date & (kinds != TIME)] = DATE
        return kinds

    @cached_property
    def counts(self) -> Indices:
        """How many cells hold each text, other than as the look of a stored date."""
        codes = self.codes[(self.codes >= 0) & ~self.is_stored_date]
        return np.bincount(codes, minlength=len(self.texts))

    def of_kind(self, kind: int) -> Flags:
        """For each text, whether it has that kind and some cell holds it."""
        return np.asarray((self.texts.kinds == kind) & (self.counts > 0))

    def of_style(self, styles: Style) -> Flags:
        """For each text, whether it has one of those styles and some cell holds it."""
        return np.asarray(np.logical_and(self.texts.styles & int(styles), self.counts))

    def figures(self) -> Floats:
        """Each cell's number, before its column is settled: under the mark that reads more."""
        texts, is_number = self.texts, self.of_kind(NUMBER) | self.of_kind(AMOUNT)
        if not is_number.any():
            return self.numbers
        point, comma = (np.isnan(each[is_number]).sum() for each in (texts.first, texts.second))
        read = np.where(is_number, texts.numbers(prefer_comma=comma < point), np.nan)
        return np.where(self.codes < 0, self.numbers, self.spread(read, np.nan))

    def used(self, among: Flags | bool = True) -> tuple[Indices, list[str]]:
        """The codes and strings of the texts that some cell holds."""
        is_used = np.zeros(len(self.texts) + 1, bool)
        is_used[self.codes] = True
        codes = np.flatnonzero(is_used[:-1] & among)
        return codes, self.texts.strings[codes].tolist()

    def where(self, test: Callable[[str], object], among: Flags | bool = True) -> Flags:
        """The cells whose text passes the test."""
        codes, strings = self.used(among)
        passed = np.zeros(len(self.texts), bool)
        passed[codes] = list(map(bool, map(test, strings)))
        return self.spread(passed, False)

    def text(self, row: int) -> str:
        if (code := self.codes[row]) >= 0:
            return str(self.texts.strings[code])
        return "" if math.isnan(self.numbers[row]) else number_text(self.numbers[row])

    def __len__(self) -> int:
        return len(self.codes)

    def __iter__(self) -> Iterator[Value]:
        if len(self.texts) > len(self):  # A stretch of a long column costs only its own length.
            cells = np.where(self.codes < 0, "", self.texts.strings[self.codes]).astype(object)
        else:
            cells = self.spread(self.texts.strings.astype(object), "")
        whole = (self.numbers == np.floor(self.numbers)) & (np.abs(self.numbers) < EXACT_INTEGERS)
        other = ~whole & ~np.isnan(self.numbers)
        cells[whole], cells[other] = self.numbers[whole].astype(np.int64), self.numbers[other]
        values: list[Value] = cells.tolist()
        return iter(values)

    @overload
    def __getitem__(self, at: int) -> Value: ...
    @overload
    def __getitem__(self, at: slice) -> list[Value]: ...
    def __getitem__(self, at: int | slice) -> Value | list[Value]:
        if isinstance(at, slice):
            return list(self.take(at))
        if math.isnan(number := float(self.numbers[at])):
            return self.text(at)
        return int(number) if number.is_integer() and abs(number) < EXACT_INTEGERS else number


def _only_numbers(stored: Sequence[Any]) -> Floats | None:
    try:
        numbers = np.frombuffer(array("d", stored))
    except TypeError:
        return None
    has_checkboxes = ((numbers == 0) | (numbers == 1)).any() and bool in map(type, stored)
    return None if has_checkboxes else numbers


def _moment(item: date | time | timedelta) -> tuple[str, float]:
    """What it shows, and its serial."""
    if isinstance(item, time):
        item = datetime.combine(EPOCH, item, None) - EPOCH
    if isinstance(item, timedelta):
        minutes, seconds = divmod(round(abs(item.total_seconds())), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}", item / timedelta(days=1)
    days = item.toordinal() - EPOCH.toordinal()
    if not isinstance(item, datetime):
        return item.isoformat(), days
    seconds_of_day = item.hour * 3600 + item.minute * 60 + item.second + item.microsecond / 1e6
    length = None if item.tzinfo else 19 if seconds_of_day else 10  # The text keeps the zone.
    return item.isoformat(" ", "seconds")[:length], days + seconds_of_day / 86_400


def _plain(item: object) -> Value:
    if isinstance(item, bool | np.bool_):
        return bool(item)
    if isinstance(item, Integral):  # A long id keeps its digits as text.
        return int(item) if abs(int(item)) < EXACT_INTEGERS else str(item)
    if isinstance(item, Real | Decimal):
        return float(item) if math.isfinite(item) else "" if math.isnan(item) else "Infinity"
    return "" if item is None else str(item)
