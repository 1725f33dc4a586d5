"""A self-organizing map for scikit-learn's pipelines."""

from numbers import Integral
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from som_core import Lattice, checks, fit
from som_core.arrays import Floats, Indices

try:
    from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
    from sklearn.utils import Tags, check_random_state
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError(
        "SelfOrganizingMap needs scikit-learn 1.6 or later. Install it with "
        "pip install scikit-learn, or install SOM Sheets with its extra, [sklearn]."
    ) from error

Shape = Literal["rectangular", "hexagonal", "line", "ring", "sphere", "block"]

_DEFAULT_SIZES = {
    "rectangular": (10, 10),
    "hexagonal": (10, 10),
    "line": (100,),
    "ring": (100,),
    "sphere": (3,),
    "block": (4, 5, 5),
}


class SelfOrganizingMap(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Kohonen's self-organizing map. NaN is a missing value. Scale the columns first.

    Parameters
    ----------
    size : int or tuple of int, default about 100 units
        (rows, columns) of a rectangular or hexagonal map, (layers, rows, columns) of a block, the
        units of a line or ring, or the frequency of a sphere.
    shape : {"rectangular", "hexagonal", "line", "ring", "sphere", "block"}
    torus : bool
        Whether a rectangular or hexagonal map wraps round.
    method, epochs, start, neighbourhood, decay, radius, final_radius
        As in `som_core.fit`.
    random_state : int, RandomState or None

    Attributes
    ----------
    som_ : som_core.SOM
        The fitted map, with its lattice, U-matrix and other measures.
    cluster_centers_ : ndarray of shape (n_units, n_features)
        The codebook.
    labels_ : ndarray of shape (n_samples,)
        The winner of each training row.
    """

    def __init__(
        self,
        size: int | tuple[int, ...] | None = None,
        *,
        shape: Shape = "rectangular",
        torus: bool = False,
        method: Literal["batch", "online"] = "batch",
        epochs: int | None = None,
        start: Literal["pca", "sample", "random"] | Floats = "pca",
        neighbourhood: Literal["gaussian", "bubble"] = "gaussian",
        decay: Literal["exponential", "linear", "inverse"] = "exponential",
        radius: float | None = None,
        final_radius: float | None = None,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.size = size
        self.shape = shape
        self.torus = torus
        self.method = method
        self.epochs = epochs
        self.start = start
        self.neighbourhood = neighbourhood
        self.decay = decay
        self.radius = radius
        self.final_radius = final_radius
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None) -> Self:
        """Train the map. In batch training, a weight of 2 equals a repeated row."""
        data = self._validated(X, reset=True, ensure_min_samples=2)
        self.som_ = fit(
            data,
            self._lattice(),
            seed=self._seed(),
            weights=sample_weight,
            method=self.method,
            epochs=self.epochs,
            start=self.start,
            neighbourhood=self.neighbourhood,
            decay=self.decay,
            radius=self.radius,
            final_radius=self.final_radius,
        )
        self.cluster_centers_ = self.som_.codebook
        self.labels_ = self.som_.winners(data)
        self._n_features_out = self.som_.lattice.n_units
        return self

    def fit_predict(
        self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None
    ) -> Indices:
        """Train the map, and return the winner of each row."""
        return self.fit(X, sample_weight=sample_weight).labels_

    def predict(self, X: ArrayLike) -> Indices:
        """(n_samples,): each row's winner, the nearest unit."""
        data = self._new_rows(X)
        return self.som_.winners(data)

    def transform(self, X: ArrayLike) -> Floats:
        """(n_samples, n_units): the distance from each row to every unit."""
        data = self._new_rows(X)
        return self.som_.distances(data).astype(data.dtype, copy=False)

    def score(
        self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None
    ) -> float:
        """The negative quantization error, so that higher is better."""
        data = self._new_rows(X)
        return -self.som_.quantization_error(data, sample_weight)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    def _new_rows(self, X: ArrayLike) -> Floats:
        check_is_fitted(self, "som_")
        return self._validated(X, reset=False)

    def _validated(self, X: ArrayLike, **options: Any) -> Floats:
        data: Floats = validate_data(
            self, X, dtype=[np.float64, np.float32], ensure_all_finite="allow-nan", **options
        )
        return data

    def _lattice(self) -> Lattice:
        default = checks.one_of("shape", self.shape, _DEFAULT_SIZES)
        sides = default if self.size is None else np.ravel(self.size).tolist()
        if len(sides) != len(default):
            raise ValueError(
                f"The size of a {self.shape} map must be like {default}, not {self.size!r}."
            )
        if self.torus and self.shape not in ("rectangular", "hexagonal"):
            raise ValueError(f"A {self.shape} cannot be a torus. Choose rectangular or hexagonal.")
        options = {"torus": True} if self.torus else {}
        lattice: Lattice = getattr(Lattice, self.shape)(*sides, **options)
        return lattice

    def _seed(self) -> int:
        if isinstance(self.random_state, Integral):
            return int(self.random_state)
        return int(check_random_state(self.random_state).randint(2**31 - 1))
