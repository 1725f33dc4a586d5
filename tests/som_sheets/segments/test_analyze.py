import datetime

import numpy as np
import pytest

from local_sheets import by_hand
from som_sheets.service.jobs import analyze as job
from tests.som_sheets.segments.tables import add, analyze, blobs, customers, listed


def test_a_table_becomes_named_segments_numbered_by_size(service, conforming):
    reply = analyze(service, customers(), overlay=["Left"])
    assert [(each["id"], each["rows"]) for each in reply["segments"]] == [(1, 84), (2, 36)]
    names = [set(each["name"].lower().split(", ")) for each in reply["segments"]]
    assert names == [{"low spend", "many visits"}, {"high spend", "few visits"}]
    assert (reply["seed"], reply["clusters"], reply["agreement"]) == (0, "clear", {"Left": 1})
    assert reply["stability"] > 0.95
    titles = [(tab.title, tab.hidden) for tab in service.book.tabs[2:]]
    assert titles == [
        ("Segments Report", False),
        ("Segments Rows", False),
        *((f"Segments {end}", False) for end in ("Profiles", "Maps", "Codebook", "Method")),
        ("Segments Model", True),
        ("Segments Snapshot", True),
    ]


def test_the_rows_tab_has_a_frozen_header_a_filter_and_each_rows_key_and_values(service):
    rows = customers()
    reply = analyze(service, rows)
    columns, tab = listed(service, reply), service.tab(reply, 1)
    assert list(columns) == [
        *("Source row", "Customer", "Segment", "Segment name", "Unit row", "Unit column"),
        *("Distance", "Unusual", "Spend", "Visits", "Plan", "Left", "Group"),
    ]
    assert columns["Source row"] == list(range(2, 122))
    assert [list(row) for row in zip(*map(columns.get, rows[0]), strict=True)] == rows[1:]
    names = {each["id"]: each["name"] for each in reply["segments"]}
    assert columns["Segment name"] == [names[segment] for segment in columns["Segment"]]
    assert (tab.frozen_rows, tab.filter.bottom, tab.filter.right) == (1, 121, 13)


@pytest.mark.parametrize("size", [(3, 5), (1, 10), (10, 1)])
def test_a_rows_unit_is_the_one_that_the_map_counts(service, drawn, size):
    columns = listed(service, analyze(service, blobs(), rows=size[0], columns=size[1]))
    hits = np.zeros(size, int)
    np.add.at(hits, tuple(np.array([columns["Unit row"], columns["Unit column"]], int) - 1), 1)
    assert hits.ravel().tolist() == drawn[0].hits.tolist()


def test_profiles_planes_and_overlays_are_in_original_units(service, drawn):
    rows = customers()
    analyze(service, rows, overlay=["Left"])
    spend, visits, plan = drawn[0].planes
    spent, came = np.array([row[1:3] for row in rows[1:]]).T
    rare = came < 10
    assert (spend.statistic, visits.statistic) == ("median", "mean")
    assert spend.per_segment == pytest.approx([np.median(spent[~rare]), np.median(spent[rare])])
    assert visits.per_segment == pytest.approx([came[~rare].mean(), came[rare].mean()])
    assert visits.overall == pytest.approx(came.mean())
    assert spent.min() <= spend.per_unit.min() < 70 < 800 < spend.per_unit.max() <= spent.max()
    gold = sum(row[3] == "Gold" for row in rows) / 120
    assert plan.overall[plan.levels.index("Gold")] == pytest.approx(gold)
    assert drawn[0].importance[2] < 0.1 < 0.8 < drawn[0].importance[:2].min()
    assert drawn[0].plane_order[-1] == 2
    (left,) = drawn[0].overlays
    assert (left.summary.level, left.summary.per_segment.tolist()) == ("yes", [0, 1])
    assert (left.agreement.auc, left.agreement.lift) == pytest.approx((1, 1 / 0.3), abs=0.01)
    assert (np.isnan(left.summary.per_unit) == (drawn[0].hits == 0)).all()


def test_an_unrelated_overlay_agrees_no_better_than_a_guess(service, drawn):
    reply = analyze(service, customers(300), overlay=["Plan"], rows=20)
    found = drawn[0].overlays[0].agreement
    assert abs(reply["agreement"]["Plan"]) < 0.05
    assert (found.auc, found.lift) == pytest.approx((0.5, 1), rel=0.25)


def test_each_source_row_is_mapped_or_listed_with_its_reason(service):
    rows = customers(6000)
    for row in rows[1:5501]:
        row[1:] = [None] * 4
    rows[-1][1] = None
    reply = analyze(service, rows)
    left_out = listed(service, reply, "Left out")
    assert left_out["Source row"] == list(range(2, 5502))
    assert all(left_out["Reason"])
    assert listed(service, reply)["Source row"] == list(range(5502, 6002))


def test_a_row_whose_only_values_have_no_weight_is_listed(service):
    rows = [["x", "y", "z"], *blobs()[:, :3].tolist(), [None, 12.5, 11.5]]
    settings = [{"column": name, "weight": 0} for name in "yz"]
    reply = analyze(service, rows, column_settings=settings)
    assert listed(service, reply, "Left out")["Source row"] == [92]
    assert reply["table"]["rows_mapped"] == 90


def test_rows_that_move_during_training_keep_their_own_segment(service, monkeypatch):
    rows, original = customers(), job.analyze
    source = add(service, rows)

    def while_sorting(*arguments):
        tab = service.book.tab(source["tab_id"])
        by_hand.sort_rows(service.book, tab, 1)
        by_hand.delete_rows(service.book, tab, 5)
        return original(*arguments)

    monkeypatch.setattr(job, "analyze", while_sorting)
    columns = listed(service, service.run("analyze", **source))
    expected = {row[0]: 2 if row[4] == "yes" else 1 for row in rows[1:]}
    assert dict(zip(columns["Customer"], columns["Segment"], strict=True)) == expected
    assert service.book.tab(source["tab_id"]).used_area().right == 5


def test_a_long_list_without_a_label_carries_values_that_tell_rows_apart(service):
    values = np.random.default_rng(0).normal(size=(2100, 10)).round(3)
    assert listed(service, analyze(service, values))["measure 2"] == values[:, 2].tolist()


def test_a_result_is_not_mapped_again_nor_is_a_copy_of_it(service):
    reply = analyze(service, customers())
    for tab in reply["tabs"]:
        service.refusal("analyze", tab_id=tab["id"])
    copy = by_hand.duplicate(service.book, service.tab(reply, 1))
    error = service.refusal("analyze", tab_id=copy.id)
    assert "Segment name" in error["message"]
    ignored = error["message"].rpartition(": ")[2].rstrip(".").split(", ")
    assert service.run("analyze", tab_id=copy.id, ignore=ignored)["segments"] == reply["segments"]


def test_text_that_looks_like_a_formula_or_a_number_stays_text(service):
    rows = [["Key", "=1+1", "Segment", "x"]]
    rows += [
        [f"{i:03}", a, "+SUM(A:A)" if a > 14 else "-x", b]
        for i, (a, b) in enumerate(blobs()[:, :2].tolist())
    ]
    reply = analyze(service, rows)
    columns = listed(service, reply)
    assert columns["Key"][7] == "007"
    assert "=1+1" in columns
    assert set(columns["Segment (source)"]) == {"+SUM(A:A)", "-x"}
    for tab in service.book.tabs:
        cells = [cell for row in tab.values.rows for cell in row]
        assert all(cell is None or isinstance(cell, str | int | float) for cell in cells)


def test_each_run_makes_new_tabs_and_leaves_the_old(service):
    source = add(service, blobs())
    first = service.run("analyze", **source)
    by_hand.type_into(service.book, service.tab(first), 0, 0, "my remark")
    second = service.run("analyze", **source, segments=5, method="ward")
    assert second["tabs"][0]["title"] == "Segments 2 Report"
    assert len(second["segments"]) == 5
    assert service.tab(first).value(0, 0) == "my remark"


def test_a_weight_decides_which_column_makes_the_segments(service):
    rng = np.random.default_rng(0)
    values = (rng.integers(2, size=(200, 2)) * 10 + rng.normal(size=(200, 2))).round(2)
    for column in (0, 1):
        heavy = [{"column": f"measure {column}", "weight": 3}]
        reply = analyze(service, values, segments=2, column_settings=heavy)
        names = {each["name"] for each in reply["segments"]}
        assert names == {f"High measure {column}", f"Low measure {column}"}


def test_one_cloud_is_said_to_have_no_real_clusters(service):
    reply = analyze(service, np.random.default_rng(1).lognormal(size=(400, 4)).round(3))
    assert reply["clusters"] == "none"
    assert "no real clusters" in reply["notices"][-1]


def test_the_furthest_rows_are_listed_even_if_none_is_unusual(service, drawn):
    reply = analyze(service, np.random.default_rng(0).random((200, 4)).round(3))
    furthest = sorted(listed(service, reply)["Distance"], reverse=True)[:5]
    assert reply["unusual_rows"] == 0
    assert [round(row.distance, 2) for row in drawn[0].unusual_rows] == furthest


def test_neither_blanks_nor_a_long_tail_pass_for_clusters(service):
    rng = np.random.default_rng(0)
    holed = np.where(rng.random((2000, 3)) < 0.3, None, rng.normal(size=(2000, 3)).round(3))
    for values in (holed, -rng.exponential(size=(3000, 1))):
        assert analyze(service, values)["clusters"] == "none"


def purchases():
    rows = [["Customer", "Invoice", "Quantity", "Price", "Date"]]
    for line in range(480):
        customer, day = line // 2 % 40, datetime.date(2025, 1, 1) + datetime.timedelta(line // 2)
        quantity = 1 + line % 3 + 20 * (customer < 10)
        rows.append([f"C{customer:02}", f"I{line // 2:04}", quantity, 2.5 + line % 7, day])
    return rows


def test_transactions_are_suggested_for_a_roll_up_and_listed_as_customers(service):
    rows = purchases()
    source = add(service, rows)
    options = service.run("inspect", **source)["roll_up"]
    assert (options["group_by"], options["basket"]) == ("Customer", "Invoice")
    reply = service.run("analyze", **source, **options)
    columns = listed(service, reply)
    assert reply["table"]["rows_mapped"] == len(columns["Customer"]) == 40
    (total,) = [cells for name, cells in columns.items() if name.lower() == "total spend"]
    assert sum(total) == pytest.approx(sum(row[2] * row[3] for row in rows[1:]))
    placed = listed(service, service.run("place", **source))
    assert placed == columns | {"Previous segment": columns["Segment"]}


def test_inspect_tells_roles_and_transforms_and_writes_nothing(service):
    source = add(service, customers())
    result = service.run("analyze", **source)
    revision = service.book.revision
    reply = service.run("inspect", **source, column_settings=[{"column": "C", "weight": 2}])
    found = [
        (each["letter"], each["role"], each["transform"], each["weight"])
        for each in reply["table"]["columns"][:4]
    ]
    assert found == [
        ("A", "label", "none", 1),
        ("B", "number", "log", 1),
        ("C", "number", "standardised", 2),
        ("D", "category", "dummies", 1),
    ]
    assert all(each["reason"] for each in reply["table"]["columns"])
    assert reply["roll_up"] is None
    assert service.run("results")["results"] == result["tabs"][:1]
    assert service.book.revision == revision
