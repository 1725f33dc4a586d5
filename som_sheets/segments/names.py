"""A plain name for each segment, from what sets it apart: "High spend, few visits"."""

from collections.abc import Sequence

import numpy as np

from som_core.arrays import Floats
from som_sheets.segments.encoding import Code
from som_sheets.segments.headers import short_headers
from som_sheets.segments.result import Summary
from som_sheets.segments.traits import Trait, traits_of
from som_sheets.tables.model import Column

# In standard deviations:
_NOTABLE = 0.35  # from the rest of the rows, for a trait to be named at all
_STRONG = 0.6  # the same, for a second trait that is not needed to tell segments apart
_APART = 1.0  # from another segment, for a name to tell the two apart

_MOST_TRAITS = 3
_ECHO = 0.6  # the discount on a trait whose plane repeats one that is named already
_LACK = 0.75  # What a segment has says more than what it lacks.


def segment_names(
    columns: Sequence[Column], codes: Sequence[Code], planes: Sequence[Summary], shares: Floats
) -> list[str]:
    """`shares` are the segments' sizes, and add up to 1. No two names are alike."""
    if len(shares) == 1:
        return ["All rows"]
    subjects = short_headers([code.name for code in codes])
    described = zip(columns, codes, planes, subjects, strict=True)
    namer = _Namer([trait for each in described for trait in traits_of(*each)], shares)
    names = [namer.name(segment) for segment in range(len(shares))]
    return [
        f"{name} ({names[: index + 1].count(name)})" if names.count(name) > 1 else name
        for index, name in enumerate(names)
    ]


class _Namer:
    def __init__(self, traits: list[Trait], shares: Floats) -> None:
        self._traits = traits
        self._columns = np.unique([trait.column for trait in traits], return_inverse=True)[1]
        self._words = np.array([trait.words for trait in traits])
        self._degrees = degrees = np.array([trait.degrees for trait in traits])
        # Against the rest, since a large segment is always close to the whole table.
        above_rest = (degrees - (degrees @ shares)[:, None]) / (1 - shares)
        true_of = np.nan_to_num([trait.shares for trait in traits])
        self._strengths = above_rest * true_of * (true_of > 0.5) * (degrees >= 0)
        self._appeal = np.array([_LACK if trait.is_lack else 1 for trait in traits])
        planes = np.array([trait.plane for trait in traits])
        planes /= np.maximum(abs(planes).max(axis=1, keepdims=True), 1e-30)
        planes -= planes.mean(axis=1, keepdims=True)
        self._planes = planes / np.maximum(np.linalg.norm(planes, axis=1, keepdims=True), 1e-30)

    def name(self, segment: int) -> str:
        # A lack comes last, or its "no" would seem to cover what follows.
        traits = sorted(self._telling(segment), key=lambda trait: trait.is_lack)
        name = ", ".join(trait.words for trait in traits) or "near the average"
        return name[0].upper() + name[1:]

    def _telling(self, segment: int) -> list[Trait]:
        """The strongest trait, then those that part the segment from others that share it."""
        strengths = self._strengths[:, segment]
        leads = np.delete(self._degrees[:, [segment]] - self._degrees, segment, axis=1).clip(0)
        lacking = np.full(leads.shape[1], _APART)  # how far each other segment is yet to be put
        open_ = strengths >= _NOTABLE
        echoes = np.zeros(len(strengths))
        chosen: list[int] = []
        while len(chosen) < _MOST_TRAITS:
            merits = strengths * self._appeal * (1 - _ECHO * echoes)
            if chosen:
                gains = (np.minimum(leads, lacking) * lacking).sum(axis=1)
                enriching = (strengths >= _STRONG) & (len(chosen) == 1)
                open_ &= (gains >= _APART**2 / 4) | enriching
                merits += 2 * gains
            if not open_.any():
                break
            best = int(np.where(open_, merits.round(6), -1).argmax())
            chosen.append(best)
            lacking = (lacking - leads[best]).clip(0)
            echoes = np.maximum(echoes, (self._planes @ self._planes[best]) ** 2)
            open_ &= (self._columns != self._columns[best]) & (self._words != self._words[best])
        return [self._traits[index] for index in chosen]
