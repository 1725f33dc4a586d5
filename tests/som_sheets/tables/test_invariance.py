"""What must not change a role, and what must not be merged."""

import random
import string
from datetime import date, timedelta

import pytest

from tests.som_sheets.tables.tables import column, entries, of_columns, roles, said


def some_columns(rng, count):
    def drawn(choices):
        return rng.choices(choices, k=count)

    days = [date(2023, 1, 1) + timedelta(rng.randrange(800)) for _ in range(count)]
    kind = drawn([0, 1, 2, 3])
    columns = {
        "CustomerID": drawn(range(500, 500 + count // 3)),
        "OrderNo": rng.sample(range(10_000, 90_000), count),
        "Position": list(range(1, count + 1)),
        "Serial": [at + 500 * (at // 30) + 561 for at in range(count)],
        "Quality": sorted(drawn([1, 2, 3, 4, 5])),
        "Pack": sorted(drawn([1, 2, 3])),
        "StoreType": drawn([10, 20, 30]),
        "Variant": kind,
        "Width": [round((3, 9, 1, 6)[at] + rng.gauss(0, 0.5), 2) for at in kind],
        "TotalSpend": sorted(rng.sample(range(10, 90_000), count)),
        "Kids": drawn([0, 0, 1, 2, 3]),
        "Active": drawn([0, 1]),
        "Vintage": drawn([2021, 2022, 2023]),
        "SignupDate": days,
        "Weekday": [f"{day:%A}" for day in days],
        "LastName": [f"Family{chr(97 + at % 26)}" for at in range(count)],
        "Town": drawn([f"Town {a}{b}" for a in "abcdefghij" for b in "klmnopq"]),
        "Likes": [", ".join(rng.sample(["Tea", "Cake", "Soup"], rng.randint(1, 3))) for _ in days],
        "Remark": [f"It came {at} days late and was rather wet" for at in range(count)],
    }
    return {name: columns[name] for name in ["Width", *rng.sample(sorted(columns), 10)]}


@pytest.mark.parametrize("seed", range(40))
def test_row_order_column_order_and_header_case_change_no_role(seed):
    rng = random.Random(seed)
    columns = some_columns(rng, rng.choice([30, 90, 2500]))
    expected = roles(of_columns(columns))
    key = rng.choice(list(columns.values()))
    rows = list(range(len(key)))
    for order in (rng.sample(rows, len(rows)), sorted(rows, key=key.__getitem__)):
        recase = rng.choice([str.upper, str.lower, str.title])
        shuffled = rng.sample(sorted(columns), len(columns))
        found = roles(
            of_columns({recase(it): [columns[it][at] for at in order] for it in shuffled})
        )
        assert {name: found[recase(name)] for name in columns} == expected


def as_category(cells):
    settings = [{"column": "v", "role": "category"}]
    return of_columns(
        {"v": cells, "x": [at + 0.5 for at in range(len(cells))]}, column_settings=settings
    )


@pytest.mark.parametrize("seed", range(30))
def test_ids_in_an_alphabet_with_case_stay_apart(seed):
    rng = random.Random(seed)
    stem = "".join(rng.choices(string.ascii_letters + string.digits, k=rng.choice([0, 3, 11])))
    ids = {f"{stem}0{''.join(rng.choices('abcABC', k=rng.randint(2, 4)))}" for _ in range(60)}
    cells = rng.choices(sorted(ids), k=200)
    assert entries(column(as_category(cells), "v")) == cells


@pytest.mark.parametrize(
    "cells",
    [
        ["AA"] * 81 + ["Aa"] * 18 + ["aa"],
        ["AaBb", "AABb", "aabb", "AABB"] * 5,
        ["a1", "A1", "b1", "B1"] * 5,
        ["M", "F", "Mixed", "Family"] * 5,
        ["1.1", "1.10", "beta", "alpha"] * 5,
        ["7", "007", "07", "x"] * 5,
    ],
)
def test_different_levels_stay_apart(cells):
    assert entries(column(as_category(cells), "v")) == cells


@pytest.mark.parametrize("seed", range(30))
def test_one_word_spelt_twice_is_one_level_and_is_reported(seed):
    rng = random.Random(seed)
    meant = rng.choices(["New York", "Köln", "McAllen", "Paid in full", "Москва", "Plan 2"], k=90)
    respell = [str] * 6 + [str.upper, str.lower, "{} ".format, "{}.".format]
    cells = [rng.choice(respell)(text) for text in meant]
    table = as_category(cells)
    found = entries(column(table, "v"))
    assert len(set(zip(found, meant, strict=True))) == len(set(found)) == len(set(meant))
    for cell, level in zip(cells, found, strict=True):
        assert cell.strip() == level or said(table.decisions, f"“{cell.strip()}”", f"“{level}”")


def test_levels_that_differ_in_case_stay_apart_in_new_rows():
    recipe = as_category(["AA", "Aa", "aa", "Bb"] * 5).recipe
    cells = ["AA"] * 9 + ["aa", "Bb"]
    assert entries(column(of_columns({"v": cells}, recipe), "v")) == cells
