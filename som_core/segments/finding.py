"""From a trained map to its segments."""

from dataclasses import dataclass

import numpy as np

from som_core.arrays import Flags, Floats, Indices
from som_core.segments.axes import Axes
from som_core.segments.choice import MOST_TRIED, Candidate, Reason, Verdict, choose, verdict_on
from som_core.segments.groups import sample
from som_core.segments.scores import silhouettes
from som_core.segments.stability import Stability, measure_stability
from som_core.segments.units import Method, Units

_SCORED_ROWS = 1200
_COUNTED_ROWS = 3000
_REACH = 3  # Raw values are clipped too, but too far out to pass for a cluster.


@dataclass(frozen=True)
class Segmentation:
    unit_segments: Indices  # (n_units,) from 0, the one with most rows first; each has rows
    count: int
    scores: dict[int, float]  # the silhouette of each count that was tried
    reason: Reason  # for the count that the data suggests
    verdict: Verdict
    stability: Stability


def find_segments(
    rows: Floats,
    codebook: Floats,
    winners: Indices,
    *,
    seed: int = 0,
    count: int | None = None,
    method: Method = "k-means",
    dummies: Flags | None = None,
    raw: Floats | None = None,
    outliers: Indices | None = None,
) -> Segmentation:
    """`rows` is (n_rows, n_features) with no blanks. There may be fewer segments than `count`.

    dummies: (n_features,) marks the levels of categories.
    raw: the rows before clipping and filling, both of which pile values up like a cluster.
    outliers: rows that have no say, so that they get no segment to themselves.
    """
    rng = np.random.default_rng(seed)
    axes = Axes.of(rows, np.zeros(rows.shape[1], bool) if dummies is None else dummies, rng)
    kept = np.delete(np.arange(len(rows)), [] if outliers is None else outliers)
    points = axes.project(rows)[kept]
    units = Units.of(points, winners[kept])
    live = units.nearest(axes.project(codebook))
    row_units = live[winners]

    counts = sorted({min(k, len(units.hits)) for k in (*range(2, MOST_TRIED + 1), count or 2)})
    groupings = {int(each.max()) + 1: each for each in units.grouped(counts, method, rng)}
    scored, counted = (kept[sample(len(kept), n, rng)] for n in (_SCORED_ROWS, _COUNTED_ROWS))
    scores = silhouettes(rows[scored], [each[row_units[scored]] for each in groupings.values()])
    witnesses = axes.project(_unpiled(rows[counted], (rows if raw is None else raw)[counted], rng))
    candidates = [
        Candidate(groups, score, witnesses, groups[row_units[counted]], axes.steps)
        for groups, score in zip(groupings.values(), scores, strict=True)
    ]
    candidates.sort(key=lambda each: each.count)
    chosen, reason, real = choose(candidates, units.mixture)
    if count:
        chosen = [each for each in candidates if each.count <= count][-1]

    unit_segments = _by_size(chosen.groups[live], winners)
    return Segmentation(
        unit_segments,
        chosen.count,
        {each.count: each.silhouette for each in candidates if each.count > 1},
        reason,
        verdict_on(chosen, real),
        measure_stability(points, unit_segments[winners[kept]], method, rng),
    )


def _unpiled(rows: Floats, raw: Floats, rng: np.random.Generator) -> Floats:
    """A blank takes the value of a random other row, which can blur a gap but not open one."""
    reach = _REACH * abs(rows).max(axis=0).astype(float)
    values: Floats = raw.clip(-reach, reach)
    for column in values.T:
        blank = np.isnan(column)
        if blank.any():
            column[blank] = 0 if blank.all() else rng.choice(column[~blank], blank.sum())
    return values


def _by_size(unit_groups: Indices, winners: Indices) -> Indices:
    """Of two that are equally large, the one that the table reaches first comes first."""
    _, first_rows, sizes = np.unique(
        unit_groups.astype(np.int16)[winners], return_index=True, return_counts=True
    )
    return np.lexsort((first_rows, -sizes)).argsort()[unit_groups]
