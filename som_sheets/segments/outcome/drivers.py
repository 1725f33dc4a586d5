"""The columns that the outcome depends on, and in which direction."""

from datetime import date, timedelta
from typing import Literal, NamedTuple

import numpy as np

from som_core.arrays import Flags, Floats
from som_sheets.segments.encode import EncodedTable
from som_sheets.segments.encoding import CategoryCode, Code
from som_sheets.segments.naming.ranks import ordinal, ranked_columns
from som_sheets.segments.outcome.factors import factors, spreads_of
from som_sheets.segments.outcome.scoring import Scoring
from som_sheets.segments.outcome.sources import coded_columns
from som_sheets.segments.result import Driver
from som_sheets.tables.model import Column

_LEAST_IMPORTANCE = 0.02
_BANDS = 5
_LEAST_SHARE, _LEAST_ROWS = 0.01, 5  # for a band or a level to be named
_TURN = 0.25  # of an effect's range, by which it must come back to peak or dip
_OWN_EFFECT = 0.5  # standard deviations of an effect that its bands must span
_FIRST_DAY = date(1899, 12, 30)

Direction = Literal["rises", "falls", "peaks", "dips", "levels"]


class _Band(NamedTuple):
    name: str
    rows: Flags
    is_on_scale: bool


class _Contrast(NamedTuple):
    direction: Direction
    highest: str
    lowest: str
    at_highest: float
    at_lowest: float
    favoured: str


def drivers(scoring: Scoring, encoded: EncodedTable) -> list[Driver]:
    """A driver's importance is its share of the effects' standard deviations."""
    effects, planes = scoring.rows.by_column, scoring.guide.effects.codes
    sets, pairs = factors(encoded, planes, effects), coded_columns(encoded)
    spreads, ranked = spreads_of(sets, effects), ranked_columns(encoded.table.columns)
    shares = spreads / spreads.sum()
    least = min(_LEAST_IMPORTANCE, 0.5 / len(shares))
    found: list[Driver] = []
    for at in np.argsort(-shares, kind="stable").tolist():
        effect = effects[sets[at]].sum(axis=0)
        # Columns that stand in for each other add little each, so the first needs no proof.
        if found and not (shares[at] >= least and scoring.holds_up(sets[at])):
            continue
        plane, *others = (planes[each] for each in sets[at])
        code, column = pairs[plane]
        assert column is not None
        bands = _places(column) if column.name in ranked else _bands(code, column)
        if contrast := _contrast(bands, effect, scoring):
            related = [pairs[each][0].name for each in others]
            found.append(Driver(code.name, plane, float(shares[at]), *contrast, related))
    return found


def _contrast(bands: list[_Band], effect: Floats, scoring: Scoring) -> _Contrast | None:
    outcome = scoring.target.values
    known = ~np.isnan(outcome)
    members = [np.flatnonzero(band.rows & known) for band in bands]
    least = min(max(_LEAST_ROWS, _LEAST_SHARE * known.sum()), sorted(map(len, members))[-2])
    kept = [at for at, rows in enumerate(members) if len(rows) >= max(least, 1)]
    if len(kept) < 2:
        return None
    effects, observed = (
        np.array([values[members[at]].mean(dtype=float) for at in kept])
        for values in (effect, outcome)
    )
    on_scale = np.flatnonzero([bands[at].is_on_scale for at in kept])
    names = [bands[at].name for at in kept]
    low, high = observed.argsort(kind="stable")[[0, -1]]
    direction: Direction = "levels"
    favoured = ""
    if np.ptp(effects) > _OWN_EFFECT * effect.std():  # Or else it depends on other columns.
        if len(on_scale) > 1 and np.ptp(effects[on_scale]) >= np.ptp(effects) / 2:
            direction = _direction(effects[on_scale])
        else:
            favoured = names[effects.argmax()]
    figures = float(observed[high]), float(observed[low])
    return _Contrast(direction, names[high], names[low], *figures, favoured)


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


def _places(column: Column) -> list[_Band]:
    """Of a ranking, each by its value: "rises with a higher rank" could mean either end."""
    if (places := column.values) is None:
        assert column.codes is not None
        places = np.array([*map(float, column.levels), np.nan])[column.codes]
    blank = np.isnan(places)
    named = {ordinal(int(place)): places == place for place in np.unique(places[~blank])}
    return [_Band(*each, is_on_scale=False) for each in (named | {"blank": blank}).items()]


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
