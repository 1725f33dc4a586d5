"""Whether placed rows still resemble the mapped ones, and which columns have moved.

A column has moved if its population stability index is large, and a G-test of the same bins rules
chance out. The first keeps a large table from raising alarms, and the second a small one.
"""

from collections.abc import Iterator
from statistics import NormalDist

import numpy as np

from som_core.arrays import Flags, Floats
from som_sheets.segments.encode import EncodedTable
from som_sheets.segments.encoding import CategoryCode, Code, NumberCode
from som_sheets.segments.model import Model
from som_sheets.segments.placing.baseline import Baseline, Tally, sample
from som_sheets.segments.placing.changes import Drift, Shift
from som_sheets.tables.transactions.customers import RECENCY, TENURE

_FALSE_ALARMS = 0.001  # for a table, over all its columns
_LEAST_PSI = 0.1  # the customary limit of "no real change"
_PLAIN_SHIFT = 0.2  # standard deviations, for the median to tell what happened
_MORE_UNUSUAL = 0.05  # of the rows, at least; and twice the share
_ROWS_FOR_A_UNIT = 2  # With fewer, units lie on their own rows, and any other row is further.
# Without a baseline:
_FEWEST_ROWS = 10  # for their mean to be about normal
_LEAST_SHIFT, _LEAST_SPREAD, _LEAST_SHARE, _USUAL_UNUSUAL = 0.6, 2.0, 0.3, 0.1


def drift_of(
    encoded: EncodedTable, is_unusual: Flags, model: Model, listed: tuple[int, int] | None
) -> Drift | None:
    """`listed` has the mapped rows and the unusual ones among them, for a model that lacks them."""
    features, baseline = sample(encoded.features), model.baseline
    guess = max(3, int(len(model.codebook) / 5) ** 2)  # The default map has 5 √rows units.
    counts = (baseline.rows, baseline.unusual) if baseline else listed
    rows, unusual = counts or (guess, _USUAL_UNUSUAL * guess)
    found = _shifts(features, model, baseline) if baseline else _far_shifts(features, model, rows)
    shifts = sorted(found, key=lambda shift: -(shift.psi or 0))
    before, after = unusual / rows, float(is_unusual.mean())
    bins = np.array([[unusual, rows - unusual], [is_unusual.sum(), (~is_unusual).sum()]], float)
    is_more = after > max(2 * before, before + _MORE_UNUSUAL) and _differ(bins, _z(1))
    is_more &= bool(shifts) or rows >= _ROWS_FOR_A_UNIT * len(model.codebook)
    if not (shifts or is_more):
        return None
    gaps = (RECENCY, TENURE) if model.recipe.roll_up else ()
    is_timing = not is_more and all(
        (it.column in gaps and it.measure != "blank") or (it.is_date and it.after > it.before)
        for it in shifts
    )
    return Drift(shifts, before if counts else None, after, is_more, is_timing)


def _psi(bins: Floats) -> float:
    """Of (2, n_bins) counts. Half a row more in each keeps an empty bin finite."""
    before, after = (bins + 0.5) / (bins + 0.5).sum(axis=1, keepdims=True)
    return float((after - before) @ np.log(after / before))


def _z(tests: int) -> float:
    """Bonferroni's critical value, with half of the false alarms left for the unusual rows."""
    return -NormalDist().inv_cdf(_FALSE_ALARMS / 2 / tests)


def _differ(bins: Floats, z: float) -> bool:
    """The G-test, with Wilson and Hilferty's critical value of chi-squared."""
    expected = np.outer(bins.sum(axis=1), bins.sum(axis=0)) / bins.sum()
    filled, freedom = bins > 0, max(1, int(np.count_nonzero(bins.sum(axis=0))) - 1)
    g = 2 * bins[filled] @ np.log(bins[filled] / expected[filled])
    return bool(g > freedom * (1 - 2 / (9 * freedom) + z * (2 / (9 * freedom)) ** 0.5) ** 3)


def _has_moved(bins: Floats, z: float) -> float | None:
    """The index, if it is large even without what sampling alone adds to it."""
    bins = bins[:, bins.sum(axis=0) > 0]
    if not _differ(bins, z):
        return None
    noise = (bins.shape[1] - 1) * (1 / bins.sum(axis=1)).sum()
    return index if (index := _psi(bins)) >= _LEAST_PSI + min(noise, _LEAST_PSI) else None


def _shifts(features: Floats, model: Model, baseline: Baseline) -> Iterator[Shift]:
    encoding = model.encoding
    tallies = baseline.tally, Tally.of(features, encoding, baseline.tally.cuts)
    medians, z = np.column_stack([it.medians for it in tallies]), _z(2 * len(encoding.codes))
    rows, number = np.array([it.rows for it in tallies], float), -1
    for at, (code, part) in enumerate(encoding.parts()):
        known = np.array([it.known[at] for it in tallies], float)
        number += isinstance(code, NumberCode)
        if not known.all():
            continue  # A missing column has its own notice.
        if isinstance(code, NumberCode):
            up_to = np.array([it.up_to[number] for it in tallies], float)
            bins = np.diff(up_to, prepend=0, append=known[:, None])
            if index := _has_moved(bins, z):
                over = 1 - up_to / known[:, None]
                yield _of_number(code, baseline.tally.cuts[number], medians[number], over, index)
                continue
        else:
            shares = code.decode(np.array([it.means[part] for it in tallies], float))
            if shift := _of_category(code, shares, known, z):
                yield shift
                continue
        if index := _has_moved(np.column_stack([known, rows - known]), z):
            before, after = (1 - known / rows).tolist()
            yield Shift(code.name, "blank", before, after, index)


def _of_number(code: NumberCode, cuts: Floats, medians: Floats, over: Floats, psi: float) -> Shift:
    """By its median or, where that has stayed, by the decile that the rows have crossed most."""
    is_date, at = code.kind == "date", int(np.abs(over[1] - over[0]).argmax())
    before, after, cut = code.decode(np.r_[medians, cuts[at]][:, None]).tolist()
    if code.kind == "flag":
        return Shift(code.name, "level", over[0, at], over[1, at], psi, level="1")
    if abs(medians[1] - medians[0]) >= _PLAIN_SHIFT * code.weight:
        return Shift(code.name, "median", before, after, psi, is_date=is_date)
    return Shift(code.name, "over", over[0, at], over[1, at], psi, cut=cut, is_date=is_date)


def _of_category(code: CategoryCode, shares: Floats, known: Floats, z: float) -> Shift | None:
    counts = (shares * known[:, None]).round()
    if code.several:  # Each tick is a yes or no of its own.
        pairs = (np.column_stack([ticks, known - ticks]) for ticks in counts.T)
        index = max((_has_moved(bins, z + 1) or 0 for bins in pairs), default=0)
    else:
        index = _has_moved(counts, z) or 0
    at = int(np.abs(shares[1] - shares[0]).argmax())
    shift = Shift(code.name, "level", shares[0, at], shares[1, at], index, level=code.names[at])
    return shift if index else None


def _far_shifts(features: Floats, model: Model, mapped_rows: int) -> Iterator[Shift]:
    """From the scales and the units alone, which show only large changes."""
    z, clipped = _z(len(model.encoding.codes)), model.encoding.clipped(features)
    for code, part in model.encoding.parts():
        is_known, units = ~np.isnan(features[:, part.start]), model.codebook[:, part].mean(axis=0)
        if len(own := clipped[is_known, part].astype(float)) < _FEWEST_ROWS:
            continue
        chance = z * (1 / len(own) + 1 / mapped_rows) ** 0.5  # in standard deviations
        if isinstance(code, CategoryCode) or code.kind == "flag":
            means = np.array([units, own.mean(axis=0)])
            yield from _far_shares(code, means, max(_LEAST_SHARE, chance / 2))
            continue
        # The scale's centre leaves extreme values out, and the units' mean makes too much of them.
        gap, spread = min(abs(own.mean()), abs(own.mean() - units[0])), own.std() / code.weight
        if gap / code.weight > max(_LEAST_SHIFT, chance):
            before, after = code.decode(np.array([[0], features[is_known, part].mean(axis=0)]))
            yield Shift(code.name, "mean", before, after, None, is_date=code.kind == "date")
        elif spread > _LEAST_SPREAD + chance and code.scale.knee is None:
            yield Shift(code.name, "spread", code.scale.spread, spread * code.scale.spread, None)


def _far_shares(code: Code, means: Floats, least: float) -> Iterator[Shift]:
    shares, names = code.decode(means).reshape(2, -1), getattr(code, "names", ["1"])
    at = int(np.abs(shares[1] - shares[0]).argmax())
    if abs(shares[1, at] - shares[0, at]) > least:
        yield Shift(code.name, "level", shares[0, at], shares[1, at], None, level=names[at])
