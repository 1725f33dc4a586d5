"""Columns that measure one thing share its effect between them, so their effects are added up."""

import numpy as np

from som_core.arrays import Floats
from som_core.outcomes.scores import correlation
from som_sheets.segments.encode import EncodedTable
from som_sheets.segments.naming.repeats import repeats
from som_sheets.segments.outcome.sources import coded_columns

_MAIN = 0.4  # of the largest effect in a set, for a column to stand for the set
_OWN_EFFECT = 0.25  # the same, for one that works against the set to count by itself


def factors(encoded: EncodedTable, codes: list[int], effects: Floats) -> list[list[int]]:
    """Every index into `codes` and `effects` once, in sets that start with their main column."""
    pairs, spreads = coded_columns(encoded), effects.std(axis=1, dtype=float)
    columns = [column for at in codes if (column := pairs[at][1])]
    found = []
    for members in repeats(columns, effects):
        largest = spreads[members].max()
        main = next(at for at in members if spreads[at] >= _MAIN * largest)
        agreeing = [
            at
            for at in members
            if spreads[at] < _OWN_EFFECT * largest or correlation(effects[at], effects[main]) >= 0
        ]
        found.append(list(dict.fromkeys([main, *agreeing])))
    joined = {at for members in found for at in members}
    return sorted(found + [[at] for at in range(len(codes)) if at not in joined])


def spreads_of(sets: list[list[int]], effects: Floats) -> Floats:
    """The standard deviation of each set's summed effect."""
    return np.array([effects[members].sum(axis=0).std(dtype=float) for members in sets])
