"""The columns that the outcome depends on, and in which direction."""

from datetime import date, timedelta
from typing import Literal, NamedTuple

import numpy as np

from som_core.arrays import Flags, Floats
from som_core.outcomes.scores import evidence
from som_sheets.segments.encode import EncodedTable
from som_sheets.segments.encoding import CategoryCode, Code
from som_sheets.segments.outcome.learning import Scoring
from som_sheets.segments.outcome.sources import coded_columns
from som_sheets.segments.result import Driver
from som_sheets.tables.model import Column

_LEAST_IMPORTANCE, _BEYOND_CHANCE = 0.02, 2.5  # standard errors, on rows that the fits did not see
_BANDS = 5
_LEAST_SHARE, _LEAST_ROWS = 0.01, 5  # for a band or a level to be named
_TURN = 0.25  # of an effect's range, by which it must come back to peak or dip
_FIRST_DAY = date(1899, 12, 30)

Direction = Literal["rises", "falls", "peaks", "dips", "levels"]


class _Band(NamedTuple):
    name: str
    rows: Flags
    is_on_scale: bool


def drivers(scoring: Scoring, encoded: EncodedTable) -> list[Driver]:
    """A column's importance is its share of the effects' standard deviations."""
    rows, sampled, scale = scoring.rows, scoring.sampled, scoring.guide.calibration
    spreads = rows.by_column.std(axis=1, dtype=float)
    shares, pairs = spreads / spreads.sum(), coded_columns(encoded)
    found: list[Driver] = []
    sums = scale.intercept + scale.slope * rows.sums[sampled]
    for at in np.argsort(-shares, kind="stable").tolist():
        effect, plane = rows.by_column[at], scoring.guide.effects.codes[at]
        if shares[at] < _LEAST_IMPORTANCE and found:
            break
        if (
            evidence(scale.slope * effect[sampled], sums, scoring.sample) > _BEYOND_CHANCE
            or not found
        ):
            code, column = pairs[plane]
            assert column is not None
            bands = _bands(code, column)
            if contrast := _contrast(bands, effect, scoring.target.values):
                found.append(Driver(code.name, plane, float(shares[at]), *contrast))
    return found


def _contrast(
    bands: list[_Band], effect: Floats, outcome: Floats
) -> tuple[Direction, str, str, float, float] | None:
    known = ~np.isnan(outcome)
    bands = [band._replace(rows=band.rows & known) for band in bands]
    sizes = np.array([np.count_nonzero(band.rows) for band in bands])
    least = min(max(_LEAST_ROWS, _LEAST_SHARE * known.sum()), np.sort(sizes)[-2:].min())
    bands = [band for band, size in zip(bands, sizes, strict=True) if size >= max(least, 1)]
    if len(bands) < 2:
        return None
    means = np.array([effect @ band.rows / np.count_nonzero(band.rows) for band in bands])
    on_scale = np.array([band.is_on_scale for band in bands])
    direction: Direction = "levels"
    if on_scale.sum() > 1 and np.ptp(means[on_scale]) >= np.ptp(means) / 2:
        bands, means = [band for band in bands if band.is_on_scale], means[on_scale]
        direction = _direction(means)
    high, low = bands[means.argmax()], bands[means.argmin()]
    if high is low:
        return None
    at_high, at_low = (float(outcome.compress(band.rows).mean()) for band in (high, low))
    return direction, high.name, low.name, at_high, at_low


def _direction(means: Floats) -> Direction:
    ends, least = means[[0, -1]], _TURN * np.ptp(means)
    peak, dip = means.max() - ends.max(), ends.min() - means.min()
    if max(peak, dip) > least:
        return "peaks" if peak > dip else "dips"
    return "rises" if means[-1] > means[0] else "falls"


def _bands(code: Code, column: Column) -> list[_Band]:
    blank = _Band("blank", column.blank_rows(), is_on_scale=False)
    if not isinstance(code, CategoryCode):
        assert column.values is not None
        return [*_ranges(column.values, is_date=code.kind == "date"), blank]
    assert column.codes is not None
    slots, bands = code.slots(column), []
    row_slots = np.append(slots, -1)[column.codes]
    for slot, name in enumerate(code.names):
        rows = (
            row_slots == slot
            if column.ticks is None
            else column.ticks[:, slots == slot].any(axis=1)
        )
        bands.append(_Band(name, np.asarray(rows), slot < code.n_ranks))
    return [*bands, blank]


def _ranges(values: Floats, *, is_date: bool) -> list[_Band]:
    """About equal numbers of rows between round limits. A value that many share has its own."""
    ordered = np.sort(values[~np.isnan(values)])
    cuts: list[float] = []
    start = 0
    for left in range(_BANDS, 1, -1):
        step = (len(ordered) - start) / left
        near = [ordered[int(start + share * step)] for share in (0.8, 1, 1.2)]
        cut = _roundest(*near)
        if cut >= ordered[-1]:  # The highest value is a band of its own.
            cut = float(ordered[max(0, ordered.searchsorted(ordered[-1]) - 1)])
        if not cuts or cut > cuts[-1]:
            cuts.append(cut)
            start = int(ordered.searchsorted(cut, "right"))
    bands = []
    for low, high in zip([-np.inf, *cuts], [*cuts, np.inf], strict=True):
        inside = ordered[slice(*ordered.searchsorted([low, high], "right"))]
        if len(inside):
            name = _range_name(low, high, inside, is_date=is_date)
            bands.append(_Band(name, (values > low) & (values <= high), is_on_scale=True))
    return bands


def _roundest(low: float, middle: float, high: float) -> float:
    """The number with the fewest digits from low to high."""
    rounded = (float(f"{middle:.{digits}g}") for digits in range(1, 16))
    return next((each for each in rounded if low <= each <= high), float(middle))


def _range_name(low: float, high: float, inside: Floats, *, is_date: bool) -> str:
    def text(value: float) -> str:
        return str(_FIRST_DAY + timedelta(int(value))) if is_date else f"{value:z,.12g}"

    if inside[0] == inside[-1]:
        return text(inside[0])
    above = f"{'after' if is_date else 'over'} {text(low)}" if low > -np.inf else ""
    return " ".join(filter(None, [above, f"up to {text(high)}" if high < np.inf else ""]))
