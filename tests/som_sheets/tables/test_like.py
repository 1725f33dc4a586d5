"""Reading another table as a saved one was read."""

from datetime import date

import pytest

from som_sheets.tables.recipe import TableRecipe
from tests.som_sheets.tables.tables import as_rows, from_columns, measures, names, roles

ROWS = from_columns(
    key=[f"{at:03}" for at in range(24)],
    size=[999] * 3 + measures(21),
    channel=[1, 2, 3] * 8,
    area=["NA", "EU", "APAC"] * 8,
    likes=["Tea;Cake", "Tea", "Cake", "Soup;Tea"] * 6,
    member=["", "x"] * 12,
    since=["02/01/2025", "13/01/2025", "05/03/2025"] * 8,
    cost=["1,250", "2,5", "7,75"] * 8,
)


@pytest.fixture
def table(read):
    return read(ROWS)


@pytest.fixture
def recipe(table):
    return TableRecipe.model_validate_json(table.recipe.model_dump_json())


def test_the_training_rows_read_the_same(read, table, recipe):
    again = read(ROWS, recipe)
    assert (as_rows(again), roles(again)) == (as_rows(table), roles(table))


def test_one_row_reads_as_it_did_among_the_others(read, table, recipe):
    one = read(ROWS[:2], recipe)
    assert as_rows(one) == [["000", None, "1", "NA", ["Cake", "Tea"], "FALSE", 45659, 1.25]]
    assert (as_rows(one), roles(one)) == (as_rows(table)[:1], roles(table))


def test_columns_match_by_name_and_new_ones_are_not_used(read, recipe):
    table = read([["New rows"], ["extra", " SIZE", "Channel"], [1.5, 40, 7], [2.5, 40, 7]], recipe)
    assert roles(table) == {"extra": "ignore", "SIZE": "number", "Channel": "category"}


def test_no_new_blank_codes_are_detected(read, recipe):
    assert read(from_columns(size=[-200] * 4 + measures(20)), recipe).columns[0].blanks == 0


def test_a_header_of_numbers_is_known_by_the_saved_names(read):
    rows = [["item", 7, 3], *([f"i{at}", *measures(2, at)] for at in range(9))]
    assert names(read(rows[:2], read(rows, header_row=1).recipe)) == ["item", "7", "3"]


def test_tables_without_headers_match_by_position(read):
    rows = [measures(3, seed) for seed in range(9)]
    table = read(rows)
    assert names(read([["", *rows[0]]], table.recipe)) == names(table)


@pytest.mark.parametrize("cell", ["large", date(2025, 1, 1)])
def test_a_column_that_no_longer_holds_numbers_is_refused(read, recipe, cell):
    assert read.refusal([["key", "size"], ["a", cell], ["b", cell]], recipe).code == "not_a_number"


def test_a_header_alone_is_refused(read, recipe):
    assert read.refusal(ROWS[:1], recipe).code == "too_few_rows"


def test_skipped_rows_stay_skipped_wherever_they_have_moved(read):
    table = read(ROWS, skip_rows=["005", "3:4"])
    moved = [row[::-1] for row in [ROWS[0], *ROWS[:0:-1]]]
    again = read(moved, table.recipe)
    assert sorted(again.source.labels(again.left_out[0].rows)) == ["001", "002", "005"]
    others = [ROWS[0], *([f"n{row[0]}", *row[1:]] for row in ROWS[1:])]
    assert not read(others, table.recipe).left_out


def test_of_two_equal_rows_only_the_skipped_one_stays_skipped(read):
    rows = [*ROWS, ROWS[3]]
    again = read(rows, read(rows, skip_rows=[4]).recipe)
    assert again.left_out[0].rows.tolist() == [4]
