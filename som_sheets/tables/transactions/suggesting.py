"""Suggests a roll-up for a table that looks like transactions."""

from som_sheets.tables.options import TableOptions
from som_sheets.tables.transactions import amounts, finding
from som_sheets.tables.transactions.ambiguity import AmbiguousMoneyError
from som_sheets.tables.transactions.baskets import raw_keys
from som_sheets.tables.transactions.finding import Roles
from som_sheets.tables.transactions.money import meaning
from som_sheets.tables.transactions.schemas import Method, Suggestion
from som_sheets.tables.transactions.structure import number_columns, parts_and_baskets
from som_sheets.text import short

_MOST_TRIED = 3  # ids, as the customer of a suggestion
_OF_A_SALE = "amount", "price", "flow", "tax", "discount"


def suggest(found: Roles) -> Suggestion | None:
    """A roll-up by the id that repeats most like a customer's."""
    columns = {each.name: each for each in found}
    for customer, is_named in finding.customers_in(found)[:_MOST_TRIED]:
        free = {it: role for it, role in found.items() if it is not customer}
        parts, baskets = parts_and_baskets(columns, free, {"group_by": customer.name})
        is_dated_id = finding.has_digits(customer) and "date" in parts
        if not (is_named or "basket" in parts or is_dated_id):
            continue
        numbers, keys = number_columns(columns, free, parts), raw_keys(customer)
        is_plain = any(meaning(it.name) in _OF_A_SALE for it in numbers)
        try:
            money, method, _ = amounts.find_money(numbers, parts, keys, baskets, TableOptions())
            has_money = "amount" in money or "price" in money
        except AmbiguousMoneyError:
            money, method, has_money = {}, Method(), True
        is_account = meaning(method.refund or "") == "flow"
        if method.discount or method.extras or method.tax_rate or is_account:
            money.pop("amount", None)  # A named amount is taken as it stands.
        if is_named or "basket" in parts or has_money:
            groups, is_sure = int(customer.keys.max()) + 1, is_named and is_plain and has_money
            return Suggestion(
                **(parts | money),
                groups=groups,
                is_sure=is_sure and ("basket" in parts or "date" in parts),
                message=f"{short(customer.name)} repeats like a customer's id: {groups:,} of them "
                f"in {len(customer.rows):,} rows. Group by it to map customers instead of lines.",
            )
    return None
