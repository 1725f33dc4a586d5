"""Every input as a position among nodes, so that any effect is a table to interpolate in.

Node 0 has no effect, node 1 is a blank, and the others are a number's knots or a category's levels.
"""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from som_core.arrays import Floats, Indices

UNKNOWN, BLANK, FIRST = 0, 1, 2

_REACH = 6  # standard deviations, beyond which an effect stays level
_QUANTILE_ROWS = 5000


class Kind(IntEnum):
    """Coefficients of one kind are expected to be about as large as each other."""

    SLOPE = 0
    BEND = 1
    LEVEL = 2
    PAIR = 3


def knots_for(scores: Floats, count: int) -> Floats:
    """At quantiles of standardised values. A value that many rows share takes only one."""
    known = np.sort(scores[~np.isnan(scores)]).clip(-_REACH, _REACH)
    if not len(known):
        return np.zeros(1)
    known = known[np.linspace(0, len(known) - 1, min(len(known), _QUANTILE_ROWS)).astype(np.intp)]
    values, sizes = np.unique(known, return_counts=True)
    if len(values) <= count:
        return values
    ranks = np.minimum(sizes, len(known) / count).cumsum()
    return np.unique(values[ranks.searchsorted(np.linspace(ranks[0], ranks[-1], count))])


def number_positions(scores: Floats, knots: Floats) -> Floats:
    positions = np.interp(scores, knots, FIRST + np.arange(len(knots))).astype(np.float32)
    positions[np.isnan(scores)] = BLANK
    return positions


def looked_up(table: Floats, positions: Floats) -> Floats:
    """Linear interpolation along the first axis of `table`, which is by node."""
    nodes = positions.astype(np.intp)
    fractions = (positions - np.floor(positions)).reshape(-1, *[1] * (table.ndim - 1))
    rises = np.zeros_like(table)
    rises[:-1] = table[1:] - table[:-1]
    values: Floats = rises.take(nodes, axis=0)
    values *= fractions
    values += table.take(nodes, axis=0)
    return values


@dataclass(frozen=True)
class Input:
    positions: Floats  # (n_rows,)
    knots: Floats  # of a number, or the ranks of ordered levels; empty for other categories
    n_unordered: int = 0  # levels, whose nodes follow those of the knots

    @property
    def n_nodes(self) -> int:
        return FIRST + len(self.knots) + self.n_unordered

    def within(self, seen: Floats) -> Floats:
        """The positions, with those on the scale held to the range of `seen`."""
        end = FIRST + len(self.knots)
        if not len(seen := seen[(seen >= FIRST) & (seen < end)]):
            return self.positions
        is_on_scale = (self.positions >= FIRST) & (self.positions < end)
        return np.where(is_on_scale, self.positions.clip(seen.min(), seen.max()), self.positions)


@dataclass(frozen=True)
class Basis:
    """The functions of one input that its effect is a sum of. Each has a mean of 0."""

    tables: Floats  # (n_nodes, n_functions)
    kinds: Indices  # (n_functions,)

    @classmethod
    def of(cls, source: Input) -> "Basis":
        """A line, a ramp between each two knots, and an indicator for each other node.

        A ridge penalty on the ramps is one on the effect's roughness.
        """
        n_knots, on_scale = len(source.knots), slice(FIRST, FIRST + len(source.knots))
        nodes = source.positions.astype(np.intp)
        above = np.bincount(nodes + 1, source.positions - nodes, source.n_nodes + 1)
        sizes = np.bincount(nodes, minlength=source.n_nodes) + above[:-1] - above[1:]
        shapes, kinds = np.zeros((source.n_nodes, 0)), []
        if n_knots > 1 and sizes[on_scale].any():
            ramps = np.tri(n_knots, n_knots - 1, -1)[:, : (n_knots - 1) * (n_knots > 2)]
            curves = np.column_stack([source.knots, ramps / np.sqrt(n_knots / 4)])
            curves -= np.average(curves, axis=0, weights=sizes[on_scale])
            shapes = np.zeros((source.n_nodes, curves.shape[1]))
            shapes[on_scale] = curves
            kinds = [Kind.SLOPE, *[Kind.BEND] * ramps.shape[1]]
        apart = [node for node in (BLANK, *range(on_scale.stop, source.n_nodes)) if sizes[node]]
        indicators = np.eye(source.n_nodes)[:, apart] - sizes[apart] / sizes.sum()
        indicators[sizes == 0] = 0
        tables = np.hstack([shapes, indicators]).astype(np.float32)
        return cls(tables, np.array(kinds + [Kind.LEVEL] * len(apart), np.intp))
