"""Finds the larger columns that a reading is a part of, whatever the other parts are called."""

from dataclasses import replace
from itertools import compress, product
from typing import NamedTuple

import numpy as np

from som_sheets.tables import words
from som_sheets.tables.transactions.arithmetic import best_sum, is_flag, tolerance
from som_sheets.tables.transactions.baskets import ENOUGH_BASKETS, MOST
from som_sheets.tables.transactions.money import Reading, meaning
from som_sheets.tables.transactions.rules import Evidence

_MOST_TERMS, _MOST_COLUMNS = 8, 24


class Sum(NamedTuple):
    """The column `total` is the reading plus the columns `added`, and less any discounts."""

    total: str
    added: tuple[str, ...]

    @property
    def extras(self) -> tuple[str, ...]:
        """Tax, shipping and tips, which are surely no goods."""
        return tuple(filter(is_extra, self.added))


def is_extra(name: str) -> bool:
    may_be_sold = words.SERVICE.within(name) and not words.CARRIAGE.within(name)
    return meaning(name) == "tax" or (meaning(name) == "surcharge" and not may_be_sold)


def larger_sums(one: Reading, by: Evidence) -> list[Sum]:
    """By trying each subset of the columns that are small enough to lie between the two."""
    names = [
        name
        for name, values in by.sample.values.items()
        if name not in (one.column, one.quantity, *by.percents) and meaning(name) != "quantity"
        if np.nansum(np.abs(values)) and not is_flag(values)
    ]
    names = sorted(names, key=lambda it: meaning(it) in ("unknown", "other"))[:_MOST_COLUMNS]
    sizes = {it: by.totals(Reading(it)) for it in names}
    offs = [it for it in names if meaning(it) in ("discount", "refund")]
    bare = replace(one, extras=(), tax_rate=None)
    starts = np.array([by.totals(it) for it in (bare, replace(bare, discount=None))])
    least = starts[0] - sum(sizes[it] for it in offs)
    found = []
    for name in names:
        rows = (sizes[name] > 0) & (starts[0] > 0)
        is_total = meaning(name) in ("amount", "unknown") and not by.is_cost(Reading(name))
        if not is_total or rows.sum() < ENOUGH_BASKETS:
            continue
        target = sizes[name][rows]
        slack = tolerance(target, by.sample.baskets.sizes[rows])
        room = target - least[rows] + slack
        terms = [it for it in names if it != name and np.mean(sizes[it][rows] <= room) >= MOST]
        terms = sorted(terms, key=lambda it: -sizes[it].sum())[:_MOST_TERMS]
        signed = [sizes[it][rows] * (-1 if it in offs else 1) for it in terms]
        subsets = np.array(sorted(product((0, 1), repeat=len(terms)), key=sum))
        if terms and (best := best_sum(target, starts[:, rows], subsets @ signed, slack)):
            added = tuple(it for it in compress(terms, subsets[best[1]]) if it not in offs)
            found += [Sum(name, added)] * bool(added)
    return found
