"""Shipping and tax that stand on lines of their own, as accounting tools write them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from som_sheets.tables import words
from som_sheets.tables.arrays import Floats
from som_sheets.tables.transactions.baskets import ENOUGH_BASKETS, MOST, Baskets
from som_sheets.tables.transactions.schemas import Verdict
from som_sheets.tables.transactions.statuses import StatusColumn
from som_sheets.tables.values.columns import SourceColumn

_LONGEST_NAME = 40  # characters
_MOST_ITEMS = 20_000  # More are ids or prose, and slow to take apart.
_CHARGES = words.TAX.words | words.CARRIAGE.words
_BESIDE = words.CHARGE.words | words.FEE.words | words.AMOUNT.words | words.COST.words
_ALLOWED = _CHARGES | _BESIDE | words.OF.words | words.PERCENT.words
_HIGHEST_RATE, _MOSTLY = 0.3, 2 / 3
_MOST_TAXES = 20  # More such names are those of goods.


def with_charges(
    statuses: Sequence[StatusColumn],
    columns: Sequence[SourceColumn],
    baskets: Baskets,
    visits: Callable[[], Baskets],
    values: Floats,
    saved: Mapping[str, Mapping[str, Verdict]],
) -> list[StatusColumn]:
    """They are listed as statuses, to be seen and changed. Shipping billed as an item is a sale.

    Where no basket has several lines, a customer's lines of one day stand for one: the `visits`.
    """
    baskets = baskets if baskets.sizes.max() > 1 else visits()
    found = {each.source.name: each for each in statuses}
    for column in columns:
        name, known = column.name, saved.get(column.name, {})
        if not (charges := _charges(column, baskets, values, known)):
            continue
        verdicts: dict[str, Verdict] = {
            it: "sale" if words.CARRIAGE.within(it) and not words.TAX.within(it) else "charge"
            for it in charges
        }
        if name not in found:
            keys = np.full(len(column.spellings.merged.names) + 1, -1)
            keys[list(charges.values())] = np.arange(len(charges))
            found[name] = StatusColumn(
                column, keys[column.keys], verdicts, known, lists_charges=True
            )
        judged = found[name].judging(verdicts).judging(found[name].saved)
        found[name] = replace(judged, charges=frozenset(map(words.fold, charges)))
    return list(found.values())


def _charges(
    column: SourceColumn, baskets: Baskets, values: Floats, known: Mapping[str, Verdict]
) -> dict[str, int]:
    """With their keys. They stand beside goods, while "Delivery" on whole baskets is a channel."""
    texts = column.cells.texts.strings
    if column.kind != "text" or not (known or baskets.sizes.max() > 1):
        return {}
    if len(texts) > _MOST_ITEMS or not any(map(_mentions_a_charge, texts)):
        return {}
    levels = column.spellings.merged.names
    sizes = np.bincount(column.keys + 1, minlength=len(levels) + 1)[1:]
    named = {it: key for key, it in enumerate(levels) if _mentions_a_charge(it) and sizes[key]}
    plain = {it: key for it, key in named.items() if _ALLOWED.issuperset(words.tokens(it))}
    if known:
        return {
            it: key
            for it, key in named.items()
            if it in plain or words.fold(it) in map(words.fold, known)
        }
    taxes = {
        it: key
        for it, key in named.items()
        if words.TAX.within(it) and sizes[key] >= ENOUGH_BASKETS
    }
    is_other = ~np.isin(column.keys, list(plain.values())) & ~column.blank

    def is_charge(level: str) -> bool:
        """A line of tax is a small share of its goods, unlike a Tasse, which is a German cup."""
        lines = column.keys == named[level]
        is_goods, own = is_other & ~lines, baskets.of_line[lines]
        goods = baskets.sum(np.abs(values) * is_goods)[own]
        small = np.mean(np.abs(values[lines]) <= _HIGHEST_RATE * goods)
        is_small = small >= (_MOSTLY if level in plain else MOST) or not words.TAX.within(level)
        return bool(is_small and np.mean(baskets.sum(is_goods)[own] > 0) >= MOST)

    tried = plain | (taxes if len(taxes) <= _MOST_TAXES else {})
    return {it: key for it, key in sorted(tried.items(), key=lambda it: it[1]) if is_charge(it)}


def _mentions_a_charge(text: str) -> bool:
    plain = words.plain(text) if len(text) <= _LONGEST_NAME else ""
    return any(word in plain for word in _CHARGES) and not _CHARGES.isdisjoint(words.tokens(text))
