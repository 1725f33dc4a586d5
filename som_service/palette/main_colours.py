"""The few colours that stand for a picture.

They are medoids: colours of the picture, chosen so that the mean OKLab distance from a pixel to
the nearest of them is least (Kaufman and Rousseeuw's build and swap). That alone would lose a
red boat on a grey sea, so some places can go to accents.
"""

import numpy as np

from sheets_adapter import hex_code
from som_core.arrays import Flags, Floats, Indices
from som_service.messages.palette import MainColour
from som_service.palette.oklab import JUST_NOTICEABLE, distances
from som_service.palette.tally import Tally

_CANDIDATES = 256
_LEAST_SHARE = 0.001
_PLACES_PER_ACCENT = 4
_VIVID = 0.08  # chroma; skin and sand lie just below
_UNLIKE = 0.1  # an accent's least distance from the other main colours
_SHADES = np.array([0.4, 1, 1])  # A darker or lighter shade of a listed colour is no accent.
_REFINEMENTS = 6


def main_colours(exact: Tally, count: int) -> list[MainColour]:
    """At most `count`, commonest first."""
    coarse = exact.short.grouped(_CANDIDATES)
    chosen, n_accents = _choose(coarse, count)
    centres = _refined(exact.short, coarse.points[chosen], n_accents)
    picks = _real_colours(exact, centres)
    accents = np.arange(len(picks)) < n_accents
    kept, shares = _worth_listing(exact, picks)
    thousandths = _apportion(shares, 1000)
    return [
        MainColour(
            hex=hex_code(int(exact.colours[picks[kept][index]])),
            share=thousandths[index] / 1000,
            accent=bool(accents[kept][index]),
        )
        for index in np.argsort(-shares, kind="stable")
    ]


def _choose(tally: Tally, count: int) -> tuple[list[int], int]:
    """Indices into the tally with the accents first, and the number of accents."""
    costs = distances(tally.points, tally.points) * tally.weights  # [candidate, colour]
    count = min(count, len(costs))
    chosen = _medoids(costs, [], count)
    accents: list[int] = []
    while len(accents) < (count + 1) // _PLACES_PER_ACCENT:
        accent = _missing_accent(tally, chosen)
        if accent is None:
            break
        accents.append(accent)
        chosen = _medoids(costs, accents, count)
    return chosen, len(accents)


def _medoids(costs: Floats, fixed: list[int], count: int) -> list[int]:
    def best_addition(others: list[int]) -> int:
        totals = np.minimum(costs, costs[others].min(axis=0, initial=np.inf)).sum(axis=1)
        totals[others] = np.inf
        return int(totals.argmin())

    chosen = list(fixed)
    while len(chosen) < count:
        chosen.append(best_addition(chosen))
    for _ in range(_REFINEMENTS):
        before = list(chosen)
        for place in range(len(fixed), count):
            chosen[place] = best_addition(chosen[:place] + chosen[place + 1 :])
        if chosen == before:
            break
    return chosen


def _missing_accent(tally: Tally, chosen: list[int]) -> int | None:
    """The heart of the most striking patch of vivid colour that nothing chosen resembles."""
    points = tally.points * _SHADES
    gaps = distances(points, points[chosen]).min(axis=1)
    left_out = np.flatnonzero((gaps > _UNLIKE) & (np.hypot(*points[:, 1:].T) > _VIVID))
    likeness = (1 - (distances(points[left_out], points[left_out]) / _UNLIKE) ** 2).clip(0)
    support = likeness @ tally.weights[left_out]
    scores = (support >= _LEAST_SHARE) * support * gaps[left_out] ** 2
    if not scores.any():
        return None
    return int(left_out[(likeness[scores.argmax()] * tally.weights[left_out]).argmax()])


def _refined(tally: Tally, centres: Floats, n_fixed: int) -> Floats:
    """Weiszfeld's steps toward the median of each centre's colours, which a mean would grey."""
    centres = centres.copy()
    for _ in range(2 * _REFINEMENTS):
        apart = distances(centres, tally.points)
        gaps = apart.min(axis=0)
        pulls = (apart == gaps) * (tally.weights / np.maximum(gaps, JUST_NOTICEABLE / 4))
        totals = pulls.sum(axis=1)
        free = (totals > 0) & (np.arange(len(centres)) >= n_fixed)
        centres[free] = pulls[free] @ tally.points / totals[free, None]
    return centres


def _real_colours(exact: Tally, centres: Floats) -> Indices:
    """For each centre the nearest colour of the picture, unless a far commoner one is as good."""
    apart = distances(centres, exact.points)
    apart += JUST_NOTICEABLE / 4
    apart /= exact.weights**0.25
    picks: Indices = apart.argmin(axis=1)
    return picks


def _worth_listing(exact: Tally, picks: Indices) -> tuple[Flags, Floats]:
    """Which picks stay, and their shares. Specks go, and so does the rarer of two look-alikes."""
    points = exact.points[picks]
    apart = distances(exact.points, points)
    alike = distances(points, points) < JUST_NOTICEABLE
    kept = np.ones(len(picks), bool)
    while True:
        shares = np.bincount(apart.argmin(axis=1), exact.weights, len(picks))
        needless = kept & ((shares < _LEAST_SHARE) | (alike[:, kept].sum(axis=1) > 1))
        if not needless.any():
            return kept, shares[kept].astype(float)
        rarest = np.where(needless, shares, np.inf).argmin()
        kept[rarest], apart[:, rarest] = False, np.inf


def _apportion(shares: Floats, total: int) -> list[int]:
    """Whole numbers that add up to `total`, by largest remainder."""
    parts, remainders = np.divmod(shares * total, 1)
    parts[np.argsort(-remainders, kind="stable")[: total - int(parts.sum())]] += 1
    return [int(part) for part in parts]
