"""Columns that look like what a table is meant to explain, by their headers and their values."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from som_sheets.tables import words
from som_sheets.tables.values.columns import SourceColumn
from som_sheets.tables.words.outcomes import Likelihood, outcome_likelihood

_MOST_LEVELS = 5
_FLAGS = {0, 1}, {-1, 1}
_ANSWERS = words.YES | words.NO | words.TICK | words.OUTCOME_WORDS["verdict"]


def likely_outcomes(varieties: Mapping[SourceColumn, int], chosen: str | None) -> set[SourceColumn]:
    """`varieties` has each column's count of distinct values. `chosen` is the user's outcome.

    Beside `y`, a column `default` tells of the customer's past, and is trained on.
    """
    named = {
        column: likelihood
        for column, variety in varieties.items()
        if 2 <= variety <= _MOST_LEVELS and (likelihood := outcome_likelihood(column.name))
    }
    stems = Counter(words.tokens(column.name) for column in named)  # Response 1, Response 2
    has_x = any(words.fold(column.name) == "x" for column in varieties)
    fitting = {
        column: likelihood
        for column, likelihood in named.items()
        if stems[stem := words.tokens(column.name)] == 1 and not (has_x and stem == ("y",))
        if _values_fit(column, likelihood)
    }
    stronger = {column for column, likelihood in fitting.items() if likelihood != "possible"}
    return stronger or {column for column in fitting if chosen in (None, column.name)}


def _values_fit(column: SourceColumn, likelihood: Likelihood) -> bool:
    if column.kind == "text":
        levels = set(map(words.plain, column.spellings.merged.names)) - words.OUTCOME_WORDS["open"]
        return likelihood == "sure" or (len(levels) <= 2 and not levels.isdisjoint(_ANSWERS))
    if column.content not in ("numbers", "checkboxes", "ticks") or column.notation.unit:
        return False
    values = column.known_values()
    distinct = np.unique(values[~np.isnan(values)])
    are_codes = distinct[0] in (0, 1) and (np.diff(distinct) == 1).all()
    return set(distinct.tolist()) in _FLAGS or bool(likelihood == "sure" and are_codes)
