"""Platt scaling with one bend. All rows share it, and it never changes their ranking."""

from dataclasses import dataclass

import numpy as np

from som_core.arrays import Floats
from som_core.outcomes.regression import Sample

_LEAST_SLOPE, _MOST_SLOPE = 0.05, 2.0
_KNEE = 0.8  # the quantile from which sums may count for less, or more
_STEPS = 6
# Precisions: the slopes are expected near 1, and nearer each other.
_PRIOR = np.diag([1e-9, 0.5, 0.5]) + 5 * np.outer([0, 1, -1], [0, 1, -1])


@dataclass(frozen=True)
class BentLine:
    knee: float
    height: float  # at the knee
    below: float  # the slope there
    above: float

    def at(self, sums: Floats) -> Floats:
        offsets = sums - self.knee
        return np.asarray(self.height + offsets * np.where(offsets < 0, self.below, self.above))


def calibrated(sums: Floats, sample: Sample) -> BentLine:
    knee = float(np.quantile(sums, _KNEE))
    design = np.array([np.ones(len(sums)), np.minimum(sums - knee, 0), np.maximum(sums - knee, 0)])
    line = np.array([sample.baseline + knee, 1.0, 1.0])
    for step in range(2 * _STEPS):
        scores, information = sample.working(line @ design)
        prior = _PRIOR * sample.dispersion(scores, information)
        # A slope that has reached a bound by half way stays there, and the rest adjusts.
        free = (line > _LEAST_SLOPE) & (line < _MOST_SLOPE) | (step < _STEPS)
        free[0] = True
        hessian = (design * information) @ design.T + prior
        gradient = design @ scores - prior @ (line - [0, 1, 1])
        change = np.linalg.solve(hessian[np.ix_(free, free)], gradient[free])
        line[free] += change / max(1, abs(change).max())
        line[1:] = line[1:].clip(_LEAST_SLOPE, _MOST_SLOPE)
    return BentLine(knee, *line.tolist())
