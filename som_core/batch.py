"""Kohonen's batch rule: every unit moves to the mean of the rows won in its neighbourhood.

    unit[i] = Σ influence(i, winner(row)) × weight × row / Σ influence(i, winner(row)) × weight

Rows with the same winner have the same influence, so they are summed first (Kohonen, "Essentials of
the self-organizing map", 2013).
"""

import operator
from collections.abc import Iterator
from functools import cache, reduce
from itertools import chain

import numpy as np

from som_core.arrays import Floats, slices
from som_core.lattice import Lattice
from som_core.parallel import each, one_blas_thread, pieces
from som_core.sampling import Sample, Sampler
from som_core.schedule import Schedule
from som_core.screening import Rows, layout
from som_core.search import Search
from som_core.smoothing import Smoother

KEPT_VALUES = 5_000_000  # A sample up to this size is prepared once for all rounds that use it.


def train_batch(
    codebook: Floats,
    sampler: Sampler,
    lattice: Lattice,
    schedule: Schedule,
    rng: np.random.Generator,
) -> Iterator[Floats]:
    """The codebook after each round. Rounds that lead in to the epochs are not shown."""
    smoother = Smoother(lattice, schedule.neighbourhood)
    spaced = cache(lattice.spaced)
    centre, n_features = sampler.centre, codebook.shape[1]
    tally = None
    for step in schedule.rounds():
        with one_blas_thread:
            sample = sampler.everything if step.rows is None else sampler.draw(step.rows, rng)
            if tally is None or tally.sample is not sample:
                tally = _Tally(sampler, sample, lattice.n_units)
            if step.spacing > 1:
                rivals = spaced(step.spacing)
                totals = np.zeros((tally.n_planes, lattice.n_units))
                totals[:, rivals] = tally.totals(Search(codebook[rivals], centre))
            else:
                totals = tally.totals(Search(codebook, centre))
            smoothed = smoother.smooth(totals, step.radius)
        codebook = _means(smoothed[:n_features], smoothed[n_features:], centre, codebook)
        if step.rows is None or schedule.epochs is None:
            yield codebook


def _means(sums: Floats, weights: Floats, centre: Floats, previous: Floats) -> Floats:
    """The new codebook, written over `sums`. A unit that no row reaches stays where it was."""
    unreached = weights == 0
    sums /= weights + unreached
    sums += centre[:, None]
    if unreached.any():
        np.copyto(sums, previous.T, where=unreached)
    return sums.T


class _Tally:
    """Sums a sample's rows by winner, in pieces.

    The sums are planes: one of weighted, centred values for each feature, then one of weights. If
    the data has gaps, each feature has its own plane of weights.
    """

    def __init__(self, sampler: Sampler, sample: Sample, n_units: int) -> None:
        self.sampler, self.sample = sampler, sample
        self.n_features = sampler.data.shape[1]
        self.n_planes = self.n_features + (self.n_features if sampler.has_gaps else 1)
        self._order = layout(self.n_features)
        self._pieces = pieces(len(sample.rows), self.n_features, n_units)
        self._kept: dict[int, tuple[Rows, Floats]] = {}
        self._keeps = len(sample.rows) * self.n_planes <= KEPT_VALUES

    def totals(self, search: Search) -> Floats:
        """(n_planes, n_units)"""
        n_units = len(search.codebook)
        search.expect(len(self.sample.rows), lambda some: self.sampler.take(self.sample.rows[some]))
        order = self._order
        plane_step, unit_step = (n_units, 1) if order == "C" else (1, self.n_planes)
        plane_starts = plane_step * np.arange(self.n_planes)[:, None]

        def add_up(piece: slice) -> Floats:
            rows, amounts = self._kept.get(piece.start) or self._prepare(piece)
            slots = np.add(plane_starts, unit_step * search.near_enough(rows), order=order)
            sums = np.bincount(slots.ravel(order), amounts.ravel(order), self.n_planes * n_units)
            return sums.astype(float, copy=False)

        groups = slices(len(self._pieces), max(KEPT_VALUES // (self.n_planes * n_units), 2))
        sums = chain.from_iterable(each(add_up, self._pieces[group]) for group in groups)
        return reduce(operator.iadd, sums).reshape((self.n_planes, n_units), order=order)

    def _prepare(self, piece: slice) -> tuple[Rows, Floats]:
        values, centre = self.sampler.take(self.sample.rows[piece]), self.sampler.centre
        amounts = np.empty((self.n_planes, len(values)), order=self._order)
        offsets = amounts[: self.n_features]
        np.subtract(values.T, centre[:, None], out=offsets, order=self._order)
        amounts[self.n_features :] = 1
        if self.sampler.has_gaps:
            missing = np.isnan(offsets)
            offsets[missing] = amounts[self.n_features :][missing] = 0
        amounts *= self.sample.weights[piece]
        prepared = Rows(values, centre), amounts
        if self._keeps:
            self._kept[piece.start] = prepared
        return prepared
