"""A guide, with what it says about the rows that it was learnt from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from som_core.arrays import Floats, Indices
from som_core.outcomes.folds import Hashes, folds_of
from som_core.outcomes.regression import Sample
from som_core.outcomes.scores import evidence
from som_sheets.segments.outcome.guide import Guide, RowEffects
from som_sheets.segments.outcome.merit import Merit, merit_of
from som_sheets.segments.outcome.target import Target

_BEYOND_CHANCE = 2.5  # standard errors


@dataclass(frozen=True)
class Scoring:
    guide: Guide
    target: Target
    rows: RowEffects
    unseen: RowEffects  # the same, but rows of a common pattern are each scored without their own
    keys: Hashes  # of the rows' folds
    sampled: Indices  # the rows of `sample`
    sample: Sample

    @property
    def is_rate(self) -> bool:
        return self.target.kind == "rate"

    @cached_property
    def predicted(self) -> Floats:
        return self.guide.calibration.predicted(self.rows.sums)

    @cached_property
    def merit(self) -> Merit:
        """By the folds."""
        known, effects = ~np.isnan(self.target.values), self.guide.effects
        folds, sums = folds_of(self.keys[known], len(effects.intercepts)), self.unseen.sums[known]
        predicted = self.guide.calibration.predicted(sums)
        within = (folds, sums) if len(effects.common) else None
        return merit_of(predicted, self.target.values[known], is_rate=self.is_rate, within=within)

    def holds_up(self, columns: list[int]) -> bool:
        """Whether those of `rows.by_column` improve on the others, on unseen rows."""
        effect = self.unseen.by_column[columns].sum(axis=0)[self.sampled]
        others = self.guide.calibration.line.at(self.unseen.sums[self.sampled] - effect)
        return evidence(effect, others, self.sample) > _BEYOND_CHANCE
