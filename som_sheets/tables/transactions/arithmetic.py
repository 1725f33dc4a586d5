"""What the numbers show: which columns are worked out from which."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple, get_args

import numpy as np

from som_sheets.tables import words
from som_sheets.tables.arrays import Floats, Indices
from som_sheets.tables.transactions.money import Figures, Reading, meaning, says
from som_sheets.tables.transactions.schemas import DiscountUnit

MOST = 0.9  # of the baskets, for an equation to hold
CENT = 0.0101
_ROUNDING = 0.001  # of an amount, since unit prices and rates are rounded too
_NO_CENTS_FROM = 200  # Whole amounts of this size are rounded to 1, as yen are.
_MOST_TERMS = 6
_PROBE = 30  # baskets, on which most equations already fail
_UNLIKELY = 0.01
_FEW_ITEMS = 12
_CLEAR_RATIO, _CLEAR_COUNT = 3, 10


class Equation(NamedTuple):
    """The column `result` is the reading, plus or minus columns with the meanings in `terms`."""

    result: str
    reading: Reading
    terms: frozenset[str]


def equations(
    figures: Figures, readings: Sequence[Reading], results: Sequence[str]
) -> list[Equation]:
    """For each reading and result, the simplest equation that holds in the most baskets."""
    total = figures.baskets.sum
    names = [name for name, values in figures.values.items() if np.nansum(np.abs(values))]
    sides = [it for it in names if meaning(it) in ("tax", "surcharge", "fee", "refund")]
    terms = {name: np.abs(total(figures.of_lines(name))) for name in sides}
    sides = sorted(sides, key=lambda name: -terms[name].sum())[:_MOST_TERMS]
    subsets = np.array(sorted(product((0, 1), repeat=len(sides)), key=sum))
    signed = [terms[it] * (-1 if meaning(it) == "refund" else 1) for it in sides]
    added = subsets @ np.reshape(signed, (len(sides), len(figures.baskets.sizes)))
    discounts = [name for name in names if meaning(name) == "discount"]
    rates = [np.nan_to_num(figures.values[it]) for it in names if meaning(it) == "tax"]
    rates = [np.zeros(1), *(rate / (100 if rate.max() > 1 else 1) for rate in rates)]
    targets = {name: np.abs(total(figures.of_lines(name))) for name in results}
    found = []
    for reading in readings:
        variants = [reading, *discounted(reading, discounts, get_args(DiscountUnit))]
        lines = list(map(figures.worth, variants))
        starts = np.abs([total(each * (1 + rate)) for rate in rates for each in lines])
        is_telling = starts[0] > 0
        if reading.quantity:  # Where it is 1, a price and an amount look alike.
            is_telling &= total(np.abs(figures.values[reading.quantity]) != 1) > 0
        for result in (it for it in results if it not in (reading.column, reading.quantity)):
            target = targets[result]
            rows = np.flatnonzero(is_telling & (target > 0))
            slack = tolerance(target[rows], figures.baskets.sizes[rows])
            if best := _best_sum(target[rows], starts[:, rows], added[:, rows], slack):
                rate, variant = divmod(best[0], len(variants))
                used = [meaning(it) for it, on in zip(sides, subsets[best[1]], strict=True) if on]
                found.append(Equation(result, variants[variant], frozenset(used + ["tax"] * rate)))
    return found


def discounted(
    reading: Reading, discounts: Sequence[str], units: Sequence[DiscountUnit]
) -> Iterator[Reading]:
    for name, unit in product(discounts, units):
        yield replace(reading, discount=name, discount_unit=unit)


def tolerance(amounts: Floats, lines: Indices) -> Floats:
    has_no_cents = len(amounts) and not (amounts % 1).any() and amounts.mean() > _NO_CENTS_FROM
    return np.asarray((1 if has_no_cents else CENT) * lines + _ROUNDING * np.abs(amounts))


def _best_sum(
    target: Floats, starts: Floats, added: Floats, slack: Floats
) -> tuple[int, int] | None:
    """The row of `starts` and the row of `added` that most often add up to the target."""
    if not len(target):
        return None
    probe = slice(None, None, len(target) // _PROBE + 1)
    misses = np.abs(starts[:, None, probe] + added[None, :, probe] - target[probe])
    firsts, seconds = np.nonzero((misses <= slack[probe]).mean(axis=2) > 1 / 2)
    shares = (np.abs(starts[firsts] + added[seconds] - target) <= slack).mean(axis=1)
    if not len(shares) or shares.max() < MOST:
        return None
    return int(firsts[shares.argmax()]), int(seconds[shares.argmax()])


def may_count_items(values: Floats) -> bool:
    known = values[~np.isnan(values)]
    return len(known) > 0 and not (known % 1).any() and bool(1 <= np.median(known) <= _FEW_ITEMS)


def is_per_item(money: Floats, quantity: Floats) -> bool | None:
    """Whether money is a price or an amount, if its values tell.

    A price recurs beside different quantities. An amount does so only once it is divided by the
    quantity, and that division leaves whole cents more often than it would by chance.
    """
    both = (money > 0) & (quantity > 0)
    money, quantity = money[both], quantity[both]

    def recurrences(values: Floats) -> int:
        alike, same = (np.unique_counts(it)[1] for it in (values, values + 1j * quantity))
        return int((alike**2).sum() - (same**2).sum()) // 2

    prices, amounts = recurrences(money), recurrences((money / quantity).round(2))
    if max(prices, amounts) > _CLEAR_RATIO * min(prices, amounts) + _CLEAR_COUNT:
        return prices > amounts
    cents, chance = (money * (100 if (money % 1).any() else 1)).round(), 1.0
    for count in np.unique(quantity[(quantity > 1) & (quantity % 1 == 0)]):
        divides, has_count = cents % count == 0, quantity == count
        if not divides[has_count].all():
            return None
        usual = (divides[~has_count].sum() + 1) / ((~has_count).sum() + 1)
        chance *= max(usual, 1 / count) ** len(np.unique(cents[has_count]))
    return False if chance < _UNLIKELY else None


def grows_with(money: Floats, count: Floats) -> bool:
    """Whether it grows more like the count than not at all, on logarithmic scales."""
    both = (money > 0) & (count > 0)
    if both.sum() < _CLEAR_RATIO or not np.ptp(count[both]):
        return True
    return bool(np.polyfit(np.log(count[both]), np.log(money[both]), 1)[0] > 1 / 3)


def discount_units(name: str, values: Floats, gross: Floats, unit: str) -> list[DiscountUnit]:
    """What a discount may be in, where no equation shows it."""
    is_given = np.abs(values) > 0
    given = np.abs(values[is_given])
    if unit == "%":
        return ["fraction"]
    if unit or words.AMOUNT.within(name) or (values < 0).any():
        return ["line"]
    if given.max() <= 1:
        return ["fraction"]
    if says(name, words.PERCENT):
        return ["percent"]
    if given.max() > 100 or (given % 0.5).any():
        return ["line"]
    exceeds = (given > np.abs(gross[is_given])) & (gross[is_given] != 0)
    return ["percent"] if exceeds.mean() > 1 - MOST else ["line", "percent"]
