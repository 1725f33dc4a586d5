"""Ways to read what each line is worth, and what headers say of a column of money."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np

from som_sheets.tables import words
from som_sheets.tables.arrays import Flags, Floats
from som_sheets.tables.transactions.baskets import Baskets
from som_sheets.tables.transactions.schemas import DiscountUnit, Method, RollUpColumns
from som_sheets.tables.values.columns import SourceColumn
from som_sheets.tables.values.numbers import CURRENCY
from som_sheets.text import listed, short

Meaning = Literal[
    "other", "refund", "discount", "tax", "surcharge", "fee", "flow", "price", "quantity",
    "amount", "unknown",
]  # fmt: skip
# What may be added to an amount or taken off it.
_SIDES: dict[Meaning, words.Words] = {
    "refund": words.REFUND,
    "discount": words.DISCOUNT,
    "tax": words.TAX,
    "surcharge": words.SURCHARGE,
    "fee": words.FEE,
}
_BESIDE_TAX = words.REFUND, words.DISCOUNT, words.CARRIAGE, words.FEE


def numbers_of(column: SourceColumn) -> Floats:
    return np.full(len(column.rows), np.nan) if column.kind == "text" else column.values


def says(name: str, *lists: words.Words) -> bool:
    """Also within brackets, as in "Total (excl. tax)"."""
    return any(each.within(re.sub(r"[()\[\]]", " ", words.tidy(name))) for each in lists)


@lru_cache(maxsize=2000)
def meaning(name: str) -> Meaning:
    is_money = words.AMOUNT.within(name) or words.PRICE.within(name) or words.COST.within(name)
    is_qualified = says(name, words.INCLUDING, words.EXCLUDING, words.GROSS)
    is_qualified |= says(name, words.NET) and not says(name, words.SUBTOTAL)
    # In "Total shipping (ex tax)" it is the tax that is left out, and not the shipping.
    is_of_tax = says(name, words.TAX) or not says(name, words.INCLUDING, words.EXCLUDING)
    subject = next((it for it in words.tokens(name) if it not in words.TOTAL.words), "")
    is_qualified &= not (is_of_tax and any(subject in it.words for it in _BESIDE_TAX))
    is_joined = says(name, words.INCLUDING, words.EXCLUDING)
    is_qualified &= not (words.CARRIAGE.begins(name) and says(name, words.DISCOUNT))
    is_qualified &= is_joined or not words.CARRIAGE.within(name)  # "Invoice shipping net"
    is_qualified &= not (words.TAX.begins(name) and "on" in words.tokens(name))  # "Tax on net"
    is_rate = words.RATE.whole(name) or (is_money and words.UNIT.within(name))
    is_total = words.TOTAL.within(name) or (words.LINE.begins(name) and words.AMOUNT.ends(name))
    is_price = words.PRICE.within(name) or (words.COST.within(name) and words.PRODUCT.within(name))
    sides = [side for side, listed in _SIDES.items() if listed.within(name)]
    if (noted := re.search(r"\((\w.*)\)", name)) and is_money and not sides:  # "Amount (Tax)"
        sides = [side for side, listed in _SIDES.items() if listed.whole(noted[1])]
    # "Shipping incl. VAT" is shipping, and "Shipping VAT" is tax.
    sides.sort(key=lambda side: side == "tax" and says(name, words.INCLUDING, words.EXCLUDING))
    if is_carriage := "discount" in sides and words.CARRIAGE.within(name) and not is_qualified:
        sides = ["surcharge"]  # "Shipping after discount"
    is_measure = words.MEASURE.within(name) or words.CLASS.ends(name)
    is_back = words.FLOW.within(name) or words.REFUND.within(name)
    rules: tuple[tuple[object, Meaning], ...] = (
        (words.SIDE_AMOUNT.within(name) and "fee" not in sides, "other"),
        (is_carriage and not says(name, words.INCLUDING, words.EXCLUDING), "other"),
        (is_back and is_measure and not (is_money or words.QUANTITY.within(name)), "other"),
        (words.FLOW.within(name) or words.FLOW.paired(name), "flow"),
        *((not (is_money and is_qualified), side) for side in sides),
        (is_rate or (is_price and not is_total), "price"),
        (words.QUANTITY.within(name) or words.tokens(name)[-1:] == ("count",), "quantity"),
        (words.NUMBER.ends(name), "other"),  # "Sales record number"
        (is_money, "amount"),
        (is_measure or words.LINE.whole(name), "other"),
    )
    return next((found for applies, found in rules if applies), "unknown")


def names_a_total(name: str) -> bool:
    return words.TOTAL.within(name) or words.BASKET.within(name)


def is_per_unit(name: str) -> bool:
    return words.PER.within(name) or "/" in name


def netness(name: str) -> int:
    """1 where a header says after discounts or before tax, -1 for the opposite, else 0."""
    direction = says(name, words.EXCLUDING) - says(name, words.INCLUDING)
    if says(name, words.DISCOUNT):
        direction = -direction
    return direction or says(name, words.NET) - says(name, words.GROSS)


def is_after_refunds(name: str) -> bool:
    """Such as "Quantity (- Refund)" or "Sales net of returns", but not "Total before refunds"."""
    is_before = says(name, words.GROSS, words.BEFORE)
    return says(name, words.REFUND) and meaning(name) != "refund" and not is_before


def is_converted(name: str) -> bool:
    """Whether a header says that its column is all in one currency."""
    return says(name, words.CONVERTED) or any(
        re.fullmatch(CURRENCY, word) for word in re.findall(r"[A-Z]{3,}|[^\w\s]", name.upper())
    )


@dataclass(frozen=True)
class Reading:
    """A column, times the quantity if it is a price, plus other goods, less what comes off."""

    column: str
    quantity: str | None = None
    discount: str | None = None
    discount_unit: DiscountUnit = "line"
    extras: tuple[str, ...] = ()
    tax_rate: str | None = None
    additions: tuple[str, ...] = ()

    @classmethod
    def of(cls, parts: RollUpColumns, method: Method) -> "Reading | None":
        if not (column := parts.amount or parts.price):
            return None
        quantity = None if parts.amount else parts.quantity
        discount = method.discount, method.discount_unit
        extras = tuple(method.extras), method.tax_rate
        return cls(column, quantity, *discount, *extras, tuple(method.additions))

    def __str__(self) -> str:
        product = " × ".join(short(name) for name in (self.quantity, self.column) if name)
        product = " + ".join([product, *map(short, self.additions)])
        unit = " as a percentage" * (self.discount_unit in ("fraction", "percent"))
        discount = [short(self.discount) + unit] if self.discount else []
        tax = [f"the tax at {short(self.tax_rate)}"] if self.tax_rate else []
        less = listed([*discount, *map(short, self.extras), *tax])
        return f"{product} less {less}" if less else product


@dataclass(frozen=True, eq=False)
class Figures:
    """The numbers of some lines, by column."""

    values: dict[str, Floats]
    baskets: Baskets
    per_basket: frozenset[str] = frozenset()  # columns that hold a whole basket's figure
    is_charge: Flags | None = None  # Lines of shipping or tax get no share of such a figure.

    def of_lines(self, name: str, weights: Floats | None = None) -> Floats:
        values = self.values[name]
        if name not in self.per_basket:
            return values
        if self.is_charge is not None and weights is not None:
            weights = np.where(self.is_charge, 0, weights)
        # A refund may go by the id of the basket that it undoes.
        is_negative = values < 0
        is_negative |= np.isnan(values) & (self.baskets.max(values) < 0)[self.baskets.of_line]
        return Baskets.of(self.baskets.of_line, is_negative).shared(values, weights)

    def totals(self, reading: Reading) -> Floats:
        """Of each basket, without their signs."""
        return np.abs(self.baskets.sum(self.worth(reading)))

    def worth(self, reading: Reading, weights: Floats | None = None) -> Floats:
        """Of each line. A basket's total is shared out by the `weights`."""
        quantity = self.values[reading.quantity] if reading.quantity else None
        if quantity is None:
            gross = self.of_lines(reading.column, weights)
        else:
            gross = self.values[reading.column] * quantity
        if reading.additions:
            parts = [gross, *(self.of_lines(name, gross) for name in reading.additions)]
            gross = np.where(np.isnan(parts).all(axis=0), np.nan, np.nansum(parts, axis=0))
        offs = [self.of_lines(name, gross) for name in reading.extras]
        if name := reading.discount:
            if reading.discount_unit in ("fraction", "percent"):
                offs.append(
                    gross * self.values[name] / (100 if reading.discount_unit == "percent" else 1)
                )
            elif reading.discount_unit == "item" and quantity is not None:
                offs.append(self.values[name] * quantity)
            else:
                offs.append(self.of_lines(name, gross))
        net = gross - np.sign(gross) * np.abs(np.nan_to_num(offs)).sum(axis=0) if offs else gross
        if reading.tax_rate:
            rates = np.nan_to_num(self.values[reading.tax_rate])
            net = net / (1 + np.where(rates < 1, rates, rates / 100))
        return np.asarray(net)
