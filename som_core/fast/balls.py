"""Skip most units for each row, by the triangle inequality: a ball tree with one level.

The units are grouped into balls. No unit is nearer to a row than the centre of its ball is, less
the radius (Fukunaga and Narendra, 1975). So a row is scored against the units of its nearest ball,
and then only against the balls that could hold a nearer unit.
"""

import math
from collections.abc import Iterator

import numpy as np

from som_core.arrays import Flags, Floats, Indices
from som_core.fast import scores
from som_core.fast.pruning import MOST_CANDIDATES, Candidates, scoring_cost
from som_core.fast.scores import RowTerms

_BALLS_PER_ROOT = 0.6  # times the square root of the number of units
_MOST_BALLS = 64
_LLOYD_ROUNDS = 2
ROW_COST = 2500  # of sorting one row to its balls


class Balls:
    def __init__(self, units: RowTerms, pilot: RowTerms) -> None:
        """Group a codebook by k-means, begun from units that lie far apart."""
        points = units.terms[:-2].T
        self._unit_terms = scores.as_unit_terms(points)
        centres = points[_farthest_first(units, self._unit_terms)]
        for _ in range(_LLOYD_ROUNDS):
            nearest = (units.terms.T @ scores.as_unit_terms(centres).T).argmin(axis=1)
            members = np.flatnonzero(np.bincount(nearest))[:, None] == nearest
            self._sizes = members.sum(axis=1)
            centres = members.astype(np.float32) @ points / self._sizes[:, None].astype(np.float32)
        balls, self._units = members.nonzero()
        self._starts = self._sizes.cumsum() - self._sizes
        offsets = points[self._units] - centres[balls]
        squares = np.einsum("ij,ij->i", offsets, offsets)
        self._radii = np.sqrt(np.maximum.reduceat(squares, self._starts))
        self._centre_terms = scores.as_unit_terms(centres)
        self._terms = np.split(self._unit_terms[self._units], self._starts[1:])

        best = np.abs((self._unit_terms @ pilot.terms).min(axis=0))
        reached = self._reached(self._centre_terms @ pilot.terms, best + 2 * pilot.rounding(best))
        scored = float(reached.mean(axis=1) @ self._sizes) + len(centres)
        self.cost = ROW_COST + scoring_cost(scored, points.shape[1])

    def candidates(self, rows: RowTerms, ranks: int) -> Candidates | None:
        to_centres = self._centre_terms @ rows.terms
        to_nearest = to_centres.min(axis=0)
        nearest = to_centres == to_nearest
        # No score that is compared exceeds (distance to the nearest centre + 2 radii)².
        margins = 2 * rows.rounding(2 * to_nearest + 8 * self._radii.max() ** 2)
        limits = np.empty_like(margins)  # A unit that scores above its row's limit is ruled out.

        def blocks() -> Iterator[tuple[int, Indices, Floats]]:
            for ball, some, block in self._scored(rows, nearest):
                limits[some] = _upper_bound(block, ranks) + margins.take(some)
                yield ball, some, block
            others = self._reached(to_centres, limits + margins)
            others &= ~nearest
            yield from self._scored(rows, others)

        found, room = [], MOST_CANDIDATES * len(limits)
        for ball, some, block in blocks():
            (places,) = (block <= limits.take(some)).ravel().nonzero()
            room -= len(places)
            if room < 0:
                return None
            found.append((self._starts[ball], some, places, block.take(places)))
        return self._joined(found)

    def _reached(self, to_centres: Floats, limits: Floats) -> Flags:
        """(n_balls, n_rows): whether a ball could hold a unit within each row's limit."""
        reach = self._radii[:, None] + np.sqrt(limits)
        reach *= reach
        reached: Flags = to_centres <= reach
        return reached

    def _scored(self, rows: RowTerms, wanted: Flags) -> Iterator[tuple[int, Indices, Floats]]:
        """A ball, some of the rows that want it, and their scores as (n_ball_units, n_some)."""
        for ball, (terms, flags) in enumerate(zip(self._terms, wanted, strict=True)):
            (chosen,) = flags.nonzero()
            step = max(scores.AT_ONCE // len(terms), 1)
            for first in range(0, len(chosen), step):
                some = chosen[first : first + step]
                yield ball, some, terms @ rows.terms_of(some)

    def _joined(self, found: list[tuple[int, Indices, Indices, Floats]]) -> Candidates:
        """Turn places in blocks into rows and units, for all blocks at once."""
        starts, rows, places, kept = zip(*found, strict=True)
        counts = np.array(list(map(len, places)))
        widths = np.array(list(map(len, rows)))
        # Division is several times quicker in 32 bits.
        down, across = np.divmod(
            np.concatenate(places).astype(np.uint32), widths.astype(np.uint32).repeat(counts)
        )
        return Candidates(
            np.concatenate(rows).take(across + (widths.cumsum() - widths).repeat(counts)),
            self._units.take(down + np.repeat(starts, counts)),
            np.concatenate(kept),
        )


def _upper_bound(block: Floats, ranks: int) -> Floats:
    """For each column, a score that at least `ranks` units reach."""
    bound: Floats = block[::ranks].min(axis=0)
    for first in range(1, ranks):
        np.maximum(bound, block[first::ranks].min(axis=0, initial=np.inf), out=bound)
    return bound


def _count(n_units: int) -> int:
    """More balls rule out more units, but each costs a score for every row and some calls."""
    return min(math.ceil(_BALLS_PER_ROOT * math.sqrt(n_units)), _MOST_BALLS)


def _farthest_first(units: RowTerms, unit_terms: Floats) -> list[int]:
    """Each unit is the farthest from those chosen before it (Gonzalez, 1985).

    A distance is weighted by the size of its ball, so that dense regions are split too.
    """
    chosen, nearest = [0], unit_terms[0] @ units.terms
    balls = np.zeros(len(nearest), np.intp)
    for ball in range(1, _count(len(balls))):
        chosen.append(int((np.bincount(balls).take(balls) ** 2 * nearest).argmax()))
        to_new = unit_terms[chosen[-1]] @ units.terms
        balls[to_new < nearest] = ball
        np.minimum(nearest, to_new, out=nearest)
    return chosen
