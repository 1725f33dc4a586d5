"""Results of tables that went through the whole job."""

import pytest

from local_sheets.by_hand import add_tab
from som_sheets import samples
from som_sheets.cli.opening import open_file
from som_sheets.cli.unmarked import mark_our_tabs
from tests.shared_files import shared_file
from tests.som_sheets.segments.report.reader import Report
from tests.som_sheets.segments.report.test_fit import bytes_of


def analysed(service, rows, **options):
    return service.run("analyze", tab=add_tab(service.book, "Source", rows).title, **options)


def test_every_sample_animal_is_named_on_the_map(service):
    _, *rows = table = samples.animals()
    analysed(service, table)
    maps = Report(service.book.tab("Segments Maps"))
    between = range(maps.find("Who is where").row, maps.find("Column by column").row)
    assert {row[0] for row in rows} <= {cell.text for cell in maps.texts if cell.row in between}


def test_the_report_agrees_with_the_reply_on_the_made_up_customers(service):
    _, *rows = table = samples.customers(seed=1)
    reply = analysed(service, table, overlay=["Cancelled"])
    shown = Report(service.tab(reply)).table("No.")
    assert list(zip(shown["No."], shown["Segment"], shown["Rows"], strict=True)) == [
        (each["id"], each["name"], each["rows"]) for each in reply["segments"]
    ]
    cases = sum(map(float.__mul__, map(float, shown["Cancelled: Yes"]), map(float, shown["Rows"])))
    assert cases == pytest.approx(sum(row[-1] == "Yes" for row in rows))


def test_all_tabs_are_known_in_a_download_without_marks_and_go_together(service):
    reply = analysed(service, samples.customers(seed=1), outcome="Cancelled")
    service.tab(reply).title = "For Monday"
    for tab in service.book.tabs:
        tab.metadata = []
    mark_our_tabs(service.book.tabs)
    service.run("remove", tab="Segments Codebook")
    assert [tab.title for tab in service.book.tabs] == ["Sheet1", "Source"]


@pytest.mark.parametrize(
    ("file", "options", "most_bytes"),
    [
        ("telco_customer_churn.csv", {"overlay": ["Churn"]}, 680_000),
        ("marketing_campaign.csv", {"outcome": "Response"}, 600_000),
        ("online_retail_2010-12-01_to_06.csv", {"group_by": "CustomerID"}, 400_000),
        ("animals.csv", {}, 158_000),
    ],
)
def test_a_public_tables_report_is_one_screen(service, drawn, file, options, most_bytes):
    open_file(service.book, shared_file(f"data/{file}"))
    report = Report(service.tab(service.run("analyze", **options)))
    width, height = report.size(report.tab.used_area())
    assert width <= 910
    assert height <= 560
    assert bytes_of(drawn[0]) <= most_bytes


def test_the_seed_decides_the_made_up_customers():
    assert samples.customers(3) == samples.customers(3) != samples.customers(4)
