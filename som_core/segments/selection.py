"""How many segments there are, and whether they are real clusters."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from som_core.arrays import Floats, Indices
from som_core.segments.dips import Dip, find_dips
from som_core.segments.mixture import Mixture

ClusterVerdict = Literal["clear", "weak", "none", "unknown"]
# Why a count won: by its score, as a finer grouping that is real too, or as a convenient split
# of data without clusters.
CountReason = Literal["best", "finer", "slices"]

MOST_TRIED = 10

_NEAR_BEST = 0.8  # of the best silhouette
_SLICES = range(3, 6)  # Two halves of one cluster say little, and more than five are hard to use.
_ROWS_EACH = 4  # on average, or pairs of equal rows would pass for segments
_ENOUGH_ROWS = 40  # With fewer, the lack of a dip says nothing.
# A dip's evidence, in standard errors. More comparisons need a higher threshold.
_WEAK_EVIDENCE, _STRONG_EVIDENCE, _EVIDENCE_IN_ANY_GROUPING = 1.0, 2.3, 3.2
_LEAST_CONVEXITY = 2.8
_SHALLOW, _DEEP = 1 / 3, 0.6  # Categories leave shallow dips even between very mixed segments.
_COMPACT, _TIGHT = 0.5, 0.85  # silhouettes; a few rows of one cluster seldom reach the second
_CLEAR_SHARE = 2 / 3


@dataclass(frozen=True, eq=False)
class ScoredGrouping:
    """One way to group the units, and a sample of rows to judge it by."""

    groups: Indices  # (n_occupied,)
    silhouette: float
    points: Floats  # (n_sampled, n_axes)
    point_groups: Indices  # (n_sampled,)
    steps: Floats

    @property
    def count(self) -> int:
        return int(self.groups.max()) + 1

    @cached_property
    def dips(self) -> list[Dip]:
        return find_dips(self.points, self.point_groups, self.steps)

    def has_dip(self, evidence: float) -> bool:
        return any(dip.evidence >= evidence for dip in self.dips)

    @property
    def is_real(self) -> bool:
        """Groups of three or four rows can show no more than weak evidence of a dip."""
        if self.silhouette >= _TIGHT and self.all_have_dips:
            return True
        overlapping = self.count == 2 and any(
            dip.convexity >= _LEAST_CONVEXITY for dip in self.dips
        )
        return overlapping or self.has_dip(_STRONG_EVIDENCE)

    @property
    def all_have_dips(self) -> bool:
        return all(dip.evidence >= _WEAK_EVIDENCE for dip in self.dips)


class ChosenCount(NamedTuple):
    grouping: ScoredGrouping
    reason: CountReason
    real: bool  # whether the data has real clusters, even if the grouping misses them


def select_count(groupings: list[ScoredGrouping], mixture: Mixture) -> ChosenCount:
    """The best of these groupings, which come in rising count.

    The silhouette favours one wide gap over several narrow ones, and so too often says 2. More
    segments win if they score nearly as well, have a dip between them all, and explain more.
    """
    most = min(MOST_TRIED, max(3, len(groupings[0].points) // _ROWS_EACH))
    groupings = [each for each in groupings if each.count <= most]
    ranked = sorted(groupings, key=lambda each: -each.silhouette)
    best = ranked[0]
    finer = (
        each
        for each in ranked
        if each.count > best.count
        and each.silhouette >= _NEAR_BEST * best.silhouette
        and each.all_have_dips
        and mixture.icl(each.groups) > mixture.icl(best.groups)
    )
    chosen = next(finer, best)
    real = chosen.is_real or any(each.has_dip(_EVIDENCE_IN_ANY_GROUPING) for each in groupings)
    slices = [each for each in ranked if each.count in _SLICES]
    if slices and not (chosen.is_real or (real and chosen.count > 2)):
        return ChosenCount(slices[0], "best" if slices[0] is best else "slices", real)
    return ChosenCount(chosen, "best" if chosen is best else "finer", real)


def verdict_on(grouping: ScoredGrouping, real: bool) -> ClusterVerdict:
    """Clear where most rows are in segments that have a dip towards each neighbour."""
    if grouping.count == 1:
        return "none"
    few = len(grouping.points) < _ENOUGH_ROWS
    if not real:
        return "unknown" if few else "none"
    if few and grouping.silhouette >= _COMPACT and grouping.is_real:
        return "clear"
    joined = [
        side
        for dip in grouping.dips
        if dip.depth < _SHALLOW
        or dip.evidence < (_WEAK_EVIDENCE if dip.depth >= _DEEP else _STRONG_EVIDENCE)
        for side in dip.sides
    ]
    apart = ~np.isin(grouping.point_groups, joined)
    return "clear" if apart.mean() >= _CLEAR_SHARE else "weak"
