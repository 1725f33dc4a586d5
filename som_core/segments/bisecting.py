"""Bisecting k-means on a map's units, weighted by their rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from som_core.arrays import Flags, Floats, Indices

_AXES = 3  # principal ones, along each of which a first cut is tried
_MOST_ROUNDS = 20


@dataclass(frozen=True)
class Units:
    points: Floats  # (n_units, n_axes)
    weights: Floats  # (n_units,); 0 for a unit without rows
    levels: Sequence[Indices] = ()  # labellings, coarsest first, whose borders are cut first

    def gain(self, first: Indices, second: Indices) -> float:
        """Ward's criterion: the fall in the sum of squares from parting two sets of units."""
        masses = self.weights[first].sum(), self.weights[second].sum()
        gap = (
            self.weights[first] @ self.points[first] / masses[0]
            - self.weights[second] @ self.points[second] / masses[1]
        )
        return float(gap @ gap * masses[0] * masses[1] / sum(masses))

    def halves(self, units: Indices) -> tuple[Indices, Indices] | None:
        """The heavier half first. None unless two of the units have rows."""
        live = units[self.weights[units] > 0]
        if len(live) < 2:
            return None
        points, weights = self.points[live], self.weights[live]
        level = next((it for it in self.levels if (it[live] != it[live[0]]).any()), None)
        if level is None:
            sides = _two_means(points, weights)
        else:
            _, labels = np.unique(level[live], return_inverse=True)
            members = np.eye(labels.max() + 1)[labels].T * weights
            masses = members.sum(axis=1)
            sides = _two_means(members @ points / masses[:, None], masses)[labels]
        if 2 * weights[sides].sum() > weights.sum():
            sides = ~sides
        is_second = np.zeros(len(self.weights), bool)
        is_second[live] = sides
        if len(empty := units[self.weights[units] == 0]):
            is_second[empty] = sides[self._nearest(empty, live, level)]
        return units[~is_second[units]], units[is_second[units]]

    def _nearest(self, units: Indices, among: Indices, level: Indices | None) -> Indices:
        """Places in `among`, with the same label where there are such."""
        others = self.points[among]
        closeness = self.points[units] @ others.T - np.einsum("ij,ij->i", others, others) / 2
        if level is not None:
            closeness += (np.ptp(closeness) + 1) * np.equal.outer(level[units], level[among])
        return np.asarray(closeness.argmax(axis=1))


def _two_means(points: Floats, weights: Floats) -> Flags:
    """Lloyd's algorithm from the best cut along a principal axis. Neither side is empty."""
    if len(points) == 2:
        return np.array([False, True])
    total = weights.sum()
    points = points - weights @ points / total
    weighted = points * weights[:, None]
    axes = np.linalg.eigh(weighted.T @ points)[1][:, -_AXES:]
    orders = (points @ axes).argsort(axis=0, kind="stable")
    sums, masses = weighted[orders].cumsum(axis=0)[:-1], weights[orders].cumsum(axis=0)[:-1]
    gains = np.einsum("ijk,ijk->ij", sums, sums) / (masses * (total - masses))
    cut, axis = divmod(int(gains.argmax()), gains.shape[1])
    sides = np.zeros(len(points), bool)
    sides[orders[: cut + 1, axis]] = True
    for _ in range(_MOST_ROUNDS):
        moment, mass = sides @ weighted, sides @ weights
        first, second = moment / mass, -moment / (total - mass)
        nearer: Flags = (points - (first + second) / 2) @ (first - second) > 0
        if (nearer == sides).all() or nearer.all() or not nearer.any():
            break
        sides = nearer
    return sides
