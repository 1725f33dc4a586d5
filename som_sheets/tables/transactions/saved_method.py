"""The method of a saved roll-up, applied to a new table."""

from collections.abc import Mapping

from som_sheets.tables.recipe import TableRecipe
from som_sheets.tables.roles.choices import Names
from som_sheets.tables.transactions import amounts
from som_sheets.tables.transactions.baskets import Baskets
from som_sheets.tables.transactions.money import names_a_total, numbers_of
from som_sheets.tables.transactions.schemas import Method
from som_sheets.tables.transactions.statuses import missing_from_table
from som_sheets.tables.values.columns import SourceColumn


def saved_column(name: str, names: Names) -> str:
    if found := names.by_name(name):
        return found
    raise missing_from_table(name)


def saved_method(
    parts: Mapping[str, str],
    columns: Mapping[str, SourceColumn],
    baskets: Baskets,
    like: TableRecipe,
    names: Names,
) -> Method:
    """With this table's headers."""
    method, amount = (like.method or Method()).model_copy(), parts.get("amount", "")
    method.discount = method.discount and saved_column(method.discount, names)
    method.refund = method.refund and saved_column(method.refund, names)
    method.tax_rate = method.tax_rate and saved_column(method.tax_rate, names)
    method.additions = [saved_column(it, names) for it in method.additions]
    method.extras = [saved_column(it, names) for it in method.extras]
    method.refund_taxes = [saved_column(it, names) for it in method.refund_taxes]
    once = {*map(names.by_name, method.per_basket), amount * like.amount_style.per_basket}
    if like.method:  # The mapped table may have had no basket of several lines.
        is_total = names_a_total(amount) and "price" not in parts and not method.per_line
        sides = method.discount, method.refund, *method.extras, *method.refund_taxes
        totals = filter(None, (amount * is_total, *sides))
        once |= amounts.per_basket({it: numbers_of(columns[it]) for it in totals}, baskets)
    method.per_basket = sorted(filter(None, once))
    return method
