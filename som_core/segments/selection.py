"""Whether the rows have natural groups, and how many."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from som_core.arrays import Floats, Indices
from som_core.segments.dips import Dip, DipTest
from som_core.segments.k_means import k_means
from som_core.segments.sample import Sample
from som_core.segments.scores import Silhouettes, adjusted_rand

ClusterVerdict = Literal["clear", "weak", "none", "unknown"]

MOST_GROUPS = 20

_FIRST_TRIED = 10
_SILHOUETTE_ROWS = 1200
_FAIR, _NEAR_BEST, _AS_GOOD = 0.65, 0.8, 0.9  # of the best silhouette
_MOST_TESTED = 5
_SAME = 0.95  # adjusted Rand index
_ROWS_EACH = 4  # on average, or pairs of equal rows would pass for groups
_ENOUGH_ROWS = 40  # With fewer, the lack of a dip says nothing.
# A dip's evidence, in standard errors. More comparisons need a higher threshold.
_WEAK_EVIDENCE, _STRONG_EVIDENCE, _EVIDENCE_IN_ANY_GROUPING = 1.0, 2.3, 3.2
_LEAST_CONVEXITY = 2.8
# Depths. Categories leave shallow dips even between very mixed groups.
_FLAT, _SHALLOW, _DEEP = 0.2, 1 / 3, 0.6
_COMPACT, _TIGHT = 0.5, 0.85  # silhouettes; a few rows of one cluster seldom reach the second
_MOSTLY_PARTED, _MANY_PARTED = 0.6, 0.65  # shares of the borders; the second for many groups
_MANY = 8
_CLEAR_SHARE = 2 / 3


@dataclass(frozen=True, eq=False)
class ScoredGrouping:
    groups: Indices  # of the sample's units
    row_groups: Indices  # of its rows
    silhouette: float
    test: DipTest

    @property
    def count(self) -> int:
        return int(self.groups.max()) + 1

    @cached_property
    def dips(self) -> list[Dip]:
        return self.test.between(self.row_groups)

    def has_dip(self, evidence: float) -> bool:
        return any(dip.evidence >= evidence for dip in self.dips)

    @property
    def is_real(self) -> bool:
        """Groups of three or four rows can show no more than weak evidence of a dip."""
        if self.silhouette >= _TIGHT and self.has_gaps:
            return True
        overlapping = self.count == 2 and any(
            dip.convexity >= _LEAST_CONVEXITY for dip in self.dips
        )
        return overlapping or self.has_dip(_STRONG_EVIDENCE)

    @property
    def parted_share(self) -> float:
        """Of the borders, those with some sign of a dip."""
        signs = [dip.evidence >= _WEAK_EVIDENCE or dip.depth >= _SHALLOW for dip in self.dips]
        return float(np.mean(signs or [False]))

    @property
    def has_signs_of_dips(self) -> bool:
        if self.count > _MANY and self.test.has_many_blanks:  # Their patterns make false dips.
            return self.verdict == "clear"
        needed = _MANY_PARTED if self.count > _MANY else _MOSTLY_PARTED
        return self.count == 2 or self.parted_share >= needed

    @property
    def has_gaps(self) -> bool:
        return all(dip.evidence >= _WEAK_EVIDENCE and dip.depth >= _SHALLOW for dip in self.dips)

    def is_flat(self, dip: Dip) -> bool:
        """A small group on the flank of a large one has no dip either, but is no half of it."""
        fewer, more = sorted(np.bincount(self.row_groups)[list(dip.sides)])
        is_level = dip.depth < _FLAT and max(dip.evidence, dip.convexity) < _STRONG_EVIDENCE
        return bool(is_level and more <= 2 * fewer)

    @property
    def verdict(self) -> ClusterVerdict:
        """Clear where most rows are in groups that have a dip towards each neighbour."""
        few = len(self.row_groups) < _ENOUGH_ROWS
        if self.count == 1:
            return "unknown" if few else "none"
        if few and self.silhouette >= _COMPACT:
            return "clear"
        joined = [
            side
            for dip in self.dips
            if dip.depth < _SHALLOW
            or dip.evidence < (_WEAK_EVIDENCE if dip.depth >= _DEEP else _STRONG_EVIDENCE)
            for side in dip.sides
        ]
        return "clear" if np.isin(self.row_groups, joined).mean() <= 1 - _CLEAR_SHARE else "weak"


class GroupSearch:
    def __init__(self, sample: Sample, find_groups: bool) -> None:
        self._sample = sample
        self._silhouettes = Silhouettes(sample.rows[:_SILHOUETTE_ROWS])
        self._test = DipTest(sample.raw, sample.axes)
        self._most = min(MOST_GROUPS, max(3, len(sample.rows) // _ROWS_EACH)) if find_groups else 1

    @cached_property
    def tried(self) -> list[ScoredGrouping]:
        """Counts past ten are tried only if the score is still near its best there."""
        rng, hits = np.random.default_rng(0), self._sample.hits
        tried = self.scored(hits, range(2, _FIRST_TRIED + 1), rng)
        best = max((each.silhouette for each in tried), default=1)
        if any(it.count == _FIRST_TRIED and it.silhouette >= _AS_GOOD * best for it in tried):
            tried += self.scored(hits, range(_FIRST_TRIED + 1, MOST_GROUPS + 1), rng)
        return tried

    def scored(
        self, hits: Floats, counts: Iterable[int], rng: np.random.Generator
    ) -> list[ScoredGrouping]:
        """By k-means with Gaussian borders. Counts that the units cannot make are left out."""
        possible = [count for count in counts if 1 < count <= min(self._most, len(hits))]
        found = k_means(self._sample.unit_means, hits, possible, rng) if possible else []
        distinct = {int(each.max()): each for each in found}.values()
        return self._with_scores([self._sample.unit_mixture.refined(each) for each in distinct])

    def again(self, counts: Iterable[int], rng: np.random.Generator) -> list[ScoredGrouping]:
        """On a resample. A grouping that comes out much as before keeps its scores and dips."""
        before = {each.count: each for each in self.tried}
        return [
            old
            if (old := before.get(new.count))
            and adjusted_rand(old.row_groups, new.row_groups) >= _SAME
            else new
            for new in self.scored(self._sample.resampled_hits(rng), counts, rng)
        ]

    def _with_scores(self, groupings: list[Indices]) -> list[ScoredGrouping]:
        of_rows = [groups[self._sample.winners] for groups in groupings]
        scores = self._silhouettes.of([each[:_SILHOUETTE_ROWS] for each in of_rows])
        scored = zip(groupings, of_rows, scores, strict=True)
        return [ScoredGrouping(*each, self._test) for each in scored]

    def silhouette(self, row_groups: Indices) -> float:
        return self._silhouettes.of([row_groups[:_SILHOUETTE_ROWS]])[0]

    def select(self, groupings: list[ScoredGrouping]) -> ScoredGrouping:
        """Of groupings in rising count. The silhouette favours one wide gap over several narrow
        ones, and so too often says 2. More groups win if they score nearly as well, have a gap
        between them all, and explain more.
        """
        chosen = best = self._best_real(groupings)
        icl = self._sample.unit_mixture.icl
        for each in groupings if best.count > 1 else ():
            is_next = each.count > best.count if chosen is best else each.count == chosen.count + 1
            score = each.silhouette / max(best.silhouette, 1e-9)
            if is_next and score >= _FAIR and icl(each.groups) > icl(chosen.groups):
                is_sure = min(dip.evidence for dip in each.dips) >= _EVIDENCE_IN_ANY_GROUPING
                chosen = each if each.has_gaps and (is_sure or score >= _NEAR_BEST) else chosen
        return chosen

    def _best_real(self, groupings: list[ScoredGrouping]) -> ScoredGrouping:
        """The best silhouette among those whose borders mostly lie in dips, or else one group."""
        ranked = sorted(groupings, key=lambda each: -each.silhouette)
        real = []
        for each in dict.fromkeys([*ranked[:_MOST_TESTED], *groupings[:2]]):
            if each.is_real if each is ranked[0] else each.has_dip(_EVIDENCE_IN_ANY_GROUPING):
                if each.has_signs_of_dips and each.silhouette >= _AS_GOOD * ranked[0].silhouette:
                    return self._without_slices(each)
                real.append(each)
        joined = (self._joined(each, lambda dip: dip.evidence < _STRONG_EVIDENCE) for each in real)
        return next((each for each in joined if each.verdict == "clear"), self.one_group)

    def _without_slices(self, grouping: ScoredGrouping) -> ScoredGrouping:
        """Halves of a long group score well too, but the density is flat between them."""
        joined = self._joined(grouping, grouping.is_flat)
        return joined if joined.count > 1 and joined.has_gaps else grouping

    def _joined(self, grouping: ScoredGrouping, joins: Callable[[Dip], bool]) -> ScoredGrouping:
        labels = np.arange(grouping.count)
        for dip in filter(joins, grouping.dips):
            labels[labels == labels[dip.sides[0]]] = labels[dip.sides[1]]
        kept, labels = np.unique(labels, return_inverse=True)
        if len(kept) == grouping.count:
            return grouping
        return self._with_scores([labels[grouping.groups]])[0]

    @property
    def one_group(self) -> ScoredGrouping:
        groups = np.zeros(len(self._sample.hits), np.intp)
        return ScoredGrouping(groups, groups[self._sample.winners], 0, self._test)
