"""REST, the command line and Python give one result."""

import json
from pathlib import Path

import openpyxl
import pytest

import som_sheets
from som_sheets import samples
from som_sheets.python.keywords import with_keywords
from tests.som_sheets.cli.test_commands import invoke, reply_of
from tests.som_sheets.python.tables import as_pandas, as_polars, members, plain, sales
from tests.som_sheets.segments.tables import add, customers, listed, write_csv

RESULT = ["Source row", "Segment", "Segment name", "Unit row", "Unit column", "Distance", "Unusual"]
CASES = [
    (members(), {"overlay": ["Left"]}, "--overlay Left"),
    (
        members(),
        {"segments": 5, "method": "ward", "shape": "hexagonal", "seed": 4, "ignore": ["B"]},
        "--segments 5 --method ward --shape hexagonal --seed 4 --ignore B",
    ),
    (sales(), {"group_by": "Customer"}, "--group-by Customer"),
    (samples.customers()[:201], {"outcome": "Cancelled"}, "--outcome Cancelled"),
    (samples.customers()[:201], {"outcome": "C"}, "--outcome C"),  # a number that new rows lack
]


def without(reply, *fields):
    return {name: value for name, value in reply.items() if name not in fields}


def saved_rows(path, title):
    header, *lines = openpyxl.load_workbook(path)[title].values
    return dict(zip(header, map(list, zip(*lines, strict=True)), strict=True))


def assert_same(result, reply, rows):
    assert result.notices == list(map(with_keywords, reply["notices"]))
    assert result.unusual_rows == reply["unusual_rows"]
    segments = plain(result.segments)
    headers = {"id": "Segment", "name": "Segment name", "spend_share": "Spend share"}
    for field in reply["segments"][0]:
        told = [it[field] for it in reply["segments"]]
        assert segments.get(headers.get(field, field.title()), [None] * len(told)) == told
    assert list(result.rows.columns) == list(rows)
    for name in (*RESULT, "Group", "Predicted"):
        assert plain(result.rows).get(name) == rows.get(name)


@pytest.mark.parametrize(("rows", "options", "flags"), CASES)
def test_analyze_and_place_agree(service, rows, options, flags):
    rest = service.run("analyze", **add(service, rows, "t"), **options)
    path = write_csv(Path("t.csv"), rows)
    command = reply_of("analyze", path, *flags.split(), "--out", "r.xlsx")
    assert without(command, "tabs", "api") == without(rest, "tabs", "api")
    assert [tab["title"] for tab in command["tabs"]] == [tab["title"] for tab in rest["tabs"]]
    assert command["api"] == {"reads": 0, "writes": 0, "bytes_sent": 0}

    new = [row[:2] + row[3:] for row in rows[:40]] if len(rows[0]) > 4 else rows[:1] + rows[1::3]
    rest_placed = service.run("place", **add(service, new, "new"))
    placed = reply_of("place", write_csv(Path("new.csv"), new), "--result", "r.xlsx")
    placed["changes"]["moves"]["compared_with"] = "Segments Report"
    assert without(placed, "tabs", "api", "message") == without(
        rest_placed, "tabs", "api", "message"
    )

    for table, new_table in (path, "new.csv"), *((f(rows), f(new)) for f in (as_pandas, as_polars)):
        result = som_sheets.analyze(table, **options)
        assert_same(result, rest, listed(service, rest))
        assert_same(result, command, saved_rows("r.xlsx", "Segments Rows"))
        for name in ("message", "clusters", "stability", "agreement", "seed"):
            assert getattr(result, name) == rest[name]
        assert (result.outcome and result.outcome.model_dump()) == rest["outcome"]
        assert ("Predicted" in result.place(new_table).rows.columns) == ("outcome" in options)
        assert (len(result.gains), len(result.drivers) > 0) == (
            (10, True) if result.outcome else (0, False)
        )
        assert_same(result.place(new_table), rest_placed, listed(service, rest_placed))


@pytest.mark.parametrize(
    ("rows", "options", "flags"),
    [
        (customers(2), {}, ""),
        (customers(), {"segments": 31}, "--segments 31"),
        (customers(), {"ignore": ["Spent"]}, "--ignore Spent"),
        (customers(), {"layers": 2}, "--layers 2"),
        ([["a", "b"]] + [[1, 2]] * 9, {}, ""),
    ],
)
def test_refusals_agree(service, rows, options, flags):
    rest = service.refusal("analyze", **add(service, rows), **options)
    command = invoke("analyze", write_csv(Path("t.csv"), rows), *flags.split(), "--json")
    error = json.loads(command.stdout)["error"]
    assert (error["code"], error["message"]) == (rest["code"], rest["message"])
    with pytest.raises(som_sheets.RefusalError) as caught:
        som_sheets.analyze(as_polars(rows), **options)
    assert caught.value.code == rest["code"]
    assert caught.value.message.startswith(rest["message"])


def test_a_flag_that_starts_like_another_becomes_its_own_keyword():
    found = with_keywords('(--amount "A") or (--amount-includes "B") or --amount-per line')
    assert found == '(amount= "A") or (amount_includes= "B") or amount_per= line'
