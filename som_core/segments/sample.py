"""The rows from which groups and segments are worked out.

They are drawn, and summarised by a small map of their own, with a fixed seed. So neither the seed
nor the shape of the user's map has a say in the segments.
"""

from dataclasses import dataclass
from functools import cached_property
from math import ceil

import numpy as np

from som_core.arrays import Flags, Floats, Indices
from som_core.lattice import Lattice
from som_core.segments.axes import Axes
from som_core.segments.groups import even_sample, group_means
from som_core.segments.mixture import Mixture
from som_core.training import default_size, fit

_MOST_ROWS = 3000
_MOST_WEIGHTS = 400_000  # units × features
_RAW_LIMIT = 3  # times the limit; values clipped there are too few for a cluster
_ROWS_FOR_AN_OUTLIER = 200


@dataclass(frozen=True)
class Sample:
    """Its rows are shuffled, so the first few are a sample too. Every unit has some."""

    rows: Floats  # (n_rows, n_features), clipped, with the nearest unit's value for each blank
    raw: Floats  # before clipping and filling, both of which make false peaks of density
    axes: Axes
    points: Floats  # (n_rows, n_axes)
    winners: Indices
    codebook: Floats  # (n_units, n_features)

    @classmethod
    def of(cls, features: Floats, limits: Floats | float, dummies: Flags) -> "Sample":
        raw = features[even_sample(features, _MOST_ROWS)]
        rows = raw.clip(-limits, limits)
        rows[:, np.isnan(rows).all(axis=0)] = 0
        height, width = default_size(rows)
        shrink = min(1, (_MOST_WEIGHTS / (height * width * rows.shape[1])) ** 0.5)
        som = fit(rows, Lattice.rectangular(ceil(shrink * height), ceil(shrink * width)))
        winners = som.winners(rows)
        own_units = som.codebook[winners].astype(rows.dtype)
        np.copyto(rows, own_units, where=np.isnan(rows))
        gaps = np.subtract(raw, own_units, out=own_units)
        np.copyto(gaps, 0, where=np.isnan(gaps))
        kept = ~_outliers(np.sqrt(np.square(gaps, out=gaps).sum(axis=1)))
        rows, (occupied, winners) = rows[kept], np.unique(winners[kept], return_inverse=True)
        raw = raw[kept].clip(-_RAW_LIMIT * limits, _RAW_LIMIT * limits)
        axes = Axes.of(rows, raw, dummies)
        return cls(rows, raw, axes, axes.project(rows), winners, som.codebook[occupied])

    @cached_property
    def hits(self) -> Floats:
        return np.bincount(self.winners).astype(float)

    @cached_property
    def unit_means(self) -> Floats:
        """(n_units, n_axes), of their rows, which lie further apart than the codebook."""
        return group_means(self.points, self.winners)

    @cached_property
    def row_mixture(self) -> Mixture:
        return Mixture.of_rows(self.points)

    @cached_property
    def unit_mixture(self) -> Mixture:
        return self.row_mixture.of_units(self.winners)

    def resampled_hits(self, rng: np.random.Generator) -> Floats:
        """Of half as many rows, by a Bayesian bootstrap, which leaves no unit empty."""
        return rng.gamma(self.hits / 2)


def _outliers(distances: Floats) -> Flags:
    """The few furthest of those past Tukey's outer fence, so that they get no group to themselves.

    More than a few are a group.
    """
    lower, upper = np.quantile(distances, [0.25, 0.75])
    furthest = np.sort(distances)[-1 - max(2, len(distances) // _ROWS_FOR_AN_OUTLIER) :][0]
    return np.asarray(distances > max(upper + 3 * (upper - lower), furthest, 1))
