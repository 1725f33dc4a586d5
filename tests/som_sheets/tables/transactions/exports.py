"""Made-up sales, written out in many ways. pandas works out what the roll-up should find."""

import random
from datetime import datetime, timedelta

import numpy as np
import pandas as pd

from som_sheets.tables.frames import grid_of
from som_sheets.tables.options import TableOptions
from som_sheets.tables.reading import read_table

# For each field, its headers in English, Japanese and Italian.
HEADERS = {
    "customer": ("Customer|Customer ID|client_no|Buyer|Account", "顧客ID|会員番号", "Cliente"),
    "order": ("Order ID|Invoice No|Receipt|Name|Ref", "注文番号|伝票番号", "Numero ordine|Fattura"),
    "date": ("Date|Order date|Created at", "注文日|日付", "Data|Data ordine"),
    "paid_on": ("Paid at|Shipped on", "入金日|発送日", "Data pagamento"),
    "product": ("Product|Item|SKU", "商品名", "Articolo"),
    "quantity": ("Qty|Quantity|Units|Lineitem quantity", "数量|個数", "Quantità|Qtà"),
    "price": ("Price|Unit price|Sales Price|Rate|Price Paid", "単価|販売価格", "Prezzo unitario"),
    "cost": ("Unit cost|Cost", "原価", "Costo"),
    "rate": ("Discount %|Disc. rate", "割引率", "Sconto %"),
    "discount": ("Discount|Discount amount", "値引額", "Importo sconto"),
    "net": ("Amount|Line total|Extended Price|Net sales|Value", "金額|小計", "Importo|Imponibile"),
    "tax": ("Tax|VAT|Sales tax", "消費税", "IVA"),
    "gross": ("Total incl. tax|Gross amount", "税込金額", "Totale riga"),
    "shipping": ("Shipping|Delivery charge", "送料", "Spese di spedizione"),
    "total": ("Total|Order total|Grand total", "合計|請求金額", "Totale ordine"),
    "refunded": ("Refunded Amount|Refunds", "返金額", "Importo rimborsato"),
    "status": ("Status|Order status|Stage", "ステータス|対応状況", "Stato|Esito"),
    "type": ("Type|Transaction type", "取引区分", "Tipo documento"),
}
VALUES = {
    "good": (
        "paid|wc-completed|Unfulfilled|Not cancelled|unpaid|Delivered",
        "発送済み|入金済み|未発送|キャンセルなし",
        "Completato|Spedito|Non annullato",
    ),
    "bad": (
        "Cancelled|wc-cancelled|Payment failed|VOIDED|CanceledByBuyer|Not completed",
        "キャンセル|注文取消し|決済失敗|キャンセル済",
        "Annullato|Pagamento non riuscito|Ordine annullato",
    ),
    "refunded": ("refunded|wc-refunded|Fully Refunded", "返金済み", "Rimborsato"),
    "partly": ("partially_refunded|Partial refund", "一部返金", "Parzialmente rimborsato"),
    "sale": ("Invoice|Sale", "売上", "Fattura"),
    "note": ("Credit Note|Refund|Return|Credit Memo", "返品", "Nota di credito|Reso"),
}


def read_frame(frame, like=None, **options):
    return read_table(grid_of(frame), TableOptions(**options), like)


def by_customer(table, name="Total spend"):
    values = next(each.values for each in table.columns if each.name == name)
    return dict(zip(map(str, table.columns[0].cells), values.tolist(), strict=True))


def sales(seed, orders=150, customers=40, digits=2):
    """One row for each line, with a catalogue of prices or a price of its own on each."""
    rng = random.Random(seed)
    scale, has_catalogue = 1 if digits else 100, rng.random() < 0.7
    prices = [round(rng.uniform(3, 90) * scale, digits) for _ in range(25)]
    rows = [
        (order, customer, day, f"P-{item:02}", rng.choice([1, 1, 1, 2, 2, 3, 5]), price)
        for order in range(1001, 1001 + orders)
        for customer in [f"C{rng.randrange(customers):04}"]
        for day in [datetime(2025, 1, 1) + timedelta(rng.randrange(300))]
        for item in rng.sample(range(25), rng.choice([1, 1, 2, 3, 4]))
        for price in [prices[item] if has_catalogue else round(rng.uniform(3, 90) * scale, digits)]
    ]
    return pd.DataFrame(rows, columns=["order", "customer", "date", "product", "quantity", "price"])


def export(seed):
    """A frame, its customer's header, and each customer's spend, baskets and last day."""
    rng, draws = random.Random(seed), np.random.default_rng(seed)
    language = rng.choice([0, 0, 1, 2])
    digits = 0 if language == 1 else 2
    lines = sales(seed, rng.choice([40, 150]), rng.choice([12, 30]), digits)

    def word(kind, listed=VALUES):
        return rng.choice(listed[kind][language].split("|"))

    def by_order(*choices):
        return lines.order.map({order: rng.choice(choices) for order in lines.order.unique()})

    shown = ["order", "customer", "date", "product", "quantity"]
    shown += rng.choice([["price"], ["price", "net"], ["price", "net"], ["price", "net", "cost"]])
    discount = rng.choice([None, None, "rate", "discount"])
    lines["cost"] = (lines.price * 0.6).round(digits)
    lines["rate"] = draws.choice([0, 0, 5, 10, 25], len(lines)) * bool(discount)
    lines["discount"] = (lines.quantity * lines.price * lines.rate / 100).round(digits)
    lines["net"] = lines.quantity * lines.price - lines.discount
    lines["tax"] = (lines.net * rng.choice([0, 0.1, 0.22])).round(digits)
    lines["gross"] = lines.net + lines.tax
    lines["shipping"] = by_order(0, 5, 8) * (100 if language == 1 else 1)
    lines["total"] = lines.groupby("order").gross.transform("sum") + lines.shipping
    lines["paid_on"] = lines.date + pd.to_timedelta(by_order(0, 2, None), unit="D")
    shown += [discount] * bool(discount) + ["paid_on"] * rng.randrange(2)
    shown += rng.choice([["tax"], ["tax", "gross"]]) if lines.tax.any() else []
    shown += ["shipping", "total"] * rng.randrange(2)

    lines["fate"] = by_order(*["good"] * 8, "bad", "refunded", "partly")
    has_status, returns = rng.random() < 0.7, rng.choice([None, "negative", "note", "column"])
    if not has_status:
        lines["fate"] = lines.fate.replace("bad", "good")
    if not returns:
        lines["fate"] = lines.fate.replace(
            {"partly": "good"} | ({} if has_status else {"refunded": "good"})
        )
    is_back = (lines.fate == "refunded") | ((lines.fate == "partly") & lines.duplicated("order"))
    lines["fate"] = lines.fate.mask(
        (lines.fate == "partly") & ~is_back.groupby(lines.order).transform("any"), "good"
    )
    lines["left"] = lines.net.mask(is_back | (lines.fate == "bad"), 0)
    orders = lines.groupby("order").agg({"customer": "first", "left": "sum", "date": "first"})
    right = (
        orders[orders.left > 0]
        .groupby("customer")
        .agg(spend=("left", "sum"), baskets=("left", "size"), last=("date", "max"))
    )

    usual = [word("good"), word("good")]
    names = {fate: word(fate) for fate in ("bad", "refunded", "partly")}
    if returns in ("negative", "note") and rng.random() < 0.5:
        names["refunded"] = names["partly"] = usual[0]
    lines["status"] = lines.fate.map(names).fillna(by_order(*usual))
    lines["type"] = word("sale")
    lines["refunded"] = (lines.net * is_back).groupby(lines.order).transform("sum")
    shown += ["status"] * has_status + {"column": ["refunded"], "note": ["type"]}.get(returns, [])
    lines["document"] = lines.order
    if returns in ("negative", "note"):
        notes = lines[is_back].assign(status=usual[0], type=word("note"), shipping=0)
        notes["total"] = notes.groupby("order").gross.transform("sum")
        notes["document"] += 5000
        if rng.random() < 0.5:
            notes["order"] += 5000
        notes["date"] += timedelta(3)
        if returns == "negative":
            notes[["quantity", "net", "discount", "tax", "gross", "total"]] *= -1
        lines = pd.concat([lines, notes], ignore_index=True)

    is_first = ~lines.duplicated("document")
    of_orders = ["shipping", "total", "refunded", "status", "paid_on"]
    on_first = rng.choice([[], [], of_orders, [*of_orders, "customer", "date"]])
    lines["order"] = "#" + lines.order.astype(str)
    for field in on_first:
        lines[field] = lines[field].where(is_first)
    if not on_first:
        lines = lines.sample(frac=1, random_state=seed)
    rng.shuffle(shown)
    case = rng.choice([str, str, str.upper, str.lower])
    headers = {field: case(word(field, HEADERS)) for field in shown}
    frame = lines[shown].round(dict.fromkeys(lines.select_dtypes(float), digits))
    frame = frame.rename(columns=headers).reset_index(drop=True)
    return frame, headers["customer"], right
