from datetime import date, timedelta

import pytest

from local_sheets import by_hand
from som_sheets.tables import limits
from tests.som_sheets.tables.tables import (
    HEADER,
    as_rows,
    beside_a_measure,
    customers,
    from_columns,
    left_out,
    measures,
    names,
    roles,
)

DATA = customers()


@pytest.fixture
def tab(read):
    return read.tab([["Shops"], HEADER, *DATA])


@pytest.mark.parametrize("chosen", [None, "", "A1", "C7", "Z900", "A:D", "A1:Z1000", "$A$2:$D$14"])
def test_a_cell_or_a_generous_selection_means_the_table(read, tab, chosen):
    assert as_rows(read(tab, range=chosen)) == DATA


@pytest.mark.parametrize("chosen", ["B6:C10", "c10:b6", "'Table 1'!B6:C10"])
def test_a_smaller_selection_gets_the_header_above_it(read, tab, chosen):
    table = read(tab, range=chosen)
    assert (table.header_row, names(table)) == (2, ["spend", "visits"])
    assert as_rows(table) == [row[1:3] for row in DATA[3:8]]
    assert table.source_rows.tolist() == [6, 7, 8, 9, 10]


def test_a_selection_far_down_skips_the_rows_between(read):
    days = [date(2000, 1, 1) + timedelta(at) for at in range(6000)]
    table = read(from_columns(size=measures(6000), day=days), range="5001:5010")
    assert (names(table), table.rows_read) == (["size", "day"], 10)
    assert as_rows(table)[0] == [measures(6000)[4999], 36526 + 4999]


@pytest.mark.parametrize("chosen", ["A", "1", "A1:", "A0:B3", "spend", "A2000:B3000"])
def test_a_bad_range_is_refused(read, tab, chosen):
    assert read.refusal(tab, range=chosen).code == "bad_range"


@pytest.mark.parametrize("title", ["Q1 '25", "a!b", "顧客", "A1"])
def test_an_awkward_title_is_read(read, tab, title):
    by_hand.rename(read.book, tab, title)
    assert as_rows(read(tab)) == DATA


def test_our_own_tabs_are_refused(read, service):
    result = service.tab(service.run("initialize"))
    assert read.refusal(result).code == "result_as_input"


def test_columns_are_named_by_header_or_letter(read, tab):
    table = read(tab, ignore=[" VISITS "], overlay=["d"], label=["Column A"])
    assert list(roles(table).values()) == ["label", "number", "ignore", "overlay"]


def test_a_header_wins_over_a_letter(read):
    table = read(from_columns(b=measures(9), a=measures(9, seed=1)), ignore=["A"])
    assert roles(table) == {"b": "number", "a": "ignore"}


def test_an_unknown_column_is_refused_with_a_hint(read, tab):
    assert "Did you mean column C?" in read.refusal(tab, ignore=["vists"]).message


def test_two_roles_for_one_column_are_refused(read, tab):
    assert read.refusal(tab, ignore=["spend"], label=["B"]).code == "two_roles"


def test_settings_carry_a_transform_and_a_weight(read, tab):
    settings = [{"column": "spend", "transform": "log", "weight": 2}, {"column": "C", "weight": 0}]
    _, spend, visits, _ = read(tab, column_settings=settings).columns
    assert (spend.transform, spend.weight, spend.trained, visits.trained) == ("log", 2, True, False)


def test_rows_are_left_out_by_number_span_or_name(read, tab):
    table = read(tab, skip_rows=[3, "5:6", "shop la"])
    assert left_out(table) == {"skipped as asked": [3, 5, 6, 14]}


@pytest.mark.parametrize("row", [2, 99, "Nobody"])
def test_a_row_that_is_not_there_cannot_be_skipped(read, tab, row):
    assert read.refusal(tab, skip_rows=[row]).code == "no_such_row"


@pytest.mark.parametrize("count", [0, 1, 2])
def test_too_few_rows_are_refused_with_the_minimum(read, count):
    assert "at least 3" in read.refusal([HEADER, *DATA[:count]]).message


def test_an_empty_tab_is_refused(read):
    assert read.refusal([]).code == "no_table"


def test_one_column_is_enough(read):
    assert roles(read(from_columns(size=measures(5)))) == {"size": "number"}


def test_equal_rows_are_refused(read):
    refusal = read.refusal([HEADER, *[DATA[0]] * 20])
    assert (refusal.code, "the same in every row" in refusal.message) == ("no_columns", True)


def test_the_limits_are_above_what_people_bring():
    assert limits.MAX_ROWS >= 500_000
    assert limits.MAX_CELLS >= 5_000_000


@pytest.mark.parametrize("limit", ["MAX_ROWS", "MAX_CELLS"])
def test_a_far_larger_tab_is_refused_from_a_few_of_its_rows(read, sheets, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1000)
    refusal = read.refusal(beside_a_measure("size", measures(3000)))
    assert (refusal.code, refusal.status, read.requests) == ("too_large", 413, 2)
    assert not any("!A1:" in asked for asked in sheets.log[-1].query["ranges"])


def test_the_limit_counts_the_table_and_not_the_empty_grid(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 1000)
    assert read(beside_a_measure("size", measures(500, seed=1))).rows_read == 500
    assert read.refusal(beside_a_measure("size", measures(501, seed=1))).code == "too_large"
