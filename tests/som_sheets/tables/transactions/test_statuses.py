import pandas as pd
import pytest

from som_sheets.errors import RefusalError
from tests.som_sheets.tables.transactions.exports import by_customer, read_frame


def orders(last, header="Status", usual="Completed"):
    """Customer a spends 150, of which 50 have the status under test."""
    rows = [
        ["a", 100, usual],
        ["b", 20, usual],
        ["c", 30.5, usual],
        ["d", 7, usual],
        ["a", 50, last],
    ]
    return pd.DataFrame(rows, columns=["Customer", "Amount", header])


def spend(frame, like=None, **options):
    return by_customer(read_frame(frame, like, group_by="Customer", **options))["a"]


@pytest.mark.parametrize(
    "status",
    ["wc-cancelled", "Payment failed", "CANCELED_BY_BUYER", "orderCancelled", "Refunded", "Draft",
     "Not completed", "unsuccessful", "キャンセル済み", "決済エラー", "返品", "Ordine annullato",
     "Pagamento non riuscito", "Storniert", "Quotation Sent", "Annulée", "Geannuleerd"],
)  # fmt: skip
def test_a_status_that_rules_out_a_sale(status):
    assert spend(orders(status)) == 100


@pytest.mark.parametrize(
    "status",
    ["Not cancelled", "partially_refunded", "unpaid", "Unfulfilled", "Non-refundable", "Pending",
     "Return requested", "Refund declined", "未キャンセル", "キャンセルなし", "一部返金", "未入金",
     "Non annullato", "Parzialmente rimborsato", "No error"],
)  # fmt: skip
def test_a_status_under_which_the_sale_stands(status):
    assert spend(orders(status)) == 150


@pytest.mark.parametrize(
    ("header", "usual", "last", "expected"),
    [
        ("Tila", "OK", "Cancelled", 100),
        ("Returned", "No", "Yes", 100),
        ("is_cancelled", 0, 1, 100),
        ("Cancelled at", None, "2025-03-01", 100),
        ("Type", "Invoice", "Credit Note", 50),
        ("Type", "Sale", "Return", 50),
        ("Type", "Sale", "Returned", 100),
        ("Payment", "OK", "Failed", 100),
        ("Type", "Invoice", "Payment", 100),
        ("Type", "Sale", "Payment", 150),
        ("Payment type", "Debit", "Credit", 150),
        ("Paid by", "Card", "Bank draft", 150),
        ("Service", "Audit", "Tax return", 150),
        ("Order type", "Delivery", "Click and collect", 150),
        ("Customer status", "Active", "Cancelled", 150),
        ("Subscription cancelled", "No", "Yes", 150),
        ("State", "NY", "SC", 150),
    ],
)
def test_a_status_is_told_by_its_column(header, usual, last, expected):
    assert spend(orders(last, header, usual)) == expected


@pytest.mark.parametrize(("role", "expected"), [("overlay", 100), ("label", 100), ("ignore", 150)])
def test_only_ignoring_the_column_counts_its_lines_also_when_placing(role, expected):
    table = read_frame(orders("Cancelled"), group_by="Customer", **{role: ["Status"]})
    assert by_customer(table)["a"] == spend(orders("Voided"), table.recipe) == expected


@pytest.mark.parametrize("header", ["Status", "Tila"])
def test_placing_judges_statuses_that_the_mapped_table_lacked(header):
    recipe = read_frame(orders("Completed", header), group_by="Customer").recipe
    assert spend(orders("Cancelled", header), recipe) == 100


@pytest.mark.parametrize(("status", "counts"), [("On hold", False), ("Cancelled", True)])
def test_the_users_choice_is_listed_and_kept_for_placing(status, counts):
    settings = [{"status": status.upper(), "counts": counts}]
    table = read_frame(orders(status), group_by="Customer", statuses=settings)
    assert {
        (it.status, it.lines, it.amount, it.counts) for it in table.reconciliation.statuses
    } == {
        ("Completed", 4, 157.5, True),
        (status, 1, 50, counts),
    }
    assert spend(orders(status), table.recipe) == 100 + 50 * counts


def test_a_setting_must_name_one_status():
    frame = orders("Open").assign(**{"Payment status": "Open"})
    for status, words in (("Open", "columns C and D"), ("Opne", "No line")):
        with pytest.raises(RefusalError, match=words):
            spend(frame, statuses=[{"status": status, "counts": False}])
    assert spend(frame, statuses=[{"column": "C", "status": "Open", "counts": False}]) == 100


def test_a_result_saved_without_a_method_judges_as_it_did():
    recipe = read_frame(orders("Failed"), group_by="Customer").recipe
    recipe.method = None
    assert [spend(orders(it), recipe) for it in ("Cancelled", "wc-cancelled")] == [100, 150]
    assert read_frame(orders("Failed"), recipe).recipe.method is None


def test_placing_refuses_a_table_without_the_statuses_that_left_lines_out():
    like = read_frame(orders("Cancelled"), group_by="Customer").recipe
    with pytest.raises(RefusalError, match="needs Status"):
        spend(orders("Cancelled").drop(columns="Status"), like)
    assert spend(orders("Cancelled").assign(Status=None), like) == 150


def test_a_renamed_status_column_keeps_the_choices():
    skipped = [{"status": "On hold", "counts": False}]
    like = read_frame(orders("On hold"), group_by="Customer", statuses=skipped).recipe
    assert spend(orders("On hold", header="Order status"), like) == 100
