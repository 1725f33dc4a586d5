"""Fit a map to data."""

from collections import deque
from collections.abc import Iterator
from typing import Literal, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from som_core import checks, frames, starts
from som_core.arrays import Floats
from som_core.batch import fit_batch
from som_core.decay import exponential, inverse, linear
from som_core.fast.parallel import one_blas_thread
from som_core.lattice import Lattice
from som_core.neighbourhoods import bubble, gaussian
from som_core.online_fit import fit_online
from som_core.plan import TrainingPlan, default_radii
from som_core.sampling import Sampler
from som_core.som import SOM

METHODS = {"batch": fit_batch, "online": fit_online}
STARTS = {"pca": starts.pca, "sample": starts.sampled, "random": starts.random}
NEIGHBOURHOODS = {"gaussian": gaussian, "bubble": bubble}
DECAYS = {"exponential": exponential, "linear": linear, "inverse": inverse}


class FitOptions(TypedDict, total=False):
    """The keywords of `fit`. Where there is a choice of names, the first is the default."""

    seed: int
    epochs: int | None  # whole passes over every row; by default, rounds on samples
    weights: ArrayLike | None  # (n_rows,); a weight of 2 equals a repeated row
    method: Literal["batch", "online"]
    start: Literal["pca", "sample", "random"] | Floats  # or a codebook
    neighbourhood: Literal["gaussian", "bubble"]
    decay: Literal["exponential", "linear", "inverse"]
    radius: float | None  # in units, in the first round
    final_radius: float | None  # Larger gives a smoother map, smaller a closer fit.


def fit(data: ArrayLike, lattice: Lattice | None = None, **options: Unpack[FitOptions]) -> SOM:
    """Train a map on `data`, (n_rows, n_features), where NaN marks a missing value.

    `data` may be a pandas or polars DataFrame, whose column names the map then keeps.

    Without a lattice, the map is a rectangle of `default_size(data)`. `FitOptions` has the rest.
    """
    with one_blas_thread:  # once, instead of in every round
        lattice, codebooks = _train(data, lattice, **options)
        return SOM(deque(codebooks, maxlen=1).pop(), lattice, frames.column_names(data))


def fit_stages(
    data: ArrayLike, lattice: Lattice | None = None, **options: Unpack[FitOptions]
) -> Iterator[SOM]:
    """The map after each round of `fit`, or each of its epochs. The last is what `fit` returns."""
    chosen, codebooks = _train(data, lattice, **options)
    names = frames.column_names(data)
    return (SOM(codebook, chosen, names) for codebook in codebooks)


def default_size(data: ArrayLike) -> tuple[int, int]:
    """Rows and columns for about 5 √n_rows units, wider as the data is longer."""
    with one_blas_thread:
        return starts.size_for(Sampler(checks.training_table(data), None))


def _train(
    data: ArrayLike,
    lattice: Lattice | None,
    *,
    seed: int = 0,
    epochs: int | None = None,
    weights: ArrayLike | None = None,
    method: str = "batch",
    start: str | Floats = "pca",
    neighbourhood: str = "gaussian",
    decay: str = "exponential",
    radius: float | None = None,
    final_radius: float | None = None,
) -> tuple[Lattice, Iterator[Floats]]:
    if not isinstance(lattice, Lattice | None):
        raise ValueError("lattice must be a Lattice, such as Lattice.rectangular(10, 15).")
    table = checks.training_table(data)
    rng = np.random.default_rng(checks.whole_number("seed", seed, least=0))
    train = checks.one_of("method", method, METHODS)
    influence = checks.one_of("neighbourhood", neighbourhood, NEIGHBOURHOODS)

    with one_blas_thread:
        sampler = Sampler(table, checks.weights(weights, len(table)))
        lattice = lattice or Lattice.rectangular(*starts.size_for(sampler))
        if isinstance(start, str):
            codebook = checks.one_of("start", start, STARTS)(sampler, lattice, rng)
        else:
            names = frames.column_names(data)
            codebook = checks.codebook("start", start, lattice.n_units, table.shape[1], names)

    ordered = isinstance(start, str) and start == "pca"
    plan = TrainingPlan(
        lattice.n_units,
        influence,
        checks.one_of("decay", decay, DECAYS),
        *checks.radii(radius, final_radius, default_radii(lattice, influence, ordered)),
        epochs=None if epochs is None else checks.whole_number("epochs", epochs),
        lead_in=ordered and radius is None,
    )
    return lattice, train(codebook, sampler, lattice, plan, rng)
