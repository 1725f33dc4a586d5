import random
from datetime import date, timedelta

import numpy as np
import pytest
from sklearn import datasets

from tests.som_sheets.tables.tables import (
    beside_a_measure,
    entries,
    from_columns,
    measures,
    roles,
)

COUNT = 90


def drawn(choices, seed=0):
    return random.Random(seed).choices(choices, k=COUNT)


def own(low, high):
    return random.Random(0).sample(range(low, high), COUNT)


CASES = {
    "a row counter": ("v", list(range(1, COUNT + 1)), "label"),
    "a shuffled counter": ("v", own(1, COUNT + 1), "label"),
    "phone numbers": ("v", own(2_002_000_000, 9_899_999_999), "label"),
    "postcodes": ("Postcode", own(10_000, 99_999), "label"),
    "postcodes with zeros": ("v", [f"{code:05}" for code in own(1000, 99_999)], "label"),
    "ids in German": ("Kundennummer", own(100, 9000), "label"),
    "ids in Japanese": ("顧客番号", own(100, 9000), "label"),
    "ids that repeat": ("customer_id", drawn(range(500, 530)), "label"),
    "ids with a few letters": (
        "v",
        [*own(10**5, 10**6)[3:], "C1234", "C2233", "C7777"],
        "label",
    ),
    "names": ("v", [f"Name {number}" for number in own(1, 500)], "label"),
    "distinct spend": ("v", own(10_000, 99_999), "number"),
    "sorted spend": ("v", sorted(own(10, 9000)), "number"),
    "large revenue": ("Revenue", own(1_000_000, 9_999_999), "number"),
    "a count of customers": ("Number of customers", own(1, 500), "number"),
    "votes against": ("No", own(1, 500), "number"),
    "children": ("v", drawn([0, 0, 1, 1, 2, 3]), "number"),
    "a rating": ("v", drawn([1, 2, 3, 4, 5]), "number"),
    "a short rating": ("Rating", drawn([1, 2, 3]), "number"),
    "birth years": ("v", drawn(range(1950, 2000)), "number"),
    "a few years": ("v", drawn([2022, 2023, 2024]), "overlay"),
    "three codes": ("v", drawn([1, 2, 3]), "category"),
    "named codes": ("Store type", drawn([10, 20, 30, 40]), "category"),
    "a flag": ("v", drawn([0, 1]), "category"),
    "checkboxes": ("v", drawn([True, False]), "category"),
    "age bands": ("v", drawn([f"{age}-{age + 4}" for age in range(20, 70, 5)]), "category"),
    "places": ("v", drawn(["Lyon, France", "Nice, France", "Monaco", "Bern, CH"]), "category"),
    "sentences": (
        "v",
        [f"It came {n} days late and was wet" for n in own(1, 500)],
        "ignore",
    ),
    "a constant": ("v", [7] * COUNT, "ignore"),
    "a constant with noise": ("v", drawn([0.3, 0.1 + 0.2]), "ignore"),
    "a constant word": ("v", drawn(["kilo", "KILO "]), "ignore"),
    "nothing": ("v", drawn(["", "NA"]), "ignore"),
}


@pytest.mark.parametrize("case", CASES)
def test_the_role_comes_from_the_values_and_then_the_header(read, case):
    name, cells, role = CASES[case]
    rows = from_columns(**{"x": measures(COUNT), "y": measures(COUNT, 1), name: cells})
    found = read(rows).columns[2]
    assert (found.role, found.trained) == (role, role in ("number", "category"))
    assert found.reason.endswith(".")


@pytest.mark.parametrize(
    ("cells", "role"),
    [
        ([at + 500 * (at // 30) + 561 for at in range(COUNT)], "label"),
        ([at * 2 // 3 + 1 for at in range(COUNT)], "label"),
        (own(70_000, 71_000), "label"),
        (sorted(own(10, 9000)), "number"),
        (drawn(range(18, 70)), "number"),
    ],
)
def test_a_column_needs_no_header_to_be_an_id(read, cells, role):
    assert roles(read(from_columns(v=cells, x=measures(COUNT))))["v"] == role


def test_a_large_offset_makes_no_id_and_no_constant(read):
    assert roles(read(from_columns(x=[1e9 + value for value in measures(30)]))) == {"x": "number"}


def test_flags_are_numbers_in_a_table_of_flags(read):
    rows = from_columns(a=drawn([0, 1]), b=drawn([True, False], 1), c=drawn(["x", ""], 2))
    table = read(rows)
    assert set(roles(table).values()) == {"number"}
    assert entries(table.columns[2]) == [float(row[2] == "x") for row in rows[1:]]


def test_a_scale_that_several_columns_share_is_a_number(read):
    rows = from_columns(**{name: drawn([1, 2, 3], seed) for seed, name in enumerate("abc")})
    assert set(roles(read(rows)).values()) == {"number"}


@pytest.mark.parametrize("separator", [";", ", ", "|"])
def test_tick_box_answers_have_several_levels_in_a_cell(read, separator):
    answers = [["Tea"], ["Cake", "Tea"], ["Soup (hot, cold)"], ["Cake", "Soup (hot, cold)"], []]
    found = read(beside_a_measure("v", [separator.join(each) for each in answers * 3])).columns[1]
    assert (found.role, entries(found), found.blanks) == ("category", answers * 3, 3)


def test_parts_of_a_date_beside_it_are_left_out(read):
    days = [date(2023, 1, 1) + timedelta(day) for day in own(0, 700)]
    parts = {"jahr": "%Y", "monat": "%B", "tag": "%A"}
    columns = {name: [day.strftime(form) for day in days] for name, form in parts.items()}
    table = read(from_columns(wann=days, **columns, wert=measures(COUNT)))
    assert list(roles(table).values()) == ["date", "ignore", "ignore", "ignore", "number"]


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer", "digits"])
def test_public_tables_without_headers_have_measures_and_a_class(read, name):
    data, classes = getattr(datasets, f"load_{name}")(return_X_y=True)
    if name != "digits":
        classes = classes + (name == "wine")
    rows = np.random.default_rng(0).permutation(np.column_stack([data, classes]))[:600]
    table = read(rows.tolist())
    assert (table.header_row, len(table.source_rows)) == (None, len(rows))
    *features, last = table.columns
    assert last.role == "category"
    assert {each.role for each in features if len(set(entries(each))) > 2} == {"number"}


@pytest.mark.parametrize(
    ("cells", "role", "holds"),
    [
        (list(range(1, COUNT + 1)), "number", "number"),
        (drawn([1, 2, 3, 4, 5]), "category", "category"),
        (drawn([1, 2, 3, 4, 5]), "overlay", "category"),
        (measures(COUNT, 1), "overlay", "number"),
        (measures(COUNT, 1), "label", "text"),
        (own(40_000, 45_000), "date", "date"),
    ],
)
def test_the_user_overrules_a_role(read, cells, role, holds):
    settings = [{"column": "v", "role": role}]
    found = read(beside_a_measure("v", cells), column_settings=settings).columns[1]
    assert (found.role, found.holds) == (role, holds)
    assert entries(found) == (list(map(str, cells)) if holds == "category" else cells)


def test_words_cannot_be_made_a_number(read):
    settings = [{"column": "v", "role": "number"}]
    refusal = read.refusal(beside_a_measure("v", drawn(["secret", "b"])), column_settings=settings)
    assert "B2" in refusal.message
    assert "secret" not in refusal.message
