"""Revising from the command line and from Python."""

from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import som_sheets
from local_sheets.to_xlsx import to_xlsx
from som_sheets.segments.files import saved_model
from tests.som_sheets.cli.test_commands import invoke, reply_of
from tests.som_sheets.segments.revising.made import shoppers
from tests.som_sheets.segments.revising.test_jobs import EDITS, KINDS, mapped
from tests.som_sheets.segments.tables import listed

FLAGS = ["--merge", "2,3", "--split", 1, "--rename", "4==1+1"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def result():
    shoppers(300).to_csv("shop.csv", index=False)
    result = som_sheets.analyze("shop.csv", outcome="Left", segments=4, frames="pandas")
    result.save("r.xlsx")
    return result


@pytest.mark.parametrize("kind", KINDS)
def test_a_download_is_revised_as_its_spreadsheet_is(service, kind):
    mapped(service, kind)
    Path("d.xlsx").write_bytes(to_xlsx(service.book))
    expected, reply = service.run("revise", **EDITS), reply_of("revise", "d.xlsx", *FLAGS)
    assert (reply["segments"], reply["outcome"]) == (expected["segments"], expected["outcome"])
    assert invoke("revise", "d.xlsx", *FLAGS).exit_code == 0
    sheet = openpyxl.load_workbook("d-revised.xlsx")["Segments Rows"]
    columns = {header: cells for header, *cells in zip(*sheet.values, strict=True)}
    for header in "Customer", "Segment name", "Distance", "Group":
        assert columns[header] == listed(service, expected)[header]
    assert all(cell.data_type != "f" for row in sheet for cell in row)


def test_the_command_never_writes_over_a_file_unasked(result):
    before = Path("r.xlsx").read_bytes()
    Path("mine.xlsx").write_bytes(b"mine")
    for out in "r.xlsx", "mine.xlsx", "rows.csv":
        assert invoke("revise", "r.xlsx", "--segments", 3, "--out", out).exit_code
    assert (Path("r.xlsx").read_bytes(), Path("mine.xlsx").read_bytes()) == (before, b"mine")
    done = invoke("revise", "r.xlsx", "--segments", 3, "--out", "mine.xlsx", "--force")
    assert "Stability: not measured" in done.output
    assert len(reply_of("revise", "mine.xlsx", "--split", 1, "--split", 2)["segments"]) == 5


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--merge", "2"], "two or more"),
        (["--rename", "Regulars"], "1=Regulars"),
        (["--rename", "1=A", "--rename", "1=B"], "two names"),
        (["--segments", 31], "2 to 30"),
        ([], "Nothing is to be changed"),
    ],
)
def test_bad_options_are_refused(result, flags, words):
    done = invoke("revise", "r.xlsx", *flags)
    assert done.exit_code
    assert words in done.output
    assert not Path("r-revised.xlsx").exists()


def test_a_loaded_result_has_its_figures_and_is_revised_as_the_first_is(result):
    loaded = som_sheets.load("r.xlsx", frames="pandas")
    assert loaded.segments.equals(result.segments)
    assert loaded.outcome == result.outcome
    first = result.revise(merge=(2, 3), split=1, rename={4: "=1+1"})
    second = loaded.revise(merge=[[2, 3]], split=[1], rename={"4": "=1+1"})
    assert second.rows.equals(first.rows)
    assert second.segments.equals(first.segments)
    rates = pd.read_csv("shop.csv").Left.eq("yes").groupby(first.aligned.Segment).mean()
    assert second.segments.Rate.tolist() == pytest.approx(rates.tolist())
    assert second.place("shop.csv").rows["Segment name"].equals(first.rows["Segment name"])
    with pytest.raises(som_sheets.RefusalError, match="was read for this result"):
        second.save("r.xlsx", force=True)
    with pytest.raises(som_sheets.RefusalError, match="lacks its source"):
        second.save("all.csv")


def test_a_result_without_values_takes_its_source_from_an_option(monkeypatch):
    monkeypatch.setattr("som_sheets.segments.lists._MOST_COPIED_CELLS", 100)
    shoppers(300).to_csv("shop.csv", index=False)
    result = som_sheets.analyze("shop.csv", segments=4, frames="pandas")
    result.save("r.xlsx")
    book = openpyxl.load_workbook("r.xlsx")
    del book["Segments Snapshot"]
    book.save("r.xlsx")
    assert "does not hold its rows’ values" in invoke("revise", "r.xlsx", *FLAGS).output
    reply = reply_of("revise", "r.xlsx", *FLAGS, "--source", "shop.csv")
    expected = result.revise(**EDITS)
    assert [each["rows"] for each in reply["segments"]] == expected.segments.Rows.tolist()
    loaded = som_sheets.load("r.xlsx", frames="pandas")
    assert loaded.revise(**EDITS, source=shoppers(300)).rows.equals(expected.rows)


def test_a_workbook_of_the_first_release_is_revised():
    path = Path(__file__).parents[3] / "formats" / "format-1-segments.xlsx"
    assert invoke("revise", path, "--rename", "1=Mine", "--out", "new.xlsx").exit_code == 0
    old, new = (som_sheets.load(it, frames="pandas").rows for it in (path, "new.xlsx"))
    same = [header for header in old if header != "Segment name"]
    assert new[same].equals(old[same])
    names = saved_model(path).model.segment_names
    assert saved_model(Path("new.xlsx")).model.segment_names == ["Mine", *names[1:]]
