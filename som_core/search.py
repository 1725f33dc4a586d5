"""Find the units nearest to each row: quickly in float32, then exactly where that is too close.

    |row - unit|² = row · (-2 unit) + |row|² · 1 + 1 · |unit|²

so all squared distances are one matrix product of the rows' terms and the units' terms. With
missing values, the last pair becomes present · unit², feature by feature. Rounding in that product
has a known bound, and a row whose best scores lie within it is settled by plain subtraction.

Arrays named `planes` are transposed, (n_features, n), so that NumPy's inner loops are long.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from som_core import checks
from som_core.arrays import Floats, Indices, middle, slices
from som_core.parallel import each, pieces

SCORES_AT_ONCE = 200_000  # They stay in a core's own cache.
_INFINITY = np.float32(np.inf).view(np.int32)

Precision = type[np.floating[Any]]


class Rows:
    """Some rows of the data, centred and laid out for the product."""

    @np.errstate(over="ignore", invalid="ignore")
    def __init__(self, values: Floats, centre: Floats, precision: Precision = np.float32) -> None:
        n_rows, n_features = values.shape
        self.values = values
        self.terms = np.empty((n_features + 2, n_rows), precision)
        planes, self.norms = self.terms[:n_features], self.terms[n_features]
        np.subtract(values.T, centre[:, None], out=planes, order="C")
        np.einsum("ij,ij->j", planes, planes, out=self.norms)
        self.terms[-1] = 1
        self.complete = not np.isnan(self.norms.max())
        if not self.complete:
            missing = np.isnan(planes)
            planes[missing] = 0
            np.einsum("ij,ij->j", planes, planes, out=self.norms)
            self.terms = np.vstack([self.terms[:-1], ~missing])

    def rounding(self, squares: Floats) -> Floats:
        """How far rounding can move two scores of about `squares` against each other."""
        limits = np.finfo(self.terms.dtype)
        # A score's terms sum to (|row| + |unit|)² at most, and |unit| <= |row| + distance.
        size = (2 * np.sqrt(self.norms) + np.sqrt(np.abs(squares))) ** 2
        bound: Floats = (2 * len(self.terms) + 4) * (limits.eps * size + limits.tiny)
        return bound


class Search:
    """A codebook, ready to be searched by any number of threads."""

    def __init__(self, codebook: Floats, centre: Floats) -> None:
        self.codebook, self.centre = codebook, centre
        self._terms: dict[tuple[np.dtype[Any], bool], Floats] = {}

    @np.errstate(over="ignore", invalid="ignore")
    def nearest(self, rows: Rows, ranks: int, check: Callable[[Indices], None]) -> Indices:
        """(ranks, n_rows): the truly nearest units, in order. Ties go to the first unit.

        `check` is shown the rows in doubt, which include any infinite or empty one.
        """
        units, squares = self._screen(rows, ranks, and_next=True)
        clear = squares[1:] - squares[:-1] > rows.rounding(squares[:-1])
        doubtful = np.flatnonzero(~clear.all(axis=0))
        if len(doubtful):
            check(doubtful)
            units[:, doubtful] = self._settle(rows.values[doubtful], ranks)
        return units

    @np.errstate(over="ignore", invalid="ignore")
    def near_enough(self, rows: Rows) -> Indices:
        """Winners for training, where a near tie may go either way."""
        (winners,), (squares,) = self._screen(rows, 1, and_next=False)
        blurred = np.flatnonzero(~(squares > rows.rounding(squares)))
        if len(blurred):
            winners[blurred] = self._settle(rows.values[blurred], 1)[0]
        return np.asarray(winners)

    def _screen(self, rows: Rows, ranks: int, and_next: bool) -> tuple[Indices, Floats]:
        """The best `ranks` units in float32 and their scores; on request, the next score too."""
        unit_terms = self._unit_terms(rows)
        n_rows, n_units = len(rows.values), len(self.codebook)
        step = min(n_rows, max(SCORES_AT_ONCE // n_units, 1))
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
            np.matmul(rows.terms[:, part].T, unit_terms, out=scores)
            for rank in range(ranks):
                places = bits.argmin(axis=1, out=units[rank, part]) + row_starts
                kept[rank, part] = flat[places]
                if and_next:
                    flat[places] = _INFINITY
            if and_next:
                np.minimum.reduceat(flat, row_starts, out=kept[-1, part])
        return units, kept.view(np.float32)

    def _settle(self, values: Floats, ranks: int) -> Indices:
        """Shortlist units in float64, then measure the distance to each directly."""
        units = np.empty((ranks, len(values)), np.intp)
        for part in slices(len(values), 10 * SCORES_AT_ONCE // self.codebook.size):
            rows = Rows(values[part], self.centre, np.float64)
            scores = rows.terms.T @ self._unit_terms(rows)
            last = scores.min(axis=1) if ranks == 1 else np.partition(scores, 1)[:, 1]
            shortlist = np.flatnonzero(scores <= (last + rows.rounding(last))[:, None])
            row, unit = np.divmod(shortlist, len(self.codebook))
            squares = squared_lengths(rows.values[row] - self.codebook[unit])
            order = np.lexsort((squares, row))
            firsts = row.searchsorted(np.arange(len(scores)))
            units[:, part] = unit[order[firsts + np.arange(ranks)[:, None]]]
        return units

    def _unit_terms(self, rows: Rows) -> Floats:
        kind = rows.terms.dtype, rows.complete
        if kind not in self._terms:
            n_units, n_features = self.codebook.shape
            terms = np.empty((len(rows.terms), n_units), rows.terms.dtype)
            planes = np.subtract(self.codebook.T, self.centre[:, None], out=terms[:n_features])
            terms[n_features] = 1
            if rows.complete:
                np.einsum("ij,ij->j", planes, planes, out=terms[-1])
            else:
                np.square(planes, out=terms[n_features + 1 :])
            planes *= -2
            self._terms[kind] = terms
        return self._terms[kind]


def squared_lengths(offsets: Floats) -> Floats:
    """Of each row, over the columns present. `offsets` is overwritten."""
    np.square(offsets, out=offsets)
    squares: Floats = np.fmax(offsets, 0, out=offsets).sum(axis=1)
    return squares


def nearest_units(codebook: Floats, data: Floats, ranks: int) -> Indices:
    """(ranks, n_rows): each row's winner and, if `ranks` is 2, its runner-up."""
    search = Search(codebook, middle(codebook))
    units = np.zeros((ranks, len(data)), np.intp)

    def find(piece: slice) -> None:
        def check(rows: Indices) -> None:
            checks.usable_rows(data[piece][rows], rows + piece.start)

        if len(codebook) == 1:
            check(np.arange(piece.stop - piece.start))
        else:
            units[:, piece] = search.nearest(Rows(data[piece], search.centre), ranks, check)

    each(find, pieces(len(data), data.shape[1], len(codebook)))
    return units
