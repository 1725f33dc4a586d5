"""The values of a column of dates or times, once its order is settled."""

import numpy as np

from som_sheets.tables import words
from som_sheets.tables.arrays import Floats
from som_sheets.tables.options import DateOrder
from som_sheets.tables.values import calendar
from som_sheets.tables.values.cells import Cells
from som_sheets.tables.values.forms import DATE, OPEN_ORDER, TIME, Style

_PLAUSIBLE = 10_000, 75_000  # serials: 1927 to 2105
_RECENT = 32_874, 51_136  # 1990 to 2040
_POSSIBLE = -100_000, 1_000_000
_RECENT_UNIX_SECONDS, _UNIX_SECONDS = (1e9, 2e9), (3e8, 4e9)
_LEAST_SWAPPED = 3
_TWO_MONTHS = 60  # between numbers such as 20250131; a shorter run could be ids


def days(
    cells: Cells, order: DateOrder | None, first_year: int | None, are_past: bool
) -> tuple[Floats, int | None, int]:
    """The serials, the first year for years of two digits, and how many dates were mended."""
    texts, order = cells.texts, order or "day_first"
    is_date = (texts.kinds == DATE) & (cells.counts > 0)
    is_open = np.isin(texts.styles, OPEN_ORDER)
    if order == "year_first" and (texts.first[is_date & is_open] % 10_000 >= 100).any():
        order = "day_first"  # No such date depends on the order, or the column is refused.
    years = np.r_[
        calendar.short_years(texts.first[is_date & is_open], order),
        calendar.short_years(texts.first[is_date & ~is_open], "day_first"),
    ]
    if first_year is None and len(years):
        first_year = calendar.first_year(years, are_past=are_past)
    read = np.full(len(texts), np.nan)
    # A date that exists in only one order is read that way, whatever the column's order.
    for way, among in zip((order, *calendar.ORDERS), (is_open, is_date, is_open), strict=False):
        rest = is_date & among & np.isnan(read)
        read[rest] = calendar.serials(
            texts.first[rest], way, first_year or calendar.USUAL_FIRST_YEAR
        )
    values = cells.spread(read + texts.second / 24, np.nan)
    figures = cells.figures()
    values = np.where((figures > _PLAUSIBLE[0]) & (figures < _PLAUSIBLE[1]), figures, values)
    if cells.serials is None:
        return values, first_year, 0
    stored = np.where(np.abs(cells.serials) > _POSSIBLE[1], np.nan, cells.serials)
    meant = _unswapped(cells, stored, order)
    swapped = np.count_nonzero(np.abs(meant - stored) > 0)
    return np.where(cells.is_stored_date, meant, values), first_year, int(swapped)


def _unswapped(cells: Cells, stored: Floats, order: DateOrder) -> Floats:
    """A spreadsheet of the other date order takes in days up to 12 as months, and leaves later
    days as text. The stored dates then show the other order, or one that does not tell."""
    texts, rows = cells.texts, np.flatnonzero(~np.isnan(stored))
    is_open = np.isin(texts.styles, OPEN_ORDER)
    left_as_text = texts.first[is_open & (cells.counts > 0)]
    if order == "year_first" or len(rows) < _LEAST_SWAPPED or not len(left_as_text):
        return stored
    parts = calendar.parts(stored[rows])
    other: DateOrder = "month_first" if order == "day_first" else "day_first"
    shown = texts.first[cells.codes[rows]][is_open[cells.codes[rows]]]
    shows_order = (
        len(shown) == len(rows) and (calendar.serials(shown, order) == stored[rows] // 1).all()
    )
    if shows_order or parts["day"].max() > 12 or (calendar.serials(left_as_text, other) > 0).any():
        return stored
    meant = stored.copy()
    exchanged = calendar.packed(*(parts[name].astype(float) for name in ("month", "day", "year")))
    meant[rows] = calendar.serials(exchanged, "day_first") + stored[rows] % 1
    return meant


def hours(cells: Cells) -> Floats:
    """A stopwatch shows 45:10 and then 1:02:30, so its two parts are minutes and seconds."""
    texts = cells.texts
    read = np.where((texts.kinds == TIME) & (cells.counts > 0), texts.second, np.nan)
    is_short = texts.styles == Style.TWO_PARTS
    shorter, longer = (np.fmax.reduce(read[each], initial=np.nan) for each in (is_short, ~is_short))
    if longer < 24 <= shorter < 60:
        read[is_short] /= 60
    values = cells.spread(read, np.nan)
    if cells.serials is None:
        return values
    return np.where(cells.is_stored_date, cells.serials * 24, values)


def from_numbers(values: Floats, header: str, must: bool) -> Floats | None:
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
    if (is_named or high - low > _TWO_MONTHS) and (
        found := calendar.from_digits(values)
    ) is not None:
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
    are_varied = len(found) > 4 and (found % 10).any() and not (found % 1).any()
    return bool(are_varied and found[-1] < _RECENT[1] and not words.names_a_measure(header))
