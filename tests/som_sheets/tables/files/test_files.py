import pytest

from tests.shared_files import shared_file

GERMAN = "Stadt,Größe\nKöln,1\nMünchen,2\nDüsseldorf,3\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_the_encoding_is_found(read, encoding):
    assert read(GERMAN.encode(encoding))[:2] == [["Stadt", "Größe"], ["Köln", 1]]
    assert ("--encoding" in read.notices) == (encoding == "cp1252")


def test_an_accent_far_down_the_file_counts(read):
    assert read("name,n\n" + "plain text here,1\n" * 20_000 + "é,2\n")[-1] == ["é", 2]


def test_the_option_names_the_encoding(read):
    assert read(GERMAN.encode("cp850"), encoding="cp850")[1] == ["Köln", 1]
    error = read.refusal("a,b\nKöln,1\n".encode("cp1252"), encoding="utf-8")
    assert (error.code, error.message[:6]) == ("wrong_encoding", "Line 2")


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (b"", "empty_file"),
        (b"\xef\xbb\xbf\r\n,,\r\n", "empty_file"),
        (bytes(range(256)) * 4, "not_a_table"),
        (b"%PDF-1.7\n1 0 obj", "not_a_table"),
        (b"PK\x03\x04 cut short", "not_a_table"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "not_a_table"),
        (b"<!DOCTYPE html><p>Sign in", "not_a_table"),
        (b'[{"a": 1, "b": 2}]', "not_a_table"),
    ],
)
def test_what_is_no_table_is_refused(read, content, code):
    assert read.refusal(content).code == code


def test_a_missing_file_or_a_folder_is_refused(read, tmp_path):
    assert read.refusal(tmp_path / "absent.csv").code == "unreadable_file"
    assert read.refusal(tmp_path).code == "unreadable_file"


@pytest.mark.parametrize("option", ["encoding", "separator"])
def test_a_bad_option_is_named(read, option):
    error = read.refusal("a,b\n", **{option: "nonsense"})
    assert error.code == "bad_option"
    assert f"--{option.replace('_', '-')}" in error.message


def test_a_text_file_has_no_sheets_to_choose(read):
    assert read.refusal("a,b\n", tab="Other").code == "no_such_tab"


@pytest.mark.parametrize("pattern", ["£{}", "{} €", "¥{}"])
@pytest.mark.parametrize("count", [3, 30, 300])
def test_signs_alone_do_not_make_a_file_thai_or_polish(read, pattern, count):
    text = "id,Spend (£)\n" + "".join(f"K{n},{pattern.format(n * 1.5)}\n" for n in range(count))
    assert read(text.encode("cp1252")) == read(text)


@pytest.mark.parametrize(
    ("encoding", "text"),
    [("cp1250", "Miasto,Ilość\nŁódź,1\nGdańsk,2\n"), ("cp932", "顧客,金額\n東京,1\nさいたま,2\n")],
)
def test_words_still_tell_a_legacy_encoding(read, encoding, text):
    assert read(text.encode(encoding)) == read(text)


@pytest.mark.parametrize(
    ("name", "extent", "cells"),
    [
        ("animals_som_pak.dat", (17, 14), {(1, 0): 1, (1, 13): "Dove"}),
        ("btw17_strukturdaten.csv", (325, 52), {(9, 2): "Flensburg – Schleswig", (9, 4): 2128.1}),
        ("financial_sample.xlsx", (701, 16), {(1, 3): "None", (1, 12): "2014-01-01"}),
        ("mall_customers.csv", (201, 5), {(1, 0): "0001"}),
        ("online_retail_2010-12-01_to_06.csv", (14023, 8), {(1, 1): "85123A", (1, 6): 17850}),
        ("SSDSE-C-2025.csv", (50, 229), {(2, 1): "全国", (2, 3): 2.9}),
        ("starbucks_survey_google_forms.csv", (123, 21), {(1, 4): "Less than RM25,000"}),
        ("telco_customer_churn.csv", (7044, 21), {(1, 18): 29.85, (489, 19): None}),
        ("wine.csv", (178, 14), {(0, 7): 0.28}),
        ("worldbank_fertility_rate.csv", (269, 62), {(4, 4): 1960, (268, 4): 7.158}),
        ("zoo.data", (101, 18), {(0, 0): "aardvark", (0, 13): 4}),
    ],
)
def test_public_tables_are_read(read, name, extent, cells):
    rows = read(shared_file(f"data/{name}"))
    assert (len(rows), max(map(len, rows))) == extent
    assert {(row, at): rows[row][at] for row, at in cells} == cells
