import random
from datetime import date, datetime, timedelta

import pytest

from tests.som_sheets.tables.tables import as_rows, column, entries, left_out, names, roles, said

HEADER = ["Invoice", "Customer", "Date", "Qty", "Unit price", "Channel", "Wait"]
LINES = [
    ["A1", "007", datetime(2025, 1, 1, 9), 2, 5, "web", 0.1],
    ["A1", "007", datetime(2025, 1, 1, 9), 1, 20, "web", 0.2],
    ["A2", 12, datetime(2025, 1, 3, 18), 4, 2.5, "shop", 0],
    ["A3", "007", datetime(2025, 1, 6, 10), 3, 10, "shop", 0.3],
    ["A4", "", datetime(2025, 1, 7, 11), 1, 100, "web", 0],
    ["A5", "12.0", datetime(2025, 1, 9, 12), 1, 999, "shop", ""],
    ["R1", 12, datetime(2025, 1, 10, 13), -1, 2.5, "web", 0],
    ["R2", "gone", datetime(2025, 1, 10, 14), -2, 4, "web", 0],
    ["A6", "c9", datetime(2025, 1, 11, 8), 5, 1, "web", 0.5],
    ["A6", "C9 ", datetime(2025, 1, 11, 8), 1, "", "web", 0.5],
]
FEATURES = [
    "Baskets",
    "Mean basket value",
    "Mean items a basket",
    "Total spend",
    "Days since last purchase",
    "Days since first purchase",
]


def made_up(seed=0):
    """Customer, basket, date, quantity and price."""
    rng, start = random.Random(seed), date(2025, 1, 1)
    return [
        [
            customer,
            5000 + basket,
            start + timedelta(basket // 2),
            rng.randint(1, 6),
            price,
        ]
        for basket in range(120)
        for customer in [f"K{rng.randrange(70):03}"]
        for price in rng.sample([1.25, 2.5, 4.75, 9.9, 14.5, 30.1], rng.randint(2, 4))
    ]


def test_a_roll_up_worked_by_hand(read):
    table = read([HEADER, *LINES], group_by="customer")
    assert names(table) == ["Customer", *FEATURES, "Channel", "Wait"]
    assert as_rows(table) == [
        ["007", 2, 30, 3, 60, 5, 10, "web", pytest.approx(0.2)],
        [12, 2, 503.25, 2.5, 1006.5, 2, 8, "shop", 0],
        ["c9", 1, 5, 5, 5, 0, 0, "web", 0.5],
    ]
    assert (table.rows_read, table.source_rows.tolist()) == (10, [2, 4, 10])
    assert said(table.notices, "Invoice as the basket", "Qty × Unit price", "Date as the date")


def test_every_line_and_amount_is_accounted_for(read):
    table = read([HEADER, *LINES], group_by="B")
    found = table.reconciliation
    assert [(part.code, part.lines, part.amount) for part in [found.source, *found.parts]] == [
        ("all", 10, 1163.5),
        ("purchases", 6, 1074),
        ("returns", 1, -2.5),
        ("no_customer", 1, 100),
        ("other_returns", 1, -8),
        ("no_amount", 1, 0),
    ]
    assert found.total == 1071.5
    assert list(left_out(table).values()) == [[6], [9], [11]]
    assert table.members().tolist() == [0, 0, 1, 0, -1, 1, 1, -1, 2, -1]


@pytest.mark.parametrize(
    "header",
    [
        ["CustomerID", "OrderNo", "OrderDate", "Quantity", "Price"],
        ["Kunde", "Rechnungsnummer", "Datum", "Menge", "Einzelpreis"],
        ["Client", "N° facture", "Date", "Quantité", "Prix"],
        ["顧客ID", "伝票番号", "日付", "数量", "単価"],
        ["Asiakas", "Kuitti", "Pvm", "Kpl", "Hinta"],
        ["Member", "Receipt", "Day", "Amount", "Price"],
    ],
)
def test_the_parts_are_found_in_any_language(read, header):
    tab = read.tab([header, *made_up()])
    suggestion = read(tab).suggestion
    found = read(tab, group_by="A").reconciliation
    for each in (suggestion, found):
        assert [each.group_by, each.basket, each.date, each.quantity, each.price] == header
    assert found.source.amount == pytest.approx(sum(line[3] * line[4] for line in made_up()))


@pytest.mark.parametrize("last", [["Kpl", "Hinta", "Yht"], ["Qty", "Unit price", "Total price"]])
def test_an_amount_column_is_not_multiplied_again(read, last):
    lines = [[*line, round(line[3] * line[4], 2)] for line in made_up()]
    found = read([["a", "b", "c", *last], *lines], group_by="a").reconciliation
    assert (found.amount, found.quantity, found.price) == (last[2], last[0], last[1])


def test_an_unnamed_amount_is_told_from_a_price_by_growing_with_the_quantity(read):
    lines = [[*line[:4], round(line[3] * line[4], 2)] for line in made_up()]
    assert read([list("abcde"), *lines], group_by="a").reconciliation.amount == "e"


def test_a_baskets_total_on_every_line_is_not_taken_for_the_amount(read):
    header = ["Customer", "Order", "Date", "Qty", "Price", "Order total"]
    tab = read.tab([header, *([*line, line[1] / 8] for line in made_up())])
    assert read(tab, group_by="A").reconciliation.price == "Price"
    assert said(read(tab, group_by="A", amount="F").notices, "Order total, once a basket")


def test_without_a_basket_each_line_is_one(read):
    rows = [["Who", "Paid"], ["a", 5], ["b", 7.5], ["a", 15], ["c", 3], ["c", -2]]
    table = read(rows, group_by="Who")
    assert as_rows(table) == [["a", 2, 10, 20], ["b", 1, 7.5, 7.5], ["c", 1, 1, 1]]


def test_a_customers_own_label_is_kept_and_a_lines_label_is_not(read):
    lines = [[*line, f"Firm {line[0]}", f"L{at:04}"] for at, line in enumerate(made_up())]
    table = read(
        [["Customer", "Order", "Date", "Qty", "Price", "Firm", "Line"], *lines], group_by="A"
    )
    assert names(table) == ["Customer", *FEATURES, "Firm"]
    assert entries(column(table, "Firm")) == [f"Firm {key}" for key in list(table.columns[0].cells)]


def test_settings_reach_features_and_source_columns(read):
    table = read(
        [HEADER, *LINES],
        group_by="Customer",
        ignore=["Wait", "baskets"],
        overlay=["Channel"],
        column_settings=[{"column": "total spend", "weight": 3}],
    )
    assert "Wait" not in names(table)
    assert (roles(table)["Baskets"], roles(table)["Channel"]) == ("ignore", "overlay")
    assert column(table, "Total spend").weight == 3


def test_one_row_for_each_customer_brings_no_suggestion(read):
    rows = [[f"K{at}", date(2025, 1, at + 1), at * 1.5] for at in range(20)]
    assert read([["Customer", "Date", "Spend"], *rows]).suggestion is None


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"basket": "Invoice"}, "no_group"),
        ({"group_by": "Customer", "basket": "Customer"}, "two_roles"),
        ({"group_by": "Customer", "amount": "Channel"}, "not_a_number"),
        ({"group_by": "Customer", "date": "Channel"}, "not_a_date"),
        ({"group_by": "Customer", "price": "Date"}, "not_a_number"),
        ({"group_by": "Channel"}, "too_few_rows"),
    ],
)
def test_a_roll_up_that_cannot_work_is_refused(read, options, code):
    assert read.refusal([HEADER, *LINES], **options).code == code


def test_new_transactions_are_rolled_up_as_the_saved_ones_were(read):
    table = read([HEADER, *LINES], group_by="Customer")
    assert as_rows(read([HEADER, *LINES], table.recipe)) == as_rows(table)
    one = read([HEADER, *LINES[:2], LINES[3]], table.recipe)
    assert (as_rows(one), roles(one)) == (as_rows(table)[:1], roles(table))


def test_later_transactions_count_days_from_their_own_end(read):
    recipe = read([HEADER, *LINES], group_by="Customer").recipe
    later = [["B1", key, date(2025, 6, day), 1, 5, "web", 0] for key, day in [("x", 1), ("y", 9)]]
    assert entries(column(read([HEADER, *later], recipe), FEATURES[-2])) == [8, 0]


def test_new_transactions_need_the_saved_columns(read):
    recipe = read([HEADER, *LINES], group_by="Customer").recipe
    renamed = read.tab([["Bill", *HEADER[1:]], *LINES])
    assert read.refusal(renamed, recipe).code == "missing_column"
    assert len(read(renamed, recipe, basket="Bill").source_rows) == 3


@pytest.mark.parametrize("nobody", ["Guest", "Walk-in", 0, -1])
def test_guests_are_not_one_large_customer(read, nobody):
    rows = [["Who", "Paid"], [11, 5], [12, 7.5], [nobody, 15], [13, 1], [nobody, 2]]
    table = read(rows, group_by="Who")
    assert (list(table.columns[0].cells), list(left_out(table).values())) == (
        [11, 12, 13],
        [[4, 6]],
    )


def test_ids_may_count_from_zero(read):
    rows = [["Who", "Paid"], [0, 5], [1, 7.5], [2, 15], [0, 1]]
    assert list(read(rows, group_by="Who").columns[0].cells) == [0, 1, 2]


def test_a_failed_payment_is_no_spend_and_a_refunded_amount_is_not_the_amount(read):
    rows = [["Who", "Amount refunded", "Amount", "Status"]]
    rows += [[who, 0, 10.5, "Paid"] for who in "abcab"] + [["a", 4, 4, "Refunded"]]
    rows += [["b", 0, 50, "failed"]]
    parts = read(rows, group_by="Who").reconciliation.parts
    assert [(part.code, part.amount) for part in parts] == [("purchases", 52.5), ("no_sale", 54)]
    assert read(rows, group_by="Who", ignore=["Status"]).reconciliation.parts[0].amount == 106.5


def test_an_email_address_is_a_customer_and_a_postcode_no_basket(read):
    lines = [
        [f"#{order}", f"{who}@example.com", *rest, f"0{order}"] for who, order, *rest in made_up()
    ]
    found = read([["Name", "Email", "Date", "Qty", "Price", "Zip"], *lines]).suggestion
    assert (found.group_by, found.basket) == ("Email", "Name")


def test_a_baskets_total_is_counted_once_also_in_new_lines(read):
    header = ["Customer", "Order", "Order total"]
    lines = [[who, order, order / 8] for who, order, *_ in made_up()]
    table = read([header, *lines], group_by="A")
    assert table.reconciliation.source.amount == pytest.approx(sum(range(5000, 5120)) / 8)
    new = read([header, ["x", 1, 30], ["x", 1, ""], ["x", 1, 30]], table.recipe)
    assert entries(column(new, "Total spend")) == [30]


def test_on_a_bank_statement_spend_is_negative(read):
    rows = [["Card", "Amount"], ["a", -5], ["b", -7.5], ["c", -1], ["a", -2], ["a", 1]]
    assert entries(column(read(rows, group_by="Card"), "Total spend")) == [6, 7.5, 1]


def test_neither_a_cost_nor_a_lifetime_value_is_the_amount(read):
    header = ["N° client", "N° commande", "Qty", "Total cost", "Lifetime value", "Revenue"]
    lines = [[int(who[1:]), order, n, n * p / 2, p, n * p] for who, order, _, n, p in made_up()]
    found = read([header, *lines]).suggestion
    assert (found.group_by, found.basket, found.amount) == (*header[:2], "Revenue")
