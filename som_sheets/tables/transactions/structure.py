"""Which lines make a basket, and which columns may hold its money."""

from collections.abc import Mapping

import numpy as np

from som_sheets.tables import words
from som_sheets.tables.options import Role
from som_sheets.tables.transactions import finding
from som_sheets.tables.transactions.baskets import Baskets, raw_keys
from som_sheets.tables.transactions.finding import Roles
from som_sheets.tables.transactions.money import meaning
from som_sheets.tables.transactions.statuses import status_column
from som_sheets.tables.values.columns import SourceColumn

PART_ROLES: dict[str, Role] = {
    "group_by": "label",
    "basket": "label",
    "amount": "number",
    "quantity": "number",
    "price": "number",
    "date": "date",
}


def parts_and_baskets(
    columns: Mapping[str, SourceColumn], free: Roles, named: Mapping[str, str]
) -> tuple[dict[str, str], Baskets]:
    """The parts, with the basket and the date among them, and the baskets."""
    customers = raw_keys(columns[named["group_by"]])
    basket = columns.get(named.get("basket", "")) or finding.find_basket(free, customers)
    keys = raw_keys(basket) if basket else np.full(len(customers), -1)
    date = columns.get(named.get("date", ""))
    date = date or finding.find_date(free, customers, Baskets.of(keys))
    if head := basket or date:
        # Lines with no id, no customer and no other date go on the basket above them.
        firsts = np.maximum.accumulate(np.where(head.blank, 0, np.arange(len(keys))))
        is_bare = (customers < 0) & (not date or date.blank | (date.values == date.values[firsts]))
        amounts = [
            it for it in columns.values() if it.kind == "number" and meaning(it.name) == "amount"
        ]
        if date:  # A payout on the day of a sale is none of its lines.
            is_bare &= ~np.any([it.values < 0 for it in amounts], axis=0) | date.blank
        if is_bare[head.blank].all():
            keys = keys[firsts] if basket else firsts
    found = {part: it.name for part, it in (("basket", basket), ("date", date)) if it}
    return found | dict(named), Baskets.of(keys)


def documents_of(
    columns: Mapping[str, SourceColumn], parts: Mapping[str, str], baskets: Baskets
) -> Baskets:
    """Lines that undo a basket on a later day have totals and first lines of their own."""
    if "date" not in parts or baskets.sizes.max() == 1:
        return baskets
    days = columns[parts["date"]].values
    is_back = np.zeros(len(days), bool)
    for name, column in columns.items():
        if column.kind == "number" and meaning(name) in ("quantity", "amount"):
            is_back |= column.values < 0
        elif statuses := status_column(column, {}):
            is_back |= statuses.lines("return")
    parted = Baskets.of(baskets.of_line, is_back)
    is_later = parted.max(days)[parted.of_line] > -baskets.max(-days)[baskets.of_line]
    return Baskets.of(baskets.of_line, is_back & is_later)


def number_columns(
    columns: Mapping[str, SourceColumn], free: Roles, parts: Mapping[str, str]
) -> list[SourceColumn]:
    return [
        column
        for column, judged in free.items()
        if (column.content == "numbers" or column.blank.all())
        and column.name not in parts.values()
        and (meaning(column.name) != "unknown" or judged.role != "label")
        and not (words.names_a_key(column.name) or words.STATUS.ends(column.name))
    ] + [columns[name] for part, name in parts.items() if PART_ROLES[part] == "number"]
