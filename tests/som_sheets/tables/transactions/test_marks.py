"""Lines that are marked as not real, or as returns, outside a column of statuses."""

import numpy as np
import pandas as pd
import pytest

from som_sheets.errors import RefusalError
from tests.som_sheets.tables.transactions.answers import (
    assert_an_answer_gives,
    assert_spend,
    spend_of,
)
from tests.som_sheets.tables.transactions.exports import by_customer, read_frame, sales


@pytest.fixture(params=range(2))
def lines(request):
    return sales(request.param, customers=15)


def value(lines):
    return lines.quantity * lines.price


def marking(lines, header, mark, usual):
    is_marked = lines.order % 11 == 0
    return lines.assign(**{header: np.where(is_marked, mark, usual)}), value(lines) * ~is_marked


@pytest.mark.parametrize(
    ("header", "mark", "usual"),
    [
        ("Deleted", "Yes", "No"),
        ("is_deleted", 1, 0),
        ("Cancelled at", "2025-11-03", ""),
        ("Voided", "x", ""),
        ("Mode", "test", "live"),
        ("Status", "Cancelled / declined", "Paid"),
    ],
)
def test_a_plain_mark_undoes_its_lines(lines, header, mark, usual):
    assert_spend(*marking(lines, header, mark, usual))


@pytest.mark.parametrize(
    ("header", "mark", "usual"),
    [
        ("Is test", "TRUE", "FALSE"),
        ("Valid", 0, 1),
        ("Rejection code", "R4", ""),
        ("Notes", "Cancelled - away", "Leave at the door"),
        ("Comment", "order cancelled", ""),
    ],
)
def test_a_doubtful_mark_is_asked_about(lines, header, mark, usual):
    frame, worth = marking(lines, header, mark, usual)
    assert_an_answer_gives(frame, worth)
    assert_an_answer_gives(frame, value(lines))


def test_a_code_beside_its_known_status_is_not_asked_about(lines):
    fate = np.minimum(lines.order % 9, 2)
    lines["Status"] = np.take(["Cancelled", "Shipped", "Delivered"], fate)
    lines["Order status code"] = np.take([90, 40, 50], fate)
    assert_spend(lines, value(lines) * (fate > 0))


def test_what_most_lines_end_in_is_no_refund(lines):
    lines["Status"] = np.where(lines.order % 3 == 0, "Confirmed", "Returned")
    with pytest.raises(RefusalError, match=r"“Returned” in Status .* may or may not be a sale"):
        read_frame(lines, group_by="customer")
    assert_spend(lines, value(lines), statuses=[{"status": "Returned", "counts": True}])


@pytest.mark.parametrize(("header", "mark"), [("Channel", "Staff"), ("Till", "7")])
def test_any_value_of_a_named_column_can_be_skipped(lines, header, mark):
    frame, worth = marking(lines, header, mark, (3 + lines.order % 3).astype(str))
    skip = {"column": header, "status": mark, "counts": False}
    assert_spend(frame, worth, statuses=[skip])

    mapped = read_frame(frame, group_by="customer", statuses=[skip])
    later, worth = marking(sales(9), header, mark, "4")
    assert by_customer(read_frame(later, mapped.recipe)) == spend_of(later, worth)


def test_any_remark_can_be_skipped_beside_one_that_is_asked_about(lines):
    notes = ["Cancelled", "Sample for the press", "Ring twice"]
    lines["Notes"] = np.take(notes, np.minimum(lines.order % 9, 2))
    skips = [{"column": "Notes", "status": it, "counts": False} for it in notes[:2]]
    assert_spend(lines, value(lines) * (lines.Notes == notes[2]), statuses=skips)


def with_returns(lines, sale, back):
    returned = lines[lines.order % 8 == 0]
    returned = returned.assign(order=returned.order + 5000, date=returned.date + pd.Timedelta("3D"))
    frame = pd.concat([lines.assign(**sale), returned.assign(**back)], ignore_index=True)
    return frame, value(frame) * np.where(frame.order > 5000, -1, 1)


@pytest.mark.parametrize(
    ("header", "sale", "back"),
    [("Type", "Invoice", "RE"), ("Billing type", "F2", "G2"), ("Belegart", "RG", "GS")],
)
def test_an_unknown_kind_of_document_may_be_a_return(lines, header, sale, back):
    assert_an_answer_gives(*with_returns(lines, {header: sale}, {header: back}))


@pytest.mark.parametrize("marks_the_first", [False, True])
@pytest.mark.parametrize(("sale", "void"), [("Completed", "Voided"), ("会計", "取り消し会計")])
def test_a_cancellation_may_be_a_copy_with_its_signs_turned(lines, sale, void, marks_the_first):
    coupons = lines.drop_duplicates("order")[::2].assign(product="Coupon", quantity=1, price=-1.0)
    lines = pd.concat([lines, coupons], ignore_index=True)
    lines["Status"] = np.where((lines.order % 8 == 0) & marks_the_first, void, sale)
    frame, worth = with_returns(lines, {}, {"Status": void})
    frame["quantity"] *= np.where(frame.order > 5000, -1, 1)
    assert_spend(frame.assign(Amount=value(frame)), worth)


def test_a_sale_may_be_marked_with_the_credit_note_that_undoes_it(lines):
    lines["Status"] = np.where(lines.order % 8 == 0, "Credit note issued", "Paid")
    frame, worth = with_returns(lines, {}, {"Status": "Credit note"})
    frame["price"] *= np.sign(worth)
    assert_spend(frame, worth)


def test_a_fee_for_restocking_is_a_positive_line_of_a_credit_note(lines):
    frame, worth = with_returns(lines, {"Type": "Invoice"}, {"Type": "Credit note"})
    frame["price"] *= np.sign(worth)
    fees = frame[frame.order > 5000].drop_duplicates("order")
    fees = fees.assign(product="Restocking", quantity=1, price=1.5)
    frame = pd.concat([frame, fees], ignore_index=True)
    assert_spend(frame, value(frame))


def test_a_payout_on_the_day_of_a_sale_is_none_of_its_lines(lines):
    sold = lines.drop_duplicates("order").assign(Amount=value(lines))
    sold = sold[["order", "customer", "date", "Amount"]]
    payouts = sold[::10].assign(order=None, customer=None, Amount=-15.0)
    frame = pd.concat([sold, payouts]).sort_index(kind="stable").reset_index(drop=True)
    assert_spend(frame, frame.Amount)


@pytest.mark.parametrize(("item", "share", "counts"), [("City tax", 0.05, 0), ("Tasse", 0.9, 1)])
def test_a_line_of_tax_is_a_small_share_of_its_basket(lines, item, share, counts):
    goods = value(lines).groupby(lines.order).transform("sum")
    added = lines.assign(product=item, quantity=1, price=(goods * share).round(2))
    frame = pd.concat([lines, added.drop_duplicates("order")], ignore_index=True)
    worth = value(frame) * np.where(frame["product"] == item, counts, 1)
    assert_spend(frame.rename(columns={"price": "Unit price"}), worth)


@pytest.mark.parametrize(
    ("sale", "back"),
    [
        ("Sale of goods", "Return of goods"),
        ("Venda de mercadoria", "Devolução de venda"),
        ("Реализация товаров", "Возврат товаров"),
    ],
)
def test_a_return_beside_a_longer_name_for_a_sale_comes_off(lines, sale, back):
    frame, worth = with_returns(lines, {"Operation": sale}, {"Operation": back})
    frame["price"] *= np.where(worth < 0, 0.5, 1)
    assert_spend(frame, value(frame) * np.sign(worth))


def test_an_id_whose_name_is_nobody_is_no_customer(lines):
    is_nobody = lines.order % 5 == 0
    lines["customer"] = lines.customer.mask(is_nobody, "C9000")
    names = {it: f"Firm {chr(65 + at)}" for at, it in enumerate(lines.customer.unique())}
    lines["Client name"] = lines.customer.map(names).mask(is_nobody, "Walk-In, Client")
    assert_spend(lines, value(lines) * ~is_nobody)
    lines["Client name"] = lines["Client name"].mask(lines.customer < "C0005", "Walk-In, Client")
    assert_spend(lines, value(lines))  # Several ids have it, so each is someone.


@pytest.mark.parametrize("header", ["customer", "order"])
def test_a_customer_or_a_basket_can_be_skipped_by_its_id(lines, header):
    skip = {"column": header, "status": str(lines[header][0]), "counts": False}
    assert_spend(lines, value(lines) * (lines[header] != lines[header][0]), statuses=[skip])


@pytest.mark.parametrize(("day", "baskets"), [("2025-02-01", 1), ("2025-06-01", 2)])
def test_a_return_is_of_the_latest_basket_or_line_of_its_value(day, baskets):
    rows = [(at, who, "2025-01-05", 3.5 * at) for at, who in enumerate("bcd", 1)]
    rows += [(4, "a", "2025-03-01", 12.25), (5, "a", day, 12.25), (5, "a", day, 40.0)]
    frame = pd.DataFrame([*rows, (6, "a", "2025-06-09", -12.25)])
    frame.columns = ["Invoice", "customer", "Date", "Amount"]
    table = read_frame(frame, group_by="customer", basket="Invoice")
    assert (by_customer(table)["a"], by_customer(table, "Baskets")["a"]) == (52.25, baskets)
