"""A plain name for each segment, from what sets it apart: "High spend, few visits"."""

from collections.abc import Sequence

import numpy as np

from som_core.arrays import Floats
from som_sheets.segments.headers import short_headers
from som_sheets.segments.phrases import phrase
from som_sheets.segments.result import Summary
from som_sheets.segments.traits import Trait, traits_of
from som_sheets.tables.model import Column

# In standard deviations:
_NOTABLE = 0.35  # from the rest of the rows, for a trait to be named at all
_STRONG = 0.6  # the same, for a second trait that is not needed to tell segments apart
_APART = 1.0  # from another segment, for a name to tell the two apart

_MOST_TRAITS = 3
_REDUNDANCY_PENALTY = 0.6  # on a trait whose plane correlates with one that is named already
_ABSENCE_WEIGHT = 0.75  # What a segment has says more than what it lacks.


def segment_names(
    columns: Sequence[Column], planes: Sequence[Summary], shares: Floats
) -> list[str]:
    """`shares` are the segments' sizes, and add up to 1. No two names are alike."""
    if len(shares) == 1:
        return ["All rows"]
    traits = [
        trait
        for index, (column, plane) in enumerate(zip(columns, planes, strict=True))
        for trait in traits_of(index, plane, column.is_unnamed)
    ]
    selector = TraitSelector(traits, shares)
    subjects = short_headers([column.name for column in columns])

    def name(segment: int) -> str:
        # An absence comes last, or its "no" would seem to cover what follows.
        chosen = sorted(selector.select(segment), key=lambda trait: trait.is_absence)
        phrases = [phrase(each, columns[each.column], subjects[each.column]) for each in chosen]
        text = ", ".join(phrases) or "near the average"
        return text[0].upper() + text[1:]

    names = list(map(name, range(len(shares))))
    return [
        f"{name} ({names[: index + 1].count(name)})" if names.count(name) > 1 else name
        for index, name in enumerate(names)
    ]


class TraitSelector:
    """Greedy forward selection of the traits that describe a segment and set it apart."""

    def __init__(self, traits: list[Trait], shares: Floats) -> None:
        self._traits = traits
        self._columns = np.array([trait.column for trait in traits])
        # "No internet service" may be a level of many columns, and is one fact.
        facts: dict[str | int, int] = {}
        keys = (each.level if each.claim == "none" else each.column for each in traits)
        self._facts = np.array([facts.setdefault(key, len(facts)) for key in keys])
        self._effects = effects = np.array([trait.effects for trait in traits])
        # Against the rest, since a large segment is always close to the whole table.
        above_rest = (effects - (effects @ shares)[:, None]) / (1 - shares)
        true_of = np.nan_to_num([trait.shares for trait in traits])
        self._strengths = above_rest * true_of * (true_of > 0.5) * (effects >= 0)
        self._weights = np.where([trait.is_absence for trait in traits], _ABSENCE_WEIGHT, 1)
        planes = np.array([trait.plane for trait in traits])
        planes /= np.maximum(abs(planes).max(axis=1, keepdims=True), 1e-30)
        planes -= planes.mean(axis=1, keepdims=True)
        self._planes = planes / np.maximum(np.linalg.norm(planes, axis=1, keepdims=True), 1e-30)

    def select(self, segment: int) -> list[Trait]:
        """The strongest trait, then those that part the segment from others that share it."""
        strengths = self._strengths[:, segment]
        margins = np.delete(self._effects[:, [segment]] - self._effects, segment, axis=1).clip(0)
        needed = np.full(margins.shape[1], _APART)  # the margin still wanted over each other one
        eligible = strengths >= _NOTABLE
        redundancy = np.zeros(len(strengths))
        chosen: list[int] = []
        while len(chosen) < _MOST_TRAITS:
            scores = strengths * self._weights * (1 - _REDUNDANCY_PENALTY * redundancy)
            if chosen:
                gains = (np.minimum(margins, needed) * needed).sum(axis=1)
                strong_second = (strengths >= _STRONG) & (len(chosen) == 1)
                eligible &= (gains >= _APART**2 / 4) | strong_second
                scores += 2 * gains
            if not eligible.any():
                break
            best = int(np.where(eligible, scores.round(6), -1).argmax())
            chosen.append(best)
            needed = (needed - margins[best]).clip(0)
            redundancy = np.maximum(redundancy, (self._planes @ self._planes[best]) ** 2)
            eligible &= (self._columns != self._columns[best]) & (self._facts != self._facts[best])
        return [self._traits[index] for index in chosen]
