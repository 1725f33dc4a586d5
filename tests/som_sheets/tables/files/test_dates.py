import pytest

JANUARY_31 = 45322


@pytest.mark.parametrize(
    "text",
    [
        *("2024-01-31", "2024/1/31", "2024.01.31", "2024. 1. 31.", "2024年1月31日", "2024-Jan-31"),
        *("31/01/2024", "1/31/2024", "31.1.2024", "31-01-2024", "31 Jan 2024", "31-Jan-24"),
        *("Jan 31, 2024", "January 31st 2024", "Wednesday, 31 January 2024", "31JAN2024"),
        *("31. Januar 2024", "31 janv. 2024", "31 de enero de 2024", "31 gennaio 2024"),
        *("2024년 1월 31일", "令和6年1月31日", "R6.1.31", "2024/01/31(水)"),
    ],
)
def test_a_written_date_becomes_its_serial_number(read, text):
    assert read.column(text, text) == [JANUARY_31] * 2


@pytest.mark.parametrize(
    ("clock", "hours"),
    [
        *((" 18:00", 18), ("T06:00:00Z", 6), ("T06:00:00.000+02:00", 6), (" 6:00 PM", 18)),
        *((" 12:00:00 AM", 0), (" 12:00:00 PM GMT+8", 12), (", 6:00\u202fp.m.", 18)),
        *((" 18:00 hs.", 18), (" um 18:00 Uhr", 18), (" à 06:00", 6), (" at 6:00 pm", 18)),
    ],
)
def test_the_clock_time_is_kept_as_written(read, clock, hours):
    assert read.column(f"2024-01-31{clock}") == [JANUARY_31 + hours / 24]


def test_times_and_durations_are_hours(read):
    assert read.column("06:00", "6:00 pm") == [6, 18]
    assert read.column("06:00", "45:30") == [6, 45.5]


@pytest.mark.parametrize(
    "texts",
    [
        ("10-14", "5-9"),
        ("2019-20", "2010-11"),
        ("May", "Jan 2024"),
        ("Room 2024", "May 20"),
        ("2024-02-30", "31/31/2024"),
        ("1.2.10", "1.3.11", "2.1.12"),
        ("10-11-12", "40-77-12", "20-45-99"),
        ("12 Main 2024",),
    ],
)
def test_text_that_resembles_a_date_stays_text(read, texts):
    assert read.column(*texts) == list(texts)


def test_each_column_has_its_own_order(read):
    rows = read.values("a,b\n01/02/2024,01/02/2024\n31/01/2024,01/31/2024\n")
    assert rows == [[JANUARY_31 + 1, JANUARY_31 - 29], [JANUARY_31, JANUARY_31]]
    assert not read.notices


def test_another_column_settles_the_order_and_a_notice_says_so(read):
    assert (
        read.values("a,b\n01/02/2024,31/01/2024\n02/03/2024,31/01/2024\n")[0][0] == JANUARY_31 + 1
    )
    assert "a could be read in two ways" in read.notices
    assert "day first" in read.notices


def test_dates_with_points_put_the_day_first(read):
    assert read.column("01.02.2024", "02.03.2024")[0] == JANUARY_31 + 1
    assert "--date-order" in read.notices


def test_an_order_that_nothing_settles_is_refused_until_the_option_does(read):
    text = "name,day\na,01/01/2024\nb,01/02/2024\n"
    error = read.doubt(text)
    assert error.code == "ambiguous_date"
    assert "B3" in error.message
    assert "--date-order" in error.message
    assert read.values(text, date_order="day_first")[1][1] == JANUARY_31 + 1
    assert read.values(text, date_order="month_first")[1][1] == JANUARY_31 - 29


def test_a_column_with_both_orders_is_refused(read):
    message = read.doubt("a,b\nx,31/01/2024\ny,01/31/2024\nz,01/02/2024\n").message
    assert all(cell in message for cell in ("B2", "B3", "B4"))


def test_short_years_are_reported(read):
    assert read.column("31/01/24", "15/06/99")[0] == JANUARY_31
    assert "two digits" in read.notices


def test_a_short_year_that_may_come_first_is_not_guessed(read):
    text = "a,b\nx,24-01-31\ny,24-02-03\nz,24-03-15\n"
    assert read.doubt(text).code == "ambiguous_date"
    assert read.values(text, date_order="year_first")[0][1] == JANUARY_31


def test_the_year_comes_first_when_asked_and_only_where_it_can(read):
    assert read.column("24-01-15", "13-02-20", date_order="year_first") == [45306, 41325]
    both = "a,b\n24-01-31,01/02/2024\n24-02-01,03/04/2024\n"
    assert read.doubt(both, date_order="year_first").code == "ambiguous_date"
