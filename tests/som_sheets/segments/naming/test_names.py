import re

import numpy as np
import pytest

from som_sheets.segments.analyze import analyze as analyze_table
from som_sheets.segments.naming.headers import short_headers
from som_sheets.segments.options import SegmentOptions
from tests.som_sheets.segments.naming.generated import mapped
from tests.som_sheets.segments.tables import analyze
from tests.som_sheets.tables.tables import of_columns


def names(reply):
    return [each["name"] for each in reply["segments"]]


@pytest.mark.parametrize(
    ("header", "short"),
    [
        ("Annual Income (k$)", "annual income"),
        ("bill_length_mm", "bill length"),
        ("MonthlyCharges", "monthly charges"),
        ("NumWebVisits", "web visits"),
        ("COGS", "COGS"),
        ("3. How would you rate the delivery speed?", "delivery speed"),
        ("How far do you agree with these statements? [Staff are kind]", "staff are kind"),
        ("2. What is your age?", "age"),
        ("How likely are you to recommend us in the next year?", "likelihood to recommend"),
        ("Rate the bread compared to other local bakeries", "bread"),
        ("Population at the last census - under 18 (%)", "population (under 18)"),
        ("A5", "A5"),
        ("顧客単価", "顧客単価"),
        ("(%)", "(%)"),
    ],
)
def test_a_header_is_cut_to_its_subject(header, short):
    assert short_headers([header]) == [short]


def test_words_that_many_questions_share_are_dropped():
    questions = [f"How satisfied are you with the {x} at Acme?" for x in ("food", "price", "staff")]
    assert short_headers(questions) == ["food", "price", "staff"]


def test_headers_that_would_come_out_alike_stay_distinct():
    start = "Population registered in private households aged"
    headers = ["Spend (2024)", "Spend (2025)", f"{start} under 18", f"{start} over 65"]
    short = short_headers(headers)
    assert short[:2] == headers[:2]
    assert (short[2].endswith("under 18"), short[3].endswith("over 65")) == (True, True)


def test_flags_name_what_a_segment_has_before_what_it_lacks(service):
    rows = [["aquatic", "has_fur"]] + [[1, 0]] * 9 + [[0, 1]] * 7 + [[0, 0]] * 5
    found = names(analyze(service, rows, segments=3))
    assert found[:2] == ["Aquatic, no fur", "Has fur, not aquatic"]
    assert set(found[2].lower().split(", ")) == {"not aquatic", "no fur"}


def test_codes_read_as_words(service, drawn):
    rng = np.random.default_rng(0)
    rows = [[n % 2, *(n % 2 + rng.normal(0, 0.6, 3)).round(2).tolist()] for n in range(200)]
    found = names(analyze(service, [["Member", "a", "b", "c"], *rows], segments=2))
    assert drawn[0].table.columns[0].role == "category"
    assert sorted("not member" in name for name in found) == [False, True]
    assert drawn[0].planes[0].level is None


def test_segments_that_share_their_strongest_trait_are_told_apart(service):
    rng = np.random.default_rng(0)
    kinds = [(9, 9, "Web")] * 12 + [(9, 9, "Shop")] * 10 + [(1, 1, "Web"), (1, 1, "Shop")] * 30
    rows = [[a + rng.normal(0, 0.1), b + rng.normal(0, 0.1), way] for a, b, way in kinds]
    found = names(analyze(service, [["Spend", "Margin", "Channel"], *rows], segments=4))
    assert ["Web" in found[2], "Shop" in found[3]] == [True, True]


def test_many_slices_of_one_column_still_have_distinct_names(service):
    found = names(analyze(service, np.random.default_rng(0).normal(size=(200, 1)), segments=7))
    assert len(set(found)) == 7
    assert not any("(" in name for name in found)


@pytest.mark.parametrize("stem", ["", "Rank these flavours, with 1 for your favourite: "])
def test_ranks_are_stated_by_value(stem):
    rng = np.random.default_rng(0)
    items, tastes = ["Mint", "Lime", "Plum", "Fig"], np.array([[0, 2, 3, 3], [3, 3, 2, 0]] * 60)
    ranks = (tastes + rng.normal(0, 0.7, tastes.shape)).argsort(axis=1).argsort(axis=1) + 1
    columns = {stem + item: ranks[:, at].tolist() for at, item in enumerate(items)}
    found = [each.name for each in mapped(columns, 2).segments]
    assert sorted(name.split(",")[0] for name in found) == ["Ranks Fig 1st", "Ranks Mint 1st"]
    for segment in mapped(columns, 7).segments:
        assert re.fullmatch(r"Ranks( \w+ \d\w\w( (or|to) (\d\w\w|later))?,?)+", segment.name)


def test_ratings_are_not_taken_for_ranks():
    ratings = np.random.default_rng(0).integers(1, 5, (4, 80)).tolist()
    found = mapped(dict(zip(["Mint", "Lime", "Plum", "Fig"], ratings, strict=True)), 4).segments
    assert not any("Ranks" in each.name for each in found)


def test_columns_that_say_one_thing_do_not_fill_a_name():
    rng = np.random.default_rng(0)
    size, other = rng.normal(size=(2, 400))
    columns = {f"Size {it}": (size + rng.normal(0, 0.2, 400)).round(2).tolist() for it in "XYZ"}
    for segment in mapped(columns | {"Speed": other.round(2).tolist()}, 6).segments:
        assert segment.name.lower().count("size") <= 1


@pytest.mark.parametrize("options", [{"overlay": ["Left"]}, {"outcome": "Left"}])
def test_overlays_and_outcomes_are_in_no_name_or_rule(options):
    rng = np.random.default_rng(0)
    spend, visits = rng.normal(size=(2, 400)).round(2)
    left = np.where(spend + visits + rng.normal(size=400) > 0, "yes", "no")
    columns = {"Spend": spend.tolist(), "Calls": visits.tolist(), "Left": left.tolist()}
    for segment in mapped(columns, 4, **options).segments:
        assert "left" not in f"{segment.name} {segment.rule.text}".lower()


def test_a_rule_has_round_thresholds_whole_headers_and_units():
    rng = np.random.default_rng(0)
    fees = np.append(rng.uniform(100, 900, 60), rng.uniform(1100, 1900, 40))
    found = mapped({"Fee_PerYear": [f"${fee:,.2f}" for fee in fees]}, 2).segments
    assert [each.rule.text for each in found] == [
        "Fee_PerYear up to $1,000",
        "Fee_PerYear over $1,000",
    ]


def test_the_model_keeps_the_rules():
    table = of_columns({"Spend": [1.5, 2, 3, 11, 12, 13.5]})
    analysis, model = analyze_table(table, SegmentOptions(segments=2))
    assert model.segment_rules == [each.rule.text for each in analysis.segments]
