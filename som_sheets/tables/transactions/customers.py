"""The columns of a table that has one row for each customer."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from som_sheets.errors import RefusalError
from som_sheets.tables.arrays import Indices
from som_sheets.tables.layout.header import distinct
from som_sheets.tables.model import Column
from som_sheets.tables.recipe import TableRecipe
from som_sheets.tables.roles.building import weighted
from som_sheets.tables.roles.choices import ColumnChoice
from som_sheets.tables.roles.profile import is_constant
from som_sheets.tables.transactions.baskets import MOST, Baskets, agreement, raw_keys
from som_sheets.tables.transactions.ledger import Ledger, Lines
from som_sheets.tables.transactions.schemas import RollUpColumns
from som_sheets.tables.values.calendar import date_text
from som_sheets.tables.values.cells import Cells
from som_sheets.tables.values.columns import SourceColumn
from som_sheets.tables.values.numbers import pattern_for
from som_sheets.tables.words import fold
from som_sheets.text import short

BASKETS = "Baskets"
BASKET_VALUE = "Mean basket value"
BASKET_ITEMS = "Mean items a basket"
SPEND = "Total spend"
RECENCY = "Days since last purchase"
TENURE = "Days since first purchase"
FEATURES = (BASKETS, BASKET_VALUE, BASKET_ITEMS, SPEND, RECENCY, TENURE)


def features(
    lines: Lines, ledger: Ledger, groups: Indices, names: RollUpColumns, last_day: int | None
) -> list[Column]:
    """Days are counted up to `last_day`. `groups` has the row of each line that is kept."""
    kept, customers = ledger.kept, Baskets(groups)
    firsts = np.unique(lines.baskets.of_line[kept], return_index=True)[1]
    baskets = np.bincount(groups[firsts]).astype(float)
    spend = ledger.spend[lines.customers[kept][customers.first_lines]]
    items = customers.sum(lines.quantities[kept])
    newest = np.nan if last_day is None else last_day
    bought_on = np.minimum(np.floor(lines.days[kept]), newest)  # A stray date may lie after it.
    latest = customers.max(bought_on)
    until = "" if last_day is None else f" to {date_text(last_day)}"
    each = f"distinct values of {short(names.basket)}" if names.basket else "purchases"
    has_money, counted = names.amount or names.price, short(names.quantity or "Lines")
    found = (
        (True, BASKETS, baskets, f"The customer's {each}."),
        (has_money, BASKET_VALUE, spend / baskets, "Total spend over baskets."),
        (names.quantity or names.basket, BASKET_ITEMS, items / baskets, f"{counted} over baskets."),
        (has_money, SPEND, spend, "The sum of the customer's amounts."),
        (names.date, RECENCY, newest - latest, f"From the last {short(names.date or '')}{until}."),
    )
    columns = [
        Column(name, "", "number", why, "number", True, values, pattern=pattern_for(values))
        for is_known, name, values, why in found
        if is_known
    ]
    if names.date:
        days = newest + customers.max(-bought_on)
        why = f"From the first {short(names.date)}{until}. It shows who is new."
        pattern = pattern_for(days)
        columns.append(Column(TENURE, "", "overlay", why, "number", False, days, pattern=pattern))
    return columns


def per_customer(
    column: Column, source: SourceColumn, lines: Indices, groups: Indices, ranks: Indices
) -> Column | None:
    """From those lines. A label is kept only where it is the customer's own."""
    column, customers = column.take(lines), Baskets(groups)
    if column.values is not None and column.holds == "date":
        values = customers.max(column.values)
        return replace(column, values=values, reason="The customer's latest.")
    if column.values is not None:
        sizes = customers.sum(~column.blank_rows())
        values = customers.sum(column.values) / np.where(sizes > 0, sizes, np.nan)
        column = replace(column, values=values, reason="The mean of the customer's lines.")
        return replace(column, pattern=pattern_for(values))
    codes = column.codes
    if codes is None:
        keys = raw_keys(source)[lines]
        if column.rule != "personal" and agreement(groups, keys) < MOST:
            return None
        # The last ties go to the first in alphabetical order, whatever the order of the rows.
        texts = source.cells.texts.strings
        places = np.argsort(np.argsort(texts, kind="stable"))
        is_text = (keys >= 0) & (keys < len(texts))
        codes = keys.copy()
        codes[is_text] = places[keys[is_text]]
    reason = (
        column.reason if column.rule == "personal" else "The commonest in the customer's lines."
    )
    return replace(column.take(commonest_lines(groups, codes, ranks)), reason=reason)


def commonest_lines(groups: Indices, codes: Indices, ranks: Indices | None = None) -> Indices:
    """For each group, a line with its commonest code. Ties go by rank, and then by code."""
    lines, filled = Baskets(groups).first_lines, np.flatnonzero(codes >= 0)
    pairs = np.unique_all(groups[filled] * (codes.max(initial=0) + 1) + codes[filled])
    highest = np.zeros(len(pairs.counts), np.intp)
    if ranks is not None:
        np.maximum.at(highest, pairs.inverse_indices, ranks[filled])
    ranked = filled[pairs.indices[np.lexsort((pairs.values, -highest, -pairs.counts))]]
    present, best = np.unique(groups[ranked], return_index=True)
    lines[present] = ranked[best]
    return lines


def customer_columns(
    columns: Sequence[Column], chosen: Mapping[str, ColumnChoice], like: TableRecipe | None
) -> list[Column]:
    saved = {fold(column.name): column for column in like.rolled_columns} if like else {}
    found = []
    for column, name in zip(columns, distinct(each.name for each in columns), strict=True):
        if like and not column.letter and name == TENURE and fold(name) not in saved:
            continue  # A result in format 1 has none.
        if not column.letter and column.name in chosen:
            column = _with_choice(column, chosen[column.name])
        if (recipe := saved.get(fold(name))) and recipe.holds == column.holds:
            column = replace(column, role=recipe.role, trained=recipe.trained)
        elif not like and column.role not in ("label", "ignore") and _never_varies(column):
            reason = "It is the same for every customer."
            column = replace(column, role="ignore", rule="constant", reason=reason, trained=False)
        found.append(replace(column, name=name))
    return found


def _with_choice(feature: Column, choice: ColumnChoice) -> Column:
    if choice.role in ("category", "date"):
        raise RefusalError(
            "two_roles", f"{short(feature.name)} is a number, so it cannot be a {choice.role}."
        )
    if choice.role == "label" and feature.values is not None:
        cells = Cells.of_objects(feature.values.tolist())
        feature = replace(feature, holds="text", values=None, cells=cells)
    if choice.role:
        feature = replace(feature, role=choice.role, trained=choice.role == "number")
    return weighted(feature, choice)


def _never_varies(column: Column) -> bool:
    if column.values is None:
        return len(column.levels) < 2
    return is_constant(column.values[~np.isnan(column.values)])
