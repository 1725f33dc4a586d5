from dataclasses import replace

import numpy as np
import pytest

from som_sheets.segments.report.findings import findings
from som_sheets.segments.result import Decision, Mention, Overlay, Term
from som_sheets.tables.transactions.schemas import LineTotal, Reconciliation, StatusTotal
from tests.som_sheets.segments.naming.generated import mapped
from tests.som_sheets.segments.report.made_up import RULE, amounts, made_up, shares, with_outcome
from tests.som_sheets.tables.transactions import tools
from worksheets.text_fit import merges_by_cell


def test_the_table_of_segments_is_one_block_of_plain_cells(tabs_of):
    analysis = with_outcome(made_up(count=4, groups=2))
    segments = [
        replace(it, spend=1000.0 * it.id, spend_share=it.id / 10) for it in analysis.segments
    ]
    report = tabs_of(replace(analysis, segments=segments))["Report"]
    table = report.table("No.")
    assert [" ".join(rule.split()) for rule in table.pop("Rule")] == [RULE] * 4
    assert table == {
        "No.": (1, 2, 3, 4),
        "Segment": tuple(each.name for each in segments),
        "Group": (2, 1, 2, 1),
        "Rows": tuple(each.rows for each in segments),
        "Share": tuple(each.rows / 90 for each in segments),
        "Total spend": (1000, 2000, 3000, 4000),
        "Share of spend": (0.1, 0.2, 0.3, 0.4),
        "Churn: Yes": tuple(analysis.outcome.per_segment),
        "Lift": tuple(analysis.outcome.lifts),
        "Rows in rule": tuple(each.rows // 2 for each in segments),
        "Others in rule": (10, 20, 30, 40),
    }
    assert report.line(segments[3].name)[5:9] == ["4,000", "40%", "45%", "1.80"]
    assert max(row for row, _ in merges_by_cell(report.tab)) < report.find("No.").row


@pytest.mark.parametrize(
    ("fields", "tab", "words"),
    [
        ({"clusters": "none"}, "Report", "There are no natural groups"),
        ({"clusters": "unknown"}, "Report", "too few rows to tell"),
        ({"groups": 3}, "Report", "3 clear, natural groups, and each is a segment"),
        (
            {"groups": 2, "clusters": "weak"},
            "Report",
            "2 natural groups that overlap, split into 3",
        ),
        ({"count": 1}, "Report", "too much alike"),
        ({"stability": 0.3}, "Report", "treat the borders with caution"),
        ({"rerun_counts": [3, 5]}, "Report", "from 3 to 5 of them"),
        ({"related": [["Rate", "Index"]]}, "Report", "“Rate” and “Index” measure one thing"),
        ({}, "Report", "4 rows (4%) were left out"),
        ({"notices": [Decision("giveaways", ["Exit"], column="Churn")]}, "Report", "away: Exit."),
        ({}, "Report", "(AUC 0.97; 2.6 times as common in the likeliest fifth of rows)"),
        ({"unusual_rows": []}, "Method", "None: every row is just like"),
        ({}, "Method", "rows 2–4 and 96"),
        ({}, "Method", "Blank cells were skipped."),
        ({}, "Method", "Numbers are standardised"),
        ({}, "Method", "Separation with 5 groups 0.40"),
        ({}, "Method", "7. The same table, options and seed"),
    ],
)
def test_a_result_says_what_was_found_and_decided(tabs_of, fields, tab, words):
    assert words in tabs_of(made_up(size=(3, 3), columns=1, **fields))[tab].words


def test_a_rare_overlay_is_judged_by_auc_whatever_its_agreement(tabs_of):
    analysis = made_up()
    agreement = replace(analysis.overlays[0].agreement, adjusted_rand=0.01, auc=0.89)
    rare = Overlay(amounts("Bought", np.linspace(0, 0.05, 48), 3, "rate"), agreement)
    assert "“Bought” is easy to tell" in tabs_of(replace(analysis, overlays=[rare]))["Report"].words


def test_an_outcome_is_told_with_its_gains_and_drivers(tabs_of):
    analysis = with_outcome(made_up(), driving=(2, 0))
    tabs = tabs_of(analysis)
    for words in (
        "“Churn” can be predicted well (AUC 0.85): the top 20% of rows hold 60% of all the “Yes”",
        "25% overall, from 5% in segment 1",
        "falls with higher “Spend 3” and “Spend 1”",
    ):
        assert words in tabs["Report"].words
    assert tabs["Outcome"].table("Take")["Lift"] == tuple(it.lift for it in analysis.outcome.gains)
    assert tabs["Outcome"].table("Weight")["Column"] == ("Spend 3", "Spend 1")


def test_an_unpredictable_outcome_is_called_so_and_nothing_is_made_of_it(tabs_of):
    analysis = with_outcome(made_up(), driving=(), verdict="unpredictable", score=0.51)
    words = tabs_of(analysis)["Report"].words
    assert "“Churn” is unpredictable" in words
    assert not any(claim in words for claim in ("top 20%", "guided", "cut to differ"))


def test_a_number_without_a_meaningful_ratio_has_averages_and_no_lift(tabs_of):
    analysis = with_outcome(made_up(), kind="number", level=None, lifts=np.full(3, np.nan))
    gains = [replace(it, mean=8.0, lift=np.nan, captured=np.nan) for it in analysis.outcome.gains]
    outcome = replace(analysis.outcome, gains=gains, overall=-2.0)
    report = tabs_of(replace(analysis, outcome=outcome))["Report"]
    assert "(R² 0.85): the top 20% of rows average 8, against -2." in report.words
    assert "Lift" not in report.table("No.")


def test_a_profile_is_tinted_against_the_overall_value(tabs_of):
    plane = amounts("Spend", np.linspace(100, 300, 48), 3)
    profiles = tabs_of(made_up(columns=1, planes=[plane]))["Profiles"]
    assert profiles.line("Spend") == ["Spend", "mean", "200", "100", "200", "300"]
    overall, low, middle, high = (profiles.at(profiles.find("Spend").row, at) for at in range(2, 6))
    assert (high.value, profiles.tab.frozen_rows, profiles.tab.merges) == (300, 1, [])
    assert overall.fill is middle.fill is None
    assert low.fill[1:3] > low.fill[5:7]  # brown
    assert high.fill[3:5] > high.fill[1:3]  # green


def test_a_wide_table_is_cut_and_says_so_but_keeps_drivers_and_mentions(tabs_of):
    analysis = made_up(size=(3, 3), columns=700, plane_order=list(range(677, 700)))
    towns = shares("Town", [f"T{n}" for n in range(29)], np.arange(9), 3)
    named = replace(analysis.segments[0], mentions=[Mention(1), Mention(2, [28])])
    planes = [*analysis.planes[:2], towns, *analysis.planes[3:]]
    analysis = replace(analysis, planes=planes, segments=[named, *analysis.segments[1:]])
    tabs = tabs_of(with_outcome(analysis, driving=[0]))
    profiles = tabs["Profiles"].table("Column")
    lines = set(zip(profiles["Column"], profiles["Figure"], strict=True))
    assert {("Spend 1", "mean"), ("Spend 2", "mean"), ("Town", "T28")} <= lines
    for name, words in (
        ("Profiles", "left out"),
        ("Maps", "24 most telling"),
        ("Codebook", "left out"),
    ):
        texts = {cell.text for cell in tabs[name].texts}
        assert {"Spend 1", "Spend 700"} <= texts
        assert "Spend 9" not in texts
        assert words in tabs[name].words


def test_the_codebook_has_a_line_for_each_unit_in_real_units(tabs_of):
    analysis = with_outcome(made_up(size=(2, 3), columns=1, winners=np.array([0, 1, 2, 5, 5])))
    codebook = tabs_of(analysis)["Codebook"].table("Unit row")
    assert codebook["Unit row"] == (1, 1, 1, 2, 2, 2)
    assert codebook["Unit column"] == (1, 2, 3) * 2
    assert codebook["Rows"] == (1, 1, 1, 0, 0, 2)
    assert codebook["Segment"] == tuple(analysis.unit_segments)
    assert codebook["Spend 1"] == pytest.approx(analysis.planes[0].per_unit, abs=0.5)
    assert codebook["Churn: Yes (outcome)"] == (0, 0.2, 0.4, 0.6, 0.8, 1)
    assert codebook["Kind: App (overlay)"][3] is None
    assert codebook["Some of its rows"][5] == "Shop 3; Shop 4"


def test_users_text_stays_literal(tabs_of):
    names = ["=1+1", "007", "+SUM(A:A)"]
    analysis = made_up(size=(1, 3), winners=np.arange(3), row_names=names, header="=A1 +")
    tabs = tabs_of(with_outcome(analysis))
    for name in "Maps", "Codebook", "Profiles", "Outcome", "Method":
        for text in ["=A1 + 1", *names * (name in ("Maps", "Codebook"))]:
            assert tabs[name].tab.entered(*tabs[name].find(text)[:2]) == text


def test_an_unusual_row_is_listed_with_its_column(tabs_of):
    line = tabs_of(made_up())["Method"].line("98,765")
    assert line == ["Shop 0", "Spend 1", "98,765", "1,235", "4.20", "6", "1"]


def test_a_roll_up_reconciles_with_its_source(tabs_of):
    analysis = made_up()
    parts = [
        LineTotal(code="purchases", what="Rolled up", lines=900, amount=1500.5),
        LineTotal(code="returns", what="Returns", lines=4, amount=-20),
    ]
    source = LineTotal(code="all", what="All lines", lines=904, amount=1480.5)
    void = StatusTotal(column="State", status="Void", lines=3, amount=7, counts=False)
    rolled = Reconciliation(
        group_by="Customer", groups=90, source=source, parts=parts, total=1480.5, statuses=[void]
    )
    table = replace(analysis.table, reconciliation=rolled)
    method = tabs_of(replace(analysis, table=table))["Method"]
    assert method.line("Returns") == ["Returns", "4", "-20.00"]
    assert method.line("All lines") == ["In all", "All lines", "904", "1,480.50"]
    assert method.line("State: Void") == ["State: Void", "No", "3", "7.00"]


@pytest.mark.parametrize(
    ("stabilities", "words"),
    [
        ([0.9, 0.9, 0.5, 0.8], "though from 3 to 6 of them. Least firm: segment 3."),
        ([0.9, 0.4, 0.4, 0.4], "make from 3 to 6 segments, and find only segment 1 again"),
        ([0.5] * 4, "divide them differently, into 3 to 6 segments"),
    ],
)
def test_segments_that_repeat_runs_do_not_find_are_named(tabs_of, stabilities, words):
    analysis = made_up(count=4, stability=0.7, rerun_counts=[3, 4, 6])
    segments = [replace(it, stability=stabilities[it.id - 1]) for it in analysis.segments]
    assert words in tabs_of(replace(analysis, segments=segments))["Report"].words


def test_findings_name_a_segment_where_there_is_room(tabs_of):
    analysis = with_outcome(made_up())
    assert f"segment 3 ({analysis.segments[2].name})" in tabs_of(analysis)["Report"].words


def test_no_tab_has_a_flag_and_related_columns_are_told_once(tabs_of):
    related = ["Rate", "Index"]
    analysis = made_up(related=[related], notices=[Decision("related", related)])
    table = replace(analysis.table, notices=["Count or skip it (--count-status, --skip-status)."])
    tabs = tabs_of(replace(analysis, table=table))
    assert all("Count or skip it." in tabs[name].words for name in ("Report", "Method"))
    assert tabs["Report"].words.count("Index") == 1


def test_the_cut_offs_of_words_for_customers_are_told(tabs_of):
    analysis = made_up()
    first = replace(analysis.segments[0], terms=[Term("new", "first bought within 9 days", 7, 50)])
    tabs = tabs_of(replace(analysis, segments=[first, *analysis.segments[1:]]))
    assert tabs["Method"].line("New") == ["New", "first bought within 9 days", "50"]
    report = tabs["Report"]
    note = report.tab.note(*report.find(first.name)[:2])
    assert "within 9 days" in note
    assert f"7 of the {first.rows} here, and of 50 customers in all" in note


def test_a_profile_shows_the_share_of_blanks(tabs_of):
    rng = np.random.default_rng(0)
    sizes, reasons = rng.normal(size=300), rng.choice(["Price", "Rival", "Moved"], 300)
    reasons = np.where(sizes + rng.normal(size=300) > 0, reasons, "")
    analysis = mapped({"Size": sizes.tolist(), "Reason": reasons.tolist()}, 2)
    figures = tabs_of(analysis)["Profiles"].table("Column")
    shares = dict(zip(figures["Figure"], figures["All rows"], strict=True))
    assert shares["blank"] == pytest.approx((reasons == "").mean(), abs=1e-3)
    rivals = (reasons[reasons != ""] == "Rival").mean()
    assert shares["Rival (of non-blanks)"] == pytest.approx(rivals, abs=1e-3)
    assert "mean" in shares


def test_money_that_goes_with_the_spend_is_no_finding():
    frame, customer, _ = tools.export("shopify", 1)
    analysis = mapped(frame, 3, group_by=customer)
    assert "Taxes" in [it.summary.name for it in analysis.overlays]
    told = " ".join(findings(analysis, []))
    assert not any(f"“{it.summary.name}”" in told for it in analysis.overlays)
