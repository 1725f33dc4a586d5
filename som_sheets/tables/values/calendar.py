"""Arithmetic on dates. A serial is a count of days since 1899-12-30, as in spreadsheets."""

from datetime import date, datetime

import numpy as np
from numpy.typing import ArrayLike

from som_sheets.tables.arrays import Floats, Indices
from som_sheets.tables.options import DateOrder

EPOCH = datetime(1899, 12, 30)
UNIX_EPOCH = 25_569
ORDERS: tuple[DateOrder, ...] = ("day_first", "month_first", "year_first")
USUAL_FIRST_YEAR = 1930  # Spreadsheets read years of two digits as 1930 to 2029.
YEARS = 1700, 2200
_ZONES = 2048  # minutes; a power of two, so that fractions of it are exact
_YEARS_AHEAD = 20  # as far as leases and expiry dates commonly reach


def packed(first: ArrayLike, middle: ArrayLike, last: ArrayLike) -> Floats:
    """A date's three parts in one number, until its column tells their order and century."""
    return np.asarray(np.dot((1e6, 1e4, 1), np.array([first, middle, last])))


def with_zones(dates: Floats, minutes: Floats) -> Floats:
    """A packed date's fraction holds its zone, in minutes ahead of UTC."""
    return np.where(np.abs(minutes) < _ZONES / 2, dates + minutes / _ZONES + 1 / 2, dates)


def zones(dates: Floats) -> Floats:
    """Of packed dates; NaN where one has none."""
    fractions = dates - np.floor(dates)
    return np.where(fractions > 0, (fractions - 1 / 2) * _ZONES, np.nan)


def unpacked(dates: Floats, order: DateOrder) -> tuple[Indices, Indices, Indices]:
    """The year, month and day."""
    whole = dates.astype(np.intp)
    first, middle, last = whole // 1_000_000, whole // 10_000 % 100, whole % 10_000
    if order == "year_first":
        return first, middle, last
    return (last, middle, first) if order == "day_first" else (last, first, middle)


def serials(dates: Floats, order: DateOrder, first_year: int = USUAL_FIRST_YEAR) -> Floats:
    """Of packed dates; NaN where there is no such day."""
    year, month, day = unpacked(dates, order)
    year = np.where(year < 100, first_year + (year - first_year) % 100, year)
    months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    start, end = (each.astype("datetime64[D]").astype(np.intp) for each in (months, months + 1))
    exists = (month >= 1) & (month <= 12) & (day >= 1) & (day <= end - start)
    exists &= (year > YEARS[0]) & (year < YEARS[1])
    return np.where(exists, start + day - 1 + UNIX_EPOCH, np.nan)


def first_year(years: Indices, *, are_past: bool) -> int:
    """The start of the hundred years in which these years of two digits lie closest together."""
    latest_start = date.today().year - 99
    if are_past:
        return latest_start
    ends = np.unique(years)
    gaps = np.diff(ends, append=ends[0] + 100)
    limit = date.today().year + _YEARS_AHEAD
    last = limit - (limit - int(ends[gaps.argmax()])) % 100
    return min(last + int(gaps.max()) // 2 - 99, latest_start + _YEARS_AHEAD)


def parts(days: Floats) -> dict[str, Indices]:
    """Of serials, none of them NaN."""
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


def date_text(serial: float) -> str:
    return str(np.datetime64(int(serial // 1) - UNIX_EPOCH, "D"))
