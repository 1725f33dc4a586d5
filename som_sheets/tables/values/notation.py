"""Settles what one cell cannot tell: its decimal mark, and the order of a date's parts."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from som_sheets.errors import RefusalError
from som_sheets.tables.arrays import Flags, Indices
from som_sheets.tables.values import calendar
from som_sheets.tables.values.cells import Cells
from som_sheets.tables.values.forms import DATE, OPEN_ORDER, Style

_OUTVOTED_ONE_IN = 20  # So few cells of the other kind are slips.
_SLIPS_ONE_IN = 50  # So few like 2,5 among many like 1,234 prove nothing.
_TIGHTER = 3  # Dates must lie this much closer together for the year to be suspected first.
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

    code: str  # of the refusal
    proofs: Mapping[str, Flags]  # for each possible answer, the texts that allow no other
    doubtful: Flags  # the texts whose value depends on the answer
    custom: str | None = None  # the usual answer for texts written like these

    @property
    def proven(self) -> str | None:
        votes = {answer: int(texts.sum()) for answer, texts in self.proofs.items()}
        best = max(votes, key=votes.__getitem__)
        return (
            best if votes[best] > _OUTVOTED_ONE_IN * (sum(votes.values()) - votes[best]) else None
        )

    def refusal(self, cells: Cells, letter: str, rows: Indices) -> RefusalError:
        def first(texts: Flags) -> str:
            return f"{letter}{rows[(cells.spread(texts, False) & ~cells.is_stored_date).argmax()]}"

        found = [f"{first(it)} has {IN_WORDS[way]}" for way, it in self.proofs.items() if it.any()]
        why = " but ".join(found) or "the rest of the table does not tell"
        message = _REFUSALS[self.code].format(first(self.doubtful), why)
        option = "date_order" if self.code == "ambiguous_date" else "decimal_mark"
        return RefusalError(self.code, message, options=[option])


class Answer(NamedTuple):
    value: str | None = None
    is_inferred: bool = False  # from other columns or from custom, so the user is told
    is_missing: bool = False


def settle(columns: Sequence[Evidence | None], given: Sequence[str | None]) -> list[Answer]:
    """Each column's answer: by its own cells, as given, by the other columns, or by custom."""
    proven = {each.proven for each in columns if each}
    customs = {each.custom for each in columns if each and each.doubtful.any()}

    def answer(column: Evidence | None, option: str | None) -> Answer:
        if column is None:
            return Answer(option)
        value = column.proven or (option if option in column.proofs else None)
        if value or not column.doubtful.any():
            return Answer(value or option)
        if not any(texts.any() for texts in column.proofs.values()):
            possible = column.proofs.keys()
            value = _only(proven & possible) or column.custom or _only(customs & possible)
        return Answer(value, is_inferred=bool(value), is_missing=not value)

    return list(map(answer, columns, given))


def _only(answers: Iterable[str | None]) -> str | None:
    found = list(answers)
    return found[0] if len(found) == 1 else None


def decimal_mark_evidence(cells: Cells, read: Flags, unit: str, usual: str | None) -> Evidence:
    """`read` are the texts that are read as numbers."""
    point, comma = cells.texts.first, cells.texts.second
    doubtful = read & (np.abs(point - comma) > 0)
    proofs = {"point": read & np.isnan(comma), "comma": read & np.isnan(point)}
    proving = proofs["point"] | proofs["comma"]
    are_short = (cells.texts.styles[proving] == Style.SHORT_FRACTION).all()
    if are_short and _SLIPS_ONE_IN * proving.sum() < doubtful.sum():
        proofs = dict.fromkeys(proofs, np.zeros_like(read))
    if not usual and doubtful.any():
        usual = _likely_mark(cells, read, doubtful, unit)
    return Evidence("ambiguous_number", proofs, doubtful, usual)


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
    if not (stored > 0).any():
        return None
    above = np.log10(np.median(thousands) / np.median(stored[stored > 0]))
    return as_thousands if above < 1.2 else as_decimals if above > 2 else None


def date_order_evidence(cells: Cells, given: str | None) -> Evidence | None:
    texts = cells.texts
    is_open = (texts.kinds == DATE) & np.isin(texts.styles, OPEN_ORDER) & (cells.counts > 0)
    if not is_open.any():
        return None
    days = {order: calendar.serials(texts.first[is_open], order) for order in calendar.ORDERS}
    spans = {order: np.ptp(found) for order, found in days.items()}  # NaN unless all dates fit
    span = spans.pop("year_first")
    if given == "year_first" and span >= 0:
        days = {"year_first": days["year_first"]}
    elif np.isnan(span) or any(_TIGHTER * span >= other for other in spans.values()):
        del days["year_first"]
    readings = np.full((len(days), len(texts)), np.nan)
    readings[:, is_open] = list(days.values())
    fits = ~np.isnan(readings)
    proofs: dict[str, Flags] = dict(zip(days, fits & (fits.sum(axis=0) == 1), strict=True))
    doubtful = np.fmax.reduce(readings) > np.fmin.reduce(readings)
    is_dotted = "year_first" not in days and (texts.styles[is_open] != Style.SLASHED).all()
    return Evidence("ambiguous_date", proofs, doubtful, "day_first" if is_dotted else None)
