"""The few conditions that best pick out a segment: beam search on the F-score."""

from collections.abc import Mapping, Sequence

import numpy as np

from som_core.arrays import Floats, Indices
from som_sheets.segments.naming.candidates import Candidates, best_of_planes
from som_sheets.segments.naming.conditions import Condition

_BEAM = 3
# What the first to the fourth condition must add to the F-score.
_CHARGES = (0, 0.015, 0.02, 0.05)
_READING_CHARGE = 0.015  # for each unit of a candidate's cost
_NAMED_BONUS = 0.008  # for a column that the name speaks of
_REPEAT_CHARGE = 0.08  # so that rules keep to one of the columns that measure one thing
_LEAST_SHARE = 0.5  # of the segment, that each condition holds for: it then overlaps every trait


def best_rule(candidates: Candidates, segment: int, named: Mapping[int, int]) -> list[int]:
    """`named` has the planes in the segment's name and their sides, which no condition opposes."""
    sample, shares = candidates.sample, candidates.shares
    costs = _READING_CHARGE * candidates.costs + _REPEAT_CHARGE * candidates.is_repeat
    is_allowed = shares.min(axis=1) < 1 - 1e-6
    for plane, side in named.items():
        is_same = candidates.planes == plane
        is_end = candidates.ends[:, segment] * side > 0
        # A range would leave the biggest spenders out of the segment that spends most.
        is_allowed &= ~is_same | (candidates.sides * side >= is_end)
        costs -= _NAMED_BONUS * is_same
    own = shares[:, segment]
    least = min(_LEAST_SHARE, own.max(initial=0, where=is_allowed))
    usable = np.flatnonzero(is_allowed & (own >= least) & (own > 0))
    bits, planes, costs = candidates.bits[usable], candidates.planes[usable], costs[usable]

    def f_scores(rule: list[int], among: Indices | slice) -> Floats:
        """Of the rule with each of those candidates added, less that candidate's cost."""
        met = sample.shares(bits[among] & np.bitwise_and.reduce(bits[rule])) * sample.sizes
        return np.asarray(
            2 * met[:, segment] / (sample.sizes[segment] + met.sum(axis=1)) - costs[among]
        )

    beam: list[tuple[list[int], float]] = [([], 0.0)]  # each rule with its cost so far
    best, best_score = beam[0][0], -np.inf
    for charge in _CHARGES:
        extended: dict[frozenset[int], tuple[float, list[int], float]] = {}
        for rule, cost in beam:
            scores = f_scores(rule, slice(None)) - cost - charge
            for at in rule:
                scores[planes == planes[at]] = -np.inf
            for at in best_of_planes(scores, planes, _BEAM):
                key = frozenset(planes[[*rule, at]].tolist())
                if key not in extended or scores[at] > extended[key][0]:
                    extended[key] = scores[at], [*rule, at], cost + costs[at] + charge
        ranked = sorted(extended.values(), key=lambda each: -each[0])[:_BEAM]
        if not ranked or ranked[0][0] <= best_score:
            break
        best_score, best, _ = ranked[0]
        beam = [(rule, cost) for _, rule, cost in ranked]
    for at in range(len(best)):  # Each threshold was set without the conditions after it.
        same = np.flatnonzero(planes == planes[best[at]])
        best[at] = int(same[f_scores(best[:at] + best[at + 1 :], same).round(6).argmax()])
    return [int(usable[at]) for at in best]


def count_rows(rule: Sequence[Condition], members: Indices) -> tuple[int, int]:
    """The rows that meet it, in the segment and outside."""
    meets = np.logical_and.reduce([condition.holds() for condition in rule])
    caught = int(np.count_nonzero(meets[members]))
    return caught, int(np.count_nonzero(meets)) - caught
