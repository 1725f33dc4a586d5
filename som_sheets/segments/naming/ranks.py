"""Ranking questions, in which 1 is the best: "low Mint" would say the opposite of the truth."""

import re
from collections.abc import Sequence
from math import inf

import numpy as np

from som_core.arrays import Floats
from som_sheets.tables.model import Column
from som_sheets.tables.words import spaced

_MOST_PLACES = 20
_FEWEST_ITEMS = 3
_ROWS = 200
_MOST_TIES = 0.1  # the share of rows in which somebody gave two items one place
_RANK = re.compile(r"\brank(s|ed|ing)?\b")


def ranked_columns(columns: Sequence[Column]) -> set[str]:
    """Those whose header says so, and runs of columns that no row gives the same place twice."""
    found = {each.name: places for each in columns if (places := _places(each)) is not None}
    ranked = {name for name in found if "rank" in name.lower() and _RANK.search(spaced(name))}
    names, answers = list(found), list(found.values())
    start = 0
    while start < len(names):
        stop = start + 1
        while stop < len(names) and _differs(answers[stop], answers[start:stop]):
            stop += 1
        count = stop - start
        if count >= _FEWEST_ITEMS and np.nanmax(answers[start:stop]) <= count:
            ranked.update(names[start:stop])
            start = stop
        else:
            start += 1
    return ranked


def places_text(first: int, high: float) -> str:
    if high == inf:
        return f"{ordinal(first)} or later"
    if first == high:
        return ordinal(first)
    return f"{ordinal(first)} {'or' if high == first + 1 else 'to'} {ordinal(int(high))}"


def ordinal(place: int) -> str:
    ending = {1: "st", 2: "nd", 3: "rd"}.get(place if place < 20 else place % 10, "th")
    return f"{place}{ending}"


def _places(column: Column) -> Floats | None:
    """Some of its rows, if they hold only small whole numbers from 1."""
    if column.values is not None:
        places = column.values[:: len(column.values) // _ROWS + 1]
    elif column.codes is not None and all(map(_is_place, column.levels)):
        codes = column.codes[:: len(column.codes) // _ROWS + 1]
        places = np.array([*map(float, column.levels), np.nan])[codes]
    else:
        return None
    if (
        places[0] % 1 > 0
        or not 1 <= np.fmin.reduce(places) <= np.fmax.reduce(places) <= _MOST_PLACES
    ):
        return None
    return None if (places % 1 > 0).any() else places


def _is_place(level: str) -> bool:
    return level.isdecimal() and len(level) <= 2


def _differs(places: Floats, earlier: Sequence[Floats]) -> bool:
    ties = np.count_nonzero((places == np.array(earlier)).any(axis=0))
    return bool(ties <= _MOST_TIES * np.count_nonzero(~np.isnan(places)))
