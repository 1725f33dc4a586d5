"""What each line of a purchase is worth."""

import numpy as np

from som_sheets.tables import words
from som_sheets.tables.arrays import Floats
from som_sheets.tables.decisions import DecisionLog
from som_sheets.tables.transactions.purchases import is_constant_within
from som_sheets.tables.transactions.schemas import (
    AmountStyle,
)
from som_sheets.tables.values.columns import SourceColumn
from som_sheets.text import short


def style_of(parts: dict[str, SourceColumn], log: DecisionLog) -> AmountStyle:
    amount, basket = parts.get("amount"), parts.get("basket")
    if amount is None:
        return AmountStyle()
    values, name = amount.known_values(), short(amount.name)
    is_negative = "quantity" not in parts and np.sum(values < 0) > 2 * np.sum(values > 0)
    if is_negative:
        log.warn(
            f"{name} is mostly negative, as on a bank statement, so money paid out counts as "
            "spend and money paid in as a return."
        )
    per_basket = False
    if basket and is_constant_within(basket.keys, values):
        repeats = np.count_nonzero(np.bincount(basket.keys[basket.keys >= 0]) > 1)
        is_named = words.BASKET.within(amount.name) or words.TOTAL.within(amount.name)
        per_basket = bool(is_named and repeats >= 3 and is_constant_within(basket.keys, values, 1))
        outcome = (
            "so it is taken for the basket's total and counted once"
            if per_basket
            else "and every line is added. If it is the basket's total, name the column of each "
            "line's own amount instead"
        )
        log.warn(f"{name} is the same on all lines of a basket, {outcome}.")
    return AmountStyle(is_negative=bool(is_negative), per_basket=per_basket)


def line_amounts(parts: dict[str, SourceColumn], style: AmountStyle) -> Floats | None:
    if "amount" not in parts:
        if "price" not in parts:
            return None
        quantity = parts["quantity"].known_values() if "quantity" in parts else 1
        return parts["price"].known_values() * quantity
    amounts = parts["amount"].known_values() * (-1 if style.is_negative else 1)
    if style.per_basket:
        lines = np.flatnonzero(parts["basket"].keys >= 0)
        baskets = parts["basket"].keys[lines]
        totals = np.full(baskets.max(initial=0) + 1, np.nan)
        np.fmax.at(totals, baskets, amounts[lines])
        amounts[lines] = totals[baskets] / np.bincount(baskets)[baskets]
    return amounts
