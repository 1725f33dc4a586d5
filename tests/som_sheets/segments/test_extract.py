import datetime
import random

import numpy as np
import pandas as pd
import pytest

from local_sheets import by_hand
from local_sheets.a1 import Area
from tests.som_sheets.segments.tables import add, analyze, blobs, customers, listed
from worksheets.cells import NumberFormat


def mailing(n_rows=120):
    rows = customers(n_rows)
    rows[0] += ["Email", "Joined", "Note", "Agreed"]
    for at, row in enumerate(rows[1:]):
        row[0] = f"{at + 5:04}"
        joined = datetime.date(2024, 1, 1) + datetime.timedelta(at * 37 % 300)
        row += [f"c{at}@example.com", joined, f"=SUM({at})", at % 3 == 0]
    return rows


def mapped(service, rows, **options):
    reply = analyze(service, rows, **options)
    return service.book.tab("Data"), pd.DataFrame(listed(service, reply))


def extracted(service, **options):
    return pd.DataFrame(listed(service, service.run("extract", **options), ""))


def shown(tab):
    area = tab.used_area()
    rows = [[tab.display(row, at) for at in range(area.right)] for row in range(area.bottom)]
    return pd.DataFrame(rows[1:], columns=rows[0])


def test_the_list_shows_every_source_cell_as_the_source_does(service, conforming):
    source, rows = mapped(service, mailing(), ignore=["Note", "Agreed"], outcome="Left")
    book = service.book
    by_hand.set_number_format(book, source, Area(1, 1, 121, 2), NumberFormat("CURRENCY", '"$"0.00'))
    by_hand.set_number_format(book, source, Area(5, 1, 60, 2), NumberFormat("CURRENCY", '"€"0.0'))
    by_hand.set_number_format(book, source, Area(1, 2, 121, 3), NumberFormat("NUMBER", "000"))
    by_hand.set_number_format(book, source, Area(1, 6, 121, 7), NumberFormat("DATE", "d mmm yyyy"))
    by_hand.sort_rows(book, source, 1)
    by_hand.sort_rows(book, book.tab("Segments Rows"), 1, descending=True)

    tab = service.tab(service.run("extract", segments=[1], title="Spring: offer"))
    wanted = rows[rows["Segment"] == 1].iloc[::-1]
    expected = shown(source).set_index("Customer").loc[wanted["Customer"]].reset_index()
    got = shown(tab)
    assert list(got) == [*expected, "Segment", "Segment name", "Predicted"]
    pd.testing.assert_frame_equal(got[list(expected)], expected)
    assert (tab.title, tab.frozen_rows) == ("Spring offer", 1)
    assert [type(tab.value(1, at)) for at in (0, 7, 8)] == [str, str, bool]
    assert tab.value(1, 6) > 45_000
    assert [tab.value(row + 1, 11) for row in range(len(got))] == list(wanted["Predicted"])


@pytest.mark.parametrize("shape", ["ring", "hexagonal", "sphere", "block"])
def test_units_give_the_rows_that_lie_on_them(service, drawn, shape):
    _, rows = mapped(service, customers(), shape=shape)
    winners = drawn[0].placement.winners
    units = sorted(set(winners.tolist()))[::3]
    expected = [it for it, unit in zip(rows["Customer"], winners, strict=True) if unit in units]
    assert list(extracted(service, units=units)["Customer"]) == expected


def test_an_extended_and_edited_source_is_matched_by_key(service):
    source, rows = mapped(service, mailing(), ignore=["Note"], range="A1:I121")
    by_hand.insert_rows(service.book, source, 1, 30)
    for row in range(1, 31):
        for column, text in enumerate([f"N{row}", "5", "3", "Gold"]):
            by_hand.type_into(service.book, source, row, column, text)
    by_hand.type_into(service.book, source, 31, 5, "moved@example.com")
    reply = service.run("extract", segments=sorted(set(rows["Segment"])))
    columns = listed(service, reply, "")
    assert columns["Customer"] == list(rows["Customer"])
    assert columns["Email"][0] == "moved@example.com"
    assert "1 row" in reply["notices"][0]


def test_a_source_that_lost_or_repeats_a_key_is_refused(service):
    source, rows = mapped(service, customers())
    segment = int(rows["Segment"][0])
    by_hand.type_into(service.book, source, 121, 0, "C0-0000")
    for column, text in enumerate(["5", "3", "Gold"], 1):
        by_hand.type_into(service.book, source, 121, column, text)
    refusal = service.refusal("extract", segments=[segment])
    assert "Customer now repeats for 1 of" in refusal["message"]
    assert "C0-0000" in refusal["message"]
    by_hand.delete_rows(service.book, source, 121)
    by_hand.delete_rows(service.book, source, 1)
    refusal = service.refusal("extract", segments=[segment])
    assert (refusal["code"], "C0-0000" in refusal["message"]) == ("source_changed", True)
    assert service.run("extract", segments=[int(rows["Segment"][5])])["rows"]


@pytest.mark.parametrize("most_copied", [500_000, 10])
def test_rows_without_a_key_are_found_by_their_values(service, monkeypatch, most_copied):
    monkeypatch.setattr("som_sheets.segments.lists._MOST_COPIED_CELLS", most_copied)
    values = blobs()
    values[:, :3], values[7] = values[:, :3].round(), values[8].round()
    values[8] = values[7]
    source, rows = mapped(service, values)
    by_hand.sort_rows(service.book, source, 3)
    got = extracted(service, segments=[1, 2])
    expected = values[rows["Segment"] <= 2].tolist()
    assert sorted(got.iloc[:, :4].to_numpy().tolist()) == sorted(expected)
    by_hand.type_into(service.book, source, 4, 3, "99")
    refusal = service.refusal("extract", segments=sorted(set(rows["Segment"])))
    assert "no row has the values of 1 of" in refusal["message"]


def test_a_row_counter_that_was_typed_anew_is_no_key(service):
    rows = [["Id", "a", "b", "c", "d"], *([at + 1, *it] for at, it in enumerate(blobs().tolist()))]
    source, _ = mapped(service, rows)
    by_hand.sort_rows(service.book, source, 2)
    assert service.run("extract", segments=[1])["rows"]
    for row in range(1, 91):
        by_hand.type_into(service.book, source, row, 0, str(row))
    assert "only counts the rows" in service.refusal("extract", segments=[1])["message"]


def test_after_a_roll_up_each_customer_has_one_line(service):
    lines = [["Order", "Customer", "Email", "Town", "Item", "Date", "Amount"]]
    for at in range(600):
        who = at * at % 97
        day = datetime.date(2025, 1, 1) + datetime.timedelta(at // 2)
        email = f"c{who}@example.com" if at % 5 or at < 100 else None
        lines.append([f"A{at}", f"{who:03}", email, f"T{who % 7}", f"I{at % 4}", day, 5 + at % 31])
    source, rows = mapped(service, lines, group_by="Customer", ignore=["Town", "Item"])
    by_hand.sort_rows(service.book, source, 6)
    got = extracted(service, segments=[1])
    frame = pd.DataFrame(lines[1:], columns=lines[0]).groupby("Customer")
    expected = frame.agg({"Email": "first", "Town": "first", "Amount": "sum"}).loc[got["Customer"]]
    assert list(got["Customer"]) == list(rows["Customer"][rows["Segment"] == 1])
    assert got[["Email", "Town", "Total spend"]].to_numpy().tolist() == expected.to_numpy().tolist()
    assert not {"Order", "Item", "Date", "Amount"} & set(got)

    assert not service.run("extract", segments=[1])["notices"]
    own = [row for row in source.values.rows if row[1] == got["Customer"].iloc[0]]
    source.values.rows.remove(own[len(own) // 2])
    (notice,) = service.run("extract", segments=[1])["notices"]
    assert "mapped: 1 customer. Their lines" in notice


def test_a_new_line_with_an_unknown_status_changes_only_its_customer(service):
    rng, statuses = random.Random(0), ["Shipped"] * 5 + ["Cancelled"]
    lines = [
        [f"K{at % 40:03}", f"A{at:04}", round(rng.uniform(5, 90), 2), rng.choice(statuses)]
        for at in range(200)
    ]
    header = ["Customer", "Invoice", "Amount", "Order status"]
    source, rows = mapped(service, [header, *lines], group_by="Customer")
    for column, text in enumerate(["K003", "A9999", "12.5", "Zq"]):
        by_hand.type_into(service.book, source, 201, column, text)
    reply = service.run("extract", segments=sorted({int(it) for it in rows["Segment"]}))
    assert "mapped: 1 customer." in reply["notices"][0]


def test_the_list_is_the_users_own_and_can_be_mapped_again(service):
    mapped(service, customers(), outcome="Left", segments=3)
    tab = service.tab(service.run("extract", segments=[1, 2, 3]))
    assert service.refusal("remove", tab_id=tab.id)["code"] == "not_a_result"
    service.run("remove", tab="Segments Rows")
    columns = service.run("analyze", tab_id=tab.id)["table"]["columns"]
    ignored = [column["name"] for column in columns if column["role"] == "ignore"]
    assert ignored == ["Segment", "Segment name", "Predicted"]


def test_a_source_that_is_gone_is_found_by_its_headers_or_named(service):
    source, _ = mapped(service, customers())
    service.run("extract", segments=[1])
    by_hand.delete(service.book, source)
    assert service.refusal("extract", segments=[1])["code"] == "no_source"
    add(service, customers(), "Copy")
    assert service.run("extract", segments=[1])["source"]["title"] == "Copy"
    add(service, customers(), "Other")
    _, second = service.refusal("extract", segments=[1])["alternatives"]
    assert service.run("extract", segments=[1], **second["options"])["source"]["title"] == "Other"


def test_a_bad_selection_and_a_missing_list_are_refused(service):
    mapped(service, customers())
    assert service.refusal("extract")["code"] == "empty_selection"
    assert service.refusal("extract", segments=[99])["options"] == ["segments"]
    assert service.refusal("extract", units=[-1])["options"] == ["units"]
    by_hand.delete_rows(service.book, service.book.tab("Segments Rows"), 5, 2)
    assert "lost 2 lines" in service.run("extract", segments=[1])["notices"][0]
    by_hand.delete(service.book, service.book.tab("Segments Rows"))
    assert service.refusal("extract", segments=[1])["code"] == "no_rows"


def test_a_long_list_lands_whole_in_few_requests(service):
    mapped(service, mailing(8000), ignore=["Note"], segments=2)
    reply = service.run("extract", segments=[1, 2])
    tab = service.tab(reply)
    assert (tab.hidden, tab.used_area().bottom) == (False, 8001)
    assert (reply["api"]["reads"], reply["api"]["writes"]) == (7, 3)
    assert tab.display(8000, 6) == service.book.tab("Data").display(8000, 6)


@pytest.mark.parametrize("seed", range(3))
def test_every_cell_keeps_its_own_format_in_any_band(service, monkeypatch, seed):
    monkeypatch.setattr("som_sheets.segments.extracting.tab._BAND_CELLS", 200)
    source, rows = mapped(service, mailing(), ignore=["Note", "Agreed", "Joined"])
    rng = np.random.default_rng(seed)
    formats = [("CURRENCY", '"€"0.0'), ("PERCENT", "0%"), ("NUMBER", "0000"), ("DATE", "d mmm yy")]
    for row in rng.integers(1, 115, 40).tolist():
        column, count = (6, 4) if row % 2 else (1, 3)
        look = NumberFormat(*formats[rng.integers(count)])
        by_hand.set_number_format(
            service.book, source, Area(row, column, row + 3, column + 1), look
        )
    got = shown(service.tab(service.run("extract", segments=[1, 2])))
    expected = shown(source)[rows["Segment"] <= 2].reset_index(drop=True)
    pd.testing.assert_frame_equal(got[list(expected)], expected)


def test_long_keys_are_told_apart_and_a_cleared_segment_loses_no_row(service):
    table = customers()
    for at, row in enumerate(table[1:]):
        row[0] = f"someone.with.a.very.long.address+{at}@example.com"
    source, rows = mapped(service, table)
    by_hand.sort_rows(service.book, source, 1)
    by_hand.type_into(service.book, service.book.tab("Segments Rows"), 1, 2, "called")
    got = extracted(service, segments=[int(rows["Segment"][0])])
    expected = rows[rows["Segment"] == rows["Segment"][0]].reset_index(drop=True)
    assert got[["Customer", "Spend", "Segment"]].equals(expected[["Customer", "Spend", "Segment"]])
