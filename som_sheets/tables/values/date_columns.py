"""The values of a column of dates or times, once its order is settled."""

import numpy as np

from som_sheets.tables import words
from som_sheets.tables.arrays import Floats, Indices
from som_sheets.tables.options import DateOrder
from som_sheets.tables.recipe import Notation
from som_sheets.tables.values import calendar
from som_sheets.tables.values.cells import Cells
from som_sheets.tables.values.forms import DATE, TIME, Style

_PLAUSIBLE = 10_000, 75_000  # serials: 1927 to 2105
_RECENT = 32_874, 51_136  # 1990 to 2040
_POSSIBLE = -100_000, 1_000_000
_RECENT_UNIX_SECONDS, _UNIX_SECONDS = (1e9, 2e9), (3e8, 4e9)
_DIGITS = 19_000_100, 21_001_232  # such as 20250131
_TWO_MONTHS = 60  # between such numbers; a shorter run could be ids
_ORIGINS = 0, 1, 2, calendar.UNIX_EPOCH  # the days from which programs count
_TEN_YEARS = 3650
_LEAST_SWAPPED, _LEAST_SERIALS = 3, 5


def days(cells: Cells, header: str, notation: Notation) -> tuple[Floats, int | None, int]:
    """The serials, the first year for years of two digits, and how many dates were mended."""
    dates, order, year = cells.texts.first, notation.date_order or "day_first", notation.first_year
    is_date, is_open = cells.of_kind(DATE), cells.of_style(Style.OPEN_ORDER)
    if len(years := short_years(cells, order)) and year is None:
        year = calendar.first_year(years, are_past=words.BIRTH.within(header))
    read = np.full(len(dates), np.nan)
    # A date that exists in only one order is read that way, whatever the column's order.
    for way, among in ((order, is_open), ("day_first", is_date), ("month_first", is_open)):
        rest = among & np.isnan(read)
        read[rest] = calendar.serials(dates[rest], way, year or calendar.USUAL_FIRST_YEAR)
    figures, written = cells.figures(), cells.spread(read + cells.texts.second / 24, np.nan)
    values = np.where((figures > _PLAUSIBLE[0]) & (figures < _PLAUSIBLE[1]), figures, written)
    if cells.serials is None:
        return values, year, 0
    stored = np.where(np.abs(cells.serials) > _POSSIBLE[1], np.nan, cells.serials)
    meant = _unswapped(cells, stored, order)
    swapped = int(np.count_nonzero(np.abs(meant - stored) > 0))
    return np.where(cells.is_stored_date, meant, values), year, swapped


def short_years(cells: Cells, order: DateOrder | None) -> Indices:
    """The years that are written in two digits."""
    dates = cells.of_style(Style.OPEN_ORDER) if order == "year_first" else cells.of_kind(DATE)
    years = calendar.unpacked(cells.texts.first[dates], order or "day_first")[0]
    return years[years < 100]


def _unswapped(cells: Cells, stored: Floats, order: DateOrder) -> Floats:
    """A spreadsheet of the other date order takes in days up to 12 as months, and leaves later
    days as text. The stored dates then show the other order, or one that does not tell."""
    rows = np.flatnonzero(~np.isnan(stored))
    left_as_text = cells.texts.first[cells.of_style(Style.OPEN_ORDER)]
    if order == "year_first" or len(rows) < _LEAST_SWAPPED or not len(left_as_text):
        return stored
    parts, codes = calendar.parts(stored[rows]), cells.codes[rows]
    is_open = cells.texts.styles[codes] & Style.OPEN_ORDER
    shown = calendar.serials(np.where(is_open, cells.texts.first[codes], 0), order)
    other: DateOrder = "month_first" if order == "day_first" else "day_first"
    would_be_taken_in = calendar.serials(left_as_text, other) > 0
    if (shown == stored[rows] // 1).all() or parts["day"].max() > 12 or would_be_taken_in.any():
        return stored
    meant, exchanged = stored.copy(), calendar.packed(parts["month"], parts["day"], parts["year"])
    meant[rows] = calendar.serials(exchanged, "day_first") + stored[rows] % 1
    return meant


def without_placeholders(days: Floats) -> Floats:
    """Programs write the day from which they count, in 1900 or 1970, for a missing date."""
    is_origin = np.isin(days, _ORIGINS)
    if is_origin.any() and (others := days[~is_origin & ~np.isnan(days)]).size:
        gap = others.min() - days[is_origin].max()
        if gap > max(_TEN_YEARS, np.ptp(others) / 4):
            return np.where(is_origin, np.nan, days)
    return days


def hours(cells: Cells) -> Floats:
    """A stopwatch shows 45:10 and then 1:02:30, so its two parts are minutes and seconds."""
    read = np.where(cells.of_kind(TIME), cells.texts.second, np.nan)
    is_short = cells.of_style(Style.TWO_PARTS)
    shorter, longer = (np.fmax.reduce(read[each], initial=np.nan) for each in (is_short, ~is_short))
    if longer < 24 <= shorter < 60:
        read[is_short] /= 60
    values = cells.spread(read, np.nan)
    stored = np.nan if cells.serials is None else cells.serials * 24
    return np.where(cells.is_stored_date, stored, values)


def from_numbers(values: Floats, header: str, *, must: bool) -> Floats | None:
    """Dates that have lost their format, or that a program wrote as numbers."""
    low, high = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
    if low <= _PLAUSIBLE[0] and not must:
        return None

    def within(bounds: tuple[float, float], unit: int = 1) -> bool:
        return bool(bounds[0] * unit < low <= high < bounds[1] * unit)

    # A header such as Created is weaker evidence than Date, so the values must be recent.
    is_recent = within(_RECENT) or any(within(_RECENT_UNIX_SECONDS, unit) for unit in (1, 1000))
    is_event = words.EVENT.ends(header) or words.BIRTH.ends(header)
    is_event = is_event and is_recent and not words.names_a_measure(header)
    is_named = must or is_event or words.DATE.within(header)
    if within(_DIGITS) and (is_named or high - low > _TWO_MONTHS):
        digits = np.nan_to_num(values)
        packed = calendar.packed(digits % 100, digits // 100 % 100, digits // 10_000)
        found = np.where(digits % 1, np.nan, calendar.serials(packed, "day_first"))
        if (np.isnan(found) == np.isnan(values)).all():
            return found
    for unit in (1, 1000) if is_named else ():  # seconds or milliseconds
        if within(_UNIX_SECONDS, unit):
            return values / (86_400 * unit) + calendar.UNIX_EPOCH
    if (is_named and within(_PLAUSIBLE)) or (must and within(_POSSIBLE)):
        return values
    return np.full_like(values, np.nan) if must else None


def may_be_serials(values: Floats, header: str) -> bool:
    """Whole numbers in the range of recent dates, and not round ones."""
    if not _RECENT[0] < np.fmin.reduce(values, initial=np.inf) < _RECENT[1]:
        return False
    found = np.unique(values[~np.isnan(values)])
    are_varied = len(found) >= _LEAST_SERIALS and (found % 10).any() and not (found % 1).any()
    return bool(are_varied and found[-1] < _RECENT[1] and not words.names_a_measure(header))
