"""Kohonen's batch rule: all rows at once ("Essentials of the self-organizing map", 2013)."""

from collections.abc import Iterator

import numpy as np

from som_core.arrays import Floats
from som_core.fast.batch import BatchSteps
from som_core.lattice import Lattice
from som_core.neighbourhoods import Neighbourhood, gaussian
from som_core.plan import TrainingPlan
from som_core.sampling import Sampler


def batch_step(
    codebook: Floats,
    rows: Floats,
    lattice: Lattice,
    radius: float,
    neighbourhood: Neighbourhood = gaussian,
    weights: Floats | float = 1.0,
) -> Floats:
    """Move every unit to the mean of the rows, each weighted by its winner's influence there.

    codebook: (n_units, n_features). rows: (n_rows, n_features), where NaN is missing.
    A unit that no row reaches stays where it was.
    """
    winners = [np.nansum((row - codebook) ** 2, axis=1).argmin() for row in rows]
    squares = lattice.squared_distances(np.array(winners)[:, None])
    influence = neighbourhood(squares, radius).T * weights  # (n_units, n_rows)
    sums, totals = influence @ np.nan_to_num(rows), influence @ ~np.isnan(rows)
    means: Floats = np.divide(sums, totals, out=np.array(codebook, float), where=totals > 0)
    return means


def fit_batch(
    codebook: Floats,
    sampler: Sampler,
    lattice: Lattice,
    plan: TrainingPlan,
    rng: np.random.Generator,
) -> Iterator[Floats]:
    """One `batch_step` for each round of the plan, computed by its fast equivalent.

    Yields the codebook after each round, or after each epoch if the plan has epochs.
    """
    steps = BatchSteps(sampler, lattice, plan.neighbourhood)
    for radius, n_rows, spacing in plan.rounds():
        sample = sampler.distinct if n_rows is None else sampler.draw(n_rows, rng)
        codebook = steps.step(codebook, sample, radius, spacing)
        if n_rows is None or plan.epochs is None:
            yield codebook
