"""`batch_step` in time that grows with rows + units, after the search, not with their product.

Rows with the same winner have the same influence, so they are summed first, and the sums are then
smoothed over the lattice (Kohonen, "Essentials of the self-organizing map", 2013).
"""

import operator
from functools import reduce
from itertools import chain

import numpy as np

from som_core.arrays import Floats, slices
from som_core.fast.parallel import each, one_blas_thread, pieces
from som_core.fast.scores import RowTerms, memory_order
from som_core.fast.search import Search
from som_core.fast.smoothing import Smoother
from som_core.lattice import Lattice
from som_core.neighbourhoods import Neighbourhood
from som_core.sampling import Sample, Sampler

KEPT_VALUES = 5_000_000  # This much of a sample is prepared once for all rounds that use it.


class BatchSteps:
    """Steps on one table and one lattice. Work that several steps share is done once."""

    def __init__(self, sampler: Sampler, lattice: Lattice, neighbourhood: Neighbourhood) -> None:
        self._sampler, self._lattice, self._neighbourhood = sampler, lattice, neighbourhood
        self._totals: _WinnerTotals | None = None
        self._smoothers: dict[int, Smoother] = {}

    def step(self, codebook: Floats, sample: Sample, radius: float, spacing: int = 1) -> Floats:
        """The new codebook. Only units about `spacing` apart can be winners."""
        if self._totals is None or self._totals.sample is not sample:
            self._totals = _WinnerTotals(self._sampler, sample, self._lattice.n_units)
        if spacing not in self._smoothers:
            sources = self._lattice.spaced(spacing) if spacing > 1 else np.arange(len(codebook))
            self._smoothers[spacing] = Smoother(self._lattice, self._neighbourhood, sources)
        smoother, centre = self._smoothers[spacing], self._sampler.centre
        search = Search(codebook[smoother.sources] if spacing > 1 else codebook, centre)
        with one_blas_thread:
            smoothed = smoother.smooth(self._totals.totals(search), radius)
        return _means(smoothed[: len(centre)], smoothed[len(centre) :], centre, codebook)


def _means(sums: Floats, weights: Floats, centre: Floats, previous: Floats) -> Floats:
    """The new codebook, written over `sums`. A unit that no row reaches stays where it was."""
    unreached = weights == 0
    sums /= weights + unreached
    sums += centre[:, None]
    if unreached.any():
        np.copyto(sums, previous.T, where=unreached)
    return sums.T


class _WinnerTotals:
    """Sums a sample's rows by winner, in pieces.

    The sums are planes: one of weighted, centred values for each feature, then one of weights. If
    values are missing, each feature has its own plane of weights.
    """

    def __init__(self, sampler: Sampler, sample: Sample, n_units: int) -> None:
        self.sampler, self.sample = sampler, sample
        self.n_features = sampler.data.shape[1]
        self.n_planes = self.n_features + (self.n_features if sampler.has_missing else 1)
        self._order = memory_order(self.n_features)
        self._pieces = pieces(len(sample.rows), self.n_features, n_units)
        self._kept: dict[int, tuple[RowTerms, Floats]] = {}

    def totals(self, search: Search) -> Floats:
        """(n_planes, n_units)"""
        n_units = len(search.codebook)
        search.expect(len(self.sample.rows), lambda some: self.sampler.take(self.sample.rows[some]))
        order = self._order
        plane_step, unit_step = (n_units, 1) if order == "C" else (1, self.n_planes)
        plane_starts = plane_step * np.arange(self.n_planes)[:, None]

        def add_up(piece: slice) -> Floats:
            rows, amounts = self._kept.get(piece.start) or self._prepare(piece)
            slots = np.add(plane_starts, unit_step * search.training_winners(rows), order=order)
            sums = np.bincount(slots.ravel(order), amounts.ravel(order), self.n_planes * n_units)
            return sums.astype(float, copy=False)

        # Each piece has sums of its own, so only so many pieces are under way at once.
        groups = slices(len(self._pieces), max(KEPT_VALUES // (self.n_planes * n_units), 2))
        sums = chain.from_iterable(each(add_up, self._pieces[group]) for group in groups)
        return reduce(operator.iadd, sums).reshape((self.n_planes, n_units), order=order)

    def _prepare(self, piece: slice) -> tuple[RowTerms, Floats]:
        values, centre = self.sampler.take(self.sample.rows[piece]), self.sampler.centre
        amounts = np.empty((self.n_planes, len(values)), order=self._order)
        offsets = amounts[: self.n_features]
        np.subtract(values.T, centre[:, None], out=offsets, order=self._order)
        amounts[self.n_features :] = 1
        if self.sampler.has_missing:
            missing = np.isnan(offsets)
            offsets[missing] = amounts[self.n_features :][missing] = 0
        amounts *= self.sample.weights[piece]
        prepared = RowTerms(values, centre), amounts
        if piece.stop * self.n_planes <= KEPT_VALUES:
            self._kept[piece.start] = prepared
        return prepared
