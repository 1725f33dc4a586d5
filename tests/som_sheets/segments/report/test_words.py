from dataclasses import replace

import numpy as np
import pytest

from som_sheets.segments.result import Segment
from som_sheets.tables.transactions.schemas import LineTotal, Reconciliation, StatusTotal
from tests.som_sheets.segments.report.made_up import amounts, made_up


def texts(cells):
    return [cell.text for cell in cells]


def test_sections_come_in_reading_order(report_of):
    report = report_of(made_up())
    headings = ["Result", "The map", "The segments", "Column by column", "Overlays"]
    headings += ["The most unusual rows", "How far to trust it", "How this report was made"]
    rows = [report.find(heading).area.top for heading in headings]
    assert rows == sorted(rows)


def test_a_profile_is_tinted_against_the_overall_value(report_of):
    plane = amounts("Spend", np.linspace(100, 300, 48), 3)
    report = report_of(made_up(columns=1, planes=[plane]))
    _, overall, low, middle, high = cells = report.line("Spend")
    assert texts(cells) == ["Spend", "200", "100", "200", "300"]
    assert report.tab.value(high.area.top, high.area.left) == 300
    assert overall.fill is middle.fill is None
    assert low.fill[1:3] > low.fill[5:7]  # brown
    assert high.fill[3:5] > high.fill[1:3]  # green


def test_a_wide_table_shows_its_most_telling_columns_and_says_so(report_of):
    report = report_of(made_up(size=(3, 3), columns=229))
    assert report.map("Spend 229")
    assert "Spend 2" not in texts(report.texts)
    assert "23 of 229 columns" in report.words
    assert all(
        f"Spend {number} " in report.words.replace("\n", " ").replace(";", " ") + " "
        for number in range(1, 230)
    )


def test_users_text_stays_literal(report_of):
    names = ["=1+1", "007", "+SUM(A:A)"]
    report = report_of(made_up(size=(1, 3), winners=np.arange(3), row_names=names, header="=A1 +"))
    for text in [*names, "=A1 + 1"]:
        area = report.find(text).area
        assert report.tab.entered(area.top, area.left) == text


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"clusters": "none"}, "The data shows no real clusters"),
        ({"clusters": "unknown"}, "too few rows to tell"),
        ({"clusters": "weak"}, "They overlap in places"),
        ({"stability": 0.3}, "treat the borders with caution"),
        ({"unusual_rows": []}, "None: every row is just like"),
        ({}, "“Kind” matches the segments closely"),
        ({}, "rows 2–4 and 96"),
        ({}, "Blank cells were skipped."),
        ({}, "Numbers are standardised"),
        ({}, "7. The same table, options and seed"),
        ({"count": 1, "segments": [Segment(1, "All rows", 90, 1, 1)]}, "too much alike"),
    ],
)
def test_the_report_says_what_was_found_and_decided(report_of, fields, words):
    assert words in report_of(made_up(size=(3, 3), columns=1, **fields)).words


def test_an_unusual_row_is_listed_with_its_column(report_of):
    line = texts(report_of(made_up()).line("98,765"))
    assert line == ["1", "6", "Shop 0", "Spend 1", "98,765", "1,235", "4.20"]


def test_a_roll_up_reconciles_with_its_source(report_of):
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
    report = report_of(replace(analysis, table=replace(analysis.table, reconciliation=rolled)))
    assert texts(report.line("Returns")) == ["Returns", "4", "-20.00"]
    assert texts(report.line("All lines")) == ["All lines", "904", "1,480.50"]
    assert texts(report.line("State: Void")) == ["State: Void", "3", "7.00", "No"]
