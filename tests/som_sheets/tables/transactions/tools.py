"""Made-up sales in the layouts of common tools, as text. Each gives its lines and what they are
worth to the customer's spend, from the values before they are written."""

import random
from datetime import datetime, timedelta
from types import SimpleNamespace

import pandas as pd

LAYOUTS = {}


def layout(customer, *, yen=False):
    def register(write):
        LAYOUTS[write.__name__] = write, customer, yen
        return write

    return register


def export(name, seed):
    """The frame, the customer's header, and each customer's spend."""
    write, customer, yen = LAYOUTS[name]
    rng, rows, spend = random.Random(seed), [], {}
    prices = [
        rng.randrange(30, 900) * 10 if yen else rng.randrange(300, 9000) / 100 for _ in range(20)
    ]
    for number in range(1001, 1161):
        items = [
            SimpleNamespace(sku=f"SKU-{at:03}", q=q, p=prices[at], value=round(q * prices[at], 2))
            for at in rng.sample(range(20), rng.choice([1, 1, 2, 3]))
            for q in [rng.choice([1, 1, 1, 2, 3, 4])]
        ]
        who = rng.randrange(40)
        order = SimpleNamespace(
            number=number,
            who=who,
            email=f"buyer{who}@example.com",
            firm=f"Shop {chr(65 + who % 26)}{chr(97 + who // 26)} Ltd",
            day=datetime(2025, 1, 13, 9) + timedelta(hours=(number - 1001) * 41),
            items=items,
            goods=round(sum(item.value for item in items), 2),
            fate=rng.choice(["good"] * 12 + ["cancelled", "refunded", "partly"]),
            off=rng.choice([0, 0, 0, 10, 20]),
        )
        for row, worth in write(order):
            rows.append(
                {key: f"{it:.2f}" if isinstance(it, float) else it for key, it in row.items()}
            )
            key = str(row[customer])
            spend[key] = spend.get(key, 0) + worth
    frame = pd.DataFrame(rows, dtype=object).fillna("").astype(str)
    return frame, customer, {key: worth for key, worth in spend.items() if worth > 0.005}


def cents(amount):
    return round(float(amount), 2)


def dollars(amount):
    return f"{'-' * (amount < 0)}${abs(amount):,.2f}"


def euros(amount):
    return f"{amount:,.2f}".translate(str.maketrans(",.", ".,"))


@layout("Email")
def shopify(o):
    off = cents(o.goods * o.off / 100)
    net, stamp = cents(o.goods - off), f"{o.day} -0500"
    tax = cents(net * 0.08)
    back = {"refunded": cents(net + tax + 6), "partly": cents(net / 4)}.get(o.fate, 0.0)
    status = {"good": "paid", "cancelled": "pending", "partly": "partially_refunded"}
    head = {
        "Financial Status": status.get(o.fate, o.fate), "Paid at": stamp * (o.fate != "cancelled"),
        "Fulfillment Status": "fulfilled" if o.number % 7 else "unfulfilled", "Currency": "USD",
        "Accepts Marketing": "yes" if o.who % 2 else "no", "Subtotal": net, "Shipping": 6.0,
        "Taxes": tax, "Total": cents(net + tax + 6), "Discount Code": "SAVE" * bool(off),
        "Discount Amount": off, "Billing Name": o.firm, "Billing Zip": f"'{10000 + o.who}",
        "Cancelled at": stamp * (o.fate == "cancelled"), "Payment Method": "Shopify Payments",
        "Payment Reference": f"c{o.number}.1", "Refunded Amount": back, "Outstanding Balance": 0.0,
        "Id": 5_400_000_000 + o.number * 37,
        "Source": "web" if o.number % 9 else "shopify_draft_order",
        "Tax 1 Name": "State Tax 8%", "Tax 1 Value": tax,
    }  # fmt: skip
    worth = 0 if o.fate in ("cancelled", "refunded") else net - back
    for it in o.items:
        line = {
            "Created at": stamp, "Lineitem quantity": it.q, "Lineitem name": f"Item {it.sku}",
            "Lineitem price": it.p, "Lineitem compare at price": cents(it.p * 1.2),
            "Lineitem sku": it.sku, "Lineitem fulfillment status": "pending",
            "Lineitem discount": 0.0,
        }  # fmt: skip
        yield {"Name": f"#{o.number}", "Email": o.email, **head, **line}, worth
        head, worth = {}, 0


@layout("Email (Billing)")
def woocommerce(o):
    off = cents(o.goods * o.off / 100)
    tax = cents((o.goods - off) * 0.2)
    status = {"cancelled": "Failed", "refunded": "Refunded"}.get(o.fate, "Completed")
    for at, it in enumerate(o.items):
        yield {
            "Order Number": o.number, "Order Status": status,
            "Order Date": f"{o.day:%Y-%m-%d %H:%M}",
            "First Name (Billing)": f"Given{chr(97 + o.who % 5)}", "Email (Billing)": o.email,
            "Cart Discount Amount": off, "Order Subtotal Amount": o.goods,
            "Order Shipping Amount": 4.5, "Order Refund Amount": 0.0,
            "Order Total Amount": cents(o.goods - off + tax + 4.5), "Order Total Tax Amount": tax,
            "SKU": it.sku, "Item #": at + 1, "Quantity": it.q, "Item Cost": it.p,
        }, (status == "Completed") * (o.goods - off) / len(o.items)  # fmt: skip


@layout("Customer ID")
def square(o):
    lines = [(it, 1) for it in o.items] + [(it, -1) for it in o.items if o.fate == "refunded"]
    for it, sign in lines:
        off = cents(it.value * o.off / 100)
        yield {
            "Date": f"{o.day + timedelta(2 * (sign < 0)):%Y-%m-%d}", "Time": f"{o.day:%H:%M:%S}",
            "Item": it.sku, "Qty": float(sign * it.q), "Price Point Name": "Regular",
            "Gross Sales": dollars(sign * it.value), "Discounts": dollars(-sign * off),
            "Net Sales": dollars(sign * (it.value - off)), "Tax": dollars(sign * it.value * 0.07),
            "Transaction ID": f"tx{o.number}Zq", "Payment ID": f"pay{o.number}{sign + 1}",
            "Event Type": "Payment" if sign > 0 else "Refund", "Customer ID": f"K{o.who:03}XW",
            "Customer Name": o.firm, "Unit": "ea", "Count": sign * it.q,
        }, sign * (it.value - off)  # fmt: skip


@layout("Customer Email")
def stripe(o):
    back = {"refunded": o.goods, "partly": cents(o.goods / 3)}.get(o.fate, 0.0)
    rate, currency = (1.1, "eur") if o.who % 5 == 0 else (1, "usd")
    status = {"cancelled": "Failed", "refunded": "Refunded"}.get(o.fate, "Paid")
    yield {
        "id": f"ch_3P{o.number}xYz", "Created date (UTC)": o.day, "Amount": o.goods,
        "Amount Refunded": back, "Currency": currency, "Captured": str(status != "Failed").lower(),
        "Converted Amount": cents(o.goods * rate), "Converted Amount Refunded": cents(back * rate),
        "Converted Currency": "usd", "Decline Reason": "generic_decline" * (status == "Failed"),
        "Fee": cents(o.goods * 0.029 + 0.3), "Refunded date (UTC)": str(o.day) * bool(back),
        "Status": status, "Customer ID": f"cus_N{o.who:03}", "Customer Email": o.email,
        "Invoice ID": f"in_{o.number}" * (o.number % 4 == 0),
    }, (status == "Paid") * (cents(o.goods * rate) - cents(back * rate))  # fmt: skip


@layout("From Email Address")
def paypal(o):
    fee = cents(o.goods * 0.034 + 0.35)
    for sign in (1, -1)[: 1 + (o.fate == "refunded")]:
        yield {
            "Date": f"{o.day:%d/%m/%Y}", "Name": o.firm,
            "Type": "Express Checkout Payment" if sign > 0 else "Payment Refund",
            "Status": "Denied" if o.fate == "cancelled" else "Completed", "Currency": "GBP",
            "Gross": sign * o.goods, "Fee": -sign * fee, "Net": sign * (o.goods - fee),
            "From Email Address": o.email, "Transaction ID": f"9X{o.number}AB{sign + 1}",
            "Balance": o.number * 31.7,
        }, sign * o.goods * (o.fate != "cancelled")  # fmt: skip


@layout("buyer-email")
def amazon(o):
    for at, it in enumerate(o.items):
        is_sold, off = o.fate != "cancelled", cents(it.value * o.off / 100)
        money = {"item-price": it.value, "item-tax": it.value * 0.06, "shipping-price": 3.99}
        yield {
            "amazon-order-id": f"112-{o.number}555-0042", "order-item-id": f"6{o.number}00000{at}",
            "purchase-date": f"{o.day:%Y-%m-%dT%H:%M:%S}+00:00",
            "last-updated-date": f"{o.day + timedelta(3):%Y-%m-%dT%H:%M:%S}+00:00",
            "order-status": "Shipped" if is_sold else "Cancelled", "buyer-email": o.email,
            "sku": it.sku, "quantity": it.q * is_sold, "currency": "USD" * is_sold,
            **(money if is_sold else {}), "item-promotion-discount": off or "",
        }, (it.value - off) * is_sold  # fmt: skip


@layout("Customer")
def quickbooks(o):
    lines = [(it, 1) for it in o.items] + [(o.items[0], -1)] * (o.fate == "partly")
    for it, sign in lines:
        kind = "Invoice" if o.number % 3 else "Sales Receipt"
        yield {
            "Date": f"{o.day:%m/%d/%Y}", "Transaction Type": kind if sign > 0 else "Credit Memo",
            "Num": o.number + 3000 * (sign < 0), "Customer": o.firm, "Product/Service": it.sku,
            "Qty": float(sign * it.q), "Sales Price": it.p, "Amount": f"{sign * it.value:,.2f}",
            "Balance": f"{o.number * 97.13:,.2f}",
        }, sign * it.value  # fmt: skip


@layout("Name")
def quickbooks_list(o):
    kinds = {"cancelled": ["Estimate"], "refunded": ["Invoice", "Credit Memo"]}
    for at, kind in enumerate(kinds.get(o.fate, ["Invoice", "Payment"])):
        amount = o.goods * (-1 if kind == "Credit Memo" else 1)
        yield {
            "Date": f"{o.day + timedelta(9 * at):%m/%d/%Y}", "Transaction Type": kind,
            "Num": "" if kind == "Payment" else o.number + 3000 * at, "Posting": "Yes",
            "Name": o.firm, "Account": "Accounts Receivable", "Amount": amount,
        }, amount * (kind in ("Invoice", "Credit Memo"))  # fmt: skip


@layout("ContactName")
def xero(o):
    nets = [cents(it.value * (1 - o.off / 100)) for it in o.items]
    total = cents(sum(nets) + sum(cents(net * 0.15) for net in nets))
    status = {"cancelled": "Voided", "partly": "Awaiting Payment"}.get(o.fate, "Paid")
    for sign in (1, -1)[: 1 + (o.fate == "refunded")]:
        for it, net in zip(o.items, nets, strict=True):
            yield {
                "ContactName": o.firm, "InvoiceNumber": f"{'INV' if sign > 0 else 'CN'}-{o.number}",
                "InvoiceDate": f"{o.day:%d/%m/%Y}", "DueDate": f"{o.day + timedelta(30):%d/%m/%Y}",
                "Total": sign * total, "TaxTotal": sign * (total - sum(nets)),
                "InvoiceAmountPaid": sign * total * (status == "Paid"),
                "InvoiceAmountDue": total * (status != "Paid"), "Quantity": float(it.q),
                "UnitAmount": sign * it.p, "Discount": o.off or "", "LineAmount": sign * net,
                "AccountCode": 200 + o.number % 4 * 10, "TaxType": "GST on Income",
                "TaxAmount": sign * net * 0.15, "Currency": "NZD",
                "Type": "Sales invoice" if sign > 0 else "Sales credit note", "Status": status,
            }, sign * net * (status != "Voided")  # fmt: skip


@layout("A/C Ref")
def sage(o):
    for at, kind in enumerate(["SI", "SC" if o.fate == "refunded" else "SR"]):
        net = cents(o.goods * (1.2 if kind == "SR" else 1))
        tax = cents(net * 0.2 * (kind != "SR"))
        yield {
            "No": 2 * o.number + at, "Type": kind, "A/C Ref": f"SHOP{o.who:03}", "N/C": 4000,
            "Date": f"{o.day + timedelta(20 * at):%d/%m/%Y}", "Ref": o.number, "Net": net,
            "T/C": "T9" if kind == "SR" else "T1", "Tax": tax, "Gross": net + tax,
        }, net * {"SI": 1, "SC": -1, "SR": 0}[kind]  # fmt: skip


@layout("会員ID", yen=True)
def japanese_cart(o):
    status = {"cancelled": "注文取消し", "refunded": "返品", "partly": "新規受付"}.get(
        o.fate, "発送済み"
    )
    off, tax = 300 * bool(o.off), o.goods // 11  # The prices include it.
    for it in o.items:
        yield {
            "注文番号": o.number, "会員ID": o.who + 1, "お名前(姓)": f"姓{o.who % 9}",
            "対応状況": status,
            "小計": o.goods, "値引き": off, "送料": 600, "手数料": 330 * (o.number % 2),
            "税金": tax, "合計": o.goods - off + 600 + 330 * (o.number % 2),
            "支払方法": "代金引換" if o.number % 2 else "銀行振込",
            "受注日": f"{o.day:%Y/%m/%d %H:%M}",
            "商品コード": it.sku, "価格": it.p, "個数": it.q, "税率": 10,
        }, (o.fate in ("good", "partly")) * (o.goods - off - tax) / len(o.items)  # fmt: skip


@layout("得意先名", yen=True)
def japanese_ledger(o):
    lines = [(it, 1) for it in o.items] + [(o.items[0], -1)] * (o.fate == "partly")
    for it, sign in lines:
        yield {
            "売上日": f"{o.day.year}年{o.day.month}月{o.day.day}日",
            "伝票No": o.number + 3000 * (sign < 0),
            "得意先名": o.firm, "区分": "売上" if sign > 0 else "返品", "品番": it.sku,
            "数量": it.q,
            "単価(税抜)": f"¥{it.p:,}", "金額(税抜)": f"¥{it.value:,}",
            "金額(税込)": f"¥{int(it.value * 1.1):,}", "粗利": it.value // 3,
        }, sign * it.value  # fmt: skip


@layout("Ragione sociale")
def italian_invoices(o):
    net = cents(o.goods)
    for sign in (1, -1)[: 1 + (o.fate == "refunded")]:
        yield {
            "Data": f"{o.day:%d/%m/%Y}", "Tipo documento": "TD01" if sign > 0 else "TD04",
            "Numero": f"{o.number}/{'FE' if sign > 0 else 'NC'}", "Ragione sociale": o.firm,
            "P.IVA": f"0{1234567800 + o.who * 13}", "Imponibile": euros(net),
            "IVA": euros(net * 0.22), "Totale documento": euros(net + cents(net * 0.22)),
            "Stato": "Scartata" if o.fate == "cancelled" else "Da incassare",
        }, sign * net * (o.fate != "cancelled")  # fmt: skip


@layout("Cliente")
def italian_shop(o):
    status = {"cancelled": "Errore di pagamento", "refunded": "Rimborsato"}.get(
        o.fate, "Consegnato"
    )
    for it in o.items:
        net = it.value * (1 - o.off / 100)
        yield {
            "Riferimento": f"XK{o.number}BD", "Cliente": o.firm, "Data": f"{o.day:%d/%m/%Y %H:%M}",
            "Stato": status, "Prodotto": it.sku, "Q.tà": it.q, "Prezzo": f"{euros(it.p)} €",
            "Sconto": f"{o.off}%", "Aliquota IVA": 22, "Totale": f"{euros(net * 1.22)} €",
        }, net * (status == "Consegnato")  # fmt: skip


@layout("Description")
def bank_in_and_out(o):
    row = {"Date": f"{o.day:%d %b %Y}", "Type": "DEB", "Description": o.firm.upper()}
    balance = {"Balance": 9000 - o.number * 3.3}
    yield {**row, "Paid out": o.goods, "Paid in": "", **balance}, o.goods
    if o.fate == "refunded":
        yield {**row, "Paid in": o.goods, **balance}, -o.goods
    if o.number % 20 == 0:
        yield {**row, "Type": "BGC", "Description": "SALARY", "Paid in": 2500.0, **balance}, -2500


@layout("Description")
def card_statement(o):
    for sign in (1, -1)[: 1 + (o.fate == "refunded")]:
        yield {
            "Transaction Date": f"{o.day:%m/%d/%Y}",
            "Post Date": f"{o.day + timedelta(2):%m/%d/%Y}",
            "Description": o.firm, "Category": ("Food", "Travel", "Home")[o.who % 3],
            "Type": "Sale" if sign > 0 else "Return", "Amount": -sign * o.goods,
        }, sign * o.goods  # fmt: skip
