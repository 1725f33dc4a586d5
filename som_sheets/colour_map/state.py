"""A colour map between runs, and how it learns."""

import secrets
from functools import cache, lru_cache
from typing import Self

import numpy as np
from pydantic import model_validator

from som_core import SOM, Recipe, recipes, train_online
from som_core.arrays import Floats
from som_sheets.colour_map.schemas import MapOptions, RecipeName
from som_sheets.drawing.colours import Colours, pack, unpack
from som_sheets.saved import Array
from som_sheets.schemas import Message, Quality
from som_sheets.shapes import MapShape

_SIDE = 11
_START, _SAMPLES, _TEST_COLOURS = range(3)  # separate random streams of one seed
_TEST_COLOUR_COUNT = 2000
# The learning curve's steps. Most of the order appears early, so they are spaced logarithmically.
_CURVE_STEPS = [digit * 10**power for power in range(10) for digit in (1, 2, 5)]


def random_colours(seed: int, stream: int, first: int, count: int) -> Colours:
    """Colour number n depends on the seed and n alone, so a run can stop and go on anywhere."""
    bits = np.random.PCG64([seed, stream]).advance(first).random_raw(count)
    return (bits >> 40).astype(np.int64)


@cache
def _test_colours() -> Floats:
    return unpack(random_colours(0, _TEST_COLOURS, 0, _TEST_COLOUR_COUNT)).astype(float)


class LastStep(Message):
    sample: int
    winner: int
    distance: float


class Drawn(Message):
    """What the last run wrote around the map. Any other value in the tab is the user's."""

    panel_column: int
    strip_row: int
    cells: list[tuple[int, int, str | int | float]]  # row, column and value


class ColourMap(Message):
    shape: MapShape
    recipe: RecipeName
    seed: int
    steps: int = 0
    # (n_units, 3) in 0..255. Cells show whole levels, which are too coarse for small steps.
    weights: Array
    last: LastStep | None = None
    curve: tuple[tuple[int, float], ...] = ()  # earlier steps, with their topographic error
    drawn: Drawn | None = None  # None for a tab in the first layout

    @model_validator(mode="after")
    def _weights_fit_the_shape(self) -> Self:
        if self.weights.shape != (self.shape.lattice.n_units, 3):
            raise ValueError("the weights do not fit the shape")
        return self

    @classmethod
    def random(cls, options: MapOptions) -> "ColourMap":
        shape = MapShape.chosen(options, _SIDE, _SIDE)
        seed = secrets.randbelow(1_000_000) if options.seed is None else options.seed
        weights = unpack(random_colours(seed, _START, 0, shape.lattice.n_units))
        return cls(
            shape=shape, recipe=options.recipe, seed=seed, weights=weights.astype(np.float32)
        )

    def matches(self, options: MapOptions) -> bool:
        """Whether Initialize could have made this map from these options."""
        shape = MapShape.chosen(options, _SIDE, _SIDE)
        same_seed = options.seed in (None, self.seed)
        return shape == self.shape and options.recipe == self.recipe and same_seed

    @property
    def colours(self) -> Colours:
        return pack(self.weights)

    @property
    def schedule(self) -> Recipe:
        return recipes.CLASSIC if self.recipe == "classic" else recipes.smooth(self.shape.lattice)

    def next_samples(self, count: int) -> Colours:
        return random_colours(self.seed, _SAMPLES, self.steps, count)

    def recoloured(self, typed: dict[int, int]) -> "ColourMap":
        weights = self.weights.copy()
        for unit, colour in typed.items():
            weights[unit] = unpack(colour)
        return self.model_copy(update={"weights": weights})

    def trained(self, samples: Colours) -> "ColourMap":
        """One step for each sample, extending the learning curve on the way."""
        state, end = self, self.steps + len(samples)
        while state.steps < end:
            if not state.curve or state.steps in _CURVE_STEPS:
                point = state.steps, state.quality().topographic_error
                state = state.model_copy(update={"curve": (*state.curve, point)})
            stop = min([end, *(step for step in _CURVE_STEPS if step > state.steps)])
            state = state._updated(samples[state.steps - self.steps : stop - self.steps])
        return state

    def _updated(self, samples: Colours) -> "ColourMap":
        start = self.weights
        if self.recipe == "classic":  # It floors in float64, so its results fit float32 exactly.
            start = unpack(self.colours).astype(np.float64)
        data = unpack(samples).astype(start.dtype)
        run = train_online(start, data, self.shape.lattice, self.schedule, self.steps)
        return self.model_copy(
            update={
                "weights": run.codebook.astype(np.float32),
                "steps": self.steps + len(samples),
                "last": LastStep(sample=int(samples[-1]), winner=run.winner, distance=run.distance),
            }
        )

    def quality(self) -> Quality:
        """Of the colours shown, on one fixed set of random colours so that runs compare.

        It is rounded here, once, so that cells and messages cannot round a half differently.
        """
        return _quality(self.colours.tobytes(), self.shape)


@lru_cache(maxsize=32)  # A run measures its start twice, and the run before ended there.
def _quality(colours: bytes, shape: MapShape) -> Quality:
    codebook = unpack(np.frombuffer(colours, np.int64)).astype(float)
    match = SOM(codebook, shape.lattice).match(_test_colours())
    return Quality(
        quantization_error=round(match.quantization_error, 1),
        topographic_error=round(match.topographic_error, 3),
    )
