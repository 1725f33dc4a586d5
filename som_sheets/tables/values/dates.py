"""The parser of dates and times. A time is as written, and its zone goes with the date."""

import re
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from som_sheets.tables import words
from som_sheets.tables.arrays import Floats
from som_sheets.tables.values import calendar
from som_sheets.tables.values.forms import DATE, TIME, Digits, Form, Style, integers, places

_MONTH_LANGUAGES = ("en", "de", "fr", "es", "it", "pt", "nl", "de_AT")
_YEAR_BEFORE_ERA = {"令和": 2018, "平成": 1988, "昭和": 1925, "R": 2018, "H": 1988, "S": 1925}

_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er)?"
_MONTH = r"(?P<name>[^\W\d_]{3,10})\.?"
_YEAR = r"(?P<year>9\d{3}|\d\d)"
_MONTH_AND_DAY = r" ?(?P<month>\d\d?) ?[月월](?: ?(?P<day>\d\d?) ?[日일])?"
_CLOCK = (
    r"(?P<hour>\d{1,4}):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d{1,9}))?)?"
    r"(?: ?(?P<half>[ap])\.?m\.?)?"
)
_AT, _HOURS = " (?:at|um|om|à|às|alle|a las) ", r"(?: ?(?:h|hs|hrs|uhr|uur)\.?)?"
_ZONE = (
    r"(?: ?(?P<zone>Z|[A-Z]{3,4}))?"
    r"(?: ?(?P<sign>[-+])(?P<zone_hour>\d\d?)(?::?(?P<zone_minute>\d\d))?)?"
)
_ZONE_NAMES = {  # by hours ahead of UTC
    -8: "PST", -7: "PDT MST", -6: "MDT CST", -5: "CDT EST", -4: "EDT", 0: "Z UTC GMT WET",
    1: "CET MEZ BST WEST", 2: "CEST MESZ EET", 3: "EEST MSK", 8: "HKT SGT AWST", 9: "JST KST",
    10: "AEST", 11: "AEDT", 12: "NZST", 13: "NZDT",
}  # fmt: skip
_HOURS_AHEAD = {name: hours for hours, names in _ZONE_NAMES.items() for name in names.split()}
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.? |[^\W\d]+\.?, )?"
_DATES = [
    rf"(?i){_WEEKDAY}{day}(?: ?\(\w\))?(?:(?:T|,? +|{_AT}){_CLOCK}{_HOURS}{_ZONE})?"
    for day in (
        r"(?P<year>9\d{3})(?P<mark>[-/.]) ?(?P<month>\d\d?)(?P=mark) ?(?P<day>\d\d?)\.?",
        rf"(?P<day>\d\d?)(?P<open>[-/.]) ?(?P<month>\d\d?)(?P=open) ?{_YEAR}",
        r"(?P<year>9\d{3})[-/](?P<month>\d\d)",
        rf"(?P<year>9\d{{3}}) ?[年년]{_MONTH_AND_DAY}",
        rf"(?P<era>令和|平成|昭和) ?(?P<year>\d\d?|元) ?年{_MONTH_AND_DAY}",
        r"(?P<era>(?-i:[RHS]))(?P<year>\d\d?)[./](?P<month>\d\d?)[./](?P<day>\d\d?)",
        rf"{_DAY}(?:[-/]|\.? ?| de | of ){_MONTH}(?:[-/]|,? ?| de ){_YEAR}",
        rf"{_MONTH}[-/ ]{_DAY}(?:[-/]|,? |,){_YEAR}",
        rf"(?P<year>9\d{{3}})[-/ ]{_MONTH}[-/ ]{_DAY}",
        rf"{_MONTH}(?:-|(?:[/ ]| de )(?=\d{{4}})){_YEAR}",  # "May 20" lacks a part.
    )
]
_TIMES = [
    f"(?i){_CLOCK}",
    r"(?:(?P<hour>\d{1,4}) ?h(?:rs?)? ?)?(?P<minute>\d\d?) ?m(?:ins?)?"
    r"(?: ?(?P<second>\d\d?) ?s(?:ecs?)?)?",
]
_ANY = re.compile(r"\d\D{1,14}\d|[^\W\d]{3}.{1,4}\d\d")  # spares most words the other patterns


class _Zone(NamedTuple):
    named: int = 0  # minutes, for a zone by name
    sign: int = 1
    hour: tuple[int, ...] = ()
    minute: tuple[int, ...] = ()

    def minutes(self, digits: Digits) -> Floats:
        written = 60 * integers(digits, self.hour) + integers(digits, self.minute)
        return self.named + self.sign * written


@dataclass(frozen=True)
class _Reader:
    """Gives the date's three parts as `calendar.packed` joins them, and the time in hours."""

    parts: tuple[tuple[int, ...], ...]  # day, month, year, hour, minute, second and its fraction
    offset: float  # a packed date of what is not in digits, such as a month by name
    half: str | None
    is_date: bool
    is_open: bool
    zone: _Zone | None

    def __call__(self, digits: Digits) -> tuple[Floats, Floats]:
        *date, hour, minute, second, fraction = (integers(digits, at) for at in self.parts)
        is_valid = (minute < 60) & (second < 60)
        if self.half or self.is_date:
            is_valid &= hour <= (12 if self.half else 24)
        if self.half:
            hour = hour % 12 + 12 * (self.half in "Pp")
        hours = (hour * 3600 + minute * 60 + second + fraction / 10 ** len(self.parts[-1])) / 3600
        packed = calendar.packed(*date) + self.offset
        if self.is_date:
            orders = calendar.ORDERS if self.is_open else calendar.ORDERS[:1]
            is_valid &= ~np.isnan([calendar.serials(packed, order) for order in orders]).all(axis=0)
        if self.zone:
            packed = calendar.with_zones(packed, self.zone.minutes(digits))
        return np.where(is_valid, packed, np.nan), np.where(is_valid, hours, np.nan)


def date_form(shape: str) -> Form | None:
    for pattern in (*_DATES, *_TIMES) if _ANY.search(shape) else ():
        if not (match := re.fullmatch(pattern, shape)):
            continue
        found = {name: text for name, text in match.groupdict().items() if text}
        month = _month(found["name"]) if "name" in found else 0
        if month is None:
            continue
        names = "day", "month", "year", "hour", "minute", "second", "fraction"
        parts = tuple(places(shape, *match.span(name)) if name in found else () for name in names)
        year = _YEAR_BEFORE_ERA.get(found.get("era", ""), 0) + (found.get("year") == "元")
        offset, is_date = calendar.packed("day" not in found, month, year), "year" in found
        reader = _Reader(
            parts, float(offset), found.get("half"), is_date, "open" in found, _zone(match)
        )
        return Form(DATE if is_date else TIME, _style(shape, found), reader=reader)
    return None


def _zone(match: re.Match[str]) -> _Zone | None:
    found = match.groupdict()
    if sign := found.get("sign"):
        digits = (places(match.string, *match.span(it)) for it in ("zone_hour", "zone_minute"))
        return _Zone(0, -1 if sign == "-" else 1, *digits)
    hours = _HOURS_AHEAD.get((found.get("zone") or "").upper())
    return None if hours is None else _Zone(60 * hours)


def _style(shape: str, found: dict[str, str]) -> Style:
    if "open" not in found:
        is_short = "year" not in found and shape.count(":") == 1 and "half" not in found
        return Style.TWO_PARTS if is_short else Style.USUAL
    if found["open"] != ".":
        return Style.SLASHED
    return Style.VERSION if re.fullmatch(r"\d\.\d\d?\.\d\d", shape) else Style.DOTTED


def _month(name: str) -> int | None:
    name = words.plain(name).replace("mrz", "marz")  # as German Excel writes März
    return next(filter(None, (_months(each).get(name) for each in _MONTH_LANGUAGES)), None)


@cache
def _months(language: str) -> dict[str, int]:
    """From the Unicode CLDR: full names, abbreviations, and the first three or four letters."""
    from babel.dates import get_month_names

    meanings: dict[str, set[int]] = {}
    for width in ("wide", "abbreviated"):
        for month, name in get_month_names(width, locale=language).items():
            for length in (3, 4, None):
                meanings.setdefault(words.plain(name)[:length], set()).add(month)
    return {name: months.pop() for name, months in meanings.items() if len(months) == 1}
