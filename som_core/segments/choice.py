"""How many segments there are, and whether they are real clusters."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from som_core.arrays import Floats, Indices
from som_core.segments.borders import Mixture
from som_core.segments.gaps import Gap, find_gaps

Verdict = Literal["clear", "weak", "none", "unknown"]
# Why a count won: by its score, as a finer grouping that is real too, or as a handy slicing.
Reason = Literal["best", "finer", "slices"]

MOST_TRIED = 10

_RIVAL = 0.8  # of the best silhouette
_SLICES = range(3, 6)  # Two halves of a cloud say little, and more than five are hard to use.
_ROWS_EACH = 4  # on average, or twin rows would pass for segments
_ENOUGH_ROWS = 40  # With fewer, the lack of a gap says nothing.
# A gap's evidence, in standard errors. The more places are searched, the more it takes.
_HINTED, _SHOWN, _SHOWN_ANYWHERE = 1.0, 2.3, 3.2
_WAIST = 2.8
_SHALLOW, _DEEP = 1 / 3, 0.6  # Categories leave shallow gaps even between very mixed segments.
_COMPACT, _TIGHT = 0.5, 0.85  # silhouettes; a few rows of one cloud seldom reach the second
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

    @property
    def is_real(self) -> bool:
        """Groups of three or four rows can show no more than the hint of a gap."""
        if self.silhouette >= _TIGHT and self.all_hinted:
            return True
        waisted = self.count == 2 and any(gap.waist >= _WAIST for gap in self.gaps)
        return waisted or self.has_gap(_SHOWN)

    @property
    def all_hinted(self) -> bool:
        return all(gap.evidence >= _HINTED for gap in self.gaps)


class Choice(NamedTuple):
    candidate: Candidate
    reason: Reason
    real: bool  # whether the data has real clusters, even if the candidate misses them


def choose(candidates: list[Candidate], mixture: Mixture) -> Choice:
    """The best of candidates in rising count.

    The silhouette favours one wide gap over several narrow ones, and so too often says 2. More
    segments win if they score nearly as well, have a dip between them all, and explain more.
    """
    most = min(MOST_TRIED, max(3, len(candidates[0].points) // _ROWS_EACH))
    candidates = [each for each in candidates if each.count <= most]
    ranked = sorted(candidates, key=lambda each: -each.silhouette)
    best = ranked[0]
    finer = (
        each
        for each in ranked
        if each.count > best.count
        and each.silhouette >= _RIVAL * best.silhouette
        and each.all_hinted
        and mixture.merit(each.groups) > mixture.merit(best.groups)
    )
    chosen = next(finer, best)
    real = chosen.is_real or any(each.has_gap(_SHOWN_ANYWHERE) for each in candidates)
    slices = [each for each in ranked if each.count in _SLICES]
    if slices and not (chosen.is_real or (real and chosen.count > 2)):
        return Choice(slices[0], "best" if slices[0] is best else "slices", real)
    return Choice(chosen, "best" if chosen is best else "finer", real)


def verdict_on(candidate: Candidate, real: bool) -> Verdict:
    """Clear where most rows are in segments that have a gap towards each neighbour."""
    if candidate.count == 1:
        return "none"
    few = len(candidate.points) < _ENOUGH_ROWS
    if not real:
        return "unknown" if few else "none"
    if few and candidate.silhouette >= _COMPACT and candidate.is_real:
        return "clear"
    joined = [
        side
        for gap in candidate.gaps
        if gap.depth < _SHALLOW or gap.evidence < (_HINTED if gap.depth >= _DEEP else _SHOWN)
        for side in gap.sides
    ]
    apart = ~np.isin(candidate.point_groups, joined)
    return "clear" if apart.mean() >= _CLEAR_SHARE else "weak"
