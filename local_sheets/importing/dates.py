"""Dates and times of day, as serial numbers. A time zone is dropped: the clock time is kept."""

import re
from collections.abc import Callable
from datetime import date
from functools import cache, lru_cache
from typing import NamedTuple

from local_sheets.cells import NumberFormat, Value
from local_sheets.importing.column import PLAIN_MARKS, Column, Reader, Reading
from local_sheets.importing.doubts import Evidence, Question
from worksheets.cells import EPOCH

DATE_ORDER = Question(
    "ambiguous_date",
    "--date-order",
    "is a date that can be read in more than one order",
    {"dmy": "the day first", "mdy": "the month first", "ymd": "the year first"},
    "Add --date-order day_first, month_first or year_first, or write dates like 2024-01-31.",
)

_MONTH_NAMES = (
    "january januar janvier enero gennaio janeiro januari jänner",
    "february februar février febrero febbraio fevereiro februari",
    "march märz mars marzo março maart mrz mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
)
_MONTHS = {
    name[:length]: month
    for month, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, None)
    if name[:length] != "jui"  # June or July
}
_DAY = r"(?P<d>\d\d?)(?:st|nd|rd|th|er)?"
_MONTH = r"(?P<m>[^\W\d_]{3,10})\.?"
_YEAR = r"(?P<y>\d{4}|\d\d)"
_CLOCK = (
    r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d+)?))?"
    r"(?: ?(?P<half>[ap])\.?m\.?)?"
)
_ZONE = r"(?: ?(?:Z|(?:GMT|UTC)?[-+]\d\d?(?::?\d\d)?|UTC|[A-Z]{1,3}T))?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_DATES = [
    re.compile(rf"{_WEEKDAY}(?P<date>{day})(?:(?:T|,? +| at ){_CLOCK}{_ZONE})?", re.IGNORECASE)
    for day in (
        r"(?P<y>\d{4})(?P<mark>[-/.]) ?(?P<m>\d\d?)(?P=mark) ?(?P<d>\d\d?)\.?",
        r"(?P<y>\d{4}) ?[年년] ?(?P<m>\d\d?) ?[月월] ?(?P<d>\d\d?) ?[日일]",
        rf"(?P<first>\d\d?)(?P<mark>[-/.]) ?(?P<middle>\d\d?)(?P=mark) ?{_YEAR}",
        rf"{_DAY}(?:[-/]|\.? ?| de | of ){_MONTH}(?:[-/]|,? ?| de ){_YEAR}",
        rf"{_MONTH}[-/ ]{_DAY}(?:[-/]|,? |,){_YEAR}",
        rf"(?P<y>\d{{4}})[-/ ]{_MONTH}[-/ ]{_DAY}",
    )
]
_TIME = re.compile(rf"(?P<date>){_CLOCK}", re.IGNORECASE)
_MAYBE = re.compile(r"\d\D{1,14}\d")
_LAST_SHORT_YEAR = 29  # as in spreadsheets: 29 is 2029 and 30 is 1930
_SECONDS_A_DAY = 86_400


class Form(NamedTuple):
    """Where the parts of a date lie in the texts of one shape."""

    parts: dict[str, slice]
    afternoon: bool | None  # None on a 24-hour clock
    dotted: bool

    @property
    def short_year(self) -> bool:
        return "y" in self.parts and self.parts["y"].stop - self.parts["y"].start == 2

    @property
    def format(self) -> NumberFormat:
        kinds = [kind for kind, part in (("DATE", "y"), ("TIME", "hour")) if part in self.parts]
        return NumberFormat("_".join(kinds))


@lru_cache(maxsize=4096)
def _form(shape: str) -> Form | None:
    plain = shape.translate(PLAIN_MARKS)
    for pattern in (*_DATES, _TIME):
        if match := pattern.fullmatch(plain):
            found = match.groupdict()
            month, half = found.get("m"), found["half"]
            if month and not month.isdigit() and month.lower() not in _MONTHS:
                continue
            parts = {name: slice(*match.span(name)) for name in found if found[name] is not None}
            return Form(parts, half.lower() == "p" if half else None, found.get("mark") == ".")
    return None


def _day(text: str, form: Form, order: str) -> int | None:
    """The serial number of the day; None if there is no such day."""
    parts = form.parts
    if "y" not in parts:
        return 0
    if "first" in parts:
        if order == "ymd" and not form.short_year:
            return None
        parts = dict(zip(order, (parts["first"], parts["middle"], parts["y"]), strict=True))
    year, month = int(text[parts["y"]]), text[parts["m"]]
    if form.short_year:
        year += 2000 if year <= _LAST_SHORT_YEAR else 1900
    try:
        day = date(year, _MONTHS.get(month.lower()) or int(month), int(text[parts["d"]]))
    except ValueError:
        return None
    return day.toordinal() - EPOCH.toordinal()


def _seconds(text: str, form: Form) -> float | None:
    parts = form.parts
    hour, minute = int(text[parts["hour"]]), int(text[parts["minute"]])
    second = float(text[parts["second"]].replace(",", ".")) if "second" in parts else 0
    if hour > (23 if form.afternoon is None else 12) or minute > 59 or second >= 60:
        return None
    if form.afternoon is not None:
        hour = hour % 12 + 12 * form.afternoon
    return hour * 3600 + minute * 60 + second


def _reader(form: Form, order: str) -> Reader:
    """A date that exists in only one order is read that way, whatever the column's order."""
    end = form.parts["date"].stop

    @cache
    def day_of(text: str) -> int | None:
        days = (_day(text, form, each) for each in (order, "dmy", "mdy"))
        return next((day for day in days if day is not None), None)

    def read(text: str) -> Value:
        day, seconds = day_of(text[:end]), _seconds(text, form) if "hour" in form.parts else 0
        if day is None or seconds is None:
            return text
        return (day * _SECONDS_A_DAY + seconds) / _SECONDS_A_DAY if seconds else day

    return read


class Dates:
    """The cells of a column that are dates or times."""

    def __init__(self, column: Column, option: str | None) -> None:
        self.column = column
        self.forms = {
            shape: form
            for shape in filter(_MAYBE.search, column.shape_counts)
            if (form := _form(shape))
        }
        self.evidence = Evidence(column)
        self._is_dates = False
        self._drop_durations()
        self._weigh(option)

    def _select(self, test: Callable[[Form], bool]) -> list[tuple[str, Form]]:
        forms = {shape: form for shape, form in self.forms.items() if test(form)}
        return [(text, forms[shape]) for text, shape in self.column.shaped(forms).items()]

    def _drop(self, test: Callable[[Form], bool]) -> None:
        self.forms = {shape: form for shape, form in self.forms.items() if not test(form)}

    def _drop_durations(self) -> None:
        """Beside 45:10, 12:30 is no time of day."""
        times = self._select(lambda form: "y" not in form.parts)
        if any(_seconds(text, form) is None for text, form in times):
            self._drop(lambda form: "y" not in form.parts)

    def _weigh(self, option: str | None) -> None:
        found = self._select(lambda form: "first" in form.parts)
        distinct = {text[form.parts["date"]]: (text, form) for text, form in reversed(found)}
        days = {
            text: {order: _day(text, form, order) for order in DATE_ORDER.answers}
            for text, form in reversed(distinct.values())
        }
        if not days:
            return
        column, evidence = self.column, self.evidence
        is_dates = self._is_dates = column.is_mostly(dict(found))
        if all(form.short_year for _, form in found) and not (is_dates and _are_dates(days)):
            self._drop(lambda form: "first" in form.parts)
            return
        orders = _possible_orders(days, option)
        evidence.impossible = None if "ymd" in orders else "ymd"
        for text, readings in days.items():
            fits = {order: day for order in orders if (day := readings[order]) is not None}
            if len(fits) == 1:
                evidence.proofs.setdefault(next(iter(fits)), text)
            elif len(set(fits.values())) > 1 and is_dates:
                evidence.doubtful = evidence.doubtful or text
        if "ymd" in orders and evidence.doubtful and len(evidence.proofs) > 1:
            evidence.proofs.clear()
        if "ymd" not in orders and all(form.dotted for _, form in found):
            evidence.custom = "dmy"

    @property
    def has_short_years(self) -> bool:
        return any(form.short_year for form in self.forms.values())

    def add_to(self, reading: Reading, order: str | None) -> None:
        for shape, form in self.forms.items():
            if order or "first" not in form.parts or self._is_dates:
                reading.readers[shape] = _reader(form, order or "dmy")
                reading.formats[shape] = form.format


_Days = dict[str, dict[str, int | None]]  # each text's day under each order


def _are_dates(days: _Days) -> bool:
    """Part numbers and versions such as 1.0.12 or 40-77-12 often make no date in any order."""
    real = sum(any(day is not None for day in readings.values()) for readings in days.values())
    versions = all(re.fullmatch(r"\d\.\d\d?\.\d\d", text) for text in days)
    return real >= 0.9 * len(days) and not versions


def _possible_orders(days: _Days, option: str | None) -> list[str]:
    """A short year may come first, if that fits every date and draws them closer together."""
    spans = {}
    for order in DATE_ORDER.answers:
        found = [day for readings in days.values() if (day := readings[order]) is not None]
        if len(found) == len(days):
            spans[order] = max(found) - min(found)
    year_first = spans.pop("ymd", None)
    if year_first is not None and option == "ymd":
        return ["ymd"]
    if year_first is not None and all(3 * year_first < span for span in spans.values()):
        return ["dmy", "mdy", "ymd"]
    return ["dmy", "mdy"]
