"""A run of `online_step`s, done in place, with no new arrays and few calls to NumPy a step."""

from collections.abc import Iterator
from math import sqrt

import numpy as np

from som_core.arrays import Floats
from som_core.fast.pulls import Pull, pulls_on
from som_core.lattice import Lattice
from som_core.neighbourhoods import Neighbourhood

SMALL_CODEBOOK = 2000  # values; up to here, repeating an operand is quicker than broadcasting it
FEW_FEATURES = 4  # Up to here, adding plane by plane is quicker than `einsum`.
BUFFER_SIZE = 256  # With its usual buffer, NumPy copies each operand that it broadcasts.
_COPIES_AT_ONCE = 32


class OnlineSteps:
    """Holds the codebook as planes, (n_features, n_units), so that NumPy's loops run long."""

    def __init__(
        self,
        codebook: Floats,
        lattice: Lattice,
        neighbourhood: Neighbourhood,
        manhattan: bool,
        whole_numbers: bool,
    ) -> None:
        dtype = np.dtype(np.float32 if codebook.dtype == np.float32 else np.float64)
        self._planes, self._offsets, self._squares = np.empty((3, *codebook.T.shape), dtype)
        self._planes[...] = np.floor(codebook.T) if whole_numbers else codebook.T
        self._whole_numbers = whole_numbers
        self._small = codebook.size <= SMALL_CODEBOOK
        copies = len(self._planes) if self._small else 1
        self._pulls = pulls_on(lattice, neighbourhood, manhattan, copies, dtype)

    @property
    def codebook(self) -> Floats:
        return np.array(self._planes.T, order="C")

    @np.errstate()  # This puts the buffer size back.
    def run(
        self, samples: Floats, radii: Floats, rates: Floats, weights: Floats | None
    ) -> tuple[int, float]:
        """One step for each sample. Returns the last winner and its distance."""
        np.setbufsize(BUFFER_SIZE)
        planes, offsets, squares = self._planes, self._offsets, self._squares
        distances, *other_squares = squares  # The first plane gathers the squared distances.
        few_features, whole_numbers = len(planes) <= FEW_FEATURES, self._whole_numbers
        missing = np.isnan(samples)
        incomplete = set(np.flatnonzero(missing.any(axis=1)).tolist())
        targets = samples.astype(planes.dtype)[:, :, None]
        pull = self._pulls(radii, rates)
        if weights is not None:
            pull = _weighted(pull, weights)
        add, subtract, multiply, square = np.add, np.subtract, np.multiply, np.square

        # The last argument of each call is where its result goes.
        for step, target in enumerate(self._repeated(targets) if self._small else targets):
            subtract(target, planes, offsets)
            if step in incomplete:
                offsets[missing[step]] = 0
            if few_features:
                square(offsets, squares)
                for plane in other_squares:
                    add(distances, plane, distances)
            else:
                np.einsum("fu,fu->u", offsets, offsets, out=distances)
            winner = int(distances.argmin())
            multiply(offsets, pull(step, winner), offsets)
            add(planes, offsets, planes)
            if whole_numbers:
                np.floor(planes, planes)
        return winner, sqrt(distances[winner])

    def _repeated(self, targets: Floats) -> Iterator[Floats]:
        """Each target copied out for every unit, few enough at a time to stay in the cache."""
        copies = np.empty((_COPIES_AT_ONCE, *self._planes.shape), self._planes.dtype)
        each = list(copies)
        for start in range(0, len(targets), _COPIES_AT_ONCE):
            some = targets[start : start + _COPIES_AT_ONCE]
            copies[: len(some)] = some
            yield from each[: len(some)]


def _weighted(pull: Pull, weights: Floats) -> Pull:
    """A pull p, applied w times, leaves (1 - p) ** w of the distance."""
    times = weights.tolist()

    def weighted_pull(step: int, winner: int) -> Floats:
        once = pull(step, winner)
        return once if times[step] == 1 else 1 - (1 - once) ** times[step]

    return weighted_pull
