import pandas as pd
import pytest

from tests.som_sheets.tables.transactions import exports, tools, wide_exports  # noqa: F401
from tests.som_sheets.tables.transactions.exports import by_customer, read_frame


def assert_reconciled(table):
    found = table.reconciliation
    amounts = {part.code: part.amount for part in found.parts}
    assert sum(part.lines for part in found.parts) == found.source.lines
    assert sum(amounts.values()) == pytest.approx(found.source.amount)
    mapped = sum(amounts.get(code, 0) for code in ("purchases", "returns", "refunds"))
    assert found.total == pytest.approx(mapped) == pytest.approx(sum(by_customer(table).values()))


@pytest.mark.parametrize("seed", range(30))
def test_a_generated_export_gives_each_customers_spend_baskets_and_days(seed):
    frame, customer, right = exports.export(seed)
    table = read_frame(frame, group_by=customer)
    assert by_customer(table) == pytest.approx(right.spend.to_dict(), rel=0.001)
    assert by_customer(table, "Baskets") == right.baskets.to_dict()
    days = (right["last"].max() - right["last"]).dt.days
    assert by_customer(table, "Days since last purchase") == days.to_dict()
    assert by_customer(read_frame(frame, table.recipe)) == by_customer(table)
    assert_reconciled(table)


@pytest.mark.parametrize("name", tools.LAYOUTS)
def test_the_layout_of_a_common_tool_gives_each_customers_spend(name):
    frame, customer, right = tools.export(name, 1)
    table = read_frame(frame, group_by=customer)
    assert by_customer(table) == pytest.approx(right, abs=0.06)
    assert by_customer(read_frame(frame, table.recipe)) == by_customer(table)
    assert_reconciled(table)


@pytest.mark.parametrize("name", tools.LAYOUTS)
def test_the_order_of_rows_and_columns_and_the_case_of_headers_change_nothing(name):
    def outcome(frame: pd.DataFrame):
        table = read_frame(frame, group_by=customer)
        roles = {each.name.upper(): each.role for each in table.line_columns}
        spend = {key: round(value, 4) for key, value in by_customer(table).items()}
        return roles, spend, by_customer(table, "Baskets")

    frame, customer, _ = tools.export(name, 2)
    shuffled = frame.sample(frac=1, random_state=0).sample(frac=1, axis=1, random_state=0)
    assert outcome(shuffled.rename(columns=str.upper).reset_index(drop=True)) == outcome(frame)


@pytest.mark.parametrize("name", ["hotel", "till", "instalment_sales", "marketplace_items"])
def test_only_a_count_of_items_is_the_quantity(name):
    frame, customer, _ = tools.export(name, 1)
    quantity = read_frame(frame, group_by=customer).recipe.roll_up.quantity
    assert quantity == {"hotel": "Nights", "till": "Qty"}.get(name)


@pytest.mark.parametrize(
    ("name", "dropped"),
    [
        ("magento", ["Subtotal"]),  # A grand total is after the discount.
        ("hotel", ["Nights", "Room rate"]),
        ("ebay", ["Total Price"]),
        ("ebay", ["Sold For"]),
        ("bigcommerce", ["Shipping Cost (ex tax)"]),
        ("paypal_activity", ["Type"]),
        ("paypal_activity", ["Balance Impact", "Net"]),
        ("spanish_orders", ["Base imponible"]),
        ("french_orders", ["Produits"]),
    ],
)
def test_a_column_that_the_others_imply_may_be_missing(name, dropped):
    frame, customer, right = tools.export(name, 3)
    table = read_frame(frame.drop(columns=dropped), group_by=customer)
    assert by_customer(table) == pytest.approx(right, abs=0.06)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("sale", "back"), [("Credit", "Debit"), ("DR", "CR")])
def test_of_credits_and_debits_the_commoner_are_the_sales(sale, back, seed):
    lines = exports.sales(seed).drop(columns="quantity").rename(columns={"price": "Amount"})
    undone = lines[lines.duplicated("order")].sample(15, random_state=seed)
    frame = pd.concat([lines.assign(Entry=sale), undone.assign(Entry=back)], ignore_index=True)
    right = lines.drop(undone.index).groupby("customer").Amount.sum()
    assert by_customer(read_frame(frame, group_by="customer")) == pytest.approx(right.to_dict())


@pytest.mark.parametrize(
    ("name", "date"),
    [
        ("german_postings", "Belegdatum"),  # and not the month
        ("german_items", "Auftragsdatum"),
        ("marketplace_payouts", "Data da venda"),
    ],
)
def test_the_date_is_the_day_of_the_sale(name, date):
    frame, customer, _ = tools.export(name, 1)
    assert read_frame(frame, group_by=customer).recipe.roll_up.date == date
