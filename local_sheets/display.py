"""The text that a cell shows: number and date patterns in the workbook's locale."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from typing import NamedTuple

from local_sheets.cells import CellError, NumberFormat, Result
from local_sheets.errors import SheetsError, unknown
from local_sheets.stand_ins import stand_ins
from worksheets.cells import EPOCH

DATE_TYPES = frozenset({"DATE", "TIME", "DATE_TIME"})


class Locale(NamedTuple):
    decimal: str
    thousands: str
    date: str
    currency: str


LOCALES = {
    "en_US": Locale(".", ",", "m/d/yyyy", '"$"#,##0.00'),
    "en_GB": Locale(".", ",", "dd/mm/yyyy", '"£"#,##0.00'),
    "de_DE": Locale(",", ".", "dd.mm.yyyy", '#,##0.00" €"'),
}

_LITERAL = r'(?:"[^"]*"|[-+−×$€£%() ])*'
_NUMBER_PATTERN = re.compile(rf"({_LITERAL})([#,0]+)(?:\.([0#]+))?(E\+0+)?({_LITERAL})")
_DATE_TOKEN = re.compile(r'(?i)"[^"]*"|yyyy|yy|m{1,4}(?!m)|d{1,4}(?!d)|\[h\]|hh?|ss?|[-/:., ]')
_DATE_FIELDS = {
    "yyyy": "{0.year:04}",
    "yy": "{0:%y}",
    "m": "{0.month}",
    "mm": "{0.month:02}",
    "mmm": "{0:%b}",
    "mmmm": "{0:%B}",
    "d": "{0.day}",
    "dd": "{0.day:02}",
    "ddd": "{0:%a}",
    "dddd": "{0:%A}",
    "[h]": "{hours}",
    "h": "{0.hour}",
    "hh": "{0.hour:02}",
    "s": "{0.second}",
    "ss": "{0.second:02}",
}
_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)


def display(value: Result, number: NumberFormat | None, locale: str) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, CellError):
        return value.code
    return _closest_formatter(number, locale)(value)


@lru_cache(maxsize=256)
def _closest_formatter(number: NumberFormat | None, locale: str) -> Callable[[float], str]:
    """The API refuses a pattern outside the subset, but a file may bring one."""
    for candidate in (number, *stand_ins(number)) if number else ():
        with suppress(SheetsError):
            return formatter(candidate, locale)
    return formatter(None, locale)


def default_patterns(locale: str) -> dict[str, str]:
    """By type, for a number format without a pattern of its own."""
    date = LOCALES[locale].date
    return {
        "NUMBER": "#,##0.00",
        "PERCENT": "0.00%",
        "CURRENCY": LOCALES[locale].currency,
        "DATE": date,
        "TIME": "hh:mm:ss",
        "DATE_TIME": f"{date} h:mm:ss",
        "TEXT": "@",
    }


@lru_cache(maxsize=256)
def formatter(number: NumberFormat | None, locale: str) -> Callable[[float], str]:
    """A function from a number to its text; SheetsError for a pattern outside the subset."""
    marks = LOCALES[locale]
    if number is None or number.type == "TEXT":
        return lambda value: _automatic(value).replace(".", marks.decimal)
    pattern = number.pattern or default_patterns(locale)[number.type]
    if number.type in DATE_TYPES:
        return _date_formatter(pattern)
    sections = [_number_formatter(section, marks) for section in pattern.split(";")]

    def by_sign(value: float) -> str:
        if value < 0:
            return sections[1](-value) if len(sections) > 1 else "-" + sections[0](-value)
        return sections[2 if value == 0 and len(sections) > 2 else 0](value)

    return by_sign


def _automatic(value: float) -> str:
    if abs(value) < 1e15 and value == int(value):
        return str(int(value))
    return f"{value:.10G}"


def _number_formatter(pattern: str, marks: Locale) -> Callable[[float], str]:
    match = _NUMBER_PATTERN.fullmatch(pattern)
    if not match or match[2].endswith(",") or len(pattern) > 80:
        raise unknown(f"the number pattern {pattern!r}")
    prefix, whole, decimals, exponent, suffix = match.groups("")
    scale = 100 if "%" in re.sub(r'"[^"]*"', "", pattern) else 1
    step = Decimal(1).scaleb(-len(decimals))
    prefix, suffix = prefix.replace('"', ""), suffix.replace('"', "")
    localised = str.maketrans(".,", marks.decimal + marks.thousands)

    def show(value: float) -> str:
        if exponent:
            return prefix + f"{value * scale:.{len(decimals)}E}".translate(localised) + suffix
        rounded = _EXACT.quantize(Decimal(repr(abs(value))) * scale, step)
        digits, _, fraction = format(rounded, ",f" if "," in whole else "f").partition(".")
        digits = digits.lstrip("0").zfill(whole.count("0"))
        fraction = fraction.rstrip("0").ljust(decimals.count("0"), "0")
        # Sheets keeps the point even when no optional decimal follows it.
        return (
            prefix + (f"{digits}.{fraction}" if decimals else digits).translate(localised) + suffix
        )

    return show


def _date_formatter(pattern: str) -> Callable[[float], str]:
    tokens = _DATE_TOKEN.findall(pattern)
    if "".join(tokens) != pattern:
        raise unknown(f"the date pattern {pattern!r}")
    fields = [token.lower() for token in tokens if token.lower() in _DATE_FIELDS]
    neighbours = zip(["", *fields], [*fields[1:], ""], strict=False)
    template = ""
    for token in tokens:
        name = token.lower()
        if name not in _DATE_FIELDS:
            template += token.strip('"').replace("{", "{{").replace("}", "}}")
            continue
        before, after = next(neighbours)
        is_minute = name in ("m", "mm") and ("h" in before or "s" in after)
        template += f"{{0.minute:0{len(name)}}}" if is_minute else _DATE_FIELDS[name]

    def show(serial: float) -> str:
        try:
            seconds = round(serial * 86_400)
            sign = "-" * (seconds < 0 and "[h]" in fields)  # A duration may be negative.
            seconds = -seconds if sign else seconds
            return sign + template.format(EPOCH + timedelta(seconds=seconds), hours=seconds // 3600)
        except OverflowError:
            return _automatic(serial)

    return show
