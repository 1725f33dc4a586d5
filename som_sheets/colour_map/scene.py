"""What the tab shows at one moment of a run."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from som_core.arrays import Flags, Floats
from som_sheets.colour_map.state import ColourMap, LastStep
from som_sheets.drawing.colours import Colours
from som_sheets.schemas import Quality

LEAST_PULL = 0.01  # A Gaussian never reaches 0, so a smaller pull counts as none.


@dataclass(frozen=True)
class Update:
    """One learning step, with the map before and after it."""

    before: ColourMap
    after: ColourMap

    @classmethod
    def last_of(cls, state: ColourMap, samples: Colours) -> "Update":
        before = state.trained(samples[:-1])
        return cls(before, before.trained(samples[-1:]))

    @property
    def step(self) -> LastStep:
        assert self.after.last
        return self.after.last

    @cached_property
    def squared_distances(self) -> Floats:
        """(n_units,): from the winner, on the lattice."""
        lattice = self.after.shape.lattice
        return lattice.squared_distances(np.array([self.step.winner]), np.arange(lattice.n_units))

    @cached_property
    def pulls(self) -> Floats:
        """(n_units,): the share of its way to the sample that each unit went."""
        recipe, step = self.after.schedule, np.array([self.before.steps])
        rate, radius = float(recipe.rate(step)[0]), float(recipe.radius(step)[0])
        return rate * recipe.neighbourhood(self.squared_distances, radius)

    @property
    def pulled_neighbours(self) -> Flags:
        pulled: Flags = (self.pulls >= LEAST_PULL) & (self.squared_distances > 0)
        return pulled


@dataclass(frozen=True)
class Scene:
    state: ColourMap
    quality_before: Quality | None = None  # at the start of the run
    update: Update | None = None  # the last step
    stages: Sequence[Colours] | None = None  # those reached so far; None leaves the old ones
    is_own_sample: bool = False
    marks_neighbours: bool = False

    @cached_property
    def quality(self) -> Quality:
        return self.state.quality()
