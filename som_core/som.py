"""A trained map and its measures."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from som_core import checks, frames
from som_core.arrays import Floats, Indices, squared_lengths
from som_core.fast.parallel import each, pieces
from som_core.fast.search import all_distances, nearest_units
from som_core.frames import ColumnNames
from som_core.lattice import Lattice


@dataclass(frozen=True, eq=False)
class Match:
    """How some rows sit on a map."""

    winners: Indices  # (n_rows,)
    distances: Floats  # (n_rows,): from each row to its winner, over the columns present
    quantization_error: float  # the mean of those distances
    topographic_error: float  # the share of rows whose best two units do not touch


@dataclass(frozen=True, eq=False)
class SOM:
    """In every method, `data` is (n_rows, n_features) and NaN marks a missing value.

    If the map has `feature_names`, a DataFrame's columns are matched to them by name.
    """

    codebook: Floats  # (n_units, n_features), in the data's own units
    lattice: Lattice
    feature_names: ColumnNames | None = None  # by default, the codebook's column names, if any

    def __post_init__(self) -> None:
        given = self.feature_names
        names = frames.column_names(self.codebook) if given is None else frames.distinct(given)
        n_features = None if names is None else len(names)
        checked = checks.codebook(
            "codebook", self.codebook, self.lattice.n_units, n_features, names
        )
        object.__setattr__(self, "feature_names", names)
        object.__setattr__(self, "codebook", checked)

    def winners(self, data: ArrayLike) -> Indices:
        """(n_rows,): each row's nearest unit. A tie goes to the first."""
        winners: Indices = nearest_units(self.codebook, self._table(data), ranks=1)[0]
        return winners

    def match(self, data: ArrayLike, weights: ArrayLike | None = None) -> Match:
        """Winners, distances and both errors, from one search."""
        table = self._table(data)
        if not len(table):
            raise ValueError("data has no rows, so there is nothing to measure.")
        shares = checks.weights(weights, len(table))
        winners, runners_up = nearest_units(self.codebook, table, ranks=2)

        def measure(piece: slice) -> Floats:
            return squared_lengths(table[piece] - self.codebook.take(winners[piece], axis=0))

        distances = np.sqrt(np.concatenate(each(measure, pieces(*table.shape))))
        apart = ~self.lattice.touches(winners, runners_up)
        return Match(
            winners,
            distances,
            quantization_error=float(np.average(distances, weights=shares)),
            topographic_error=float(np.average(apart, weights=shares)),
        )

    def distances(self, data: ArrayLike) -> Floats:
        """(n_rows, n_units): from each row to every unit, over the columns present."""
        return all_distances(self.codebook, self._table(data))

    def hits(self, data: ArrayLike, weights: ArrayLike | None = None) -> Floats | Indices:
        """(n_units,): how many rows each unit wins, or the sum of their weights."""
        winners = self.winners(data)
        return np.bincount(winners, checks.weights(weights, len(winners)), self.lattice.n_units)

    def quantization_error(self, data: ArrayLike, weights: ArrayLike | None = None) -> float:
        """The mean distance from a row to its winner."""
        return self.match(data, weights).quantization_error

    def topographic_error(self, data: ArrayLike, weights: ArrayLike | None = None) -> float:
        """The share of rows whose best two units share neither a side nor a corner."""
        return self.match(data, weights).topographic_error

    def u_matrix(self) -> Floats:
        """(n_units,): each unit's mean distance to the units that share a side with it."""
        edges, n_units = self.lattice.edges, self.lattice.n_units
        lengths = np.linalg.norm(self.codebook[edges[:, 0]] - self.codebook[edges[:, 1]], axis=1)
        totals = np.bincount(edges.ravel(), lengths.repeat(2), n_units)
        return totals / np.maximum(np.bincount(edges.ravel(), minlength=n_units), 1)

    def component_planes(self) -> Floats:
        """(n_features, n_units): each column's value across the map."""
        return self.codebook.T.copy()

    def _table(self, data: ArrayLike) -> Floats:
        return checks.table("data", data, self.codebook.shape[1], self.feature_names)
