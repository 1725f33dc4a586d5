"""What one cell cannot tell: its decimal mark, and the order of a date's parts."""

from collections.abc import Callable, Mapping, Set
from typing import NamedTuple

import numpy as np

from som_sheets.errors import RefusalError
from som_sheets.tables.arrays import Flags, Floats
from som_sheets.tables.values import calendar
from som_sheets.tables.values.cells import Cells
from som_sheets.tables.values.forms import Style

_OUTVOTED_ONE_IN = 20  # So few cells of the other kind are slips.
_SLIPS_ONE_IN = 50  # So few like 2,5 among many like 1,234 prove nothing.
_TIGHTER = 3  # Dates must lie this much closer together for the year to be suspected first.
_NEAR, _FAR = 15, 100  # times a column's stored numbers, for its texts read as thousands
_POINT_CURRENCIES = ("$", "£", "¥", "元")

IN_WORDS = {
    "point": "a decimal point",
    "comma": "a decimal comma",
    "day_first": "the day first",
    "month_first": "the month first",
    "year_first": "the year first",
}
_REFUSALS = {
    "ambiguous_number": "Cell {} has a mark before its last three digits, which could be decimals "
    "or thousands, and {}. Set the decimal mark (--decimal-mark) to point or comma.",
    "ambiguous_date": "Cell {} is a date that can be read in more than one order, and {}. Set the "
    "date order (--date-order) to day first, month first or year first.",
}


class Evidence(NamedTuple):
    """What one column says. Flags have one entry for each of its texts."""

    option: str  # "decimal_mark" or "date_order"
    proofs: Mapping[str, Flags]  # for each answer that some texts prove, those texts
    possible: Set[str]  # the answers
    doubtful: Flags  # the texts whose value depends on the answer
    custom: str | None  # the usual answer for texts written like the doubtful ones

    @property
    def proven(self) -> str | None:
        votes = {answer: np.count_nonzero(texts) for answer, texts in self.proofs.items()}
        best = max(votes, key=votes.__getitem__, default=None)
        against = sum(count for answer, count in votes.items() if answer != best)
        return best if best and votes[best] > _OUTVOTED_ONE_IN * against else None

    def inferred(self, proven: Set[str | None], customs: Set[str | None]) -> str | None:
        """From what the table's columns prove, from its own custom, or from theirs."""
        sources = self.possible & proven, self.possible & {self.custom}, self.possible & customs
        agreed = (min(answers) for answers in sources if len(answers) == 1)
        return None if self.proofs else next(agreed, None)

    def refusal(self, first_cell: Callable[[Flags], str]) -> RefusalError:
        code = "ambiguous_date" if self.option == "date_order" else "ambiguous_number"
        found = [f"{first_cell(texts)} has {IN_WORDS[it]}" for it, texts in self.proofs.items()]
        why = " but ".join(found) or "the rest of the table does not tell"
        message = _REFUSALS[code].format(first_cell(self.doubtful), why)
        return RefusalError(code, message, options=[self.option])


def decimal_mark_evidence(cells: Cells, read: Flags, unit: str, usual: str | None) -> Evidence:
    """`read` are the texts that are read as numbers."""
    point, comma = cells.texts.first, cells.texts.second
    doubtful = read & (np.abs(point - comma) > 0)
    fits = {"point": read & np.isnan(comma), "comma": read & np.isnan(point)}
    proofs = {mark: texts for mark, texts in fits.items() if texts.any()}
    proving = np.abs(np.fmax(point, comma)[fits["point"] | fits["comma"]])
    if _SLIPS_ONE_IN * len(proving) < np.count_nonzero(doubtful):
        are_short = (proving < 1000) & (proving == proving.round(2))
        proofs = {} if are_short.all() else proofs
    custom = (usual or _likely_mark(cells, read, doubtful, unit)) if doubtful.any() else None
    return Evidence("decimal_mark", proofs, fits.keys(), doubtful, custom)


def _likely_mark(cells: Cells, read: Flags, doubtful: Flags, unit: str) -> str | None:
    """The two readings lie a factor of 1,000 apart, so the column's other numbers can tell."""
    point, comma = np.abs(cells.texts.first), np.abs(cells.texts.second)
    has_commas = point[doubtful] > comma[doubtful]
    if has_commas.any() != has_commas.all():
        return None
    as_thousands, as_decimals = ("point", "comma") if has_commas[0] else ("comma", "point")
    thousands, stored = np.maximum(point, comma)[doubtful], np.abs(cells.numbers)
    # Beside 950, 1.200 is grouped: three fixed decimals would have given 950.000.
    is_grouped = (point[read & (point == comma)] >= 100).any() and (thousands % 10 == 0).any()
    if is_grouped or (has_commas[0] and unit in _POINT_CURRENCIES):
        return as_thousands
    ratio = np.median(thousands) / np.median(stored[stored > 0]) if (stored > 0).any() else np.nan
    return as_thousands if ratio < _NEAR else as_decimals if ratio > _FAR else None


def date_order_evidence(cells: Cells, given: str | None) -> Evidence | None:
    if not (is_open := cells.of_style(Style.OPEN_ORDER)).any():
        return None
    days = {order: calendar.serials(cells.texts.first[is_open], order) for order in calendar.ORDERS}
    *others, span = map(np.ptp, days.values())  # NaN unless all dates fit that order
    if given == "year_first" and span >= 0:
        days = {"year_first": days["year_first"]}
    elif np.isnan(span) or any(_TIGHTER * span >= other for other in others):
        del days["year_first"]
    readings = np.full((len(days), len(is_open)), np.nan)
    readings[:, is_open] = list(days.values())
    fits = ~np.isnan(readings)
    fits_alone = zip(days, fits & (fits.sum(axis=0) == 1), strict=True)
    proofs: dict[str, Flags] = {order: texts for order, texts in fits_alone if texts.any()}
    doubtful = np.fmax.reduce(readings) > np.fmin.reduce(readings)
    is_dotted = "year_first" not in days and not cells.of_style(Style.SLASHED).any()
    monthly = (order for order, it in days.items() if _are_monthly(it))
    custom = next(monthly, "day_first" if is_dotted else None) if doubtful.any() else None
    return Evidence("date_order", proofs, set(days), doubtful, custom)


def _are_monthly(serials: Floats) -> bool:
    """One date in each month, over the end of a year. Read otherwise, all are in one month."""
    if np.isnan(serials).any():
        return False
    days = np.unique(serials - calendar.UNIX_EPOCH).astype(np.intp).astype("datetime64[D]")
    months = days.astype("datetime64[M]").astype(np.intp)
    return bool((np.diff(months) == 1).all() and np.ptp(months // 12) and len(months) > 2)
