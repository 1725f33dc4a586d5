import pandas as pd
import pytest

from tests.som_sheets.tables.transactions import exports, tools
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
