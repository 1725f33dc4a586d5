"""A map at the size that it is drawn: a tile is one unit or, on a very large map, a few."""

from math import ceil

import numpy as np

from som_core.arrays import Floats, Indices
from som_sheets.drawing.layout import GAP, UnitLayout
from som_sheets.segments.result import Analysis

_MOST_CELLS = 100  # to a side
_NO_NUMBER = 2**31


class Tiles:
    def __init__(self, analysis: Analysis, across: int, down: int) -> None:
        """At most about `across` tiles wide and `down` high."""
        layout = UnitLayout(analysis.lattice)
        wide, high = ceil(layout.columns // layout.span / across), ceil(layout.rows / down)
        if max(wide, high) == 1:
            self.at, self.span, self.of_unit = (
                layout.unit_at,
                layout.span,
                np.arange(len(layout.cells)),
            )
        else:
            high = max(high, min(wide, layout.rows // 8))
            wide = max(wide, min(high, layout.columns // 8))
            high, wide = (
                _dividing(layout.rows, high),
                _dividing(layout.columns // layout.span, wide),
            )
            self.at, self.of_unit = _pooled(layout, high, wide)
            self.span = 1
        self.rows, self.columns = self.at.shape  # `at` holds the tile in each place, or GAP.
        self.sizes = np.bincount(self.of_unit)
        self.hits = self._sum(analysis.hits).astype(np.intp)
        self._unit_hits = analysis.hits
        # Rows decide a tile's segment, and its empty units only break a tie.
        votes = np.zeros((len(self.sizes), len(analysis.segments) + 1))
        np.add.at(votes, (self.of_unit, analysis.unit_segments), analysis.hits + 1e-6)
        self.segments: Indices = votes.argmax(axis=1)
        self.segment_at = np.where(self.at == GAP, 0, self.segments[self.at])
        self._places = np.floor(analysis.lattice.positions).astype(np.intp) + 1

    @classmethod
    def of(cls, analysis: Analysis) -> "Tiles":
        """One for each unit, unless cells would have to be too small to see."""
        return cls(analysis, _MOST_CELLS // UnitLayout(analysis.lattice).span, _MOST_CELLS)

    def numbers(self, axis: int) -> dict[int, int]:
        """For each row (0) or column (1) of tiles, the first `Unit row` or `Unit column` in it."""
        firsts = np.full(len(self.sizes) + 1, _NO_NUMBER)  # GAP picks the last.
        np.minimum.at(firsts, self.of_unit, self._places[:, axis])
        least = firsts[self.at].min(axis=1 - axis).tolist()
        if axis and self.span > 1:  # A column of whole numbers starts in every other cell.
            return {place: place // self.span + 1 for place in range(0, len(least) - 1, self.span)}
        return {place: number for place, number in enumerate(least) if number != _NO_NUMBER}

    @property
    def are_units(self) -> bool:
        return bool(self.sizes.max() == 1)

    def mean(self, per_unit: Floats) -> Floats:
        """Over each tile's rows, or its units if it has none. NaN where no unit has a value."""
        if self.are_units:
            return per_unit[np.argsort(self.of_unit)]
        weights = np.where(np.isnan(per_unit), 0, self._unit_hits + 1e-6)
        with np.errstate(invalid="ignore"):
            return self._sum(np.nan_to_num(per_unit) * weights) / self._sum(weights)

    def _sum(self, per_unit: Floats | Indices) -> Floats:
        return np.bincount(self.of_unit, per_unit).astype(float)


def first_rows(places: Indices, hits: Indices, count: int) -> list[list[int]]:
    """Up to `count` of the rows in each place, in the table's order."""
    # A stable sort of 16-bit keys is a radix sort, which is quick on half a million rows.
    order = np.argsort(places.astype(np.int16), kind="stable")
    spans = zip((np.cumsum(hits) - hits).tolist(), hits.clip(max=count).tolist(), strict=True)
    return [order[start : start + length].tolist() for start, length in spans]


def _dividing(length: int, step: int) -> int:
    """One step more if that leaves no thin tiles at the edge, whose counts would look low."""
    return step + 1 if length % step and not length % (step + 1) else step


def _pooled(layout: UnitLayout, high: int, wide: int) -> tuple[Indices, Indices]:
    """The tile in each place and of each unit. A block's slices stay apart, if they are few."""
    rows, columns = layout.cells.T
    step = wide * layout.span
    used = (layout.unit_at != GAP).any(axis=0)
    period = int(used.argmin()) + 1 if not used.all() else layout.columns + 1
    if period > 2 * step:
        columns = columns // period * (ceil((period - 1) / step) + 1) + columns % period // step
    else:
        columns = columns // step
    at = np.full((rows.max() // high + 1, columns.max() + 1), GAP)
    places, of_unit = np.unique(rows // high * at.shape[1] + columns, return_inverse=True)
    at.flat[places] = np.arange(len(places))
    return at, of_unit
