import pytest


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("12", 12),
        ("17850.0", 17850),
        (".28", 0.28),
        ("-0.125", -0.125),
        ("+3", 3),
        (" 4 ", 4),
        ("12.", 12),
        ("1.5E3", 1500),
        ("1.234e+03", 1234),
        ("1,5E-03", 0.0015),
        ("1e-05", 0.00001),
        ("1,5", 1.5),
        ("0,125", 0.125),
        ("1234,567", 1234.567),
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("1,234,567", 1234567),
        ("1.234.567", 1234567),
        ("1 234,5", 1234.5),
        ("1\xa0234", 1234),
        ("1\u202f234,567", 1234.567),
        ("1'234.50", 1234.5),
        ("12,34,567.5", 1234567.5),
        ("$5", 5),
        ("-$1,200.50", -1200.5),
        ("$-5", -5),
        ("$ (5.25)", -5.25),
        ("($5.25)", -5.25),
        ("12,50 €", 12.5),
        ("R$ 9,90", 9.9),
        ("CHF 20.5", 20.5),
        ("20 kr", 20),
        ("(45.1)", -45.1),
        ("45.1-", -45.1),
        ("−45.1", -45.1),
        ("12.3%", 0.123),
        ("-7,5 %", -0.075),
        ("\uff11\uff12\uff0e\uff15", 12.5),
        ("TRUE", True),
        ("false", False),
        ("12 kg", 12),
        ("80 m2", 80),
        ("$12.50 USD", 12.5),
        ("0.1234567890123456789", 0.1234567890123456789),
        (" ", None),
    ],
)
def test_a_written_value_gets_its_type(read, text, value):
    assert read.column(text) == [value]


@pytest.mark.parametrize(
    "text",
    [
        *("007", "12E3", "nan", "NaN", "Infinity", "-inf", "1.0e999", "1234567890123456", "1_000"),
        *("=6", "=SUM(A1)", "+4915112345678", "10-14", "1/2", "1.2.3", "12,34.5", "65+"),
        *("EUR123", "(5", "--5", "-", ".", "NA", "None", "10²", "0x1F", "$"),
    ],
)
def test_text_that_resembles_a_number_stays_text(read, text):
    assert read.column(text) == [text]


@pytest.mark.parametrize(
    "texts",
    [("01234", "02134", "90210"), ("1,2", "1,2,3", "2,4"), ("192.168.100.200", "10.0.0.1")],
)
def test_a_column_of_codes_stays_text_throughout(read, texts):
    assert read.column(*texts) == list(texts)


def test_an_open_band_is_not_a_negative_number(read):
    assert read.column("18-24", "65-") == ["18-24", "65-"]


def test_each_column_has_its_own_decimal_mark(read):
    assert read.values("a;b\n1.234;1.234\n2.5;2,5\n") == [[1.234, 1234], [2.5, 2.5]]
    assert not read.notices


def test_the_last_row_can_settle_the_mark(read):
    assert read.column(*["1.234"] * 3000, "2,5")[0] == 1234


def test_one_slip_does_not_turn_thousands_into_decimals(read):
    assert read.column(*(f"{n:,}" for n in [950, *range(1000, 9000, 50)]), "2,5")[1] == 1000
    assert "--decimal-mark" in read.notices


def test_one_column_that_shows_its_grouping_speaks_for_the_rest(read):
    assert read.values("a;b\n950;1.234\n1.200;5.678\n") == [[950, 1234], [1200, 5678]]


def test_other_columns_settle_the_mark_and_a_notice_says_so(read):
    assert read.values("a;b\n1.234;0,5\n5.678;1\n")[0] == [1234, 0.5]
    assert "a could be read in two ways" in read.notices
    assert "decimal comma" in read.notices


def test_commas_between_fields_speak_for_a_decimal_point(read):
    assert read.values('a,b\n1.234,"1,234"\n5.678,"5,678"\n')[0] == [1.234, 1234]
    assert "a and b could" in read.notices


@pytest.mark.parametrize("texts", [("950", "1.200"), ("950", "1,200"), ("$950", "$1,200")])
def test_a_column_can_show_that_its_marks_group_thousands(read, texts):
    assert read.column(*texts) == [950, 1200]
    assert "--decimal-mark" in read.notices


def test_a_mark_that_nothing_settles_is_refused_until_the_option_does(read):
    text = "name;size\na;1.234\nb;5.678\n"
    error = read.doubt(text)
    assert error.code == "ambiguous_number"
    assert "B2" in error.message
    assert "--decimal-mark" in error.message
    assert "1.234" not in error.message
    assert read.values(text, decimal_mark="point")[0] == ["a", 1.234]
    assert read.values(text, decimal_mark="comma")[0] == ["a", 1234]


def test_a_column_with_both_marks_is_refused_only_where_it_matters(read):
    assert read.column("1.5", "2,5") == [1.5, 2.5]
    message = read.doubt("a;b\nx;1.5\ny;2,5\nz;1,234\n").message
    assert all(cell in message for cell in ("B2", "B3", "B4"))


def test_one_doubtful_number_among_text_stays_text(read):
    assert read.column("red", "green", "blue", "1.234") == ["red", "green", "blue", "1.234"]


def test_an_amount_in_another_currency_is_blank_and_named(read):
    assert read.column("$3", "¥3,410", "USD 4.50") == [3, None, 4.5]
    assert "B3" in read.notices


def test_a_lost_percent_sign_is_put_back(read):
    assert read.column("90%", "1.2", "110%") == [0.9, 1.2, 1.1]
    assert read.column("60%", "45", "70%") == [0.6, 0.45, 0.7]
    assert "lacks the %" in read.notices
