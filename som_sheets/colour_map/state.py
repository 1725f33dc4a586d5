"""A colour map between runs, and how it learns."""

from functools import cache
from typing import Self

import numpy as np
from pydantic import model_validator

from som_core import SOM, recipes, train_online
from som_core.arrays import Floats
from som_sheets.colour_map.schemas import RecipeName
from som_sheets.drawing.colours import Colours, pack, unpack
from som_sheets.saved import Array
from som_sheets.schemas import Message, Quality
from som_sheets.shapes import MapShape

_START, _SAMPLES, _PROBES = range(3)  # separate random streams of one seed
_PROBE_COUNT = 2000


def random_colours(seed: int, stream: int, first: int, count: int) -> Colours:
    """Colour number n depends on the seed and n alone, so a run can stop and go on anywhere."""
    bits = np.random.PCG64([seed, stream]).advance(first).random_raw(count)
    return (bits >> 40).astype(np.int64)


@cache
def _probes() -> Floats:
    return unpack(random_colours(0, _PROBES, 0, _PROBE_COUNT)).astype(float)


class LastStep(Message):
    sample: int
    winner: int
    distance: float


class ColourMap(Message):
    shape: MapShape
    recipe: RecipeName
    seed: int
    steps: int = 0
    # (n_units, 3) in 0..255. Cells show whole levels, which are too coarse for small steps.
    weights: Array
    last: LastStep | None = None

    @model_validator(mode="after")
    def _weights_fit_the_shape(self) -> Self:
        if self.weights.shape != (self.shape.lattice.n_units, 3):
            raise ValueError("the weights do not fit the shape")
        return self

    @classmethod
    def random(cls, shape: MapShape, recipe: RecipeName, seed: int) -> "ColourMap":
        weights = unpack(random_colours(seed, _START, 0, shape.lattice.n_units))
        return cls(shape=shape, recipe=recipe, seed=seed, weights=weights.astype(np.float32))

    @property
    def colours(self) -> Colours:
        return pack(self.weights)

    def next_samples(self, count: int) -> Colours:
        return random_colours(self.seed, _SAMPLES, self.steps, count)

    def recoloured(self, typed: dict[int, int]) -> "ColourMap":
        weights = self.weights.copy()
        for unit, colour in typed.items():
            weights[unit] = unpack(colour)
        return self.model_copy(update={"weights": weights})

    def trained(self, samples: Colours) -> "ColourMap":
        lattice = self.shape.lattice
        if self.recipe == "classic":  # It floors in float64, so its results fit float32 exactly.
            recipe, start = recipes.CLASSIC, unpack(self.colours).astype(np.float64)
        else:
            recipe, start = recipes.smooth(lattice), self.weights
        run = train_online(start, unpack(samples).astype(start.dtype), lattice, recipe, self.steps)
        return self.model_copy(
            update={
                "weights": run.codebook.astype(np.float32),
                "steps": self.steps + len(samples),
                "last": LastStep(sample=int(samples[-1]), winner=run.winner, distance=run.distance),
            }
        )

    def quality(self) -> Quality:
        """Of the colours shown, on one fixed set of random colours so that runs compare."""
        som = SOM(unpack(self.colours).astype(float), self.shape.lattice)
        return Quality.model_validate(som.match(_probes()), from_attributes=True)
