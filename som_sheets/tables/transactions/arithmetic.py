"""What the numbers show: which columns are worked out from which."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress, product
from typing import NamedTuple, get_args

import numpy as np

from som_sheets.tables import words
from som_sheets.tables.arrays import Flags, Floats, Indices
from som_sheets.tables.transactions.baskets import ENOUGH_BASKETS, MOST, Baskets
from som_sheets.tables.transactions.money import Figures, Reading, meaning
from som_sheets.tables.transactions.schemas import DiscountUnit

CENT = 0.0101
LOWEST_TAX_RATE, HIGHEST_TAX_RATE = 0.01, 0.27
_ROUNDING = 0.001  # of an amount, since unit prices and rates are rounded too
_NO_CENTS_FROM = 200  # Whole amounts of this size are rounded to 1, as yen are.
_MOST_TERMS = 6
_LEAST_PART = 0.25  # of a total, for a column to be its goods
_CORRELATED = 0.8
_PROBE = 30  # baskets, on which most equations already fail
_FEW_ITEMS = 12
_CLEAR_RATIO, _CLEAR_COUNT = 3, 10
_LEAST_FOR_A_SLOPE = 30


class Equation(NamedTuple):
    """The column `result` is the reading, plus or minus the columns in `terms`."""

    result: str
    reading: Reading
    terms: frozenset[str]
    is_payout: bool  # The reading is what a payment service or marketplace leaves the seller.
    share: float  # of the baskets that have both sides, in which it holds

    @property
    def columns(self) -> set[str]:
        return {self.result, self.reading.column, *self.terms}

    @property
    def only_takes_refunds_off(self) -> bool:
        is_plain = self.reading == Reading(self.reading.column)
        return is_plain and set(map(meaning, self.terms)) == {"refund"}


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
    offs = list(product([it for it in names if meaning(it) == "discount"], get_args(DiscountUnit)))
    rates: dict[tuple[str, ...], Floats] = {(): np.zeros(1)}
    for name in (it for it in names if meaning(it) == "tax"):
        rate = np.nan_to_num(figures.values[name])
        rates[(name,)] = rate / (100 if rate.max() > 1 else 1)
    targets = {name: np.abs(total(figures.of_lines(name))) for name in results}
    # An amount after refunds is 0 where all went back.
    was_refunded = np.any([terms[it] > 0 for it in sides if meaning(it) == "refund"], axis=0)
    found = []
    for reading in readings:
        variants = [reading, *(replace(reading, discount=it, discount_unit=u) for it, u in offs)]
        lines = list(map(figures.worth, variants))
        starts = np.abs([total(each * (1 + rate)) for rate in rates.values() for each in lines])
        is_telling = starts[0] > 0
        if reading.quantity:  # Where it is 1, a price and an amount look alike.
            is_telling &= total(np.abs(figures.values[reading.quantity]) != 1) > 0
        for result in (it for it in results if it not in (reading.column, reading.quantity)):
            target = targets[result]
            rows = np.flatnonzero(is_telling & ((target > 0) | was_refunded))
            if starts[0, rows].sum() < _LEAST_PART * target[rows].sum():
                continue
            slack = tolerance(target[rows], figures.baskets.sizes[rows])
            if best := best_sum(target[rows], starts[:, rows], added[:, rows], slack):
                rated, variant = divmod(best[0], len(variants))
                used = frozenset((*compress(sides, subsets[best[1]]), *list(rates)[rated]))
                is_payout = _is_payout(reading.column, result, used, figures)
                found.append(Equation(result, variants[variant], used, is_payout, best[2]))
    return found


def _is_payout(less: str, more: str, terms: frozenset[str], figures: Figures) -> bool:
    """A fee parts the two and the lesser is called net, or the terms are written as deductions."""
    extras = [it for it in terms if meaning(it) != "refund"]
    if set(map(meaning, extras)) == {"fee"} and words.NET.within(less):
        return True
    values = figures.values
    return bool(extras) and all(is_deduction(values[it], values[more]) for it in extras)


def is_deduction(charges: Floats, amounts: Floats) -> bool:
    """A charge with the opposite sign is the seller's cost, and no part of what the buyer paid."""
    return bool(np.nansum(np.sign(charges) * np.sign(amounts)) < 0)


def has_cents(values: Floats) -> bool:
    """Two decimal places, and no more."""
    cents = 100 * np.nan_to_num(values)
    return bool(np.allclose(cents, cents.round(), rtol=0, atol=CENT) and (cents.round() % 10).any())


def has_no_cents(amounts: Floats) -> bool:
    return bool(len(amounts) and not (amounts % 1).any() and amounts.mean() > _NO_CENTS_FROM)


def tolerance(amounts: Floats, lines: Indices) -> Floats:
    return np.asarray((1 if has_no_cents(amounts) else CENT) * lines + _ROUNDING * np.abs(amounts))


def best_sum(
    target: Floats, starts: Floats, added: Floats, slack: Floats
) -> tuple[int, int, float] | None:
    """The rows of `starts` and `added` that add up to the target most often, and that share."""
    if not len(target):
        return None
    probe = slice(None, None, len(target) // _PROBE + 1)
    misses = np.abs(starts[:, None, probe] + added[None, :, probe] - target[probe])
    firsts, seconds = np.nonzero((misses <= slack[probe]).mean(axis=2) > 1 / 2)
    shares = (np.abs(starts[firsts] + added[seconds] - target) <= slack).mean(axis=1)
    if not len(shares) or shares.max() < MOST:
        return None
    return int(firsts[shares.argmax()]), int(seconds[shares.argmax()]), float(shares.max())


def may_count_items(values: Floats) -> bool:
    known = values[~np.isnan(values)]
    return len(known) > 0 and not (known % 1).any() and bool(1 <= np.median(known) <= _FEW_ITEMS)


def is_flag(values: Floats) -> bool:
    return bool(np.nansum(values) and np.isin(np.nan_to_num(values), (0, 1)).all())


def equal_pairs(*keys: Floats | Indices) -> int:
    """How many pairs of lines are equal in all those keys."""
    sizes = Baskets.of(*(np.unique_inverse(each)[1] for each in keys)).sizes
    return int(sizes @ (sizes - 1)) // 2


def recurrences(values: Floats, beside: Floats) -> int:
    """How many pairs of lines have one value beside different others."""
    return equal_pairs(values) - equal_pairs(values, beside)


def is_clearly_more(pairs: int, others: int) -> bool:
    return pairs > _CLEAR_RATIO * others + _CLEAR_COUNT


def is_per_item(money: Floats, quantity: Floats) -> bool | None:
    """Whether money is a price or an amount, if its values tell.

    A price recurs beside different quantities. An amount does so only once it is divided by the
    quantity, and it grows with the quantity.
    """
    both = (money > 0) & (quantity > 0)
    money, quantity = money[both], quantity[both]
    prices, amounts = (recurrences(it, quantity) for it in (money, (money / quantity).round(2)))
    if is_clearly_more(max(prices, amounts), min(prices, amounts)):
        return prices > amounts
    return False if grows_with(money, quantity) else None


def grows_with(money: Floats, count: Floats) -> bool:
    """Whether its log-log slope is over a third, and three standard errors over none."""
    both = (money > 0) & (count > 0)
    if both.sum() < _LEAST_FOR_A_SLOPE or not np.ptp(count[both]):
        return False
    (slope, _), covariance = np.polyfit(np.log(count[both]), np.log(money[both]), 1, cov=True)
    return bool(slope > max(1 / 3, 3 * np.sqrt(covariance[0, 0])))


def are_correlated(one: Floats, other: Floats) -> bool:
    """By Pearson's r of their logarithms, where both are positive."""
    both = (one > 0) & (other > 0)
    logs = np.log([one[both], other[both]])
    is_telling = both.sum() >= ENOUGH_BASKETS and np.ptp(logs, axis=1).all()
    return bool(is_telling and np.corrcoef(logs)[0, 1] >= _CORRELATED)


def total_lines(amounts: Floats, baskets: Baskets, *, is_known: bool) -> Flags:
    """The lines that repeat the sum of their basket's others, where nearly all baskets have one."""
    sizes, of_line = baskets.sum(amounts != 0), baskets.of_line
    gaps = np.abs(2 * amounts - baskets.sum(amounts)[of_line])
    fits = np.flatnonzero((amounts != 0) & (gaps <= CENT * sizes[of_line]) & (sizes[of_line] > 1))
    having, firsts = np.unique(of_line[fits], return_index=True)  # Of two equal lines, either.
    is_usual = len(having) >= MOST * np.count_nonzero(sizes)
    is_usual &= (sizes[having] > 2).sum() >= max(ENOUGH_BASKETS, MOST * (sizes > 2).sum())
    is_total = np.zeros(len(amounts), bool)
    is_total[fits[firsts]] = is_known or is_usual
    return is_total
