"""Colours with their weights, so that work grows with the colours and not with the pixels."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from som_core.arrays import Floats, Indices
from som_sheets.drawing.colours import Colours
from som_sheets.palette.oklab import JUST_NOTICEABLE, to_oklab

REDUCED_COLOURS = 2000
_FINEST_CELL = JUST_NOTICEABLE / 4


@dataclass(frozen=True)
class Histogram:
    colours: Colours  # (n,), distinct, and every one of them in the picture
    points: Floats  # (n, 3): the same in OKLab
    weights: Floats  # (n,): shares of the pixels

    @classmethod
    def of(cls, pixels: Colours) -> "Histogram":
        colours, counts = np.unique(pixels.astype(np.int32), return_counts=True)
        return cls(colours.astype(np.int64), to_oklab(colours), counts / len(pixels))

    @cached_property
    def chroma(self) -> Floats:
        return np.hypot(self.points[:, 1], self.points[:, 2])

    @cached_property
    def reduced(self) -> "Histogram":
        """Few enough colours to train on quickly, and still closer than the eye can tell."""
        return self.grouped(REDUCED_COLOURS)

    def grouped(self, most: int) -> "Histogram":
        """At most so many, by binning in cubes of OKLab. One real colour stands for each bin."""
        if len(self.colours) <= most:
            return self
        cell = _FINEST_CELL
        while True:
            steps = np.floor(self.points / cell + 0.5).astype(np.int32) + 256
            keys = steps[:, 0] << 20 | steps[:, 1] << 10 | steps[:, 2]
            cubes = np.count_nonzero(np.diff(np.sort(keys))) + 1
            if cubes <= most:
                break
            cell *= max(1.1, (cubes / most) ** 0.45)
        group = np.unique(keys, return_inverse=True)[1]
        weights = np.bincount(group, self.weights).astype(float)
        kept = self._representatives(group, weights)
        return Histogram(self.colours[kept], self.points[kept], weights)

    def _representatives(self, group: Indices, totals: Floats) -> Indices:
        """In each group, the colour with the least distance from the mean for its weight."""
        sums = [np.bincount(group, self.weights * axis) for axis in self.points.T]
        offsets = self.points - (np.array(sums) / totals).T.take(group, axis=0)
        scores = np.einsum("ij,ij->i", offsets, offsets) / self.weights**2
        best = np.full(len(totals), np.inf)
        np.minimum.at(best, group, scores)
        winners = np.flatnonzero(scores == best[group])
        kept = np.empty(len(totals), np.intp)
        kept[group[winners]] = winners
        return kept
