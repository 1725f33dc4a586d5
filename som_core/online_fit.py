"""`fit(method="online")`: choose the rows and the recipe for the online rule."""

from collections.abc import Iterator

import numpy as np

from som_core.arrays import Floats, Indices
from som_core.fast.parallel import one_blas_thread, pieces
from som_core.lattice import Lattice
from som_core.online import Recipe, train_online
from som_core.plan import TrainingPlan
from som_core.sampling import Sampler

FIRST_RATE, FINAL_RATE = 0.5, 0.03
ROUNDS = 10
STEPS_PER_UNIT, FEWEST_STEPS = 3, 300  # in each round


def fit_online(
    codebook: Floats,
    sampler: Sampler,
    lattice: Lattice,
    plan: TrainingPlan,
    rng: np.random.Generator,
) -> Iterator[Floats]:
    """The codebook after each round. A round is an epoch if epochs were asked for."""
    everything = sampler.everything
    rounds = plan.epochs or ROUNDS
    steps = max(STEPS_PER_UNIT * lattice.n_units, FEWEST_STEPS)
    if plan.epochs:
        steps = len(everything.rows)

    def progress(numbers: Indices) -> Floats:
        return numbers / max(rounds * steps - 1, 1)

    recipe = Recipe(
        radius=lambda at: plan.decay(plan.radius, plan.final_radius, progress(at)),
        rate=lambda at: plan.decay(FIRST_RATE, FINAL_RATE, progress(at)),
        neighbourhood=plan.neighbourhood,
    )
    for done in range(0, rounds * steps, steps):
        sample = everything.shuffled(rng) if plan.epochs else sampler.draw_evenly(steps, rng)
        weights = sample.weights / sample.weights.mean()
        with one_blas_thread:
            for part in pieces(steps, codebook.shape[1]):
                rows, first = sampler.take(sample.rows[part]), done + part.start
                run = train_online(codebook, rows, lattice, recipe, first, weights=weights[part])
                codebook = run.codebook
        yield codebook
