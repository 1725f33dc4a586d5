"""What shops, banks, survey tools and loggers put in their exports."""

from datetime import date

import pytest

from tests.som_sheets.tables.tables import (
    beside_a_measure,
    column,
    customers,
    entries,
    from_columns,
    left_out,
    measures,
    names,
    roles,
    said,
)

PLAIN = [11.5, 23, 47.25, 8, 19, 31, 5.5, 62, 14, 27, 38, 44]


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("<0.05", 0.05),
        ("1000+", 1000),
        ("12.5 p", 12.5),
        ("12.5*", 12.5),
        ("$1.2M", 1_200_000),
        ("350k", 350_000),
        ("1.5 million", 1_500_000),
        ("$5m", 5_000_000),
        ("1.2万円", 12_000),
        ("80.50 DR", -80.5),
        ("1.280,50 H", 1280.5),
        (" $-   ", 0),
    ],
)
def test_a_marked_number_is_read_and_reported(read, text, number):
    table = read(beside_a_measure("v", [*PLAIN, text]))
    assert entries(column(table, "v")) == [*PLAIN, number]
    assert said(table.notices, "with a mark", "B14")


def test_a_house_number_is_not_billions(read):
    assert entries(column(read(beside_a_measure("v", [*PLAIN, "12B"])), "v"))[-1] is None


def test_a_first_row_of_marked_numbers_is_no_header(read):
    table = read(from_columns(a=["1.5 p", *PLAIN], b=["2.5 e", *PLAIN[::-1]]))
    assert (table.header_row, entries(column(table, "b"))[0]) == (1, 2.5)


@pytest.mark.parametrize("unit", ["歳", " Jahre"])
def test_a_unit_that_every_cell_shares_need_not_be_known(read, unit):
    table = read(beside_a_measure("v", [f"{age}{unit}" for age in range(20, 60, 3)]))
    assert entries(column(table, "v")) == list(range(20, 60, 3))


def test_the_named_ends_of_a_scale_are_numbers_also_in_one_new_row(read):
    table = read(beside_a_measure("rating", ["1 - Poor", 2, 3, 4, "5 - Great"] * 3))
    assert entries(column(table, "rating")) == [1, 2, 3, 4, 5] * 3
    new = read(beside_a_measure("rating", ["5 - Great"]), table.recipe)
    assert entries(column(new, "rating")) == [5]


@pytest.mark.parametrize(
    "cells", [["<=50K", ">50K"], ["5K", "10K"], [f"{code} - Team" for code in range(11, 21)]]
)
def test_bands_and_named_codes_stay_levels(read, cells):
    assert set(column(read(beside_a_measure("v", cells * 4)), "v").levels) == set(cells)


@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        (["Oak", "Oak", "Oak.", "Elm"], ["Elm", "Oak"]),
        (["1 – 3 km", "1 - 3 km", "1-3 km", "1-3 km", "far"], ["1-3 km", "far"]),
        (["Y", "Y", "Yes", "N", "no"], ["no", "Yes"]),
        (["A", "AB", "B", "O"], ["A", "AB", "B", "O"]),
        (["A", "A-", "A+"], ["A", "A+", "A-"]),
    ],
)
def test_spellings_of_one_word_are_one_level(read, cells, levels):
    assert column(read(beside_a_measure("v", cells * 4)), "v").levels == levels


def test_bare_serials_are_dates_under_a_telling_header_and_else_reported(read):
    serials = [45_001 + 17 * at for at in range(12)]
    table = read(from_columns(Joined=serials, v=serials, Salary=serials))
    assert list(roles(table).values()) == ["date", "number", "number"]
    assert said(table.notices, "The numbers of v could be dates")


def test_dates_of_one_year_in_digits_need_no_header(read):
    table = read(beside_a_measure("v", [20240130, 20240131, 20240201, 20240215]))
    assert entries(column(table, "v")) == [45321, 45322, 45323, 45337]


def test_the_year_comes_first_when_asked_and_only_where_it_can(read):
    short = ["24-01-31", "13-02-01", "24-02-03 12:00"]
    table = read(beside_a_measure("v", short), date_order="year_first")
    assert entries(column(table, "v")) == [45322, 41306, 45325.5]
    long = beside_a_measure("v", ["01/02/2024", "03/04/2024", "05/06/2024"])
    assert read.refusal(long, date_order="year_first").code == "ambiguous_date"


def test_the_day_from_which_programs_count_is_a_blank(read):
    days = [date(2024, 1, 31), date(1970, 1, 1), date(2024, 2, 1), date(2024, 2, 2)]
    assert entries(column(read(beside_a_measure("v", days)), "v")) == [45322, None, 45323, 45324]


def test_times_in_words_and_accounting_brackets_are_numbers(read):
    table = read(from_columns(t=["1h 30m", "2h 15m", "3m 36s"], v=["$ (4.50)", "$  3.00", "$1.25"]))
    assert entries(column(table, "t")) == pytest.approx([1.5, 2.25, 0.06])
    assert entries(column(table, "v")) == [-4.5, 3, 1.25]


def test_millions_that_spread_widely_are_a_measure(read):
    assert (
        roles(read(beside_a_measure("v", list(range(1_234_567, 9_000_000, 654_321)))))["v"]
        == "number"
    )


def test_stopwatch_times_under_an_hour_are_minutes(read):
    table = read(beside_a_measure("v", ["45:00", "1:30:00", "15:00"]))
    assert entries(column(table, "v")) == [0.75, 1.5, 0.25]


@pytest.mark.parametrize(
    ("cells", "blanks"),
    [([1, 2, 3, 4, 5, 9], 4), ([1, 3, 5, 6, 7, 9], 0), ([*PLAIN, -7999], 4)],
)
def test_codes_of_surveys_and_loggers(read, cells, blanks):
    assert column(read(beside_a_measure("v", cells * 4)), "v").blanks == blanks


def test_a_lone_column_is_never_an_id(read):
    assert roles(read(from_columns(v=list(range(9))))) == {"v": "number"}


def test_an_unnamed_first_column_of_distinct_whole_numbers_is_an_index(read):
    table = read(from_columns(**{"": [3, 40, 7, 19, 88, 2], "v": measures(6)}))
    assert roles(table) == {"Column A": "label", "v": "number"}


def test_answers_below_their_question_name_columns_of_ticks(read):
    header = [["id", "Age", "Which?", ""], ["", "Response", "Web", "App"]]
    rows = [[f"r{at}", 20 + at, "Web" * (at % 2), "App" * (at % 3 == 0)] for at in range(12)]
    table = read(header + rows)
    assert (names(table), table.rows_read) == (["id", "Age", "Web", "App"], 12)
    assert entries(column(table, "Web"))[:2] == [0, 1]


def test_two_rows_of_units_leave_the_names_above_them(read):
    header = [["Wind", "Air", "Rain"], ["m/s", "Deg C", "mm"], ["Avg", "Avg", "Avg"]]
    table = read(header + [list(row) for row in zip(PLAIN, PLAIN[::-1], measures(12), strict=True)])
    assert (names(table), table.rows_read) == (header[0], 12)


def test_a_group_that_is_named_once_is_carried_down(read):
    table = read(from_columns(area=["East", "", "", "West", "", ""], v=measures(6)))
    assert entries(column(table, "area")) == ["East"] * 3 + ["West"] * 3
    names_left_out = ["Ann", "Bo", "", "", "Cy", "", "", ""]
    assert column(read(from_columns(who=names_left_out, v=measures(8))), "who").blanks == 5


def test_a_closing_balance_is_no_row(read):
    table = read([["name", "spend", "visits", "region"], *customers(), ["", 75.5, "", "Balance"]])
    assert list(left_out(table).values()) == [[14]]


def test_a_few_measurements_among_many_below_the_detection_limit_are_numbers(read):
    table = read(beside_a_measure("lead", [0.31, 0.08, 0.55, *["<0.05"] * 9]))
    assert entries(column(table, "lead")) == [0.31, 0.08, 0.55, *[0.05] * 9]
