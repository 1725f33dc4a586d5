"""The period of a roll-up. Customers are compared over one as long as the one that was mapped."""

from dataclasses import dataclass
from math import log

import numpy as np

from som_sheets.tables.arrays import Flags, Floats
from som_sheets.tables.recipe import TableRecipe
from som_sheets.tables.transactions.ledger import Lines
from som_sheets.tables.transactions.schemas import Period

_STRAY_SHARE, _STRAY_DAYS = 0.01, 5  # at most, at either end: of the baskets, and distinct days
_STRAY_GAP, _STRAY_RATIO = 31, 3  # at least: in days, and in longest gaps between the other days
_ENOUGH_DAYS, _SURE_GAP = 10, 730  # With fewer days to judge by, only such a gap makes a stray.
_HOLE, _HOLE_RATIO = 7, 1.5  # the same for a stretch whose lines are missing
_CHANCE = 5  # An even flow of baskets leaves a longer gap once in e^5 tables.
_SHORT, _PARTIAL = 0.8, 0.95  # of the mapped length
_MORE_BASKETS = 1.25


@dataclass(frozen=True)
class Window:
    """The days whose lines count, as serials. Both ends belong to it."""

    first_day: int
    last_day: int
    covered: int  # its days that the table has lines for, or would have by its usual gaps
    hole: tuple[int, int] | None = None  # the longest stretch that it lacks
    is_sure: bool = True  # False where the mapped period's length is only a lower bound

    @property
    def days(self) -> int:
        return self.last_day - self.first_day + 1

    @property
    def is_short(self) -> bool:
        return self.covered + 1 < _SHORT * self.days

    @property
    def is_partial(self) -> bool:
        return self.covered + 1 < _PARTIAL * self.days


def basket_days(lines: Lines, kept: Flags) -> Floats:
    """In order, with one entry for each basket and day."""
    dated = kept & ~np.isnan(lines.days)
    return np.unique(np.floor(lines.days[dated]) + 1j * lines.baskets.of_line[dated]).real


def without_strays(days: Floats) -> Floats:
    """Of days in order: not the few that lie far before or after all others, as typing slips do."""
    distinct, counts = np.unique_counts(days)
    most = max(1, _STRAY_SHARE * len(days))
    early, late = (int((it[:_STRAY_DAYS].cumsum() <= most).sum()) for it in (counts, counts[::-1]))
    gaps = np.diff(distinct)
    if early + late >= len(distinct):
        return days
    usual = gaps[early : len(gaps) - late]
    least = _STRAY_GAP if len(usual) >= _ENOUGH_DAYS else _SURE_GAP
    wide = np.flatnonzero(gaps > max(least, _STRAY_RATIO * usual.max(initial=0)))
    first = distinct[wide[wide < early].max(initial=-1) + 1]
    last = distinct[wide[wide >= early].min(initial=len(gaps))]
    return days[days.searchsorted(first) : days.searchsorted(last, "right")]


def period_of(days: Floats) -> Period:
    """Of a table that is mapped. `days` has no strays."""
    return Period(first_day=int(days[0]), longest_gap=int(np.diff(days).max(initial=0)))


def window_of(all_days: Floats, like: TableRecipe) -> tuple[Window, bool]:
    """For a table that is placed, and whether the lines outside it are left out.

    Some customers of the mapped table are placed in the mapped period itself, with all their lines.
    """
    assert like.last_day is not None
    days, mapped_last = without_strays(all_days), like.last_day
    first = int(days[0])
    last = mapped_last if all_days[-1] == mapped_last else int(days[-1])
    period = like.period or Period(first_day=mapped_last, is_inferred=True, is_sure=False)
    if period.is_inferred:
        period = _by_the_table(period, days[days <= mapped_last])
    length = mapped_last - period.first_day + 1
    by_chance = length * (log(len(days)) + _CHANCE) / len(days)
    longest = max(_HOLE, _HOLE_RATIO * period.longest_gap, by_chance)
    is_within = first >= period.first_day and 0 <= mapped_last - last <= longest
    end = mapped_last if is_within else last
    start = end - length + 1 if period.is_sure else min(first, end - length + 1)

    edges = np.unique(np.r_[start - 1, days[(days >= start) & (days <= end)], end + 1])
    gaps = np.diff(edges) - 1
    is_hole = gaps > longest
    is_hole[0] |= first > start and not is_within  # The table begins inside the window.
    widest = int((gaps * is_hole).argmax())
    hole = (int(edges[widest]) + 1, int(edges[widest + 1]) - 1) if is_hole.any() else None
    covered = end - start + 1 - int(gaps[is_hole].sum())
    return Window(start, end, covered, hole, period.is_sure), not is_within


def _by_the_table(period: Period, days: Floats) -> Period:
    """An old result knows only a day by which its period had begun. `days` are up to its last.

    The table's history is taken to start where the mapped one did, unless it has far more baskets.
    """
    if not len(days) or days[-1] < period.first_day:
        return period
    if period.baskets and len(days) > _MORE_BASKETS * period.baskets:
        days = days[-period.baskets :]
    is_whole = bool(days[0] <= period.first_day)
    found = period_of(days)
    return Period(
        first_day=min(found.first_day, period.first_day),
        longest_gap=found.longest_gap,
        is_sure=period.is_sure or is_whole,
    )
