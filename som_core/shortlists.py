"""Rule out most units for a row, by the triangle inequality, without measuring them.

A few units are landmarks, and each has a shortlist of the units nearest to it. A unit beyond the
list is at least `horizon` from the landmark, and so at least `horizon - |row - landmark|` from a
row. If the best of the list is nearer than that, it is the best of all. Other rows meet every unit.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from som_core.arrays import Floats, Indices
from som_core.screening import Rows, screen

PILOT_ROWS = 192
LANDMARKS = 24
LEAST_SAVING = 200_000_000  # multiplications: about 2 ms
LENGTH_STEP = 64  # NumPy's argmin takes this many values in one stride.
_LANDMARK_BITS = np.int32(31)


def worth_trying(n_rows: int, n_features: int, n_units: int) -> bool:
    """Whether the lists could save more than it takes to make them."""
    spared = n_rows * (0.75 * n_units - _overhead(n_features)) * (n_features + 10)
    return spared > LEAST_SAVING and n_rows > 16 * PILOT_ROWS and n_units > 2 * LENGTH_STEP


def _overhead(n_features: int) -> float:
    """What sorting a row to its landmark costs, counted in units measured."""
    return LANDMARKS + (1000 + 40 * n_features) / (n_features + 10)


@dataclass(frozen=True, eq=False)
class Shortlists:
    unit_terms: Floats  # (n_terms, n_units)
    landmark_terms: Floats  # (n_landmarks, n_terms)
    units: Indices  # (n_landmarks, length)
    listed_terms: list[Floats]  # for each landmark, (n_terms, length)
    horizons: Floats  # (n_landmarks,)

    @classmethod
    def tried_on(
        cls, pilot: Rows, codebook: Floats, centre: Floats, unit_terms: Floats, ranks: int
    ) -> "Shortlists | None":
        """Lists of the length that suits the pilot rows best, or None if none would pay."""
        n_units, n_features = codebook.shape
        best, squares = screen(pilot.terms, unit_terms, ranks, and_next=False)
        landmarks = _far_apart(np.unique(best[0]), codebook, centre, unit_terms)
        marks = Rows(codebook[landmarks], centre)
        apart = (marks.terms.T @ unit_terms).T
        apart = np.sqrt(np.maximum(apart - marks.rounding(apart), 0)).T  # never too large
        if not np.isfinite(apart).all():
            return None
        horizons = np.sort(apart)

        (nearest,), (to_landmark,) = screen(pilot.terms, unit_terms[:, landmarks], 1, False)
        reach = np.sqrt(np.abs(to_landmark)) + np.sqrt(np.abs(squares[-1]))
        lengths = np.arange(LENGTH_STEP, n_units, LENGTH_STEP)
        missed = ~(reach[:, None] < horizons[:, lengths][nearest])
        costs = lengths + missed.mean(axis=0) * n_units + _overhead(n_features)
        if costs.min() > 0.9 * n_units:
            return None
        length = lengths[costs.argmin()]
        units = np.argpartition(apart, length)[:, :length]
        listed = [unit_terms.take(each, axis=1) for each in units]
        return cls(unit_terms, unit_terms[:, landmarks].T, units, listed, horizons[:, length])

    def screen(self, rows: Rows, ranks: int, and_next: bool) -> tuple[Indices, Floats]:
        """As `screen` on all units, but the next score is of the units that could be near."""
        # With a landmark's number in the low bits of its score, a plain minimum finds both.
        bits = (self.landmark_terms @ rows.terms).view(np.int32)
        bits &= ~_LANDMARK_BITS
        bits |= np.arange(len(bits), dtype=np.int32)[:, None]
        least = bits.min(axis=0)
        nearest = (least & _LANDMARK_BITS).astype(np.uint8)
        to_landmark = (least | _LANDMARK_BITS).view(np.float32)

        order = nearest.argsort(kind="stable")
        ends = nearest.take(order).searchsorted(np.arange(len(bits) + 1, dtype=np.uint8))
        found = []
        for landmark, (start, end) in enumerate(pairwise(ends.tolist())):
            if start < end:
                terms = rows.terms_of(order[start:end])
                places, scores = screen(terms, self.listed_terms[landmark], ranks, and_next)
                found.append((self.units[landmark].take(places), scores))
        places = np.empty_like(order)
        places[order] = np.arange(len(order))
        units, squares = (
            np.hstack(parts).take(places, axis=1) for parts in zip(*found, strict=True)
        )

        horizons = self.horizons.take(nearest)
        margin = rows.rounding(horizons**2)
        reach = np.sqrt(squares[ranks - 1] + margin) + np.sqrt(to_landmark + margin)
        missed = np.flatnonzero(~(reach < horizons))
        if len(missed):
            found_in_all = screen(rows.terms_of(missed), self.unit_terms, ranks, and_next)
            units[:, missed], squares[:, missed] = found_in_all
        return units, squares


def _far_apart(units: Indices, codebook: Floats, centre: Floats, unit_terms: Floats) -> Indices:
    """Each landmark is the unit farthest from those chosen before it (Gonzalez, 1985)."""
    apart = Rows(codebook[units], centre).terms.T @ unit_terms[:, units]
    chosen, nearest = [0], apart[0].copy()
    for _ in range(min(LANDMARKS, len(units)) - 1):
        chosen.append(int(nearest.argmax()))
        np.minimum(nearest, apart[chosen[-1]], out=nearest)
    return units[chosen]
