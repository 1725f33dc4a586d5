"""Times that name their zones: one place's keep their clock, and several places' go by UTC."""

import numpy as np

from som_sheets.tables.arrays import Floats
from som_sheets.tables.recipe import Notation
from som_sheets.tables.values import calendar
from som_sheets.tables.values.cells import Cells
from som_sheets.tables.values.forms import DATE

_DAY, _SUMMER_TIME = 1440, 60  # minutes
_SHORTEST_SEASON = 28  # days


def on_one_clock(cells: Cells, days: Floats, saved: Notation) -> tuple[Floats, Notation, bool]:
    """Also whether any time was converted. A saved result keeps the clock that it was made on."""
    named = np.where(cells.texts.kinds == DATE, calendar.zones(cells.texts.first), np.nan)
    zones = cells.spread(named, np.nan)
    is_zoned = ~np.isnan(zones + days)
    if not is_zoned.any() or (saved.has_zones is False and saved.zone is None):
        return days, saved, False
    found, counts = np.unique_counts(zones[is_zoned])
    is_local = _are_of_one_place(days[is_zoned], zones[is_zoned])
    if (zone := saved.zone) is None:
        zone = int(found[counts.argmax()]) if is_local else 0
        saved = saved.model_copy(update={"zone": zone, "has_zones": not is_local})
    if is_local and not saved.has_zones and (np.abs(found - zone) <= _SUMMER_TIME).all():
        return days, saved, False
    shifts = np.where(is_zoned, zone - zones, 0)
    # In whole milliseconds, so that midnight does not fall on the day before.
    moved = (days * _DAY * 60_000 + shifts * 60_000).round() / (_DAY * 60_000)
    return np.where(shifts, moved, days), saved, bool(shifts.any())


def _are_of_one_place(days: Floats, zones: Floats) -> bool:
    """Summer time is an hour apart and lasts a season, where two places' times alternate."""
    if np.ptp(zones) > _SUMMER_TIME:
        return False
    instants = days - zones / _DAY
    order = np.lexsort((zones, instants))
    instants, changes = instants[order], np.flatnonzero(np.diff(zones[order]))
    return bool((instants[changes[1:] + 1] - instants[changes[:-1]] >= _SHORTEST_SEASON).all())
