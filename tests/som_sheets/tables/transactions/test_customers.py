import numpy as np
import pandas as pd
import pytest

from som_sheets.errors import RefusalError
from tests.som_sheets.tables.tables import column, roles, said
from tests.som_sheets.tables.transactions.exports import by_customer, read_frame, sales

LINES = sales(3, customers=60)
WHO = LINES.customer.str[1:].astype(int)
GIVEN = WHO.map(lambda at: f"Giv{chr(97 + at % 10)}n")
OWN = {
    "First name": GIVEN,
    "Company": WHO.map(lambda at: f"The {chr(65 + at % 26)}{chr(97 + at // 26)} Tea Trading Co"),
    "Email": GIVEN.str.lower() + WHO.astype(str) + "@example.com",
    "Phone": WHO * 7919 + 3_331_000_000,
    "Mobile": WHO.map(lambda at: f"+39 333 100 {at:04}"),
    "Address line 1": WHO.map(lambda at: f"{at + 1} Mill Road"),
}


@pytest.mark.parametrize("headers", [list(OWN), ["Etu", "Yritys", "Posti", "Puh", "Gsm", "Katu"]])
def test_what_names_a_customer_is_a_label_under_any_header(headers):
    country = WHO.map(lambda at: ("France", "Spain", "Japan")[at % 3])
    lines = LINES.assign(**dict(zip(headers, OWN.values(), strict=True)), Maa=country)
    table = read_frame(lines, group_by="customer")
    for each in (table, read_frame(lines, table.recipe)):
        assert [roles(each)[name] for name in [*headers, "Maa"]] == ["label"] * 6 + ["category"]
    assert list(column(table, headers[0]).cells) == GIVEN[~WHO.duplicated()].tolist()


def test_an_address_that_changes_stays_a_label():
    lines = LINES.assign(Address=(LINES.order % 50).astype(str) + " Mill Road")
    assert roles(read_frame(lines, group_by="customer"))["Address"] == "label"


def test_ids_that_merge_are_reported():
    lines = LINES.assign(
        customer=LINES.customer.mask(LINES.order == 1001, LINES.customer.str.lower())
    )
    table = read_frame(lines, group_by="customer")
    assert len(table.source_rows) == WHO.nunique()
    assert said(table.decisions, "count as one", LINES.customer[0].lower())


def test_where_case_tells_ids_apart_it_does_so_in_placing_too():
    ids = WHO.map(lambda at: f"00{at // 2}x{'Aa'[at % 2]}bQ")
    recipe = read_frame(LINES.assign(customer=ids), group_by="customer").recipe
    new = LINES[:2].assign(customer=["abc", "ABC"])
    assert list(by_customer(read_frame(new, recipe))) == ["abc", "ABC"]


def test_every_source_column_and_every_feature_is_listed_when_ignored():
    table = read_frame(LINES, group_by="customer", ignore=["product", "Baskets"])
    assert {each.name: each.role for each in table.line_columns}["product"] == "ignore"
    assert [each.name for each in table.line_columns] == list(LINES)
    assert roles(table)["Baskets"] == "ignore"


def test_a_suggestion_is_sure_only_with_a_named_customer_and_money():
    assert read_frame(LINES).suggestion.is_sure
    assert not read_frame(LINES.rename(columns={"customer": "x"})).suggestion.is_sure
    assert not read_frame(LINES.drop(columns="price")).suggestion.is_sure


@pytest.mark.parametrize(
    "nobody", ["Cliente occasionale", "CLIENTE AL BANCO", "Anonymous buyer", "Client de passage"]
)
def test_a_stand_in_beside_a_word_for_customer_is_no_customer(nobody):
    names = ["Alfa", "Beta", "Banco Verde", nobody, nobody]
    frame = pd.DataFrame({"Cliente": names, "Q.tà": [1, 2, 3, 4, 5], "Prezzo unitario": 2.5})
    expected = {"Alfa": 2.5, "Beta": 5, "Banco Verde": 7.5}
    assert by_customer(read_frame(frame, group_by="Cliente")) == expected


def test_a_figure_of_the_basket_is_averaged_over_baskets_and_shipping_is_not_trained_on():
    rows = [
        [
            f"K{who}",
            f"A{who}{basket}",
            10.5 + line + who,
            (who + 4.0 * basket) if not line else None,
        ]
        for who in range(1, 7)
        for basket, size in enumerate((3, 2))
        for line in range(size)
    ]
    frame = pd.DataFrame(rows, columns=["Customer", "Order", "Amount", "Order shipping"])
    columns = {it.name: it for it in read_frame(frame, group_by="Customer").columns}
    assert columns["Order shipping"].values.tolist() == [who + 2 for who in range(1, 7)]
    assert not columns["Order shipping"].trained


def test_ids_past_their_limit_are_refused(monkeypatch):
    monkeypatch.setattr("som_sheets.tables.limits.MAX_ID_CHARACTERS", 11)
    frame = pd.DataFrame({"Customer": ["K001", "K002", "K003", "K001"], "Amount": [1.5, 2, 3, 4]})
    with pytest.raises(RefusalError, match="column A have 12 characters"):
        read_frame(frame, group_by="Customer")


@pytest.mark.parametrize("seed", range(4))
def test_of_values_that_are_equally_common_the_latest_wins_and_then_the_dearest(seed):
    lines = sales(seed, customers=70).sample(frac=1, random_state=seed).reset_index(drop=True)
    lines["Kind"] = lines["product"].map(lambda it: "Kind " + "ABCDEFGH"[int(it[2:]) % 8])
    ranked = lines.assign(
        times=lines.groupby(["customer", "Kind"]).order.transform("size"),
        value=lines.quantity * lines.price,
    ).sort_values(["times", "date", "value", "Kind"], ascending=[False, False, False, True])
    table = read_frame(lines, group_by="customer")
    kinds = next(it for it in table.columns if it.name == "Kind")
    found = dict(zip(table.columns[0].cells, np.take(kinds.levels, kinds.codes), strict=True))
    assert found == ranked.groupby("customer").Kind.first().to_dict()
