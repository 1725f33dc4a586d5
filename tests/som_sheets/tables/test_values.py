from datetime import date, datetime, time

import numpy as np
import pandas as pd
import pytest

from local_sheets import Fault, by_hand
from local_sheets.a1 import Area
from local_sheets.cells import CellError, NumberFormat
from sheets_adapter import SheetsError
from tests.som_sheets.tables.tables import (
    beside_a_measure,
    column,
    entries,
    from_columns,
    left_out,
    measures,
    of_columns,
    said,
)

NEW_YEAR = 45658  # 1 January 2025


@pytest.fixture
def second(read):
    """Reads cells as the second column of a table."""
    return lambda cells, **options: read(beside_a_measure("v", cells), **options).columns[1]


def test_numbers_are_read_as_stored_not_as_shown(read):
    read.book.locale = "de_DE"
    tab = read.tab(beside_a_measure("v", [1.5, 1234.5, 0.5, 5]))
    for row, kind in enumerate(["NUMBER", "NUMBER", "PERCENT", "CURRENCY"], 1):
        by_hand.set_number_format(read.book, tab, Area(row, 1, row + 1, 2), NumberFormat(kind))
    assert tab.display(2, 1) == "1.234,50"
    assert entries(read(tab).columns[1]) == [1.5, 1234.5, 0.5, 5]


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1.5", " 20 ", 3, "-.25"], [1.5, 20, 3, -0.25]),
        (["1,5", "1.234,5", "2,250", "−3"], [1.5, 1234.5, 2.25, -3]),
        (["1,5", "2,25", "3.5"], [1.5, 2.25, 3.5]),
        (["$1,200", "$35", "($4.50)", "-$2"], [1200, 35, -4.5, -2]),
        (["1 200,50 €", "3,00 €", "7 €"], [1200.5, 3, 7]),
        (["50%", "12.5 %", 0.2], [0.5, 0.125, 0.2]),
        (["1,200", "950", "12,500"], [1200, 950, 12500]),
        (["12 kg", "7.5kg", "80 kg"], [12, 7.5, 80]),
        (["１２", "1e-05", "1.25E+3"], [12, 1e-5, 1250]),  # noqa: RUF001
    ],
)
def test_numbers_stored_as_text_are_numbers(second, cells, numbers):
    assert entries(second(cells)) == numbers


def test_a_mark_that_could_be_either_is_refused_until_the_user_says(read):
    tab = read.tab(beside_a_measure("v", ["1,234", "5,678", "2,500"]))
    refusal = read.refusal(tab)
    assert (refusal.code, "B2" in refusal.message) == ("ambiguous_number", True)
    assert entries(read(tab, decimal_mark="comma").columns[1]) == [1.234, 5.678, 2.5]
    assert entries(read(tab, decimal_mark="point").columns[1]) == [1234, 5678, 2500]
    assert read(tab, ignore=["v"]).rows_read == 3


def test_keys_that_look_like_numbers_come_back_unchanged(second):
    keys = ["0003", "12E3", "nan", "Infinity", "007", 7, "=1+1"]
    assert (second(keys).role, entries(second(keys))) == ("label", keys)


@pytest.mark.parametrize(
    "blank",
    ["", " ", "n/a", "NA", "nan", "-", ".", "?", "None", "Infinity", CellError("#N/A", "No match")],
)
def test_a_blank_among_numbers_is_never_zero(second, blank):
    found = second([1.5, blank, 2.5, 4])
    assert (found.role, entries(found), found.blanks) == ("number", [1.5, None, 2.5, 4], 1)


@pytest.mark.parametrize(
    "cell", ["ask Sam", "5 dozen", CellError("#DIV/0!"), "12E3", 1e300, date(2025, 1, 2)]
)
def test_a_slip_among_numbers_is_blank_and_its_cell_is_named(read, cell):
    table = read(beside_a_measure("v", [*measures(9, seed=1), cell]))
    assert entries(table.columns[1])[-1] is None
    assert said(table.notices, "blank", "B11")


def test_amounts_in_another_currency_are_not_mixed_in(read):
    table = read(beside_a_measure("v", ["$5", "$7", "$12", "€9", "$30"]))
    assert entries(table.columns[1]) == [5, 7, 12, None, 30]
    assert said(table.notices, "B5")


@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        (["None", "Low", "NA", "#ff0000"], ["#ff0000", "Low", "None"]),
        (["EU", "NA", "APAC"], ["APAC", "EU", "NA"]),
        (["+", "-"], ["+", "-"]),
        (["Never", "never", "Never ", "Never", "At  times"], ["At times", "Never"]),
        ([1, 2, 10, "20+"], ["1", "2", "10", "20+"]),
        (["10-14", "5-9", "15-19"], ["5-9", "10-14", "15-19"]),
    ],
)
def test_levels(second, cells, levels):
    assert second(cells * 4).levels == levels


def test_a_row_without_values_is_listed(read):
    rows = from_columns(id=list("abcde"), x=[1.5, "NA", 2, 7, 4], y=[3.5, "", 1, "", 9])
    table = read(rows)
    assert left_out(table) == {"too few values": [3]}
    assert entries(table.columns[0]) == list("acde")


@pytest.mark.parametrize("code", [-200, 999, -9999, 999.9])
def test_a_value_that_piles_up_far_away_is_a_code_for_blank(read, code):
    tab = read.tab(beside_a_measure("v", [code] * 4 + measures(30, seed=1)))
    table = read(tab)
    assert entries(table.columns[1])[:5] == [None] * 4 + measures(1, seed=1)
    assert said(table.notices, str(code), "4 cells", "B2")
    assert entries(read(tab, blank_codes=[]).columns[1])[0] == code


def test_the_user_can_name_codes(second):
    assert entries(second([0, 5.5, 7, 0, 9], blank_codes=[0])) == [None, 5.5, 7, None, 9]


def test_a_code_that_is_plain_in_one_column_counts_in_the_next(read):
    rows = from_columns(a=[-200] * 4 + measures(30), b=[*measures(33, seed=1), -200])
    assert entries(read(rows).columns[1])[-1] is None


@pytest.mark.parametrize(
    "cells",
    [
        [0] * 10 + measures(20),
        [1e6, *measures(20)],
        [999, *measures(20)],
        [-20] * 3 + measures(20),
        [-1, 1, 2, 3, 4, 6, 12] * 4,
        [19, 29, 49, 999] * 5,
        [*range(60, 100), 99, 99, 99],
    ],
)
def test_real_values_are_not_codes(second, cells):
    assert second(cells).blanks == 0


@pytest.mark.parametrize("locale", ["en_US", "en_GB", "de_DE"])
def test_dates_are_told_from_numbers_in_any_locale(read, locale):
    read.book.locale = locale
    table = read(beside_a_measure("v", [date(2025, 1, 2), date(2025, 2, 1), "", date(2025, 1, 1)]))
    assert entries(table.columns[1]) == [NEW_YEAR + 1, NEW_YEAR + 31, None, NEW_YEAR]
    assert (table.columns[1].role, table.columns[1].trained, read.requests) == ("date", True, 3)


@pytest.mark.parametrize("pattern", ["dd.mm", "mmm yy", 'yyyy"年"m"月"d"日"', "yyyymmdd", "d mmmm"])
def test_dates_are_read_whatever_they_show(read, pattern):
    tab = read.tab(beside_a_measure("v", [NEW_YEAR, NEW_YEAR + 40, NEW_YEAR + 400]))
    by_hand.set_number_format(read.book, tab, Area(1, 1, 4, 2), NumberFormat("DATE", pattern))
    found = read(tab).columns[1]
    assert (found.role, entries(found)) == ("date", [NEW_YEAR, NEW_YEAR + 40, NEW_YEAR + 400])


@pytest.mark.parametrize(
    "cells",
    [
        ["2025-01-02", "2025-01-13", "2025-02-01"],
        ["02/01/2025", "13/01/2025", "01/02/2025"],
        ["1/2/25", "1/13/25", "2/1/25"],
        ["2.1.2025", "13.1.2025", "1.2.2025"],
        ["2 Jan 2025", "January 13, 2025", "1 févr. 2025"],
        ["2025年1月2日", "2025/01/13", date(2025, 2, 1)],
    ],
)
def test_dates_stored_as_text_are_dates(second, cells):
    assert entries(second(cells)) == [NEW_YEAR + 1, NEW_YEAR + 12, NEW_YEAR + 31]


@pytest.mark.parametrize(
    "cells",
    [
        [20250101, 20250102, 20250201],
        [NEW_YEAR, NEW_YEAR + 1, NEW_YEAR + 31],
        [1735689600, 1735776000, 1738368000],
    ],
)
def test_numbers_under_the_header_date_are_dates(read, cells):
    found = read(beside_a_measure("Order date", cells)).columns[1]
    assert (found.role, entries(found)) == ("date", [NEW_YEAR, NEW_YEAR + 1, NEW_YEAR + 31])


def test_an_ambiguous_date_order_is_refused_until_the_user_says(read):
    tab = read.tab(beside_a_measure("v", ["01/01/2025", "02/01/2025", "03/01/2025"]))
    refusal = read.refusal(tab)
    assert (refusal.code, "B3" in refusal.message) == ("ambiguous_date", True)
    assert entries(read(tab, date_order="day_first").columns[1])[1] == NEW_YEAR + 1
    assert entries(read(tab, date_order="month_first").columns[1])[1] == NEW_YEAR + 31


@pytest.mark.parametrize("form", ["%d/%m/%Y", "%m/%d/%Y", "%m.%d.%y"])
@pytest.mark.parametrize(("start", "months"), [("2024-11-01", 3), ("2023-03-05", 24)])
def test_one_date_a_month_over_the_end_of_a_year_tells_the_order(read, form, start, months):
    days = [pd.Timestamp(start) + pd.DateOffset(months=it) for it in range(months)]
    found = read(beside_a_measure("v", [it.strftime(form) for it in days])).columns[1]
    assert entries(found) == [(it - pd.Timestamp("1899-12-30")).days for it in days]


def test_dates_that_may_begin_with_the_year_are_refused(read):
    refusal = read.refusal(beside_a_measure("v", ["25-01-02", "25-01-13", "25-02-28"]))
    assert (refusal.code, "year first" in refusal.message) == ("ambiguous_date", True)


def test_dates_that_the_spreadsheet_took_the_wrong_way_round_are_mended(read):
    pasted = [date(2025, 2, 1), date(2025, 3, 1), date(2025, 4, 1), "13/01/2025", "14/01/2025"]
    table = read(beside_a_measure("v", pasted))
    assert entries(table.columns[1]) == [NEW_YEAR + day for day in (1, 2, 3, 12, 13)]
    assert said(table.notices, "exchanged day and month in 3 dates")


@pytest.mark.parametrize(
    "cells",
    [
        [datetime(2025, 1, 1, hour) for hour in (6, 12, 18)],
        [f"2025/01/01 {clock} GMT+8" for clock in ("6:00:00 AM", "12:00:00 PM", "6:00:00 PM")],
        [f"2025-01-01T{hour}:00" for hour in ("06", "12", "18")],
    ],
)
def test_a_timestamp_is_a_date_that_is_not_trained_on(second, cells):
    found = second(cells)
    assert (found.role, found.trained) == ("date", False)
    assert entries(found) == [NEW_YEAR + 0.25, NEW_YEAR + 0.5, NEW_YEAR + 0.75]
    assert not second(cells, column_settings=[{"column": "v", "role": "date"}]).trained
    assert second(cells, column_settings=[{"column": "v", "role": "number"}]).trained


def test_times_are_hours(second):
    assert entries(second([time(6), time(13, 30), "9:15"])) == pytest.approx([6, 13.5, 9.25])


def test_rows_that_move_between_the_requests_stop_the_reading(read, sheets):
    tab = read.tab(beside_a_measure("v", [date(2025, 1, day) for day in range(1, 9)]))
    sheets.inject(Fault(nth=3, before=lambda: by_hand.sort_rows(read.book, tab, 0)))
    with pytest.raises(SheetsError) as caught:
        read(tab)
    assert caught.value.code == "changed"


@pytest.mark.parametrize(
    ("cells", "pattern"),
    [([12000, 5, 800], "#,##0"), ([1.5, 2.25, 3], "0.00"), (["5%", "7%", "12%"], "0%")],
)
def test_the_pattern_suits_the_values(second, cells, pattern):
    assert second(cells).pattern == pattern


def test_a_text_like_a_version_among_stored_dates_is_a_date(second):
    assert second([date(2025, 1, 2), date(2025, 3, 4), "5.5.25"]).role == "date"


def numbers_read(cells, like=None):
    table = of_columns({"length": measures(len(cells)), "Change": cells}, like)
    return column(table, "Change").values, table


SIGNED = np.random.default_rng(0).integers(-90_000, 90_000, 40)


@pytest.mark.parametrize(
    ("plus", "minus"),
    [("{:,}", "▲{:,}"), ("{}", "△ {}"), ("¥{:,}", "▲¥{:,}"), ("¥{:,}", "¥△{:,}"),
     ("{:,}円", "▲{:,}円"), ("▲{}", "▼{}"), ("{}", "▽{}")],
)  # fmt: skip
def test_a_triangle_is_a_minus_sign_unless_it_points_up_beside_one_that_points_down(plus, minus):
    cells = [(minus if it < 0 else plus).format(abs(it)) for it in SIGNED]
    values, table = numbers_read(cells)
    assert values.tolist() == SIGNED.tolist()
    assert [numbers_read([it], table.recipe)[0][0] for it in cells[:6]] == SIGNED[:6].tolist()


@pytest.mark.parametrize(
    ("unit", "other", "size"),
    [("kg", "g", 0.001), ("kg", "lbs", 0.45359237), ("cm", "in", 2.54), ("years", "months", 1 / 12),
     ("%", "", 0.01)],
)  # fmt: skip
def test_a_number_in_another_unit_is_converted(unit, other, size):
    written, is_other = np.abs(SIGNED) // 1000 + 5, np.arange(40) % 5 == 0
    values, table = numbers_read(
        [f"{n} {other if it else unit}" for n, it in zip(written, is_other, strict=True)]
    )
    assert values == pytest.approx(written * np.where(is_other | (unit == "%"), size, 1))
    assert said(table.notices, "8 cells of Change")
