"""Dates and times that are stored as text. A serial is a count of days since 1899-12-30."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from functools import lru_cache

import numpy as np

from som_sheets.tables.model import Floats, Indices
from som_sheets.tables.options import DateOrder
from som_sheets.tables.words import plain

_EPOCH = date(1899, 12, 30)
UNIX_EPOCH = 25_569
_MONTHS = (
    "january januar janvier enero janeiro gennaio januari",
    "february februar fevrier febrero fevereiro febbraio februari",
    "march marz mars marzo marco maart mrz mrt",
    "april avril abril aprile",
    "may mai mayo maio maggio mei",
    "june juni juin junio junho giugno",
    "july juli juillet julio julho luglio",
    "august aout agosto augustus",
    "september septembre septiembre setembro settembre",
    "october oktober octobre octubre outubro ottobre",
    "november novembre noviembre novembro",
    "december dezember decembre diciembre dezembro dicembre",
)
_CLOCK = r"(\d{1,3}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))? ?(?:([AaPp])\.?[Mm]\.?)?"
_TIME = re.compile(_CLOCK)
_SPELT_TIME = re.compile(
    r"(?:(\d{1,4}) ?h(?:rs?)? ?)?(\d\d?) ?m(?:ins?)?(?: ?(\d\d?) ?s(?:ecs?)?)?"
)
_TIME_AT_END = re.compile(rf"(?:,? |T){_CLOCK} ?(?:Z|[A-Z]{{3,4}})?(?: ?[-+]\d\d?:?(?:\d\d)?)?$")
_YEAR_FIRST = re.compile(r"(\d{4})(?:([-/.])(\d\d?)\2(\d\d?)|[-/](\d\d)|年(\d\d?)月(?:(\d\d?)日)?)")
_ISO = re.compile(r"(?:19|20)\d\d-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d)?)?", re.ASCII)
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)")
_SHORT_PARTS = re.compile(r"(\d\d)[-/.](\d\d)[-/.](\d\d)(?!\d)")
_NAMED = re.compile(
    r"(?:[a-z]+\.?, )?(?:(\d\d?)(?:st|nd|rd|th|er|\.)?[- /](?:de )?)?([a-z]{3,10})\.?[- /]"
    r"(?:(\d\d?)(?:st|nd|rd|th)?,? )?(?:de )?(\d{4}|\d\d)"
)


def may_show_a_date(text: str) -> bool:
    """Whether a date format of some locale could have produced the text."""
    groups = re.findall(r"\d+", text) if len(text) < 60 else []
    years = [group for group in groups if len(group) in (4, 6, 8) and 18 <= int(group[:2]) <= 21]
    if any(len(group) > 3 and group not in years for group in groups):
        return False
    if len(groups) == 1:  # a month by name, or digits run together
        is_short = len(groups[0]) <= 2 and re.search(r"[^\W\d]{3}|[月월]", text) is not None
        return is_short or (bool(years) and text != years[0][:4])
    if len(groups) == 2 and not years and ":" not in text:  # a day and a month, not 12.75
        return all(0 < int(group) <= 31 for group in groups) or not re.search(r"\d[.,]\d", text)
    return bool(groups)


def hours(text: str) -> float:
    """Of a time without a date; NaN for anything else."""
    if spelt := _SPELT_TIME.fullmatch(text.strip()):
        return sum(int(part or 0) / 60**at for at, part in enumerate(spelt.groups()))
    match = _TIME.fullmatch(text.strip())
    return _hours(match) if match else math.nan


def all_hours(texts: Sequence[str]) -> Floats:
    """A stopwatch shows 45:10 and then 1:02:30, so its two parts are minutes and seconds."""
    found = np.array(list(map(hours, texts)))
    is_short = np.array([text.count(":") == 1 for text in texts], bool)
    short, long = found[is_short], found[~is_short & ~np.isnan(found)]
    if len(long) and long.max() < 24 and (short >= 24).any() and not (short >= 60).any():
        found[is_short] /= 60
    return found


def _hours(match: re.Match[str]) -> float:
    hour, minute, second, half = match.groups()
    whole = int(hour) % 12 + 12 * (half in "Pp") if half else int(hour)
    return whole + int(minute) / 60 + float(second or 0) / 3600


def serials(text: str) -> tuple[float, float]:
    """Read with the day first, and with the month first. NaN where it is no date that way."""
    text, fraction = text.strip(), 0.0
    if ":" in text and (time := _TIME_AT_END.search(text)):
        text, fraction = text[: time.start()], _hours(time) / 24
    day_first, month_first = _days(text) if len(text) < 40 else (math.nan, math.nan)
    return day_first + fraction, month_first + fraction


@lru_cache(maxsize=8192)
def _days(text: str) -> tuple[float, float]:
    serial = math.nan
    if match := _YEAR_FIRST.fullmatch(text):
        year, _, *rest = match.groups()
        month, day, *_ = *filter(None, rest), "1"
        serial = _serial(year, int(month), int(day))
    elif match := _YEAR_LAST.fullmatch(text):
        first, mark, second, year = match.groups()
        if mark != ".":
            return _serial(year, int(second), int(first)), _serial(year, int(first), int(second))
        if len(year) == 4 or len(text) == 8:  # 1.2.10 is a version.
            serial = _serial(year, int(second), int(first))
    elif match := _NAMED.fullmatch(plain(text)):
        before, name, after, year = match.groups()
        months = [at for at, names in enumerate(_MONTHS, 1) if f" {name}" in f" {names}"]
        is_whole = before or after or len(year) == 4 or "-" in text  # "May 20" lacks a part.
        if len(months) == 1 and is_whole:
            serial = _serial(year, months[0], int(before or after or 1))
    return serial, serial


def _serial(year: str, month: int, day: int) -> float:
    number = int(year) + (0 if len(year) == 4 else 2000 if int(year) < 30 else 1900)
    try:
        return (date(number, month, day) - _EPOCH).days if 1700 < number < 2200 else math.nan
    except ValueError:
        return math.nan


def _year_first(text: str) -> float:
    """Reads 24-01-31 as 2024-01-31. NaN for a date of any other form."""
    if not (match := _SHORT_PARTS.match(text := text.strip())):
        return math.nan
    year, month, day = match.groups()
    return serials(f"{day}/{month}/{year}{text[match.end() :]}")[0]


def _all_serials(texts: Sequence[str]) -> Floats:
    """(n_texts, 2). Timestamps are all distinct, so the usual form goes to NumPy in one call."""
    if all(map(_ISO.fullmatch, texts)):
        with suppress(ValueError):  # such as the 30th of February
            seconds = np.array(texts, "datetime64[s]").astype(np.int64)
            days = seconds // 86_400 + UNIX_EPOCH + seconds % 86_400 / 86_400
            return np.column_stack([days, days])
    return np.array(list(map(serials, texts)), dtype=float).reshape(-1, 2)


class TextDates:
    """The distinct texts of one column."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts
        self._day_first, self._month_first = _all_serials(texts).T
        self.doubtful = np.abs(self._day_first - self._month_first) > 0

    def values(self, order: DateOrder | None) -> Floats:
        if order == "year_first" and self.fit_year_first():
            return np.array(list(map(_year_first, self._texts)))
        days: Floats = self._month_first if order == "month_first" else self._day_first
        return days

    def fit_year_first(self) -> bool:
        return bool(np.isnan(list(map(_year_first, self._texts[:500]))).mean() < 0.1)

    def proven_order(self) -> DateOrder | None:
        """The one order under which every date is valid."""
        day, month = np.isnan(self._day_first), np.isnan(self._month_first)
        for_day, for_month = np.count_nonzero(month & ~day), np.count_nonzero(day & ~month)
        if for_day > 20 * for_month:
            return "day_first"
        return "month_first" if for_month > 20 * for_day else None


def may_start_with_year(texts: Sequence[str]) -> bool:
    """As 24-01-05 and 24-01-31 may, where the last part changes far more than the first."""
    found = [_SHORT_PARTS.match(text) for text in texts[:500]]
    parts = [match.groups() for match in found if match]
    if len(parts) < len(found) or any(math.isnan(_serial(y, int(m), int(d))) for y, m, d in parts):
        return False
    return len({last for *_, last in parts}) > 2 * len({first for first, *_ in parts})


def calendar(days: Floats) -> dict[str, Indices]:
    """The parts of each serial. None may be NaN."""
    whole = (np.floor(days) - UNIX_EPOCH).astype("datetime64[D]")
    months = whole.astype("datetime64[M]")
    count = months.astype(np.intp)
    return {
        "year": count // 12 + 1970,
        "month": count % 12 + 1,
        "quarter": count % 12 // 3 + 1,
        "day": (whole - months).astype(np.intp) + 1,
        "weekday": (whole.astype(np.intp) + 3) % 7 + 1,
    }


def from_digits(numbers: Floats) -> Floats | None:
    """The serials of numbers such as 20250131, if all are such."""
    known = numbers[~np.isnan(numbers)]
    if not len(known) or known.min() < 19_000_101 or known.max() > 21_001_231:
        return None
    distinct = np.unique(known)
    if len(distinct) > 75_000 or (distinct != np.floor(distinct)).any():
        return None
    days = [_serial(str(n // 10_000), n // 100 % 100, n % 100) for n in map(int, distinct)]
    return None if np.isnan(days).any() else np.interp(numbers, distinct, days) + 0 * numbers


def without_placeholders(days: Floats) -> Floats:
    """Programs write the day from which they count, in 1900 or 1970, for a missing date."""
    is_origin = np.isin(days, (0, 1, 2, UNIX_EPOCH))
    if is_origin.any() and (others := days[~is_origin & ~np.isnan(days)]).size:
        gap = others.min() - days[is_origin].max()
        if gap > max(3650, np.ptp(others) / 4):
            return np.where(is_origin, np.nan, days)
    return days


def date_text(serial: float) -> str:
    return str(np.datetime64(math.floor(serial) - UNIX_EPOCH, "D"))
