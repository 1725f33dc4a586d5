"""Which lines make one basket, and which fields belong to the whole basket."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from som_sheets.tables.arrays import Flags, Floats, Indices
from som_sheets.tables.values.columns import SourceColumn

NEARLY_ALL, MOST = 0.98, 0.9
ENOUGH_BASKETS = 3  # of several lines, for a pattern in them to be more than chance


def raw_keys(column: SourceColumn) -> Indices:
    """Like `keys`, but quick, since spellings are not merged."""
    cells = column.cells
    keys, is_number = cells.codes.copy(), ~np.isnan(cells.numbers)
    keys[is_number] = len(cells.texts) + np.unique_inverse(cells.numbers[is_number])[1]
    return np.where(column.blank, -1, keys)


def variety(keys: Indices) -> int:
    return int(np.count_nonzero(np.bincount(keys[keys >= 0])))


def agreement(groups: Indices, values: Floats | Indices) -> float:
    """Of the groups with several known values, the share with only one. NaN and -1 are unknown."""
    is_known = (groups >= 0) & (~np.isnan(values) if values.dtype == float else values >= 0)
    groups, values = groups[is_known], values[is_known]
    sizes = np.bincount(groups)
    one = np.zeros(len(sizes))
    one[groups] = values
    return 1 - variety(groups[values != one[groups]]) / max(1, int((sizes > 1).sum()))


@dataclass(frozen=True, eq=False)
class Baskets:
    of_line: Indices  # numbered from 0, with no gaps

    @classmethod
    def of(cls, keys: Indices, *within: Indices | Flags) -> "Baskets":
        """A line with no key is a basket of its own. Lines that differ `within` are parted."""
        keys = np.where(keys < 0, keys.max(initial=0) + 1 + np.arange(len(keys)), keys)
        for other in within:
            keys = keys * (int(other.max(initial=0)) + 2) + other + 1
        return cls(np.unique_inverse(keys)[1])

    @cached_property
    def sizes(self) -> Indices:
        return np.bincount(self.of_line)

    @cached_property
    def first_lines(self) -> Indices:
        return np.unique(self.of_line, return_index=True)[1]

    def sum(self, values: Floats | Flags) -> Floats:
        return np.bincount(self.of_line, np.nan_to_num(values), len(self.sizes)).astype(float)

    def max(self, values: Floats) -> Floats:
        largest = np.full(len(self.sizes), np.nan)
        np.fmax.at(largest, self.of_line, values)
        return largest

    def has_once(self, filled: Flags) -> bool:
        """Whether every basket of several lines has the field on just one of them."""
        counts = self.sum(filled)[self.sizes > 1]
        return len(counts) > 0 and counts.max() == 1 and bool(counts.mean() >= NEARLY_ALL)

    def repeats(self, values: Floats) -> int:
        """How many baskets have one value on several lines; none if others have several values."""
        values = np.where(values == 0, np.nan, values)
        is_repeated = agreement(self.of_line, values) >= NEARLY_ALL
        return int(np.count_nonzero(self.sum(~np.isnan(values)) > 1)) if is_repeated else 0

    def shared(self, totals: Floats, weights: Floats | None = None) -> Floats:
        """Each basket's total, counted once and shared out among its lines."""
        weights = np.ones(len(totals)) if weights is None else np.nan_to_num(np.abs(weights))
        weights = np.where(self.sum(weights)[self.of_line] > 0, weights, 1)
        return (self.max(totals) / self.sum(weights))[self.of_line] * weights


def filled_in(
    columns: list[SourceColumn], baskets: Baskets, always: list[str]
) -> dict[str, Indices]:
    """For each field that only one line of a basket has: the line from which each line takes it.

    A field that few baskets have, such as the day of cancelling, might belong to a single line. It
    must stand where the fields that all baskets have stand, or on enough first lines.
    """
    lines, is_long = np.arange(len(baskets.of_line)), baskets.sizes > 1
    gaps = {each.name: ~each.blank for each in columns if is_long.any() and each.blank.any()}
    usual = [filled for filled in gaps.values() if baskets.has_once(filled)]
    is_head = usual[0] if usual else lines == baskets.first_lines[baskets.of_line]
    sources = {}
    for name, filled in gaps.items():
        counts = baskets.sum(filled)[is_long]
        is_plain = name in always or usual or counts.sum() >= ENOUGH_BASKETS
        is_on_heads = is_head[filled & is_long[baskets.of_line]].all()
        if counts.max() == 1 and ((is_plain and is_on_heads) or baskets.has_once(filled)):
            source = baskets.first_lines.copy()
            source[baskets.of_line[filled]] = lines[filled]
            sources[name] = source[baskets.of_line]
    return sources
