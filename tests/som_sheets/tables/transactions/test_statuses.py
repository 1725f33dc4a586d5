import numpy as np
import pandas as pd
import pytest

from som_sheets.errors import RefusalError
from tests.som_sheets.tables.transactions.exports import by_customer, read_frame, sales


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


def with_statuses(seed, usual, *rare, header="Status"):
    """Four orders in five have the usual status."""
    lines, rng = sales(seed), np.random.default_rng(seed)
    lines["Amount"] = (lines.pop("quantity") * lines.pop("price")).round(2)
    drawn = rng.choice(np.array([usual] * 4 * len(rare) + list(rare), object), 2000)
    return lines.drop(columns="date").assign(**{header: drawn[lines.order]})


def assert_spend(lines, counting, like=None, **options):
    table = read_frame(lines, like, group_by="customer", **options)
    assert by_customer(table) == pytest.approx(counting.groupby("customer").Amount.sum().to_dict())
    return table


def question(lines, like=None):
    with pytest.raises(RefusalError) as caught:
        read_frame(lines, like, group_by="customer")
    assert caught.value.code == "unknown_status"
    return caught.value


@pytest.mark.parametrize(
    ("header", "sales_words", "no_sales"),
    [
        ("Payment status", "Settled|Captured|Past due", "Bounced|Chargeback|Declined|NSF"),
        ("Status", "Shipped|Delivered|On hold|In process|Resolved|Fulfilled|Disputed", "Void"),
        ("Status", "wc-processing|wc-on-hold|Awaiting Fulfillment|Out for delivery", "Timed out"),
        ("Bestellstatus", "Versendet|In Bearbeitung|Offen|Unbezahlt", "Storno|Rücklastschrift"),
        ("Estado", "Entregado|En proceso|Pendiente de pago", "Denegada|Devuelto|No aprobado"),
        ("Statut", "Livrée|En attente|Payée|Expédié", "Échec|Rejetée|Retournée"),
        ("Situação", "Entregue|Aguardando pagamento|Pago", "Recusado|Estornado|Cancelado"),
        ("Betaalstatus", "Betaald|Verzonden|In behandeling", "Afgewezen|Gestorneerd"),
        ("Статус заказа", "Доставлен|Оплачен|Обработка", "Отклонён|Отменён|Возвращён"),
        ("Status zamówienia", "Zrealizowane|Wysłane", "Odrzucone|Zwrot"),
        ("Orderstatus", "Levererad|Betald", "Nekad|Annullerad"),
        ("Sipariş durumu", "Teslim edildi|Kargoda", "İptal edildi|Reddedildi"),
        ("Stav objednávky", "Doručeno|Zaplaceno", "Zrušeno|Vráceno"),
        ("주문상태", "배송완료|결제대기", "주문취소|결제실패|환불완료"),
        ("订单状态", "已完成|待发货", "已取消|支付失败|交易关闭"),
    ],
)
def test_ordinary_statuses_need_no_question(header, sales_words, no_sales):
    lines = with_statuses(0, *sales_words.split("|"), *no_sales.split("|"), header=header)
    assert_spend(lines, lines[lines[header].isin(sales_words.split("|"))])


@pytest.mark.parametrize(
    ("header", "usual", "rare"),
    [
        ("Customer type", "New", ["Wholesale", "Zed"]),
        ("Ship mode", "Delivery", ["Second Class", "Same Day"]),
        ("Marital status", "M", ["S", "W"]),
        ("Estado civil", "Casado", ["Soltero"]),
        ("Payment method", "Prepaid", ["Klarna", "COD", "Bank draft"]),
        ("Channel", "Paid", ["Organic"]),
        ("State", "OK", ["TX", "KS"]),
        ("Order State", "Texas", ["New York", "Ohio"]),
        ("Estado", "Jalisco", ["Nuevo León", "Sonora"]),
        ("Status", "Gold", ["Silver", "Diamond"]),
        ("Status", "New", ["Returning", "Win-back"]),
        ("Email status", "Delivered", ["Bounced", "Spam"]),
        ("Shipping status", "Delivered", ["At depot"]),
        ("Order status", "Z", ["Z"]),
    ],
)
def test_other_columns_and_a_sole_status_need_none_either(header, usual, rare):
    lines = with_statuses(1, usual, *rare, header=header)
    assert_spend(lines, lines)


def test_a_status_that_each_customer_keeps_is_the_customers():
    lines = with_statuses(1, "A", "A")
    assert_spend(lines.assign(Status=np.where(lines.customer < "C0010", "K", "L")), lines)


@pytest.mark.parametrize(
    ("header", "usual", "known", "unknown"),
    [
        ("Status", "Completed", [], ["X"]),
        ("Status", "C", [], ["X", "P"]),
        ("Status", None, [], ["Q"]),
        ("Status", "Toimitettu", [], ["Peruttu"]),
        ("Order status", 1, [], [9]),
        ("Payment status", "Paid", ["Failed"], ["Written off", "R2"]),
        ("Estado", "Entregado", [], ["Extraviado"]),
        ("Stage", "Shipped", [], ["Frozen"]),
        ("Tila", "Shipped", ["Cancelled"], ["Frozen"]),
    ],
)
def test_unknown_statuses_of_orders_are_asked_about_at_once(header, usual, known, unknown):
    lines = with_statuses(2, usual, *known, *unknown, header=header)
    refusal = question(lines)
    for way, skipped in zip(refusal.alternatives[:2], (known, known + unknown), strict=True):
        counting = lines[~lines[header].isin(skipped)]
        assert f"{counting.Amount.sum():,.2f}" in way.label
        assert f"{counting.Amount.sum():,.2f}" in refusal.message
        assert_spend(lines, counting, assert_spend(lines, counting, **way.options).recipe)
    assert all(f'--skip-status "{header}={it}"' in refusal.message for it in unknown)


def test_an_unknown_status_is_asked_about_only_once_it_matters():
    lines = with_statuses(3, "Paid", "X")
    free = lines.assign(Amount=lines.Amount.where(lines.Status != "X", 0))
    like = assert_spend(free, free).recipe
    assert_spend(free, free, like)
    assert "“X”" in question(lines, like).message


@pytest.mark.parametrize("usual", ["Paid", "A"])
def test_placing_asks_about_a_new_unknown_status(usual):
    like = read_frame(with_statuses(3, usual, usual), group_by="customer").recipe
    lines = with_statuses(4, usual, "X", "Declined")
    assert_spend(
        lines, lines[lines.Status == usual], like, **question(lines, like).alternatives[1].options
    )


def test_a_status_is_never_offered_as_something_that_a_shell_would_run():
    assert "--skip-status STATUS" in question(with_statuses(3, "Paid", "$(x)")).message
