"""Finds the columns that a tax is worked out from, whatever they are called."""

from itertools import compress

import numpy as np

from som_sheets.tables.arrays import Floats
from som_sheets.tables.transactions.arithmetic import HIGHEST_TAX_RATE, LOWEST_TAX_RATE, tolerance
from som_sheets.tables.transactions.baskets import MOST
from som_sheets.tables.transactions.money import Reading, meaning
from som_sheets.tables.transactions.rules import Evidence

_BASKETS_A_COLUMN = 3  # With fewer, any columns fit.
_REFITS = 4


def taxed_columns(by: Evidence) -> set[str]:
    """The tax is a sum of steady rates of these. They may differ, as on food and on drink."""
    taxes = [it for it in by.sample.values if meaning(it) == "tax"]
    names = [it for it in by.sample.values if it not in taxes]
    if not (taxes and names):
        return set()
    columns = np.transpose([by.totals(Reading(it)) for it in names])
    found: set[str] = set()
    for tax in (by.totals(Reading(it)) for it in taxes):
        if (rows := tax > 0).sum() < _BASKETS_A_COLUMN * len(names):
            continue
        rates = _trimmed_fit(columns[rows], tax[rows])
        slack = tolerance(tax[rows], by.sample.baskets.sizes[rows])
        if np.mean(np.abs(columns[rows] @ rates - tax[rows]) <= slack) >= MOST:
            is_a_rate = (rates.round(3) >= LOWEST_TAX_RATE) & (rates.round(3) <= HIGHEST_TAX_RATE)
            found.update(compress(names, is_a_rate))
    return found


def _trimmed_fit(columns: Floats, target: Floats) -> Floats:
    """Least trimmed squares, since a few baskets are taxed at another rate."""
    rows = np.ones(len(target), bool)
    for _ in range(_REFITS):
        factors = np.linalg.lstsq(columns[rows], target[rows])[0]
        misses = np.abs(columns @ factors - target)
        rows = misses <= np.quantile(misses, MOST)
    return np.asarray(factors)
