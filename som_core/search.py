"""Find the units nearest to each row: quickly in float32, then exactly where that is too close.

A row whose best scores lie within the bound on rounding is settled by plain subtraction.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from som_core import checks
from som_core.arrays import Floats, Indices, middle, slices
from som_core.parallel import each, one_blas_thread, pieces
from som_core.screening import SCORES_AT_ONCE, Rows, screen, terms_for
from som_core.shortlists import PILOT_ROWS, Shortlists, worth_trying


class Search:
    """A codebook, ready to be searched by any number of threads."""

    def __init__(self, codebook: Floats, centre: Floats) -> None:
        self.codebook, self.centre = codebook, centre
        self._terms: dict[tuple[np.dtype[Any], bool], Floats] = {}
        self._shortlists: Shortlists | None = None

    @np.errstate(over="ignore", invalid="ignore")
    def expect(self, n_rows: int, take: Callable[[slice], Floats], ranks: int = 1) -> None:
        """Make shortlists, if a pilot of the rows to come shows that they will pay."""
        if worth_trying(n_rows, *self.codebook.shape[::-1]):
            pilot = Rows(take(slice(0, n_rows, n_rows // PILOT_ROWS)), self.centre)
            if pilot.complete:
                terms = self._unit_terms(pilot)
                self._shortlists = Shortlists.tried_on(
                    pilot, self.codebook, self.centre, terms, ranks
                )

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
        if self._shortlists and rows.complete:
            return self._shortlists.screen(rows, ranks, and_next)
        return screen(rows.terms, self._unit_terms(rows), ranks, and_next)

    def _settle(self, values: Floats, ranks: int) -> Indices:
        """Find the candidates in float64, then measure the distance to each directly."""
        units = np.empty((ranks, len(values)), np.intp)
        for part in slices(len(values), 10 * SCORES_AT_ONCE // self.codebook.size):
            rows = Rows(values[part], self.centre, np.float64)
            scores = rows.terms.T @ self._unit_terms(rows)
            last = scores.min(axis=1) if ranks == 1 else np.partition(scores, 1)[:, 1]
            candidates = np.flatnonzero(scores <= (last + rows.rounding(last))[:, None])
            row, unit = np.divmod(candidates, len(self.codebook))
            squares = squared_lengths(rows.values[row] - self.codebook[unit])
            order = np.lexsort((squares, row))
            firsts = row.searchsorted(np.arange(len(scores)))
            units[:, part] = unit[order[firsts + np.arange(ranks)[:, None]]]
        return units

    def _unit_terms(self, rows: Rows) -> Floats:
        kind = rows.terms.dtype, rows.complete
        if kind not in self._terms:
            self._terms[kind] = terms_for(rows, self.codebook, self.centre)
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

    with one_blas_thread:
        search.expect(len(data), data.__getitem__, ranks)
        each(find, pieces(len(data), data.shape[1], len(codebook)))
    return units
