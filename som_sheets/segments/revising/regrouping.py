"""Splitting and merging segments by their units, in the space that the map was trained in."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from som_core.arrays import Indices
from som_core.segments.axes import principal_directions
from som_core.segments.bisecting import Units
from som_sheets.segments.model import Model

Parts = list[Indices]  # each segment's units


class Regrouper:
    def __init__(self, model: Model, hits: Indices) -> None:
        points = model.trained_codebook.astype(float)
        points -= points.mean(axis=0)
        natural = [it for it in (model.unit_groups, model.unit_owners) if it is not None]
        self.units = Units(points @ principal_directions(points), hits.astype(float), natural)
        self._hits = hits
        self.groups = model.groups_of_units if model.segment_groups else np.ones_like(hits)
        self._halves: dict[bytes, tuple[Indices, Indices] | None] = {}
        self.present = parts_of(model.unit_segments)

    def halves(self, units: Indices) -> tuple[Indices, Indices] | None:
        """Along the border of groups or of earlier segments, if one runs through them."""
        if (key := units.tobytes()) not in self._halves:
            self._halves[key] = self.units.halves(units)
        return self._halves[key]

    def finer(self) -> Iterator[Parts]:
        """One more segment each time, by the split that gains most."""
        parts = self.present
        while splits := {at: it for at, units in enumerate(parts) if (it := self.halves(units))}:
            merits = {
                at: (len(self._groups_in(parts[at])) > 1, self.units.gain(*halves))
                for at, halves in splits.items()
            }
            at = max(merits, key=merits.__getitem__)
            parts = [*parts[:at], *splits[at], *parts[at + 1 :]]
            yield parts

    def coarser(self) -> Iterator[Parts]:
        """One fewer each time, by the merge that loses least. Groups are merged last."""
        parts = self.present
        for first, second in self._merges():
            parts = merged(parts, [first, second])
            yield parts

    def _merges(self) -> Iterator[tuple[int, int]]:
        parts = self.present
        while len(parts) > 1:
            groups = list(map(self._groups_in, parts))
            _, _, first, second = min(
                (groups[a].isdisjoint(groups[b]), self.units.gain(parts[a], parts[b]), a, b)
                for a, b in combinations(range(len(parts)), 2)
            )
            yield first, second
            parts = merged(parts, [first, second])

    def _groups_in(self, units: Indices) -> set[int]:
        live = units[self._hits[units] > 0]
        return set(self.groups[live].tolist())

    def tree(self) -> Indices:
        """(n_units - 1, 2): the children of the nodes from n_units on. The last is the root."""
        n_units, children = len(self._hits), []

        def joined(first: int, second: int) -> int:
            children.append((first, second))
            return n_units + len(children) - 1

        nodes: list[int] = []
        pending: list[Indices | None] = [*reversed(self.present)]
        while pending:  # in post-order; None joins the last two nodes
            units = pending.pop()
            if units is None:
                nodes[-2:] = [joined(*nodes[-2:])]
            elif len(units) == 1:
                nodes.append(int(units[0]))
            else:
                first, second = self.halves(units) or np.array_split(units, 2)
                pending += [None, second, first]
        for first_at, second_at in self._merges():
            nodes[first_at] = joined(nodes[first_at], nodes.pop(second_at))
        return np.array(children, np.intp).reshape(-1, 2)


def parts_of(unit_segments: Indices) -> Parts:
    return [np.flatnonzero(unit_segments == id_) for id_ in range(1, unit_segments.max() + 1)]


def merged(parts: Parts, places: Sequence[int]) -> Parts:
    """The union takes the first of the places."""
    union = np.sort(np.concatenate([parts[at] for at in places]))
    first = min(places)
    kept = [at for at in range(len(parts)) if at == first or at not in places]
    return [union if at == first else parts[at] for at in kept]


def numbered(parts: Parts, hits: Indices) -> Indices:
    """Each unit's segment, with ids from 1 by size. Equal ones keep their order."""
    unit_segments = np.zeros(len(hits), np.intp)
    for id_, units in enumerate(sorted(parts, key=lambda units: -hits[units].sum()), 1):
        unit_segments[units] = id_
    return unit_segments
