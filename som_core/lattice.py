"""The geometry of a map, as data: nothing outside this module knows one shape from another."""

import math
import operator
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from som_core.arrays import Flags, Floats, Indices, run_starts
from som_core.checks import whole_number
from som_core.geodesic import geodesic_sphere

MAX_UNITS = 250_000
TOUCHING = 1.5  # A radius that takes in the diagonal neighbours of a square grid.

Units = Indices | np.intp | int | slice


@dataclass(frozen=True, eq=False, repr=False)
class Lattice:
    """Units are numbered row by row. Side-by-side neighbours are one apart."""

    coordinates: Floats  # (n_units, n_axes)
    periods: Floats  # (n_axes,): the length after which an axis wraps round, or infinity
    positions: Floats  # (n_units, 2): row and column in a flat drawing, from 0
    edges: Indices  # (n_edges, 2): units that share a side, the lower number first
    reach: float  # Units this close share a side or a corner.

    @classmethod
    def rectangular(cls, rows: int, columns: int, torus: bool = False) -> "Lattice":
        cells = _cells(rows=rows, columns=columns)
        return cls._box(cells, cells.astype(float), torus)

    @classmethod
    def hexagonal(cls, rows: int, columns: int, torus: bool = False) -> "Lattice":
        """Odd rows sit half a unit to the right."""
        row, column = _cells(rows=rows, columns=columns).T
        if torus and rows % 2:
            raise ValueError(
                f"A hexagonal torus needs an even number of rows, not {rows}, so that its top "
                f"and bottom fit together. Use {rows + 1}."
            )
        half_steps = np.column_stack([row, 2 * column + row % 2])
        steps = np.array([(0, 2), (1, 1), (1, -1)])
        edges = _pairs(half_steps, (rows, 2 * columns), steps, torus)
        positions = half_steps * [1, 0.5]
        spacing = np.array([math.sqrt(3) / 2, 1])
        periods = spacing * ((rows, columns) if torus else np.inf)
        return cls(positions * spacing, periods, positions, edges, reach=1.25)

    @classmethod
    def line(cls, n: int) -> "Lattice":
        return cls.rectangular(1, n)

    @classmethod
    def ring(cls, n: int) -> "Lattice":
        return cls.rectangular(1, n, torus=True)

    @classmethod
    def block(cls, layers: int, rows: int, columns: int) -> "Lattice":
        """A 3-D grid, drawn as its layers side by side with a gap of one unit."""
        cells = _cells(layers=layers, rows=rows, columns=columns)
        layer, row, column = cells.T.astype(float)
        return cls._box(cells, np.column_stack([row, layer * (columns + 1) + column]), False)

    @classmethod
    def sphere(cls, frequency: int) -> "Lattice":
        """A geodesic sphere of 10 × frequency² + 2 units, drawn as rings of latitude."""
        _check_size(10 * whole_number("frequency", frequency) ** 2 + 2)
        coordinates, positions, edges = geodesic_sphere(frequency)
        return cls(coordinates, np.full(3, np.inf), positions, edges, reach=1.25)

    @classmethod
    def _box(cls, cells: Indices, positions: Floats, wrap: bool) -> "Lattice":
        shape = tuple(cells[-1] + 1)
        return cls(
            coordinates=cells.astype(float),
            periods=np.array(shape, float) if wrap else np.full(len(shape), np.inf),
            positions=positions,
            edges=_pairs(cells, shape, np.eye(len(shape), dtype=np.intp), wrap),
            reach=math.sqrt(len(shape) + 0.25),
        )

    def __repr__(self) -> str:
        return f"<Lattice of {self.n_units} units>"

    @property
    def n_units(self) -> int:
        return len(self.coordinates)

    @cached_property
    def extent(self) -> float:
        """The length of the longest side, in units. For a sphere, the diameter."""
        return float(np.ptp(self.coordinates, axis=0).max() + 1)

    def squared_distances(
        self, first: Units, second: Units = slice(None), *, manhattan: bool = False
    ) -> Floats:
        """Straight-line or Manhattan distances, squared. Arrays of units broadcast."""
        if manhattan:
            return self.manhattan_distances(first, second) ** 2
        return reduce(operator.add, (gap * gap for gap in self._gaps(first, second)))

    def manhattan_distances(self, first: Units, second: Units = slice(None)) -> Floats:
        """Distances summed over the axes. Arrays of units broadcast against each other."""
        return reduce(operator.add, self._gaps(first, second))

    def touches(self, first: Indices, second: Indices) -> Flags:
        """Whether each pair is one unit, or two that share a side or a corner."""
        return self.squared_distances(first, second) <= self.reach**2

    def spaced(self, step: int) -> Indices:
        """An even selection of units, about `step` apart, in order."""
        scaled = (self.coordinates.T - self.coordinates[self.n_units // 2, :, None]) / step
        nearest = np.rint(scaled)
        cells = self.n_units ** np.arange(len(scaled)) @ nearest.astype(np.intp)
        order = np.lexsort((np.abs(scaled - nearest).sum(axis=0), cells))
        return np.sort(order[run_starts(cells[order])])

    def _gaps(self, first: Units, second: Units) -> list[Floats]:
        return [
            gaps(along[first], along[second], period)
            for along, period in zip(self.coordinates.T, self.periods, strict=True)
        ]


def gaps(first: Floats, second: Floats, period: float) -> Floats:
    """Distances along one axis, the shorter way round."""
    direct: Floats = np.abs(first - second)
    return direct if period == math.inf else np.minimum(direct, period - direct)


def _check_size(n_units: int) -> None:
    if n_units > MAX_UNITS:
        raise ValueError(
            f"A map can have {MAX_UNITS:,} units at most, and this one would have {n_units:,}. "
            "Choose a smaller size."
        )


def _cells(**sides: int) -> Indices:
    """(n_units, n_axes): every cell of a box, row by row."""
    shape = [whole_number(name, side) for name, side in sides.items()]
    _check_size(math.prod(shape))
    return np.indices(shape, dtype=np.intp).reshape(len(shape), -1).T


def _pairs(cells: Indices, shape: tuple[int, ...], steps: Indices, wrap: bool) -> Indices:
    """Each pair of cells that are one of `steps` apart, once and in order."""
    n_units = len(cells)
    unit_at = np.full(shape, -1)
    unit_at[tuple(cells.T)] = np.arange(n_units)
    targets = cells.T[:, :, None] + steps.T[:, None]  # (n_axes, n_units, n_steps)
    wrapped = targets % np.reshape(shape, (-1, 1, 1))
    first, step = np.nonzero((targets == wrapped).all(axis=0) | wrap)
    second = unit_at[tuple(wrapped)][first, step]
    codes = np.minimum(first, second) * n_units + np.maximum(first, second)
    codes = np.sort(codes[first != second])
    return np.column_stack(np.divmod(codes[run_starts(codes)], n_units))
