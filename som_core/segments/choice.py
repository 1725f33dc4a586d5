"""How many segments there are, and whether they are real clusters."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from som_core.arrays import Floats, Indices
from som_core.segments.borders import Mixture
from som_core.segments.gaps import Gap, find_gaps

Verdict = Literal["clear", "weak", "none"]

MOST_TRIED = 10

_RIVAL = 0.8  # of the best silhouette
_AS_GOOD = 0.9  # the same, among slices of one cloud
# A gap's evidence, in standard errors. The more places are searched, the more it takes.
_HINTED, _SHOWN, _SHOWN_ANYWHERE = 1.0, 2.3, 3.2
_DEEP = 0.6
_CLEAR_SHARE = 2 / 3


@dataclass(frozen=True, eq=False)
class Candidate:
    """One way to group the units, and a sample of rows to judge it by."""

    groups: Indices  # (n_live,)
    silhouette: float
    points: Floats  # (n_sampled, n_axes)
    point_groups: Indices  # (n_sampled,)
    steps: Floats

    @property
    def count(self) -> int:
        return int(self.groups.max()) + 1

    @cached_property
    def gaps(self) -> list[Gap]:
        return find_gaps(self.points, self.point_groups, self.steps)

    def has_gap(self, evidence: float) -> bool:
        return any(gap.evidence >= evidence for gap in self.gaps)


def choose(candidates: list[Candidate], mixture: Mixture) -> tuple[Candidate, bool]:
    """The best of candidates in rising count, and whether the data has real clusters.

    The silhouette favours one wide gap over several narrow ones, and so too often says 2. More
    segments win if they score nearly as well, have a dip between them all, and explain more.
    """
    best = max(candidates, key=lambda each: each.silhouette)
    finer = [
        each
        for each in candidates
        if each.count > best.count
        and each.silhouette >= _RIVAL * best.silhouette
        and all(gap.evidence >= _HINTED for gap in each.gaps)
    ]
    chosen = max([best, *finer], key=lambda each: mixture.merit(each.groups)) if finer else best
    if chosen.has_gap(_SHOWN) or any(each.has_gap(_SHOWN_ANYWHERE) for each in candidates):
        return chosen, True
    # Slices score much alike whatever their number, and few are easier to use.
    floor = best.silhouette - (1 - _AS_GOOD) * abs(best.silhouette)
    return next(each for each in candidates if each.silhouette >= floor), False


def verdict_on(candidate: Candidate, real: bool) -> Verdict:
    """Clear where most rows are in segments that have a gap towards each neighbour."""
    if not real:
        return "none"
    joined = [
        side
        for gap in candidate.gaps
        if gap.evidence < (_HINTED if gap.depth >= _DEEP else _SHOWN)
        for side in gap.sides
    ]
    apart = ~np.isin(candidate.point_groups, joined)
    return "clear" if apart.mean() >= _CLEAR_SHARE else "weak"
