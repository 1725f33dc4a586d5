import csv
import datetime
import json
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

from tests.processes import COMMAND
from tests.som_sheets.cli.test_commands import invoke, reply_of
from tests.som_sheets.segments.tables import add, analyze, customers, listed, write_csv


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_csv(tmp_path / "shop.csv", customers())


def cells(path, title):
    return list(openpyxl.load_workbook(path)[title].values)


def files(folder):
    return sorted(path.name for path in folder.iterdir())


def test_a_file_gives_the_rest_apis_result_and_json_saves_nothing(service, source):
    reply = reply_of("analyze", source, "--overlay", "E", "--segments", 3, "--weight", "Plan=0.5")
    settings = [{"column": "Plan", "weight": 0.5}]
    same = analyze(service, customers(), overlay=["E"], segments=3, column_settings=settings)
    assert (reply["segments"], reply["quality"]) == (same["segments"], same["quality"])
    assert files(source.parent) == ["shop.csv"]


def test_another_process_gives_the_same_result(source):
    arguments = ["analyze", str(source), "--segments", "6", "--seed", "3"]
    other = subprocess.run([COMMAND, *arguments, "--json"], capture_output=True, check=True)
    first, second = json.loads(other.stdout), reply_of(*arguments)
    for field in ("seed", "segments", "quality", "stability"):
        assert first[field] == second[field]


def test_without_out_the_result_is_saved_under_a_free_name(source):
    taken = source.with_name("shop-segments.xlsx")
    taken.write_text("mine")
    result = invoke("analyze", source, "--overlay", "Left")
    assert "Saved shop-segments-2.xlsx" in result.stderr
    assert "high spend" in result.stdout.lower()
    assert taken.read_text() == "mine"
    titles = openpyxl.load_workbook("shop-segments-2.xlsx").sheetnames
    ends = "Report", "Rows", "Profiles", "Maps", "Codebook", "Method", "Model", "Snapshot"
    assert titles == [f"Segments {end}" for end in ends]


def test_out_never_overwrites_the_source_or_the_result_it_reads(source):
    invoke("analyze", source, "--out", "r.xlsx")
    result = source.with_name("r.xlsx")
    content = result.read_bytes()
    source.with_name("link.xlsx").symlink_to(result)
    for command in (
        ["analyze", result],
        ["inspect", result],
        ["place", source, "--result", result],
    ):
        assert "would overwrite" in invoke(*command, "--out", "link.xlsx").stderr
    assert result.read_bytes() == content


def test_rows_are_placed_on_a_saved_workbook(source):
    invoke("analyze", source, "--segments", 4, "--out", "r.xlsx")
    assert invoke("place", source, "--result", "r.xlsx").exit_code == 0
    assert openpyxl.load_workbook("shop-placed.xlsx").sheetnames == [
        "Placed Rows",
        "Placed Changes",
    ]
    placed = cells("shop-placed.xlsx", "Placed Rows")
    assert [row[:-1] for row in placed] == cells("r.xlsx", "Segments Rows")


def test_a_workbook_of_the_first_release_is_placed_on_its_own_result(source):
    path = Path(__file__).parents[2] / "formats" / "format-1-segments.xlsx"
    for more in ([], ["--tab", "members", "--result", "Segments"]):
        invoke("place", path, *more, "--out", "p.xlsx", "--force")
        assert [row[:-2] for row in cells("p.xlsx", "Placed Rows")] == cells(path, "Segments Rows")


def test_a_csv_is_saved_for_analyze_and_for_place(source):
    invoke("analyze", source, "--out", "r.xlsx")
    invoke("analyze", source, "--out", "a.csv")
    invoke("place", source, "--result", "r.xlsx", "--out", "p.csv")
    placed = [line.rpartition(b",")[0] for line in Path("p.csv").read_bytes().splitlines()]
    assert placed == Path("a.csv").read_bytes().splitlines()  # but for the previous segment
    _, *lines = csv.reader(Path("a.csv").read_text("utf-8-sig").splitlines())
    assert [int(line[5]) for line in lines] == [
        row[2] for row in cells("r.xlsx", "Segments Rows")[1:]
    ]


def test_inspect_saves_the_cells_as_a_spreadsheet_would_store_them(source):
    rows = [["Id", "Share", "Day", "Paid", "Note"]]
    rows += [[f"00{n}", f"{10 * n}%", f"{n + 13}/01/2025", n % 2 == 0, "=1+1"] for n in range(9)]
    invoke("inspect", write_csv(source, rows), "--out", "t.xlsx")
    invoke("inspect", "t.xlsx", "--out", "u.xlsx")
    assert cells("t.xlsx", "shop")[1] == ("000", 0, datetime.datetime(2025, 1, 13), True, "=1+1")
    assert cells("u.xlsx", "shop") == cells("t.xlsx", "shop")
    assert openpyxl.load_workbook("t.xlsx").active["E2"].data_type == "s"


def test_files_need_no_spreadsheet_and_no_server(source):
    code = """
import sys
from som_sheets.cli import main
main(["inspect", "shop.csv", "--out", "t.xlsx"], standalone_mode=False)
main(["analyze", "t.xlsx"], standalone_mode=False)
main(["place", "shop.csv", "--result", "t-segments.xlsx"], standalone_mode=False)
print({"flask", "gspread", "local_sheets", "pandas", "requests", "werkzeug"} & {*sys.modules})
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.splitlines()[-1] == "set()"
    assert "Sheets requests" not in done.stdout


def test_the_result_is_saved_though_nobody_reads_what_is_printed(source):
    command = [COMMAND, "analyze", source, "--out", "r.csv"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        process.stdout.close()
    assert len(Path("r.csv").read_bytes().splitlines()) == 121


def test_a_workbook_without_a_result_is_refused(source):
    invoke("inspect", source, "--out", "plain.xlsx")
    result = invoke("place", source, "--result", "plain.xlsx", "--json")
    assert (result.exit_code, json.loads(result.stdout)["error"]["code"]) == (1, "no_result")


def test_a_spreadsheet_is_mapped_and_placed_by_its_address(sheets, service, token, source):
    tab_id = add(service, customers())["tab_id"]
    address = f"https://docs.google.com/spreadsheets/d/{service.book.id}/edit#gid={tab_id}"
    access = {"SOM_SHEETS_URL": sheets.url, "SOM_SHEETS_TOKEN": token}
    rows = listed(service, reply_of("analyze", address, **access))
    rows["Previous segment"] = rows["Segment"]
    invoke("analyze", source, "--out", "r.xlsx")
    for result in ("Segments", "r.xlsx"):
        assert listed(service, reply_of("place", address, "--result", result, **access)) == rows
    assert [tab.title for tab in service.book.tabs[-4::2]] == ["Placed Rows", "Placed 2 Rows"]


def test_inspect_prints_each_column_as_plain_text(source):
    rows = customers()
    rows[0][1] = "[red]Spend\x1b[2J"
    output = invoke("inspect", write_csv(source, rows), COLUMNS="200").stdout
    assert "[red]Spend" in output
    assert "\x1b" not in output
    assert files(source.parent) == ["shop.csv"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["analyze", "shpo.csv"], "There is no file shpo.csv"),
        (["analyze", "shop.csv", "--weight", "2"], "COL=N"),
        (["analyze", "shop.csv", "--segments", "1"], "2 to 30"),
        (["analyze", "shop.csv", "--ignore", "Spent"], 'no column "Spent"'),
        (["place", "shop.csv"], "--result"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_saved(source, arguments, words):
    result = invoke(*arguments)
    assert result.exit_code
    assert words in result.stderr
    assert files(source.parent) == ["shop.csv"]
