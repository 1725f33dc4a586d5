import numpy as np
import pandas as pd
import pytest

import som_sheets
from local_sheets import by_hand
from tests.som_sheets.segments.placing.shop import as_rows, between, sales, window
from tests.som_sheets.segments.tables import add, analyze, customers, listed

LINES = sales()
YEAR = between(LINES, last="2025-12-31")
INSIDE = window(LINES, YEAR)
LAPSED = set(YEAR["Customer"]) - set(INSIDE["Customer"])


@pytest.fixture(scope="module")
def result():
    return som_sheets.analyze(YEAR, group_by="Customer")


def measures(seed, n_rows=300):
    values = np.random.default_rng(seed).normal(size=(n_rows, 3))
    frame = pd.DataFrame(values, columns=["a", "b", "c"]).sort_values("a", ignore_index=True)
    return frame.assign(Id=frame.index + 1)


@pytest.mark.parametrize("lines", [LINES, INSIDE], ids=["with history", "the window alone"])
def test_moves_and_lapsed_customers_agree_with_pandas(result, lines):
    placed = result.place(lines)
    before, now = (it.rows.set_index("Customer") for it in (result, placed))
    previous = before["Segment"].reindex(now.index)
    assert list(now["Previous segment"].fillna(0)) == list(previous.fillna(0))
    ids = range(1, len(result.segments) + 1)
    expected = pd.crosstab(previous.fillna(0), now["Segment"])
    expected = expected.reindex([*ids, 0], columns=ids, fill_value=0)
    assert placed.moves[[f"To {it}" for it in ids]].to_numpy().tolist() == expected.values.tolist()

    lapsed, own = placed.lapsed.set_index("Customer"), YEAR.groupby("Customer")
    assert set(lapsed.index) == LAPSED
    assert lapsed["Earlier spend"].is_monotonic_decreasing
    assert np.allclose(lapsed["Earlier spend"], own["Amount"].sum()[lapsed.index])
    assert list(lapsed["Last purchase"]) == list(own["Date"].max()[lapsed.index])
    assert list(lapsed["Email"]) == list(own["Email"].first()[lapsed.index])
    assert list(lapsed["Previous segment"]) == list(before["Segment"][lapsed.index])
    assert placed.moves["Stopped buying"].sum() == len(LAPSED) > 10
    moved = expected.to_numpy()[:-1] * (1 - np.eye(len(ids)))
    assert placed.changes.summary[1].startswith(f"{moved.max():.0f} moved from")


def test_the_csv_ends_with_a_line_for_each_lapsed_customer(result, tmp_path):
    placed = result.place(INSIDE)
    placed.save(tmp_path / "p.csv")
    saved = pd.read_csv(tmp_path / "p.csv", dtype={"Customer": str}, parse_dates=["Last purchase"])
    lines, lapsed = saved[: len(INSIDE)], saved[len(INSIDE) :].reset_index()
    assert set(lapsed["Left out"]) == {"a lapsed customer"}
    pd.testing.assert_frame_equal(lapsed[list(placed.lapsed)], placed.lapsed, check_dtype=False)
    assert list(lines["Previous segment"].fillna(0)) == list(
        placed.aligned["Previous segment"].fillna(0)
    )


def test_customers_whom_a_table_leaves_out_have_not_lapsed(result):
    half = LINES[LINES["Customer"].astype(int) % 2 == 0]
    placed = result.place(half)
    buyers = between(YEAR, placed.changes.period.first_day)["Customer"]
    assert set(placed.lapsed["Customer"]).isdisjoint(buyers)
    known, seen = len(result.rows), placed.rows["Previous segment"].count()
    assert placed.moves["Not placed"].sum() == known - seen - len(placed.lapsed) > 50


def test_a_third_month_is_compared_with_the_result_or_an_earlier_placement(result):
    january = result.place(between(LINES, last="2026-01-31"))
    assert january.place(LINES).rows.equals(result.place(LINES).rows)
    now = result.place(LINES, previous=january).rows.set_index("Customer")["Previous segment"]
    before = january.rows.set_index("Customer")["Segment"].reindex(now.index)
    assert list(now.fillna(0)) == list(before.fillna(0))
    later = result.place(LINES, previous=january)
    earlier = len(later.lapsed) - later.moves["Stopped buying"].sum()
    assert f"Of those, {earlier:.0f} had no segment in" in " ".join(later.changes.summary)
    other = som_sheets.analyze(YEAR, group_by="Customer", segments=9, seed=3).place(LINES)
    assert "Previous segment" not in result.place(LINES, previous=other).rows


@pytest.mark.parametrize("seed", range(1, 6))
def test_row_counters_match_only_where_the_values_bear_them_out(seed):
    first = measures(0)
    result = som_sheets.analyze(first)
    unrelated = result.place(measures(seed, 60 * seed))
    assert "Previous segment" not in unrelated.rows
    assert "only count the rows" in " ".join(unrelated.notices)
    later = first + np.random.default_rng(seed).normal(0, 0.5, first.shape) * [1, 1, 1, 0]
    placed = result.place(later.sample(frac=1, random_state=seed))
    assert list(placed.rows.sort_values("Id")["Previous segment"]) == list(result.rows["Segment"])


def test_rows_with_a_blank_or_shared_key_are_neither_matched_nor_new():
    header, *rows = customers()
    rows[1][0], rows[2][0] = rows[0][0], None
    table = pd.DataFrame(rows, columns=header)
    placed = som_sheets.analyze(table).place(table)
    assert list(placed.rows["Previous segment"].isna()) == [True] * 3 + [False] * 117
    assert placed.changes.summary == ["Of 117 rows in both, 117 stayed and 0 moved."]


def test_lapsed_customers_keep_their_ids_under_another_header(result):
    for lines in LINES, INSIDE:
        placed = result.place(lines.rename(columns={"Customer": "Buyer"}), group_by="Buyer")
        assert set(placed.lapsed["Buyer"]) == LAPSED


def test_customer_numbers_with_other_emails_are_other_customers(result):
    placed = result.place(LINES.assign(Email="other." + LINES["Email"]))
    assert placed.changes.moves is None
    assert "other labels" in " ".join(placed.notices)


def test_the_tabs_tell_the_same_and_cost_one_more_read(service, result, conforming):
    analyze(service, as_rows(YEAR), group_by="Customer")
    by_hand.sort_rows(service.book, service.book.tab("Segments Rows"), 2, descending=True)
    reply = service.run("place", **add(service, as_rows(LINES)))
    titles = [f"Placed {it}" for it in ("Rows", "Changes", "Lapsed", "Left out")]
    assert [tab["title"] for tab in reply["tabs"]] == titles
    # The tabs, the model, the earlier rows, the values, their dates, and the tabs again.
    assert (reply["api"]["reads"], reply["api"]["writes"]) == (6, 1)
    placed = result.place(LINES)
    assert listed(service, reply, "Lapsed")["Customer"] == list(placed.lapsed["Customer"])
    assert reply["changes"]["summary"] == placed.changes.summary
    cells = service.tab(reply, 1).values.rows
    top = next(at for at, row in enumerate(cells) if "Previous segment" in row) + 1
    for row, counts in zip(cells[top:], reply["changes"]["moves"]["counts"], strict=False):
        assert [it or 0 for it in row[3 : 3 + len(counts)]] == counts
    again = service.run("place", tab="Data 2", previous="Placed")["changes"]["moves"]
    assert (again["compared_with"], sum(again["new"])) == ("Placed Rows", 0)
    service.run("remove", tab="Placed Changes")
    assert not set(titles) & {tab.title for tab in service.book.tabs}


def test_without_the_earlier_rows_the_history_still_shows_who_lapsed(service):
    analyze(service, as_rows(YEAR), group_by="Customer")
    by_hand.delete(service.book, service.book.tab("Segments Rows"))
    reply = service.run("place", **add(service, as_rows(LINES)))
    assert "Previous segment" not in listed(service, reply)
    assert "are gone" in " ".join(reply["notices"])
    assert set(listed(service, reply, "Lapsed")["Customer"]) == LAPSED


def test_edited_rows_give_no_wrong_previous_segment(service):
    source = add(service, customers())
    before = listed(service, service.run("analyze", **source))["Segment"]
    tab = service.book.tab("Segments Rows")
    by_hand.type_into(service.book, tab, 1, 2, str(before[0] % 2 + 1))
    by_hand.delete_rows(service.book, tab, 2)
    reply = service.run("place", **source)
    assert listed(service, reply)["Previous segment"] == [None, None, *before[2:]]
    assert "were deleted" in " ".join(reply["notices"])

    ids = [row[1] for row in tab.values.rows[1:]]
    for row, key in enumerate(reversed(ids), 1):
        by_hand.type_into(service.book, tab, row, 1, key)
    reply = service.run("place", **source)
    assert "Previous segment" not in listed(service, reply)
    assert "sorted alone" in " ".join(reply["notices"])
    assert "sorted alone" in service.refusal("extract", segments=[1])["message"]


def test_a_revised_result_is_compared_by_its_own_segments(service):
    source = add(service, customers())
    service.run("analyze", **source, segments=4)
    revised = listed(service, service.run("revise", merge=[[1, 2]]))
    reply = service.run("place", **source)
    assert listed(service, reply)["Previous segment"] == revised["Segment"]
    assert service.run("extract", segments=[1])["rows"] == revised["Segment"].count(1)
