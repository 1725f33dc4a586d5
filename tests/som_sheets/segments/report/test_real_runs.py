"""Reports of tables that went through the whole job."""

import csv

from local_sheets.by_hand import add_tab
from som_sheets import samples
from tests.shared_files import shared_file
from tests.som_sheets.segments.report.reader import Report


def analysed(service, rows, **options):
    source = add_tab(service.book, "Source", rows)
    reply = service.run("analyze", tab=source.title, **options)
    return reply, Report(service.tab(reply))


def names_on_the_map(report):
    places, _ = report.map("Who is where")
    cells = {cell for row in places for cell in row if cell.text}
    return sorted(name for cell in cells for name in cell.text.split("\n"))


def test_every_sample_animal_is_named_in_its_cell(service):
    _, *rows = table = samples.animals()
    _, report = analysed(service, table)
    assert names_on_the_map(report) == sorted(row[0] for row in rows)


def test_every_animal_of_the_public_table_is_named_in_its_cell(service):
    with shared_file("data/animals.csv").open(encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    _, report = analysed(service, [header, *([name, *map(int, rest)] for name, *rest in rows)])
    assert names_on_the_map(report) == sorted(row[0] for row in rows)


def test_the_report_agrees_with_the_reply_on_the_made_up_customers(service):
    _, *rows = table = samples.customers(seed=1)
    reply, report = analysed(service, table, overlay=["Cancelled"])
    for segment in reply["segments"]:
        number, _, _, size, _ = (cell.text for cell in report.line(segment["name"]))
        assert (number, size) == (str(segment["id"]), str(segment["rows"]))
    cancelled = sum(row[-1] == "Yes" for row in rows) / len(rows)
    assert f"“Yes” in {int(100 * cancelled + 0.5)}% of all rows" in report.words
    assert report.find("The segments").area.top < report.find("Who is where").area.top


def test_the_seed_decides_the_made_up_customers():
    assert samples.customers(3) == samples.customers(3) != samples.customers(4)
