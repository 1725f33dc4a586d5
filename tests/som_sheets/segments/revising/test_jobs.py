"""Reopening and revising a spreadsheet's result, whatever its user has done to the tabs."""

import copy
import datetime

import numpy as np
import pandas as pd
import pytest

import som_core
from local_sheets import by_hand
from som_sheets import saved
from som_sheets.jobs.run import Run
from som_sheets.jobs.schemas import JobRequest
from som_sheets.segments import tabs, wording
from som_sheets.segments.revising.edits import revised, steps
from som_sheets.segments.revising.options import Edits
from som_sheets.service.saved_results import reopen
from tests.fixtures import settings_for
from tests.som_sheets.segments.revising.made import shoppers
from tests.som_sheets.segments.tables import add, listed

EDITS = {"merge": [[2, 3]], "split": [1], "rename": {"4": "=1+1"}}


def people(n_rows=300):
    """A column of each kind. Two rows are left out."""
    frame = shoppers(n_rows).astype(object)
    at = np.arange(n_rows)
    frame["Joined"] = [datetime.date(2024, 1, 1) + datetime.timedelta(int(n)) for n in at * 7 % 400]
    frame["Likes"] = np.array(["Tea", "Tea; Jam", "Jam; Oats", "Oats", "Tea; Oats"])[
        at * at % 7 % 5
    ]
    frame["How often"] = np.array(["Never", "Sometimes", "Often", "Always"])[at * 3 % 11 % 4]
    frame["Group"] = np.array(["red", "green", "blue"])[at % 3]
    frame["Secret"] = np.array(["hush one", "hush two"])[at % 2]
    frame.iloc[[7, 90], 1:] = None
    return [list(frame), *frame.where(frame.notna(), None).to_numpy().tolist()]


def sales():
    rng = np.random.default_rng(0)
    rows = [["Customer", "Invoice", "Date", "Amount"]]
    for line in range(1500):
        day = datetime.date(2025, 1, 1) + datetime.timedelta(line // 4)
        who = f"C{int(rng.exponential(60)):03}" if line % 100 else None
        rows.append([who, f"INV{line:05}", day, round(rng.lognormal(3, 1), 2)])
    return rows


KINDS = {
    "plain": (people, {"overlay": ["Left"], "ignore": ["Secret"]}),
    "guided": (people, {"outcome": "Left", "ignore": ["Secret"], "shape": "hexagonal"}),
    "rolled": (sales, {"group_by": "Customer"}),
}


def mapped(service, kind="plain"):
    table, options = KINDS[kind]
    return service.run("analyze", **add(service, table()), segments=4, **options)


def opened(sheets, service, token, result=None):
    run = Run(service.book.id, token, settings_for(sheets))
    return reopen(run, JobRequest(spreadsheet_id=service.book.id), result)


def text_of(service, reply, suffix):
    (tab,) = [service.book.tab(it["id"]) for it in reply["tabs"] if it["title"].endswith(suffix)]
    return " ".join(str(cell) for row in tab.values.rows for cell in row if cell)


def drop(service, *titles):
    for title in titles:
        by_hand.delete(service.book, service.book.tab(title))


@pytest.mark.parametrize("kind", KINDS)
def test_a_revision_without_the_source_is_that_of_the_whole_table(service, kind, monkeypatch):
    made, new_tabs = [], tabs.new_tabs
    with monkeypatch.context() as patch:
        spy = lambda *given: made.append(given) or new_tabs(*given)  # noqa: E731
        patch.setattr("som_sheets.service.jobs.analyze.new_tabs", spy)
        mapped(service, kind)
    drop(service, "Data")
    before = {tab.title: copy.deepcopy(tab.values.rows) for tab in service.book.tabs}
    monkeypatch.delattr(som_core, "fit")
    reply = service.run("revise", **EDITS)
    assert reply["api"]["reads"] == 4
    assert {title: service.book.tab(title).values.rows for title in before} == before

    expected = revised(*made[0][:2], Edits(**EDITS), "Segments")
    monkeypatch.setattr("som_sheets.service.jobs.revise.revised_result", lambda *_: expected)
    again = service.run("revise", result="Segments", **EDITS)
    for index in range(len(again["tabs"])):
        assert service.tab(reply, index).values.rows == service.tab(again, index).values.rows
    assert reply | {"tabs": 0, "api": 0} == again | {"tabs": 0, "api": 0}


@pytest.mark.parametrize("kind", KINDS)
def test_place_gives_the_rows_of_a_second_revision(service, kind):
    mapped(service, kind)
    service.run("revise", **EDITS)
    reply = service.run("revise", rename={"1": "First"})
    rows, placed = listed(service, reply), listed(service, service.run("place", tab="Data"))
    assert {header: placed[header] for header in rows} == rows
    assert {"=1+1", "First"} <= set(rows["Segment name"])
    recalled = service.run("prepare", tab="Data", recall=True)["recalled"]
    assert (recalled["result"], recalled["settings"]["segments"]) == ("Segments 3 Report", 4)
    assert service.run("extract", segments=[1])["rows"] == reply["segments"][0]["rows"]


def test_spend_is_that_of_the_source(service):
    mapped(service, "rolled")
    reply = service.run("revise", segments=6)
    header, *lines = sales()
    both = pd.DataFrame(lines, columns=header).merge(pd.DataFrame(listed(service, reply)))
    totals = both.groupby("Segment").Amount.sum()
    assert [each["spend"] for each in reply["segments"]] == pytest.approx(totals.tolist())


def test_the_report_tells_of_the_revision_and_claims_no_stability(service):
    assert "Stability (adj" in text_of(service, mapped(service), "Method")
    reply = service.run("revise", **EDITS)
    report, method = text_of(service, reply, "Report"), text_of(service, reply, "Method")
    assert "revised from “Segments”" in report
    assert "Repeat runs" not in report
    assert "joins the old segments 2 and 3" in method
    assert "Snapshot holds" in method
    assert not any(it in method for it in ("Stability (adj", "Separation (", "k-means", "finest"))
    assert reply["stability"] is None


def test_a_merge_across_groups_is_told_and_leaves_each_row_its_group(service):
    first = mapped(service)
    groups = {each["group"]: each["id"] for each in first["segments"]}
    reply = service.run("revise", merge=[[groups[1], groups[2]]])
    assert listed(service, reply)["Group"] == listed(service, first)["Group"]
    assert reply["segments"][0]["group"] is None
    report = text_of(service, reply, "Report")
    assert "form 3 natural groups" in report
    assert "segment 1 spans more than one" in report
    assert " 1, 2 " in report


@pytest.mark.parametrize("kind", KINDS)
def test_opening_takes_three_reads_and_none_of_the_source(sheets, service, token, drawn, kind):
    mapped(service, kind)
    sheets.log.clear()
    analysis = opened(sheets, service, token).analysis
    assert len(sheets.log) == 3
    assert not any("Data" in str(exchange.query) for exchange in sheets.log)
    assert analysis.segments == drawn[0].segments
    assert list(analysis.row_names) == list(drawn[0].row_names)
    assert np.array_equal(analysis.placement.distances, drawn[0].placement.distances)
    assert wording.decisions(analysis) == wording.decisions(drawn[0])


def test_the_snapshot_holds_no_label_or_ignored_cell_and_goes_with_its_result(sheets, service):
    reply = mapped(service)
    column = dict(enumerate(row[0] for row in service.book.tab("Segments Snapshot").values.rows))
    payload = saved._payload(column, "")
    whole = payload + saved._inflated(payload[12:], "")
    assert b"Sometimes" in whole
    assert b"K000" not in whole
    assert b"hush" not in whole
    sheets.log.clear()
    service.run("place", tab="Data")
    assert not any("Snapshot" in str(exchange.query) for exchange in sheets.log)
    service.run("remove", tab_id=reply["tabs"][0]["id"])
    assert not any(tab.title.startswith("Segments") for tab in service.book.tabs)


def rearrange(book, tab):
    """Sorted, filtered, renamed, with remarks above, beside and below."""
    header, *lines = tab.values.rows
    lines.sort(key=lambda line: line[header.index("Distance")])
    tab.values.rows[:] = [["Mine"], *(["note", *line] for line in [header, *lines]), ["x", "Total"]]
    by_hand.hide_rows(book, tab, range(5, 50), by_filter=True)
    by_hand.rename(book, tab, "My list")


def damage(book):
    cells = book.tab("Segments Snapshot").values.rows
    text = cells[3][0]
    cells[3] = [text[:-200] + "AB"[text[-200] == "A"] + text[-199:]]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("snapshot", ["whole", "damaged", "deleted"])
def test_a_rearranged_rows_tab_gives_the_same_result(service, kind, snapshot):
    mapped(service, kind)
    expected = service.run("revise", **EDITS)
    drop(service, "Data", *["Segments Snapshot"] * (snapshot == "deleted"))
    if snapshot == "damaged":
        damage(service.book)
    tab = service.book.tab("Segments Rows")
    tab.column_count += 1
    rearrange(service.book, tab)
    reply = service.run("revise", result="Segments", **EDITS)
    assert listed(service, reply) == listed(service, expected)
    assert (reply["segments"], reply["outcome"]) == (expected["segments"], expected["outcome"])


def test_deleted_labels_stay_deleted(service):
    mapped(service)
    expected = listed(service, service.run("revise", **EDITS))
    by_hand.delete_rows(service.book, service.book.tab("Segments Rows"), 1, 3)
    reply = service.run("revise", result="Segments", **EDITS)
    assert listed(service, reply) == expected | {"Customer": [None] * 3 + expected["Customer"][3:]}
    assert any("3 rows" in notice for notice in reply["notices"])
    drop(service, "Segments Rows")
    reply = service.run("revise", result="Segments", **EDITS)
    del expected["Customer"]
    assert listed(service, reply) == expected
    drop(service, "Segments Snapshot")
    assert service.refusal("revise", result="Segments", **EDITS)["code"] == "no_rows"


@pytest.mark.parametrize("columns", [[0], [1], [0, 1]])
def test_a_rows_tab_that_was_sorted_in_part_is_refused(service, columns):
    mapped(service)
    lines = service.book.tab("Segments Rows").values.rows[1:]
    for column in columns:
        for line, cell in zip(lines, [line[column] for line in lines][::-1], strict=True):
            line[column] = cell
    assert service.refusal("revise", **EDITS)["code"] == "rows_changed"


@pytest.mark.parametrize("change", ["a value", "lines"])
def test_without_a_snapshot_a_changed_rows_tab_gives_way_to_the_source(service, change):
    mapped(service)
    expected = listed(service, service.run("revise", **EDITS))
    drop(service, "Segments Snapshot")
    tab = service.book.tab("Segments Rows")
    if change == "lines":
        by_hand.delete_rows(service.book, tab, 5, 2)
    else:
        by_hand.type_into(service.book, tab, 5, tab.values.rows[0].index("Spend"), "21.5")
    assert listed(service, service.run("revise", result="Segments", **EDITS)) == expected
    by_hand.type_into(service.book, service.book.tab("Data"), 20, 1, "21.5")
    assert service.refusal("revise", result="Segments", **EDITS)["code"] == "no_source"


def test_a_result_without_values_opens_from_its_units(sheets, service, token, monkeypatch):
    monkeypatch.setattr("som_sheets.segments.lists._MOST_COPIED_CELLS", 100)
    first = mapped(service)
    expected = listed(service, service.run("revise", **EDITS))
    drop(service, "Segments Snapshot")
    sheets.log.clear()
    _, analysis, model = opened(sheets, service, token, "Segments")
    assert len(sheets.log) == 3
    assert not analysis.has_values
    assert [it.rows for it in analysis.segments] == [it["rows"] for it in first["segments"]]
    assert analysis.row_names[0] == "K00000"
    assert len(steps(analysis, model)) == 11
    # The table is found under another title, among others, and with a row more.
    rows = people()
    drop(service, "Data")
    add(service, [rows[0], *rows[:0:-1]], "Reversed")
    add(service, [*rows, ["K9", *rows[3][1:]]], "Later")
    assert listed(service, service.run("revise", result="Segments", **EDITS)) == expected
