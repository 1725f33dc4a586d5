"""Finds the columns that a tax is worked out from, whatever they are called."""

import numpy as np

from som_sheets.tables.arrays import Floats
from som_sheets.tables.transactions.arithmetic import HIGHEST_TAX_RATE, LOWEST_TAX_RATE, tolerance
from som_sheets.tables.transactions.baskets import MOST
from som_sheets.tables.transactions.money import Figures, Reading, meaning

_BASKETS_A_COLUMN = 3  # With fewer, any columns fit.
_REFITS = 4
_NEEDED = 0.02  # of the baskets, that fit only with a column


def taxed_columns(sample: Figures) -> set[str]:
    """The tax is a sum of steady rates of these. They may differ, as on food and on drink."""
    taxes = [it for it in sample.values if meaning(it) == "tax"]
    names = [it for it in sample.values if it not in taxes]
    if not (taxes and names):
        return set()
    all_columns = np.transpose([sample.totals(Reading(it)) for it in names])
    found: set[str] = set()
    for tax in (sample.totals(Reading(it)) for it in taxes):
        if (rows := tax > 0).sum() < _BASKETS_A_COLUMN * len(names):
            continue
        columns, slack = all_columns[rows], tolerance(tax[rows], sample.baskets.sizes[rows])
        rates, fits = _trimmed_fit(columns, tax[rows], slack)
        for place, rate in enumerate(rates.round(3) if fits >= MOST else []):
            if LOWEST_TAX_RATE <= rate <= HIGHEST_TAX_RATE:
                # A commission is a multiple of the amount, so the fit is as good without it.
                without = _trimmed_fit(np.delete(columns, place, axis=1), tax[rows], slack)[1]
                if without < fits - _NEEDED:
                    found.add(names[place])
    return found


def _trimmed_fit(columns: Floats, target: Floats, slack: Floats) -> tuple[Floats, float]:
    """Least trimmed squares, since a few baskets have another rate, and the share that it fits."""
    rows = np.ones(len(target), bool)
    for _ in range(_REFITS):
        factors = np.linalg.lstsq(columns[rows], target[rows])[0]
        misses = np.abs(columns @ factors - target)
        rows = misses <= np.quantile(misses, MOST)
    return np.asarray(factors), float(np.mean(misses <= slack))
