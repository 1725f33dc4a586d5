import pandas as pd
import pytest

from tests.som_sheets.tables.tables import left_out, said
from tests.som_sheets.tables.transactions.exports import by_customer, read_frame

HEADER = ["Customer", "Order", "Date", "Amount", "Status", "Refunded amount"]
OTHERS = [[who, at, "2025-03-20", 10.5 + at, "Paid", 0] for at, who in enumerate("bcde", 10)]
KEPT = ["a", 1, "2025-03-01", 100, "Paid", 0]


def read(*lines):
    return read_frame(pd.DataFrame([*OTHERS, *lines], columns=HEADER), group_by="Customer")


def sale(status="Paid", refunded=0):
    return ["a", 2, "2025-03-10", 50_000, status, refunded]


def back(order, amount=-50_000, status="Paid"):
    return ["a", order, "2025-03-15", amount, status, 0]


@pytest.mark.parametrize(
    "lines",
    [
        [sale(), back(2)],
        [sale(), back(3)],
        [sale(), back(3, status="Refunded")],
        [sale(), back(3, 50_000, "Credit note")],
        [sale(refunded=50_000)],
        [sale(refunded=50_010)],
        [sale("Refunded")],
        [sale("Refunded", 50_000)],
        [sale("Refunded"), back(2)],
        [sale("Refunded"), back(3, status="Refunded")],
        [sale("Cancelled"), back(3)],
        [sale(refunded=50_000), back(3)],
        [sale("Refunded", 50_000), back(3, 50_000, "Credit note")],
    ],
)
def test_a_basket_that_all_went_back_comes_off_once_and_is_no_basket(lines):
    table = read(KEPT, *lines)
    features = "Total spend", "Baskets", "Days since last purchase"
    assert [by_customer(table, name)["a"] for name in features] == [100, 1, 19]


@pytest.mark.parametrize(
    "lines",
    [
        [sale(), back(2, -30)],
        [sale(), back(3, 30, "Credit note")],
        [sale("Partially refunded", 30)],
        [sale("Refunded", 30)],
        [sale("Partially refunded", 30), back(2, -30)],
        [sale(), ["a", 3, "2025-03-15", 0, "Paid", -30]],
    ],
)
def test_a_part_that_went_back_comes_off_once(lines):
    table = read(KEPT, *lines)
    assert (by_customer(table)["a"], by_customer(table, "Baskets")["a"]) == (50_070, 2)


def test_a_customer_with_nothing_left_is_not_mapped_and_the_sum_still_holds():
    table = read(sale(), back(3, -50_020))
    assert "a" not in by_customer(table)
    assert left_out(table) == {"a line of a customer who returned everything": [6, 7]}
    assert said(table.notices, "returned everything: 1 customer")
    parts = {part.code: part.amount for part in table.reconciliation.parts}
    assert parts == {"purchases": 50_088, "returns": -50_000, "other_returns": -20}


def test_payments_that_settle_most_invoices_are_no_returns():
    payments = [[who, at + 10, day, -amount, *rest] for who, at, day, amount, *rest in OTHERS]
    assert read(*payments).reconciliation.total == 88


@pytest.mark.parametrize(("mapped", "placed", "spend"), [(None, 30, 49_970), (30, None, 50_000)])
def test_a_column_of_refunds_may_be_empty_in_either_table(mapped, placed, spend):
    def frame(refunded):
        lines = [[*line[:-1], None] for line in OTHERS] + [sale(refunded=refunded)]
        return pd.DataFrame(lines, columns=HEADER)

    recipe = read_frame(frame(mapped), group_by="Customer").recipe
    assert by_customer(read_frame(frame(placed), recipe))["a"] == spend
