"""More layouts for `tools`, with many columns of money, counts and ways to pay."""

from datetime import timedelta

from tests.som_sheets.tables.transactions.tools import cents, dollars, euros, layout


def figures(o, rate):
    """An order's discount, goods after it, shipping, tax on the goods, and total."""
    off = cents(o.goods * o.off / 100)
    net, shipping = cents(o.goods - off), (0.0, 4.95, 7.5)[o.number % 3]
    tax = cents(net * rate)
    return off, net, shipping, tax, cents(net + shipping + tax)


@layout("customer_unique_id")
def marketplace_items(o):
    status = {"cancelled": "canceled", "refunded": "shipped"}.get(o.fate, "delivered")
    units = [(it, cents(7 + it.p / 9)) for it in o.items for _ in range(it.q)]
    for at, (it, freight) in enumerate(units):
        yield {
            "order_id": f"e4{o.number}f7cb", "customer_unique_id": f"8d{o.who:03}a9",
            "order_status": status, "order_purchase_timestamp": o.day, "order_item_id": at + 1,
            "product_id": it.sku, "price": it.p, "freight_value": freight,
            "payment_sequential": 1 + (o.number % 31 == 0),
            "payment_type": ("credit_card", "boleto", "voucher")[o.number % 3],
            "payment_installments": (1, 1, 2, 3, 6, 10, 1)[o.number % 7],
            "payment_value": cents(sum(each.p + more for each, more in units)),
            "review_score": 1 + o.number % 5, "product_photos_qty": 1 + int(it.p) % 4,
        }, it.p * (status != "canceled")  # fmt: skip


@layout("From Email Address")
def paypal_activity(o):
    _, net, shipping, tax, total = figures(o, 0.07)
    kind = ("Website Payment", "Mobile Payment", "Express Checkout Payment", "General Payment")
    for sign in (1, -1)[: 1 + (o.fate == "refunded")]:
        fee = cents(total * 0.029 + 0.3) * (sign > 0)
        yield {
            "Date": f"{o.day + timedelta(1 - sign):%m/%d/%Y}", "Time": f"{o.day:%H:%M:%S}",
            "TimeZone": "PST", "Name": o.firm,
            "Type": kind[o.number % 4] if sign > 0 else "Payment Refund",
            "Status": "Denied" if o.fate == "cancelled" else "Completed", "Currency": "USD",
            "Gross": sign * total, "Fee": -sign * fee, "Net": sign * (total - fee),
            "From Email Address": o.email, "Transaction ID": f"9X{o.number}AB{sign + 1}",
            "Address Status": "Confirmed" if o.who % 4 else "Non-Confirmed",
            "Shipping and Handling Amount": shipping, "Insurance Amount": 0.0, "Sales Tax": tax,
            "Quantity": sum(it.q for it in o.items), "Balance": o.number * 31.7,
            "Balance Impact": "Credit" if sign > 0 else "Debit",
        }, sign * net * (o.fate != "cancelled")  # fmt: skip


@layout("Cliente")
def spanish_orders(o):
    _, net, shipping, tax, total = figures(o, 0.21)
    status = {"cancelled": "Cancelado", "refunded": "Reembolsado"}.get(o.fate, "Entregado")
    yield {
        "Nº pedido": f"ES-{o.number}", "Fecha": f"{o.day:%d/%m/%Y}", "Cliente": o.firm,
        "Estado": status, "Forma de pago": ("Tarjeta", "Contra reembolso", "Bizum")[o.who % 3],
        "Base imponible": euros(net), "IVA": euros(tax), "Gastos de envío": euros(shipping),
        "Total": euros(total),
    }, net * (status == "Entregado")  # fmt: skip


@layout("Email (Billing)")
def woocommerce_less_refunds(o):
    status = {"cancelled": "Cancelled", "refunded": "Refunded"}.get(o.fate, "Completed")
    _, _, shipping, _, _ = figures(o, 0)
    total = cents(o.goods + shipping)
    back = {"refunded": total, "partly": o.items[0].p}.get(o.fate, 0.0)
    for at, it in enumerate(o.items):
        left = {"refunded": 0, "partly": it.q - (at == 0)}.get(o.fate, it.q)
        yield {
            "Order Number": o.number, "Order Status": status,
            "Order Date": f"{o.day:%Y-%m-%d %H:%M}", "Email (Billing)": o.email,
            "Payment Method Title": ("Credit card", "Cash on delivery")[o.number % 2],
            "Cart Discount Amount": 0.0, "Order Subtotal Amount": o.goods,
            "Shipping Method Title": "Flat rate", "Order Shipping Amount": shipping,
            "Order Refund Amount": back, "Order Total Amount": total, "Order Total Tax Amount": 0.0,
            "SKU": it.sku, "Item #": at + 1, "Quantity (- Refund)": left, "Item Cost": it.p,
        }, left * it.p * (status == "Completed")  # fmt: skip


@layout("Customer ID")
def bigcommerce(o):
    tax, shipping = cents(o.goods * 0.08), figures(o, 0)[2]
    on_shipping = cents(shipping * 0.08)
    status = {"cancelled": "Cancelled", "refunded": "Refunded"}.get(o.fate, "Shipped")
    count = sum(it.q for it in o.items)
    yield {
        "Order ID": o.number, "Customer ID": o.who + 1, "Customer Name": o.firm,
        "Order Date": f"{o.day:%d/%m/%Y}", "Order Status": status,
        "Subtotal (inc tax)": o.goods + tax, "Subtotal (ex tax)": o.goods,
        "Tax Total": tax + on_shipping, "Shipping Cost (inc tax)": shipping + on_shipping,
        "Shipping Cost (ex tax)": shipping, "Ship Method": "Flat Rate",
        "Handling Cost (inc tax)": 0.0, "Handling Cost (ex tax)": 0.0,
        "Store Credit Redeemed": 0.0,
        "Order Total (inc tax)": o.goods + tax + shipping + on_shipping,
        "Order Total (ex tax)": o.goods + shipping, "Payment Method": "Credit Card",
        "Total Quantity": count, "Total Shipped": count * (status != "Cancelled"),
        "Order Currency Code": "USD", "Exchange Rate": 1.0,
    }, o.goods * (status == "Shipped")  # fmt: skip


@layout("Customer Email")
def magento(o):
    off, net, shipping, tax, total = figures(o, 0.0825)
    status = {"cancelled": "Canceled"}.get(o.fate, "Complete")
    yield {
        "ID": f"00000{o.number}", "Purchase Point": "Main Website", "Purchase Date": o.day,
        "Bill-to Name": o.firm, "Grand Total (Base)": dollars(total),
        "Grand Total (Purchased)": dollars(total), "Status": status, "Customer Email": o.email,
        "Subtotal": dollars(o.goods), "Discount Amount": dollars(-off), "Tax Amount": dollars(tax),
        "Shipping and Handling": dollars(shipping), "Total Refunded": "",
        "Payment Method": ("Check / Money order", "Credit Card")[o.number % 2],
    }, net * (status == "Complete")  # fmt: skip


@layout("Buyer User ID")
def etsy(o):
    off, net, shipping, tax, total = figures(o, 0.06)
    fee = cents(total * 0.03 + 0.25)
    yield {
        "Sale Date": f"{o.day:%m/%d/%y}", "Order ID": 3_100_000_000 + o.number,
        "Buyer User ID": f"maker{o.who}", "Number of Items": sum(it.q for it in o.items),
        "Payment Method": "Credit Card", "Currency": "USD", "Order Value": o.goods,
        "Coupon Code": "TEN" * bool(off), "Discount Amount": off, "Shipping Discount": 0.0,
        "Shipping": shipping, "Sales Tax": tax, "Order Total": total,
        "Card Processing Fees": fee, "Order Net": cents(total - tax - fee),
        "Adjusted Order Total": 0.0, "Order Type": "online", "Payment Type": "online_cc",
    }, net  # fmt: skip


@layout("Buyer Username")
def ebay(o):
    it, shipping = o.items[0], figures(o, 0)[2]
    tax = cents((it.value + shipping) * 0.065)
    yield {
        "Sales Record Number": o.number, "Order Number": f"12-0{o.number}-55102",
        "Buyer Username": f"bidder_{o.who}", "Item Title": f"Item {it.sku}",
        "Sold Via Promoted Listings": "Yes" if o.number % 5 else "No", "Quantity": it.q,
        "Sold For": dollars(it.p), "Shipping And Handling": dollars(shipping),
        "Seller Collected Tax": "$0.00", "eBay Collected Tax": dollars(tax),
        "Total Price": dollars(it.value + shipping + tax), "Sale Date": f"{o.day:%b-%d-%y}",
        "Paid On Date": f"{o.day:%b-%d-%y}",
    }, it.value  # fmt: skip


@layout("E-Mail")
def german_orders(o):
    _, net, shipping, tax, total = figures(o, 0.19)
    status = {"cancelled": "Storniert", "refunded": "Erstattet"}.get(o.fate, "Versendet")
    yield {
        "Bestellnummer": o.number, "Bestelldatum": f"{o.day:%d.%m.%Y}", "E-Mail": o.email,
        "Status": status, "Zahlungsart": ("Rechnung", "Gutschrift", "Nachnahme")[o.number % 3],
        "Positionen": len(o.items), "Warenwert": euros(net), "Versandkosten": euros(shipping),
        "MwSt.": euros(tax), "Gesamtbetrag": euros(total),
    }, net * (status == "Versendet")  # fmt: skip


@layout("Client")
def french_orders(o):
    _, net, shipping, tax, total = figures(o, 0.2)
    status = {"cancelled": "Annulé", "refunded": "Remboursé"}.get(o.fate, "Livré")
    ways = "Carte bancaire", "Contre-remboursement", "Chèque", "Avoir"
    yield {
        "Référence": f"XK{o.number}", "Date": f"{o.day:%d/%m/%Y}", "Client": o.firm,
        "État": status, "Paiement": ways[o.number % 4], "Produits": euros(net),
        "Frais de port": euros(shipping), "TVA": euros(tax), "Total TTC": euros(total),
    }, net * (status == "Livré")  # fmt: skip


@layout("Klant")
def dutch_invoices(o):
    _, net, _, tax, _ = figures(o, 0.21)
    yield {
        "Factuurnummer": f"2025-{o.number}", "Factuurdatum": f"{o.day:%d-%m-%Y}", "Klant": o.firm,
        "Betaalmethode": ("iDEAL", "Rembours", "Creditcard")[o.number % 3],
        "Grondslag": euros(net), "BTW": euros(tax), "Totaal": euros(net + tax),
    }, net  # fmt: skip


@layout("E-mail")
def brazilian_shop(o):
    off, net, shipping, _, _ = figures(o, 0)
    status = {"cancelled": "Recusado", "refunded": "Estornado"}.get(o.fate, "Confirmado")
    for it in o.items:
        yield {
            "Número do Pedido": o.number, "E-mail": o.email, "Data": f"{o.day:%d/%m/%Y}",
            "Status do Pagamento": status, "Subtotal": euros(o.goods), "Desconto": euros(off),
            "Valor do Frete": euros(shipping), "Total": euros(net + shipping),
            "Meio de pagamento": ("Pix", "Boleto", "Cartão de crédito")[o.number % 3],
            "Quantidade de parcelas": (1, 3, 1, 6)[o.number % 4], "Nome do Produto": it.sku,
            "Valor do Produto": euros(it.p), "Quantidade Comprada": it.q,
        }, net / len(o.items) * (status == "Confirmado")  # fmt: skip


@layout("Customer")
def odoo(o):
    _, net, _, tax, _ = figures(o, 0.15)
    status = {"cancelled": "Cancelled", "partly": "Quotation"}.get(o.fate, "Sales Order")
    yield {
        "Order Reference": f"S0{o.number}", "Order Date": o.day, "Customer": o.firm,
        "Untaxed Amount": net, "Taxes": tax, "Total": cents(net + tax), "Status": status,
        "Invoice Status": ("Fully Invoiced", "To Invoice", "Nothing to Invoice")[o.number % 3],
    }, net * (status == "Sales Order")  # fmt: skip


@layout("Email")
def tickets(o):
    it = o.items[0]
    fee = cents(it.value * 0.037 + 1.79 * it.q)
    status = {"refunded": "Refunded"}.get(o.fate, "Completed")
    yield {
        "Order #": 9_000_000 + o.number, "Order Date": o.day, "Email": o.email, "Quantity": it.q,
        "Ticket Type": ("General", "Return entry", "Early bird")[o.number % 3],
        "Ticket Price": it.p, "Service Fees": fee, "Total Paid": cents(it.value + fee),
        "Order Status": status,
    }, it.value * (status == "Completed")  # fmt: skip


@layout("Guest ID")
def hotel(o):
    nights, rate = o.items[0].q, cents(60 + o.items[0].p)
    tax, status = cents(nights * rate * 0.1), {"cancelled": "Cancelled"}.get(o.fate, "Checked out")
    yield {
        "Booking ID": f"B{o.number}", "Guest ID": f"G{o.who:03}", "Arrival": f"{o.day:%Y-%m-%d}",
        "Adults": 1 + o.number % 3, "Nights": nights, "Room rate": rate, "City tax": tax,
        "Total": cents(nights * rate + tax), "Status": status,
        "Rate plan": ("Free cancellation", "Non-refundable", "No refund")[o.number % 3],
    }, nights * rate * (status == "Checked out")  # fmt: skip


@layout("Passenger ID")
def train_tickets(o):
    yield {
        "Booking ref": f"R{o.number}", "Passenger ID": f"P{o.who:03}", "Date": f"{o.day:%Y-%m-%d}",
        "Ticket type": ("Single", "Return", "Season")[o.number % 3], "Amount": o.goods,
        "Payment": ("Credit", "Debit", "Cash")[o.number % 5 % 3],
    }, o.goods  # fmt: skip


@layout("Customer ID")
def till(o):
    for it in o.items:
        cost = cents(it.value)
        yield {
            "Invoice ID": f"750-{o.number}", "Customer ID": f"M{o.who:03}", "Date": o.day.date(),
            "Paid by": ("Credit", "Debit", "Cash")[o.number % 3], "Product": it.sku,
            "Pack size": (1, 6, 12)[int(it.p) % 3], "Units in stock": 3 + o.number % 40,
            "Qty": it.q, "Unit price": it.p, "Tax 5%": cost * 0.05, "Total": cost * 1.05,
            "Rating": 1 + o.number % 5,
        }, cost  # fmt: skip


@layout("Customer")
def instalment_sales(o):
    it = o.items[0]
    yield {
        "Order": f"A{o.number}", "Customer": o.firm, "Date": o.day.date(), "Product": it.sku,
        "Price": it.p, "Payment installments": (1, 3, 6, 12)[o.number % 4],
        "Items in stock": 2 + o.number % 9,
    }, it.p  # fmt: skip


@layout("Kundennummer")
def german_items(o):
    for it in o.items:
        yield {
            "Auftragsnummer": f"AU-{o.number}", "Auftragsdatum": f"{o.day:%d.%m.%Y um %H:%M Uhr}",
            "Kundennummer": 2000 + o.who, "Artikelnummer": it.sku, "Menge": euros(it.q),
            "Netto-VK": euros(it.p), "Brutto-VK": euros(it.p * 1.19), "MwSt. (%)": "19,00",
            "Rabatt (%)": euros(o.off),
        }, it.value * (1 - o.off / 100)  # fmt: skip


@layout("Klient")
def polish_items(o):
    for it in o.items:
        yield {
            "Nr zamówienia": o.number, "Data": f"{o.day:%d.%m.%Y}", "Klient": o.firm,
            "Ilość": it.q, "Cena brutto": euros(it.p), "Stawka VAT": 23,
        }, it.value / 1.23  # fmt: skip


@layout("Contact email")
def total_and_net_of_refunds(o):
    _, net, shipping, tax, total = figures(o, 0.07)
    back = {"refunded": total, "partly": cents(net / 4)}.get(o.fate, 0.0)
    for it in o.items:
        yield {
            "Order number": o.number, "Date created": f"{o.day:%b %d, %Y}",
            "Contact email": o.email, "SKU": it.sku, "Qty": it.q, "Price": it.p,
            "Shipping rate": shipping, "Total tax": tax, "Total": total, "Refunded amount": back,
            "Net amount": total - back,
        }, max(net - back, 0) / len(o.items)  # fmt: skip


@layout("Cliente")
def withheld_tax(o):
    tax, withheld = cents(o.goods * 0.22), cents(o.goods * 0.2 * (o.who % 3 == 0))
    yield {
        "Data": o.day.date(), "Numero": o.number, "Cliente": o.firm, "Imponibile": o.goods,
        "IVA": tax, "Rit. acconto": withheld, "Lordo": o.goods + tax - withheld,
    }, o.goods  # fmt: skip


@layout("Comprador")
def marketplace_payouts(o):
    it = o.items[0]
    fee = cents(it.value * 0.14)
    yield {
        "N.º de venda": o.number,
        "Data da venda": f"{o.day.day} de março de 2025 {o.day:%H:%M} hs.",
        "Unidades": it.q, "Receita por produtos (BRL)": it.value,
        "Tarifa de venda e impostos (BRL)": -fee, "Total (BRL)": it.value - fee,
        "Preço unitário (BRL)": it.p, "Comprador": o.firm,
    }, it.value  # fmt: skip


@layout("email")
def tax_on_the_fee(o):
    fee = cents(o.goods * 0.02)
    yield {
        "id": f"pay_{o.number}x", "amount": o.goods, "email": o.email, "fee": fee * 1.18,
        "tax": fee * 0.18, "created_at": o.day,
    }, o.goods  # fmt: skip


@layout("Konto")
def german_postings(o):
    for side in "SH"[: 1 + (o.fate == "refunded")]:
        yield {
            "Umsatz": euros(o.goods), "Soll/Haben-Kennzeichen": side, "Konto": f"D{o.who:04}",
            "Periode": f"{o.day:%b %Y}",
            "Belegdatum": f"{o.day + timedelta(3 * (side == 'H')):%d.%m.%Y}",
        }, o.goods * (1 if side == "S" else -1)  # fmt: skip


@layout("Code client")
def french_invoices_with_deposits(o):
    off, net, shipping, _, _ = figures(o, 0)
    whole, deposit = cents((net + shipping) * 1.2), cents(net * 0.3 * (o.number % 6 == 0))
    yield {
        "N° pièce": f"FA{o.number}", "Code client": f"CL{o.who:03}", "Total brut HT": o.goods,
        "Montant remise": off, "Frais de port HT": shipping, "Total HT": net + shipping,
        "Total TVA": whole - net - shipping, "Total TTC": whole, "Acompte": deposit,
        "Net à payer": whole - deposit,
    }, net  # fmt: skip


@layout("Customer Name")
def unpaid_orders(o):
    tax, is_open = cents(o.goods * 0.08), o.fate == "partly"
    yield {
        "Order ID": f"E{o.number}F", "Customer Name": o.firm, "Tax Amount": tax,
        "Order Total": o.goods + tax, "Payments Total": (o.goods + tax) * (not is_open),
        "Order Payment State": "Open" if is_open else "Paid",
    }, o.goods  # fmt: skip


@layout("Buyer Email")
def refunds_in_part_or_whole(o):
    back = cents(o.goods / 4 * (o.fate == "partly"))
    yield {
        "Purchase Date": o.day.date(), "Buyer Email": o.email, "Subtotal ($)": o.goods,
        "Refunded?": int(o.fate in ("refunded", "partly")), "Partial Refund ($)": back,
        "Fully Refunded?": int(o.fate == "refunded"),
    }, (o.goods - back) * (o.fate != "refunded")  # fmt: skip


@layout("Customer Email")
def sales_and_credits(o):
    for kind in ("sale", "credit")[: 1 + (o.fate == "refunded")]:
        yield {
            "Transaction Type": kind, "Created": o.day + timedelta(3 * (kind == "credit")),
            "Amount": o.goods, "Currency": "USD", "Customer Email": o.email,
        }, o.goods * (1 if kind == "sale" else -1)  # fmt: skip
    if o.number % 9 == 0:
        yield {"Amount": 0.0, "Currency": "XXX", "Created": o.day, "Customer Email": o.email}, 0


@layout("Client")
def jobs_by_hand(o):
    job = ("Blocked drain", "New tap", "Leak", "Shower installed")[o.number % 4]
    yield {"Date": o.day.date(), "Client": o.firm, "Job": job, "Total": o.goods}, o.goods
