"""Words in cells and headers. They back up what the values show, in the commoner languages."""

import re
import unicodedata
from functools import lru_cache

_TYPOGRAPHY = str.maketrans("\u2010\u2012–—−\u2018’“”", "-----''\"\"")


def fold(text: str) -> str:
    """The form in which texts are compared.

    Case, width, spacing, the style of dashes and quotes, and a last full stop are set aside.
    """
    text = text if text.isascii() else unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY)
    text = " ".join(text.casefold().split()).replace(" -", "-").replace("- ", "-")
    return text.rstrip("., ") or text


def plain(text: str) -> str:
    """Folded, and without the accents of Latin letters."""
    parts = unicodedata.normalize("NFD", fold(text))
    return unicodedata.normalize("NFC", re.sub(r"(?<=[a-z])[\u0300-\u036f]+", "", parts))


@lru_cache(maxsize=4096)
def tokens(header: str) -> tuple[str, ...]:
    """The words of "CustomerID", "customer_id" or "Customer Id (new)": customer, id."""
    bare = re.sub(r"\(.*?\)|\[.*?\]", " ", header[:200]).strip() or header[:200]
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", bare)
    return tuple(re.findall(r"[^\W\d_]+|[#%]", plain(spaced).replace("n°", "no ")))


class Words:
    """A leading * lets a word end a compound, and a trailing * lets it begin one."""

    def __init__(self, words: str) -> None:
        self.words = words.split()
        self._pattern = "|".join(word.replace("*", ".*") for word in self.words)

    def has(self, token: str) -> bool:
        return re.fullmatch(self._pattern, token) is not None

    def within(self, header: str) -> bool:
        return any(map(self.has, tokens(header)))

    def ends(self, header: str) -> bool:
        return any(map(self.has, tokens(header)[-1:]))

    def begins(self, header: str) -> bool:
        return any(map(self.has, tokens(header)[:1]))

    def whole(self, header: str) -> bool:
        return len(tokens(header)) == 1 and self.ends(header)


KEY = Words(
    "id no nr num number # code key ref reference uid uuid guid sku ean upc isbn ssn *nummer *nr "
    "*numero codigo codice kod identifier identifiant customerid custid clientid userid orderid "
    "productid rowid номер код *番号 *コード *id番号 *编号 *号码 *번호 *코드"
)
NUMBER = Words("no nr num number #")
ROW_NUMBER = Words("index idx unnamed row")
KEY_FIRST = Words("id code cod codigo codice kod identifiant код номер")
CONTACT = Words(
    "zip zipcode postcode postal postalcode plz postleitzahl cep pincode phone telephone "
    "tel telefon* fax mobile cellphone телефон индекс 郵便* 電話* 电话* 邮编"
)
CUSTOMER = Words(
    "customer* cust custid client clientid cliente member user userid account buyer shopper guest "
    "patient donor subscriber kunde kunden* klant* klient kund клиент* покупател* *顧客* *会員* "
    "*客户* *고객*"
)
EMAIL = Words("email mail courriel correo")
NOBODY = Words(
    "guest guestcustomer guestcheckout guestuser walkin walkincustomer anonymous anon unknown none "
    "nocustomer nonmember cash cashsale cashcustomer notset undefined gast anonym unbekannt "
    "laufkunde laufkundschaft barverkauf invite anonyme inconnu invitado anonimo desconocido "
    "ospite гость ゲスト 非会員 游客 散客 비회원"
)
STATUS = Words("*status state type *typ statut etat estado stato tipo статус *状態 *状态 *区分")
UNDONE = Words(
    "refund refunded return returned cancelled canceled cancellation void voided failed declined "
    "chargeback creditnote storno storniert retoure erstattet annule annulee rembourse "
    "remboursee cancelado cancelada anulado anulada devolucion reembolso annullato возврат "
    "отменен отменён 返品 取消 キャンセル 退款 view pageview click cart addtocart removefromcart"
)
BASKET = Words(
    "inv invoice invoiceno order orderid basket receipt transaction txn ticket bill cart booking "
    "rechnung rechnungsn* bestellung bestelln* auftrag auftragsn* beleg* bon facture commande "
    "factura pedido fattura ordine factuur* заказ* чек *注文番号 *伝票* *請求* *订单号 *주문번호"
)
PRODUCT = Words(
    "product* item stock* sku article artikel* produit producto produto prodotto товар* *商品*"
)
QUANTITY = Words(
    "quantity qty units pieces pcs items menge anzahl stuck* quantite qte cantidad unidades "
    "quantidade quantita aantal antal ilosc adet количество *数量 *個数 *수량"
)
PRICE = Words(
    "price unitprice *preis prix precio preco prezzo *prijs pris cena fiyat цена *単価 *単价 "
    "*单价 *価格 *价格 *단가"
)
AMOUNT = Words(
    "amount amt total subtotal linetotal sales revenue spend spent value paid turnover *betrag "
    "umsatz summe gesamt* *wert montant importe monto valor importo totale bedrag totaal omzet "
    "belopp kwota tutar сумма стоимость *金額* *売上* *金额* *금액*"
)
SIDE_AMOUNT = Words(
    "discount tax vat shipping freight profit margin fee tip unit rabatt *steuer mwst remise tva "
    "descuento iva refund* return* due outstanding lifetime cumulative running erstatt* "
    "rembours* reembols* %"
)
COST = Words("cost costs cogs *kosten cout costo coste custo")
MEASURE = Words(
    "age count counts rating rate score scores stars points income salary cost balance weight "
    "height length size years days months hours minutes visits orders purchases children kids "
    "rooms bedrooms population gdp volume assets budget tenure satisfaction frequency calls "
    "per mean average avg % alter anzahl* einkommen edad ingresos revenu nombre возраст доход "
    "*年齢 *数 *率 *額"
)
CLASS = Words(
    "class type category group cluster segment region channel status gender sex species variety "
    "label target kind zone department dept store branch country state race ethnicity colour "
    "color klasse typ *kategorie gruppe geschlecht classe categorie groupe sexe clase tipo "
    "categoria grupo sexo тип класс группа пол *区分 *種別 *分類 *性別 *类别"
)
NAME = Words("name surname *name nom nombre nome naam navn имя название *名 *名前 *名称 이름")
REMARK = Words(
    "note notes comment comments remark remarks footnote footnotes description feedback memo "
    "bemerkung* kommentar* fussnote* beschreibung commentaire* comentario* descripcion "
    "observac* opmerking* комментари* примечани* *備考 *备注"
)
DATE = Words("date *datum fecha дата timestamp datetime *日付 *日期 *日時 *날짜")
EVENT = Words(
    "joined created updated modified registered signup hired renewal expiry expires since "
    "birthday birthdate dob born at on day when time ts"
)
OTHER_DATE = Words(
    "birth* dob born ship* deliver* due signup joined registered registration expiry geburt* "
    "liefer* nacimiento naissance"
)
TOTAL = Words(
    "total totals subtotal sum totale totaal totalt totaux insgesamt gesamt summe gesamtsumme "
    "zwischensumme gesamtergebnis zusammen suma somme soma razem celkem toplam итого всего "
    "*合計 *総計 *小計 *総数 計 *合计 *总计 *小计 *합계 *총계 *소계"
)
AVERAGE = Words(
    "average avg mean median overall national nationwide durchschnitt mittelwert moyenne ensemble "
    "promedio gemiddelde среднее *平均 全国 전국 평균"
)
EXTREME = Words("min max minimum maximum count")


def names_a_measure(header: str) -> bool:
    counts = re.match(r"(number|no|nr|num|n|#|numero) (of|de|di) ", " ".join(tokens(header)))
    return bool(counts) or any(words.within(header) for words in (MEASURE, AMOUNT, PRICE, QUANTITY))


def names_a_key(header: str) -> bool:
    is_plural = "".join(tokens(header)).endswith("s")  # "Customers" counts them.
    is_numbered = NUMBER.begins(header) or KEY.begins(header)
    if is_numbered and (CUSTOMER.ends(header) or BASKET.ends(header)) and not is_plural:
        return "of" not in tokens(header)  # as in "N° de client"
    if NUMBER.ends(header) and not any(words.within(header) for words in (CUSTOMER, BASKET)):
        return not names_a_measure(header)  # "Total number" counts something.
    if KEY.ends(header) or KEY_FIRST.begins(header):
        return True
    is_party = CUSTOMER.whole(header) or BASKET.whole(header) or PRODUCT.whole(header)
    is_contact = CONTACT.ends(header)
    return (is_contact or (is_party and not is_plural)) and not names_a_measure(header)
