"""Scores: squared distances from rows to units, computed as one matrix product.

    |row - unit|² = row · (-2 unit) + |row|² · 1 + 1 · |unit|²

so all scores are the product of the rows' terms and the units' terms. With missing values, the
last pair becomes present · unit², feature by feature. Rounding has a known bound.

Arrays named `planes` are transposed, (n_features, n), like a map's component planes.
"""

from typing import Any, Literal

import numpy as np

from som_core.arrays import Floats, Indices

AT_ONCE = 200_000  # scores; they stay in a core's own cache
PICKING_COST = 10  # Picking the best score costs as much as this many more features.
_INFINITY = np.float32(np.inf).view(np.int32)

Precision = type[np.floating[Any]]


def memory_order(n_features: int) -> Literal["C", "F"]:
    """How planes lie in memory. Short rows are transposed, so that NumPy's inner loops are long."""
    return "C" if n_features < 16 else "F"


class RowTerms:
    """Some rows of the data, centred and laid out for the product as (n_terms, n_rows)."""

    @np.errstate(over="ignore", invalid="ignore")
    def __init__(self, values: Floats, centre: Floats, precision: Precision = np.float32) -> None:
        n_rows, n_features = values.shape
        order = memory_order(n_features)
        self.values = values
        self.terms = np.empty((n_features + 2, n_rows), precision, order=order)
        planes = self.terms[:n_features]
        np.subtract(values.T, centre[:, None], out=planes, order=order)
        self.norms: Floats = np.einsum("ij,ij->j", planes, planes)
        self.complete = not np.isnan(self.norms.max())
        self.terms[-1] = 1
        if not self.complete:
            missing = np.isnan(planes)
            planes[missing] = 0
            self.norms = np.einsum("ij,ij->j", planes, planes)
            self.terms = np.vstack([self.terms[:-1], ~missing])
        self.terms[n_features] = self.norms

    def terms_of(self, rows: Indices) -> Floats:
        if self.terms.flags.c_contiguous:
            return self.terms.take(rows, axis=1)
        return self.terms.T.take(rows, axis=0).T

    def rounding(self, scores: Floats, rows: slice = slice(None)) -> Floats:
        """How far rounding can move two scores of one row, of about this size, against each other.

        Each of them is off by at most n_terms × eps / 2 × (|row| + |unit|)² from the product, and
        n_terms × eps / 2 × |unit|² from the unit's norm (Higham, 2002, section 3.1). As |unit| is
        at most |row| + distance, those two squares sum to less than 7 × (|row|² + score).
        """
        limits = np.finfo(self.terms.dtype)
        size = self.norms[rows] + np.abs(scores)
        size += limits.tiny / limits.eps  # for underflow
        size *= 7 * (len(self.terms) + 2) * limits.eps
        return size


def unit_terms_for(rows: RowTerms, codebook: Floats, centre: Floats) -> Floats:
    """(n_terms, n_units): the units' terms that go with these rows' terms."""
    n_units, n_features = codebook.shape
    terms = np.empty((len(rows.terms), n_units), rows.terms.dtype)
    planes = np.subtract(codebook.T, centre[:, None], out=terms[:n_features])
    terms[n_features] = 1
    if rows.complete:
        np.einsum("ij,ij->j", planes, planes, out=terms[-1])
    else:
        np.square(planes, out=terms[n_features + 1 :])
    planes *= -2
    return terms


def as_unit_terms(points: Floats) -> Floats:
    """(n_points, n_terms): the terms of centred points, to go with complete rows."""
    norms = np.einsum("ij,ij->i", points, points)
    return np.column_stack([-2 * points, np.ones_like(norms), norms])


def best_scores(
    row_terms: Floats, unit_terms: Floats, ranks: int, and_next: bool
) -> tuple[Indices, Floats]:
    """The best `ranks` units, (ranks, n_rows), and their scores; on request, the next score too."""
    n_rows, n_units = row_terms.shape[1], unit_terms.shape[1]
    step = min(n_rows, max(AT_ONCE // n_units, 1))
    units = np.empty((ranks, n_rows), np.intp)
    # Positive floats are ordered as their bits are, and integers compare faster.
    kept = np.empty((ranks + and_next, n_rows), np.int32)
    scores = np.empty((step, n_units), np.float32)
    bits, row_starts = scores.view(np.int32), np.arange(0, scores.size, n_units)
    flat = bits.reshape(-1)
    for first in range(0, n_rows, step):
        part = slice(first, first + step)
        if (left := n_rows - first) < step:
            scores, bits, row_starts = scores[:left], bits[:left], row_starts[:left]
            flat = flat[: bits.size]
        np.matmul(row_terms[:, part].T, unit_terms, out=scores)
        for rank in range(ranks):
            places = bits.argmin(axis=1, out=units[rank, part]) + row_starts
            kept[rank, part] = flat[places]
            if and_next:
                flat[places] = _INFINITY
        if and_next:
            np.minimum.reduceat(flat, row_starts, out=kept[-1, part])
    return units, kept.view(np.float32)
