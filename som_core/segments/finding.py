"""From a trained map to its segments."""

from dataclasses import dataclass

import numpy as np

from som_core.arrays import Flags, Floats, Indices
from som_core.segments.axes import Axes
from som_core.segments.groups import sample
from som_core.segments.scores import silhouettes
from som_core.segments.selection import (
    MOST_TRIED,
    ClusterVerdict,
    CountReason,
    ScoredGrouping,
    select_count,
    verdict_on,
)
from som_core.segments.stability import Stability, measure_stability
from som_core.segments.units import GroupingMethod, OccupiedUnits

_SILHOUETTE_ROWS = 1200
_DIP_ROWS = 3000
_RAW_LIMIT = 3  # times the largest value in `rows`; values clipped there are too few for a cluster


@dataclass(frozen=True)
class Segmentation:
    unit_segments: Indices  # (n_units,) from 0, the one with most rows first; each has rows
    count: int
    scores: dict[int, float]  # the silhouette of each count that was tried
    reason: CountReason  # for the count that the data suggests
    verdict: ClusterVerdict
    stability: Stability


def find_segments(
    rows: Floats,
    codebook: Floats,
    winners: Indices,
    *,
    seed: int = 0,
    count: int | None = None,
    method: GroupingMethod = "k-means",
    dummies: Flags | None = None,
    raw: Floats | None = None,
    outliers: Indices | None = None,
) -> Segmentation:
    """`rows` is (n_rows, n_features) with no blanks. There may be fewer segments than `count`.

    dummies: (n_features,) marks the levels of categories.
    raw: the rows before clipping and filling, both of which make false peaks of density.
    outliers: rows that are left out of the grouping, so that they get no segment to themselves.
    """
    rng = np.random.default_rng(seed)
    axes = Axes.of(rows, np.zeros(rows.shape[1], bool) if dummies is None else dummies, rng)
    kept = np.delete(np.arange(len(rows)), [] if outliers is None else outliers)
    points = axes.project(rows).take(kept, axis=0)
    units = OccupiedUnits.of(points, winners[kept])
    occupied = units.nearest(axes.project(codebook))
    row_units = occupied[winners]

    counts = sorted({min(k, len(units.hits)) for k in (*range(2, MOST_TRIED + 1), count or 2)})
    by_count = {int(each.max()) + 1: each for each in units.grouped(counts, method, rng)}
    scored, tested = (kept[sample(len(kept), n, rng)] for n in (_SILHOUETTE_ROWS, _DIP_ROWS))
    scores = silhouettes(rows[scored], [each[row_units[scored]] for each in by_count.values()])
    unclipped = axes.project(_imputed(rows[tested], (rows if raw is None else raw)[tested], rng))
    groupings = [
        ScoredGrouping(groups, score, unclipped, groups[row_units[tested]], axes.steps)
        for groups, score in zip(by_count.values(), scores, strict=True)
    ]
    groupings.sort(key=lambda each: each.count)
    chosen, reason, real = select_count(groupings, units.mixture)
    if count:
        chosen = [each for each in groupings if each.count <= count][-1]

    unit_segments = _by_size(chosen.groups[occupied], winners)
    return Segmentation(
        unit_segments,
        chosen.count,
        {each.count: each.silhouette for each in groupings if each.count > 1},
        reason,
        verdict_on(chosen, real),
        measure_stability(points, unit_segments[winners[kept]], method, rng),
    )


def _imputed(rows: Floats, raw: Floats, rng: np.random.Generator) -> Floats:
    """Random hot-deck imputation of the raw rows: it can fill a dip, but cannot make one."""
    reach = _RAW_LIMIT * abs(rows).max(axis=0).astype(float)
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
