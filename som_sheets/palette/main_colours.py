"""The few colours that stand for a picture.

They are medoids: colours of the picture, chosen so that the mean OKLab distance from a pixel to
the nearest of them is least (Kaufman and Rousseeuw's build and swap). That alone would lose a
red boat on a grey sea, so some places can go to accents.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from sheets_adapter import hex_code
from som_core.arrays import Flags, Floats, Indices
from som_sheets.drawing.colours import Colours
from som_sheets.palette.drawn_colours import drawn_colours
from som_sheets.palette.histogram import Histogram
from som_sheets.palette.oklab import JUST_NOTICEABLE, distances, nearest
from som_sheets.palette.schemas import MainColour

_CANDIDATES = 256
_LEAST_SHARE = 0.001
_PLACES_PER_ACCENT = 4
_VIVID = 0.08  # chroma; skin and sand lie just below
_UNLIKE = 0.1  # an accent's least distance from the other main colours
_MAX_UNLIKE_SHARE = 0.03  # of all the pixels
_SHADES = np.array([0.4, 1, 1])  # A darker or lighter shade of a listed colour is no accent.
_REFINEMENTS = 6


def main_colours(grid: Colours, exact: Histogram, count: int) -> list[MainColour]:
    """At most `count`, commonest first. `exact` counts the visible pixels of `grid`."""
    drawn = drawn_colours(grid)
    picks, accents = _picks(exact, count) if drawn is None else _picks_among(drawn, exact, count)
    labels = nearest(exact.points, exact.points[picks])
    shares = np.bincount(labels, exact.weights, len(picks))
    offsets = exact.points - exact.points[picks].take(labels, axis=0)
    gaps = np.sqrt(offsets**2 @ _SHADES**2)
    coverages = np.bincount(labels, exact.weights * (gaps < _UNLIKE / 2), len(picks))
    thousandths = _apportion(shares.astype(float), 1000)
    return [
        MainColour(
            hex=hex_code(int(exact.colours[picks[index]])),
            share=thousandths[index] / 1000,
            coverage=min(thousandths[index], max(1, round(1000 * coverages[index]))) / 1000,
            accent=bool(accents[index]),
        )
        for index in np.argsort(-shares, kind="stable")
    ]


def _picks(exact: Histogram, count: int) -> tuple[Indices, Flags]:
    """Indices into the histogram, and which of them are accents."""
    coarse = exact.reduced.grouped(_CANDIDATES)
    chosen, n_accents = _choose(coarse, count)
    picks = _real_colours(exact, _refined(exact.reduced, coarse.points[chosen], n_accents))
    kept = _worth_listing(exact, picks)
    return picks[kept], (np.arange(len(picks)) < n_accents)[kept]


def _picks_among(drawn: Colours, exact: Histogram, count: int) -> tuple[Indices, Flags]:
    """The same for flat artwork, in which each pixel counts for its nearest drawn colour."""
    places = np.searchsorted(exact.colours, np.unique(drawn))
    weights = np.bincount(nearest(exact.points, exact.points[places]), exact.weights).astype(float)
    picks, accents = _picks(Histogram(exact.colours[places], exact.points[places], weights), count)
    return places[picks], accents


def _choose(histogram: Histogram, count: int) -> tuple[list[int], int]:
    """Indices into the histogram with the accents first, and the number of accents."""
    costs = distances(histogram.points, histogram.points) * histogram.weights  # [candidate, colour]
    count = min(count, len(costs))
    places = (count + 1) // _PLACES_PER_ACCENT
    sure = _medoids(costs, [], count - places)
    # No accent displaces these.
    vivid = [index for index in sure if histogram.chroma[index] > _VIVID]
    accents: list[int] = []
    for accent in islice(_missing_accents(histogram, sure), 2 * places + 1):
        if len(accents) == places:
            break
        trial = _medoids(costs, [accent, *accents, *vivid], count)
        if _share_is_fair(histogram, accent, won=costs[trial].argmin(axis=0) == 0):
            accents.append(accent)
    return _medoids(costs, accents and accents + vivid, count), len(accents)


def _share_is_fair(histogram: Histogram, accent: int, won: Flags) -> bool:
    """An accent that stood for many pixels unlike itself would get a misleading share."""
    gaps = np.linalg.norm((histogram.points[won] - histogram.points[accent]) * _SHADES, axis=1)
    unlike = histogram.weights[won] @ (gaps > 0.75 * _UNLIKE)
    return bool(unlike < max(_MAX_UNLIKE_SHARE, histogram.weights[won].sum() / 2))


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


def _missing_accents(histogram: Histogram, chosen: list[int]) -> Iterator[int]:
    """Density peaks (Epanechnikov kernel) of the vivid colours that no chosen one resembles."""
    apart = distances(histogram.points * _SHADES, histogram.points * _SHADES)
    likeness = (1 - (apart / _UNLIKE) ** 2).clip(0)
    gaps = apart[chosen].min(axis=0)
    while True:
        left_out = histogram.weights * (gaps > _UNLIKE) * (histogram.chroma > _VIVID)
        support = likeness @ left_out
        scores = (left_out > 0) * (support >= _LEAST_SHARE) * support * gaps * histogram.chroma
        if not scores.any():
            return
        accent = int((likeness[scores.argmax()] * left_out).argmax())
        yield accent
        gaps = np.minimum(gaps, apart[accent])


def _refined(histogram: Histogram, centres: Floats, n_fixed: int) -> Floats:
    """Weiszfeld's steps toward the median of each centre's colours, which a mean would grey."""
    centres = centres.copy()
    for _ in range(2 * _REFINEMENTS):
        apart = distances(centres, histogram.points)
        gaps = apart.min(axis=0)
        pulls = (apart == gaps) * (histogram.weights / np.maximum(gaps, JUST_NOTICEABLE / 4))
        totals = pulls.sum(axis=1)
        free = (totals > 0) & (np.arange(len(centres)) >= n_fixed)
        centres[free] = pulls[free] @ histogram.points / totals[free, None]
    return centres


def _real_colours(exact: Histogram, centres: Floats) -> Indices:
    """For each centre the nearest colour of the picture, unless a far commoner one is as good."""
    apart = distances(centres, exact.points)
    apart -= JUST_NOTICEABLE / 4 * np.log10(exact.weights)
    picks: Indices = apart.argmin(axis=1)
    return picks


def _worth_listing(exact: Histogram, picks: Indices) -> Flags:
    """Which picks stay. Specks go, and so does the rarer of two look-alikes."""
    points = exact.points[picks]
    apart = distances(exact.points, points)
    alike = distances(points, points) < JUST_NOTICEABLE
    kept = np.ones(len(picks), bool)
    while True:
        shares = np.bincount(apart.argmin(axis=1), exact.weights, len(picks))
        needless = kept & ((shares < _LEAST_SHARE) | (alike[:, kept].sum(axis=1) > 1))
        if not needless.any():
            return kept
        rarest = np.where(needless, shares, np.inf).argmin()
        kept[rarest], apart[:, rarest] = False, np.inf


def _apportion(shares: Floats, total: int) -> list[int]:
    """Whole numbers that add up to `total`, by largest remainder."""
    parts, remainders = np.divmod(shares * total, 1)
    parts[np.argsort(-remainders, kind="stable")[: total - int(parts.sum())]] += 1
    return [int(part) for part in parts]
