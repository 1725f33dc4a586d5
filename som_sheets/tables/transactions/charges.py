"""Shipping and tax that stand on lines of their own, as accounting tools write them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from som_sheets.tables import words
from som_sheets.tables.transactions.baskets import MOST, Baskets
from som_sheets.tables.transactions.schemas import Verdict
from som_sheets.tables.transactions.statuses import StatusColumn
from som_sheets.tables.values.columns import SourceColumn

_LONGEST_NAME = 40  # characters
_MOST_ITEMS = 20_000  # More are ids or prose, and slow to take apart.
_CHARGES = words.TAX.words | words.CARRIAGE.words
_BESIDE = words.CHARGE.words | words.FEE.words | words.AMOUNT.words | words.COST.words
_ALLOWED = _CHARGES | _BESIDE | words.OF.words | words.PERCENT.words
_OF_TAX = words.REVENUE.words | words.LINE.words  # as in "Sales tax item"


def with_charges(
    statuses: Sequence[StatusColumn],
    columns: Sequence[SourceColumn],
    baskets: Baskets,
    visits: Callable[[], Baskets],
    saved: Mapping[str, Mapping[str, Verdict]],
) -> list[StatusColumn]:
    """They are listed as statuses, to be seen and changed. Shipping billed as an item is a sale.

    Where no basket has several lines, a customer's lines of one day stand for one: the `visits`.
    """
    baskets = baskets if baskets.sizes.max() > 1 else visits()
    found = {each.source.name: each for each in statuses}
    for column in columns:
        name, known = column.name, saved.get(column.name, {})
        if not (charges := _charges(column, baskets, is_known=bool(known))):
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


def _charges(column: SourceColumn, baskets: Baskets, *, is_known: bool) -> dict[str, int]:
    """With their keys. They stand beside goods, while "Delivery" on whole baskets is a channel."""
    texts = column.cells.texts.strings
    if column.kind != "text" or not (is_known or baskets.sizes.max() > 1):
        return {}
    if len(texts) > _MOST_ITEMS or not any(map(_names_a_charge, texts)):
        return {}
    levels = column.spellings.merged.names
    named = {level: key for key, level in enumerate(levels) if _names_a_charge(level)}
    is_goods = ~np.isin(column.keys, list(named.values())) & ~column.blank
    has_goods = (baskets.sum(is_goods) > 0)[baskets.of_line]
    return {
        level: key
        for level, key in named.items()
        if (lines := column.keys == key).any() and (is_known or has_goods[lines].mean() >= MOST)
    }


def _names_a_charge(text: str) -> bool:
    """Such as "Shipping & handling" or "VAT 20%", but not "Shipping box" or "Tax return"."""
    plain = words.plain(text) if len(text) <= _LONGEST_NAME else ""
    if not any(word in plain for word in _CHARGES):
        return False
    found = set(words.tokens(text))
    allowed = _ALLOWED | _OF_TAX if words.TAX.within(text) else _ALLOWED
    return allowed >= found and not _CHARGES.isdisjoint(found)
