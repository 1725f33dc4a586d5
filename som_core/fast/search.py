"""Find the units nearest to each row: quickly in float32, then exactly where that is too close.

Where a row's best scores lie within the bound on rounding, plain subtraction in float64 decides.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from som_core import checks
from som_core.arrays import Floats, Indices, middle, run_starts, slices, squared_lengths
from som_core.fast import balls, pruning, scores, subspace
from som_core.fast.parallel import each, one_blas_thread, pieces
from som_core.fast.pruning import Candidates, Pruner
from som_core.fast.scores import RowTerms, best_scores

_RELATIVE_ERROR = 1e-9  # the most in `all_distances`


class Search:
    """A codebook, ready to be searched by any number of threads."""

    def __init__(self, codebook: Floats, centre: Floats) -> None:
        self.codebook, self.centre = codebook, centre
        self._terms: dict[tuple[np.dtype[Any], bool], Floats] = {}
        self._pruner: Pruner | None = None

    def expect(self, n_rows: int, take: Callable[[slice], Floats]) -> None:
        """Prepare to skip units, if a pilot of the rows to come shows that it will pay."""
        n_units, n_features = self.codebook.shape
        cost = pruning.scoring_cost(n_units, n_features)
        if n_rows * (cost - balls.ROW_COST) < pruning.LEAST_COST:
            return
        pilot = RowTerms(take(slice(0, n_rows, n_rows // pruning.PILOT_ROWS + 1)), self.centre)
        units = RowTerms(self.codebook, self.centre)
        if not (pruning.in_range(pilot) and pruning.in_range(units)):
            return
        pruner: Pruner = balls.Balls(units, pilot)
        if pruner.cost > cost / 2 and n_features >= subspace.FEWEST_FEATURES:
            pruner = min(pruner, subspace.Subspace(units, pilot), key=lambda each: each.cost)
        if pruner.cost < 0.9 * cost:
            self._pruner = pruner

    @np.errstate(over="ignore", invalid="ignore")
    def nearest(self, rows: RowTerms, ranks: int, check: Callable[[Indices], None]) -> Indices:
        """(ranks, n_rows): the truly nearest units, in order. Ties go to the first unit.

        `check` is shown the rows in doubt, which include any infinite or empty one.
        """
        if candidates := self._candidates(rows, ranks):
            return self._nearest_among(candidates, rows, ranks)
        units, best = best_scores(rows.terms, self.unit_terms(rows), ranks, and_next=True)
        clear = best[1:] - best[:-1] > rows.rounding(best[:-1])
        doubtful = np.flatnonzero(~clear.all(axis=0))
        if len(doubtful):
            check(doubtful)
            units[:, doubtful] = self._nearest_in_float64(rows.values[doubtful], ranks)
        return units

    @np.errstate(over="ignore", invalid="ignore")
    def training_winners(self, rows: RowTerms) -> Indices:
        """(n_rows,): as `nearest`, but a near tie may go either way."""
        if candidates := self._candidates(rows, 1):
            return np.asarray(self._nearest_among(candidates, rows, 1)[0])
        (winners,), (best,) = best_scores(rows.terms, self.unit_terms(rows), 1, and_next=False)
        imprecise = np.flatnonzero(~(best > rows.rounding(best)))
        if len(imprecise):
            winners[imprecise] = self._nearest_in_float64(rows.values[imprecise], 1)[0]
        return np.asarray(winners)

    def _candidates(self, rows: RowTerms, ranks: int) -> Candidates | None:
        if self._pruner and pruning.in_range(rows):
            return self._pruner.candidates(rows, ranks)
        return None

    def _nearest_among(self, candidates: Candidates, rows: RowTerms, ranks: int) -> Indices:
        """Each rank in turn takes the best candidate that is left."""
        n_rows = len(rows.values)
        units = np.empty((ranks, n_rows), np.intp)
        for rank, chosen in enumerate(units):
            if rank:
                taken = candidates.units == units[rank - 1].take(candidates.rows)
                candidates.scores[taken] = np.inf
            best = np.full(n_rows, np.inf, np.float32)
            np.minimum.at(best, candidates.rows, candidates.scores)
            best += rows.rounding(best)
            (close,) = (candidates.scores <= best.take(candidates.rows)).nonzero()
            row, unit = candidates.rows.take(close), candidates.units.take(close)
            chosen[row] = unit
            if len(row) > n_rows:
                tied = np.bincount(row).take(row) > 1
                row, (unit,) = self._measured(rows.values, row[tied], unit[tied], 1)
                chosen[row] = unit
        return units

    def _nearest_in_float64(self, values: Floats, ranks: int) -> Indices:
        units = np.empty((ranks, len(values)), np.intp)
        for part in slices(len(values), scores.AT_ONCE // len(self.codebook)):
            rows = RowTerms(values[part], self.centre, np.float64)
            block = rows.terms.T @ self.unit_terms(rows)
            last = block.min(axis=1) if ranks == 1 else np.partition(block, 1)[:, 1]
            close = np.flatnonzero(block <= (last + rows.rounding(last))[:, None])
            row, unit = np.divmod(close, len(self.codebook))
            units[:, part] = self._measured(rows.values, row, unit, ranks)[1]
        return units

    def _measured(
        self, values: Floats, row: Indices, unit: Indices, ranks: int
    ) -> tuple[Indices, Indices]:
        """Of these pairs, the distinct rows and their nearest units, by plain subtraction."""
        order = np.lexsort((unit, _squares_of_pairs(values, row, self.codebook, unit), row))
        firsts = np.flatnonzero(run_starts(row[order]))
        return row[order[firsts]], unit[order[firsts + np.arange(ranks)[:, None]]]

    def unit_terms(self, rows: RowTerms) -> Floats:
        kind = rows.terms.dtype, rows.complete
        if kind not in self._terms:
            self._terms[kind] = scores.unit_terms_for(rows, self.codebook, self.centre)
        return self._terms[kind]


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
            units[:, piece] = search.nearest(RowTerms(data[piece], search.centre), ranks, check)

    with one_blas_thread:
        search.expect(len(data), data.__getitem__)
        each(find, pieces(len(data), data.shape[1], len(codebook)))
    return units


def all_distances(codebook: Floats, data: Floats) -> Floats:
    """(n_rows, n_units). Where the product's rounding would show, plain subtraction is used."""
    search = Search(codebook, middle(codebook))
    squares = np.empty((len(data), len(codebook)))

    def measure(piece: slice) -> None:
        checks.usable_rows(data[piece], range(piece.start, piece.stop))
        rows = RowTerms(data[piece], search.centre, np.float64)
        block = np.matmul(rows.terms.T, search.unit_terms(rows), out=squares[piece])
        row, unit = np.nonzero(rows.rounding(block.T) > block.T * _RELATIVE_ERROR)[::-1]
        block[row, unit] = _squares_of_pairs(rows.values, row, codebook, unit)

    each(measure, slices(len(data), scores.AT_ONCE // max(codebook.shape)))
    return np.sqrt(squares, out=squares)


def _squares_of_pairs(values: Floats, row: Indices, codebook: Floats, unit: Indices) -> Floats:
    squares = np.empty(len(row))
    for part in slices(len(row), scores.AT_ONCE // values.shape[1]):
        squares[part] = squared_lengths(values[row[part]] - codebook[unit[part]])
    return squares
