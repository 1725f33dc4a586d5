from datetime import date

import pytest

from local_sheets import by_hand
from local_sheets.a1 import Area
from local_sheets.cells import CellError
from tests.som_sheets.tables.tables import (
    HEADER,
    as_rows,
    column,
    customers,
    entries,
    left_out,
    measures,
    names,
    said,
)

DATA = customers()


def numbered(width, count=10):
    return [[f"Item {chr(65 + at)}", *measures(width, seed=at)] for at in range(count)]


def test_a_plain_table_takes_two_requests(read):
    table = read([HEADER, *DATA])
    assert (table.header_row, table.rows_read, table.area.a1) == (1, 12, "A2:D13")
    assert (names(table), as_rows(table)) == (HEADER, DATA)
    assert (read.requests, table.notices) == (2, [])


def test_titles_and_empty_rows_above_the_header_are_passed_over(read):
    table = read([["Shops"], [], ["Printed", date(2025, 1, 2)], ["Year", 2024], HEADER, *DATA])
    assert (table.header_row, as_rows(table)) == (5, DATA)
    assert said(table.decisions, "rows 1 and 3–4")


def test_a_table_that_starts_at_c5_keeps_the_sheets_row_numbers(read):
    body = [*DATA[:4], [], [*DATA[4][:3]], *DATA[5:]]
    table = read([[]] * 4 + [["", "", *row] for row in [HEADER, *body]])
    assert table.source_rows.tolist() == [6, 7, 8, 9, *range(11, 19)]
    assert [each.letter for each in table.columns] == list("CDEF")
    assert entries(column(table, "region"))[4] is None


def test_a_first_row_of_numbers_is_data(read):
    table = read(DATA)
    assert (table.header_row, as_rows(table)) == (None, DATA)
    assert names(table) == ["Column A", "Column B", "Column C", "Column D"]


@pytest.mark.parametrize("line", [[8, "grid", 4], ["Printed", date(2025, 1, 2)], ["Year", 2025]])
def test_a_short_line_above_a_table_is_neither_header_nor_data(read, line):
    rows = numbered(8)
    table = read([line, *rows])
    assert (table.header_row, as_rows(table)) == (None, rows)


def test_repeated_and_empty_headers_get_distinct_names(read):
    table = read([["spend", " Spend", "", ""], *(row[1:] for row in numbered(4))])
    assert names(table) == ["spend", "Spend (2)", "Column C", "Column D"]


@pytest.mark.parametrize(
    "header",
    [[2021, 2022, 2023], ["2024", "2019", "2014"], [2023, 2024], [400, 404, 408, 412], [0, 1, 2]],
)
def test_numbers_can_be_headers(read, header):
    rows = numbered(len(header))
    table = read([["Item", *header], *rows])
    assert (names(table), as_rows(table)) == (["Item", *map(str, header)], rows)


def test_dates_can_be_headers(read):
    table = read([["Item", date(2024, 1, 31), date(2024, 2, 29)], *numbered(2)])
    assert names(table) == ["Item", "1/31/2024", "2/29/2024"]


@pytest.mark.parametrize("top", [[], [["born", "joined"]]])
def test_a_first_row_of_years_over_years_is_data(read, top):
    rows = [[1990 + at * 7 % 20, 1991 + at * 11 % 30] for at in range(10)]
    assert as_rows(read([*top, *rows])) == rows


@pytest.mark.parametrize("join", [False, True])
def test_a_row_of_groups_completes_repeated_names(read, join):
    tab = read.tab([["Shop", "Sales", "", "Cost"], ["", "Q1", "Q2", "Q1", "Q2"], *numbered(4)])
    for area in [Area(0, 0, 2, 1), Area(0, 1, 1, 3), Area(0, 3, 1, 5)] * join:
        by_hand.merge(read.book, tab, area)
    table = read(tab)
    assert names(table) == ["Shop", "Sales Q1", "Sales Q2", "Cost Q1", "Cost Q2"]
    assert (table.header_row, table.rows_read) == (2, 10)


def test_names_win_over_a_row_of_codes_above_them(read):
    table = read([["K1", "V10", "V11", "K2"], HEADER, *DATA])
    assert (table.header_row, names(table)) == (2, HEADER)


@pytest.mark.parametrize("below", [["", "EUR", "per year", ""], [1, 2, 3, 4]])
def test_units_or_column_numbers_below_the_names_are_not_data(read, below):
    table = read([HEADER, below, *DATA])
    assert (table.header_row, names(table), as_rows(table)) == (1, HEADER, DATA)
    assert said(table.decisions, "row 2")


def test_a_first_row_with_words_for_numbers_is_still_data(read):
    table = read([HEADER, ["Shop Zz", "ask", "later", "North"], *DATA])
    assert (table.header_row, table.rows_read) == (1, 13)


@pytest.mark.parametrize("top", [[], [["colour", "pet"]], [["Survey"], ["colour", "pet"]]])
def test_a_table_of_words_has_a_header_if_its_first_row_does_not_recur(read, top):
    rows = [[("red", "blue")[at % 2], ("cat", "dog", "eel")[at % 3]] for at in range(9)]
    table = read([*top, *rows])
    assert (table.header_row, as_rows(table)) == (len(top) or None, rows)


def test_a_first_row_that_could_be_either_is_refused_until_the_user_says(read):
    tab = read.tab([["score", 31.5, 12.25], *(row[1:] for row in numbered(3))])
    refusal = read.refusal(tab)
    assert (refusal.code, "Row 1" in refusal.message) == ("unclear_header", True)
    assert names(read(tab, header_row=1)) == ["score", "31.5", "12.25"]
    assert read(tab, header_row=0).rows_read == 11


def test_an_empty_row_cannot_be_the_header(read):
    assert read.refusal([[], HEADER, *DATA], header_row=1).code == "bad_header_row"


def test_notes_headings_and_repeated_headers_are_listed(read):
    notes = [[], ["Source: the till"], ["Checked", 3]]
    table = read([HEADER, ["Town shops"], *DATA[:6], [], HEADER, *DATA[6:], *notes])
    assert as_rows(table) == DATA
    assert left_out(table) == {
        "the header again": [10],
        "a note, or a name without values": [2, 18, 19],
    }
    assert table.rows_read == 16


def test_empty_rows_between_all_rows_change_nothing(read):
    assert as_rows(read([spaced for row in [HEADER, *DATA] for spaced in (row, [])])) == DATA


def test_of_two_stacked_tables_the_cursor_picks_one(read):
    lower = [[*row, "x"] for row in numbered(2, 8)]
    tab = read.tab([HEADER, *DATA, [], ["Stock"], ["item", "in", "out", "mark"], *lower])
    upper = read(tab)
    assert as_rows(upper) == DATA
    assert said(upper.notices, "Another table", "row 15")
    assert names(read(tab, range="B19")) == ["item", "in", "out", "mark"]


def test_a_legend_beside_the_table_is_not_read(read):
    rows = [list(row) for row in [HEADER, *DATA]]
    rows[1] += ["", "N", "north"]
    rows[2] += ["", "S", "south"]
    table = read(rows)
    assert names(table) == HEADER
    assert said(table.notices, "columns A–D")


def test_an_empty_column_inside_the_table_does_not_split_it(read):
    table = read([[*row[:2], "", *row[2:]] for row in [HEADER, *DATA]])
    assert names(table) == ["name", "spend", "Column C", "visits", "region"]


def test_a_merged_cell_gives_its_value_to_the_rows_it_covers(read):
    tab = read.tab([HEADER, *DATA])
    by_hand.merge(read.book, tab, Area(1, 3, 4, 4))
    table = read(tab)
    assert entries(column(table, "region"))[:4] == ["North"] * 4
    assert said(table.decisions, "merged", "D2:D4")


def test_a_merged_date_stays_the_same_date(read):
    tab = read.tab([["day", "size"], *([date(2025, 3, 4 + at), at + 0.5] for at in range(4))])
    by_hand.merge(read.book, tab, Area(1, 0, 3, 1))
    assert entries(read(tab).columns[0]) == [45720, 45720, 45722, 45723]


def test_a_few_figures_beside_the_table_are_not_trained_on(read):
    table = read([HEADER, [*DATA[0], 412.5], [*DATA[1], 37], *DATA[2:]])
    assert table.columns[-1].role == "ignore"


def test_rows_that_a_filter_hides_are_announced_and_can_be_left_out(read):
    tab = read.tab([HEADER, *DATA])
    by_hand.hide_rows(read.book, tab, range(1, 7), by_filter=True)
    table = read(tab)
    assert (as_rows(table), table.filtered_rows, read.requests) == (DATA, 6, 3)
    assert said(table.notices, "filter hides 6 of the 12 rows")
    table = read(tab, visible_only=True)
    assert (as_rows(table), table.filtered_rows) == (DATA[6:], 6)
    assert left_out(table) == {"hidden by a filter": [2, 3, 4, 5, 6, 7]}


def test_a_table_may_be_wider_than_long(read):
    rows = numbered(300, count=4)
    assert as_rows(read([["item", *(f"gene {at}" for at in range(300))], *rows])) == rows


def test_a_table_may_be_mostly_blank(read):
    rows = [
        [value if (at * 7 + place * 3) % 10 == 0 else None for place, value in enumerate(row)]
        for at, row in enumerate(measures(15, seed) for seed in range(40))
    ]
    assert as_rows(read([[f"film {chr(65 + at)}" for at in range(15)], *rows])) == rows


@pytest.mark.parametrize(
    "below",
    [
        ["Series ID", "A1000335T", "A1000627V", "B17"],
        ["The name of the shop", "What it sold in all", "Calls in the year", "Where it stands"],
    ],
)
def test_names_win_over_codes_or_descriptions_below_them(read, below):
    table = read([HEADER, below, *DATA])
    assert (names(table), as_rows(table)) == (HEADER, DATA)


@pytest.mark.parametrize("shown", [[0], [0, "Low"], [CellError("#DIV/0!")], [False]])
@pytest.mark.parametrize("count", [3, 150])
@pytest.mark.parametrize("closing", [[], [[], ["Source: the till"]]])
def test_formulas_filled_down_below_the_data_are_no_rows(read, shown, count, closing):
    header = ["line", *HEADER, *["sum", "band"][: len(shown)]]
    rows = [[at, *row, *[at + 0.5, "Top"][: len(shown)]] for at, row in enumerate(DATA, 1)]
    filled = [[at, "", "", "", "", *shown] for at in range(13, 13 + count)]
    table = read([header, *rows, *filled, *closing])
    assert (names(table), len(table.source_rows)) == (header, 12)
    assert left_out(table)["formulas filled down below the data"] == list(range(14, 14 + count))


def test_last_rows_that_lack_some_values_are_still_data(read):
    rows = [*DATA, *([f"New {at}", 0, "", ""] for at in "abcd")]
    assert len(read([HEADER, *rows]).source_rows) == 16


@pytest.mark.parametrize("years", [[2023, 2024], [2015, 2020], [2019, 2021, 2024]])
def test_years_are_a_header_also_above_amounts_of_their_size(read, years):
    rows = [[name, *(1000 + round(60 * it) for it in rest)] for name, *rest in numbered(len(years))]
    assert names(read([["Item", *years], *rows])) == ["Item", *map(str, years)]


def test_every_row_of_a_header_may_be_repeated_on_each_page(read):
    top = [["Shops"], HEADER, ["", "EUR", "per year", ""]]
    table = read([row for at in (0, 4, 8) for row in (*top, *DATA[at : at + 4], [])])
    assert as_rows(table) == DATA
    assert left_out(table) == {"the header again": [9, 10, 11, 17, 18, 19]}


@pytest.mark.parametrize("word", ["Absent", "Unknown", "65+"])
def test_a_word_that_stands_in_for_a_number_is_a_name_only_above_all_values(read, word):
    assert names(read([["Pupil", word], *numbered(1)])) == ["Pupil", word]
    assert read([["Item Z", word, 41.5], *numbered(2)]).header_row is None


@pytest.mark.parametrize("has_totals", [True, False])
def test_lines_under_a_heading_belong_to_it(read, has_totals):
    groups = {"Oak Ltd": [5.5, 7], "Elm and Ash and Fir of Ely": [9.25], "Yew": [1.5, 2, 40]}
    rows = [["", "Item", "Amount"]]
    for name, amounts in groups.items():
        rows += [[name], *(["", "Tea", amount] for amount in amounts)]
        rows += [[f"Total for {name}", "", sum(amounts)]] * has_totals
    expected = [[name, "Tea", amount] for name in groups for amount in groups[name]]
    assert as_rows(read(rows)) == expected
