"""Skip most units for each row, by a lower bound along the codebook's principal axes.

Split a row and a unit into their parts along a few axes and their residuals. By the Cauchy-Schwarz
inequality, the residuals' dot product is at most the product of their lengths. That gives a lower
bound on each score from few terms, which is tight where the columns are correlated. Only units
whose bound is low enough are scored in full (Seidl and Kriegel, 1998).
"""

import numpy as np

from som_core.arrays import Floats, Indices, slices
from som_core.fast import scores
from som_core.fast.pruning import MOST_CANDIDATES, Candidates, scoring_cost
from som_core.fast.scores import RowTerms

FEWEST_FEATURES = 32
_AXIS_COUNTS = (8, 12, 16, 24, 32)
_PAIR_COST = 40  # for each feature, of gathering a row and a unit and scoring them
# Projecting on k axes adds up to 0.35 √k times the rounding of a score, or of a squared residual.
_ROUNDINGS = 4


class Subspace:
    def __init__(self, units: RowTerms, pilot: RowTerms) -> None:
        """Uses the number of axes that is cheapest for the pilot rows."""
        points = units.terms[:-2].T
        n_units, n_features = points.shape
        axes = _principal_axes(points, _AXIS_COUNTS[-1])
        self._unit_terms = scores.as_unit_terms(points)
        best = (self._unit_terms @ pilot.terms).min(axis=0)
        limits = best + _ROUNDINGS * pilot.rounding(best)
        self.cost = np.inf
        for count in _AXIS_COUNTS:
            some = axes[:, :count]
            unit_terms = np.vstack([-2 * _reduced(units, some).T, self._unit_terms[:, -2:].T])
            bounds = _row_terms(pilot, some) @ unit_terms
            pairs = 1 + np.count_nonzero(bounds <= limits[:, None]) / len(limits)
            cost = scoring_cost(n_units, len(unit_terms)) + n_features * (
                count + _PAIR_COST * pairs
            )
            if cost >= self.cost:
                break
            self.cost, self._axes, self._reduced_unit_terms = cost, some, unit_terms

    def candidates(self, rows: RowTerms, ranks: int) -> Candidates | None:
        reduced, n_units = _row_terms(rows, self._axes), len(self._unit_terms)
        full = np.ascontiguousarray(rows.terms.T)
        found, room = [], MOST_CANDIDATES * len(full)
        for part in slices(len(full), 2 * scores.AT_ONCE // n_units):
            bounds = reduced[part] @ self._reduced_unit_terms
            # The units with the lowest bounds give an upper limit for each row.
            reached, taken, row_starts = [], [], np.arange(0, bounds.size, n_units)
            for _ in range(ranks):
                lowest = bounds.argmin(axis=1)
                reached.append(np.vecdot(full[part], self._unit_terms.take(lowest, axis=0)))
                taken.append(lowest + row_starts)
                bounds.put(taken[-1], np.inf)
            bounds.put(taken, -np.inf)
            limits = np.max(reached, axis=0)
            limits += _ROUNDINGS * rows.rounding(limits, part)
            (places,) = (bounds <= limits[:, None]).ravel().nonzero()
            room -= len(places)
            if room < 0:
                return None
            found.append(places + part.start * n_units)
        row, unit = np.divmod(np.concatenate(found), n_units)
        return Candidates(row, unit, self._scores(full, row, unit))

    def _scores(self, full: Floats, row: Indices, unit: Indices) -> Floats:
        found = np.empty(len(row), np.float32)
        for part in slices(len(row), scores.AT_ONCE // 2 // full.shape[1]):
            pair = full.take(row[part], axis=0), self._unit_terms.take(unit[part], axis=0)
            np.vecdot(*pair, out=found[part])
        return found


def _reduced(points: RowTerms, axes: Floats) -> Floats:
    """(n_points, n_axes + 1): the parts along the axes, then no less than the residual's length."""
    along = points.terms[:-2].T @ axes
    squares = points.norms - np.einsum("ij,ij->i", along, along)
    squares += _ROUNDINGS * points.rounding(np.zeros_like(squares))
    return np.column_stack([along, np.sqrt(squares)])


def _row_terms(rows: RowTerms, axes: Floats) -> Floats:
    return np.column_stack([_reduced(rows, axes), rows.terms[-2:].T])


def _principal_axes(points: Floats, count: int) -> Floats:
    """Orthonormal axes, roughly the largest first, by subspace iteration from random points."""
    points = points.astype(float)
    axes = points[np.random.default_rng(0).permutation(len(points))[:count]].T
    for _ in range(2):
        axes = np.linalg.qr(points.T @ (points @ axes))[0]
    return axes.astype(np.float32)
