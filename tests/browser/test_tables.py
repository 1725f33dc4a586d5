"""Map this table, on a plain table."""

import threading

import pytest
from playwright.sync_api import expect

from local_sheets import Fault, by_hand
from tests.browser.table_sidebars import (
    columns_of,
    finish,
    found,
    open_sidebar,
    people,
    readings,
    refused,
    role,
    set_weight,
    titles,
    type_in,
    unfold,
)

HOSTILE = "<img src=x onerror=document.body.remove()>"


@pytest.fixture
def tab(view, book):
    tab = by_hand.add_tab(book, "People", people())
    open_sidebar(view, "People")
    found(view, "60 rows")
    return tab


def hold_next_request(sheets):
    arrived = threading.Event()
    return sheets.inject(Fault("delay", before=arrived.set)), arrived


def test_one_click_accepts_what_was_found_and_a_result_is_removed_after_asking(view, book):
    header, *rows = people()
    by_hand.add_tab(book, "People", [[*header[:-1], HOSTILE], *rows])
    open_sidebar(view, "People")
    found(view, "header in row 1")
    expect(view.sidebar.locator(".column .name").last).to_have_text(HOSTILE)
    expect(view.sidebar.locator("#accept")).to_have_text("Map this table")
    finish(view, "Read A2:E61 of People.")
    assert (view.tab.title, readings(view)) == ("Segments Report", 1)

    before = titles(book)
    for answer, left in (("No", before), ("Yes", ["Sheet1", "People"])):
        open_sidebar(view, "Segments Rows", "Remove this result…")
        expect(view.dialog).to_contain_text("Segments Report")
        view.dialog.get_by_role("button", name=answer).click()
        expect(view.page.locator("#running")).to_be_hidden()
        assert titles(book) == left


def test_choices_outlast_a_run_a_new_range_and_a_new_selection(view, tab):
    role(view, "Plan").select_option("overlay")
    set_weight(view, "Visits", "2.5")
    view.sidebar.get_by_label("Scale of Visits").select_option("log")
    unfold(view, "Segments and map")
    view.sidebar.get_by_label("Segments", exact=True).fill("3")
    type_in(view, "Table on", "A1:C50")
    found(view, "49 rows")
    expect(view.sidebar.locator("#unused")).to_contain_text("Plan and Visits")
    finish(view, "Mapped 49 rows into 3 segments")

    view.open_tab("People")
    view.sidebar.get_by_role("button", name="use the selection").click()
    columns = columns_of(finish(view, "Mapped 60 rows into 3 segments"))
    assert (columns["Plan"]["role"], columns["Visits"]["weight"]) == ("overlay", 2.5)
    assert columns["Visits"]["transform"] != "none"

    set_weight(view, "Visits", "")
    role(view, "Plan").select_option("")
    columns = columns_of(finish(view, "Mapped 60 rows"))
    assert (columns["Plan"]["role"], columns["Visits"]["weight"]) == ("category", 1)


def test_edits_made_while_google_is_slow_all_count_and_cost_one_more_reading(view, sheets, tab):
    held, arrived = hold_next_request(sheets)
    role(view, "Plan").select_option("overlay")
    while not arrived.is_set():
        view.page.wait_for_timeout(20)
    role(view, "Age").select_option("ignore")
    set_weight(view, "Spend", "3")
    view.sidebar.get_by_label("Table on").fill("A1:E41")
    view.sidebar.locator("#accept").click()
    held.release()
    expect(view.sidebar.locator("#status .done")).to_contain_text("40 rows", timeout=30_000)
    columns = columns_of(view.last_reply())
    assert [columns[name]["role"] for name in ("Plan", "Age")] == ["overlay", "ignore"]
    assert (columns["Spend"]["weight"], readings(view)) == (3, 3)


def test_a_wrong_field_stops_the_action_and_takes_the_place_of_the_old_message(view, book, tab):
    finish(view, "Mapped")
    set_weight(view, "Spend", "-2")
    role(view, "Plan").select_option("overlay")
    view.sidebar.locator("#accept").click()
    refused(view, "Weight of Spend must be a number from 0 to 100.")
    set_weight(view, "Spend", "2")
    found(view)

    unfold(view, "Segments and map")
    view.sidebar.get_by_label("Segments", exact=True).fill("2.5")
    unfold(view, "Segments and map")
    view.sidebar.locator("#accept").click()
    refused(view, "Segments must be a whole number from 2 to 30.")
    expect(view.sidebar.get_by_label("Segments", exact=True)).to_be_visible()
    assert "Segments 2 Report" not in titles(book)
    view.sidebar.get_by_label("Segments", exact=True).fill("2")
    assert columns_of(finish(view, "2 segments"))["Plan"]["role"] == "overlay"


def test_a_refusal_opens_and_marks_the_field_that_settles_it(view, book):
    header, *rows = people()
    days = [f"{1 + at % 12:02}/{1 + at * 5 % 11:02}/2024" for at in range(60)]
    rows = [[*row, day] for row, day in zip(rows, days, strict=True)]
    by_hand.add_tab(book, "People", [[*header, "Joined"], *rows])
    open_sidebar(view, "People")
    refused(view, "Set the date order to day first")
    order = view.sidebar.get_by_label("Date order")
    expect(order).to_be_visible()
    expect(order).to_have_attribute("aria-invalid", "true")
    expect(role(view, "Joined")).to_be_visible()
    order.select_option("day_first")
    role(view, "Plan").select_option("number")
    refused(view, "must hold numbers")
    role(view, "Plan").select_option("category")
    finish(view, "Mapped 60 rows")


def test_the_sidebar_follows_to_another_tab_and_each_tab_keeps_its_choices(view, book, sheets, tab):
    by_hand.add_tab(book, "Others", people(40, seed=1))
    view.catch_up()
    unfold(view, "Segments and map")
    view.sidebar.get_by_label("Segments", exact=True).fill("2")
    held, _ = hold_next_request(sheets)
    role(view, "Age").select_option("ignore")
    view.open_tab("Others")
    expect(view.sidebar.locator("#source-title")).to_have_text("Others")
    held.release()
    found(view, "40 rows")
    expect(role(view, "Age")).to_have_value("number")
    finish(view, "Mapped 40 rows into 2 segments")
    view.open_tab("People")
    assert columns_of(finish(view, "of People"))["Age"]["role"] == "ignore"


def test_rows_that_a_filter_hides_are_told_of_and_can_be_left_out(view, book):
    tab = by_hand.add_tab(book, "People", people())
    by_hand.hide_rows(book, tab, range(10, 25), by_filter=True)
    open_sidebar(view, "People")
    expect(view.sidebar.locator("#filter")).to_contain_text("A filter hides 15 rows")
    expect(view.sidebar.locator("main")).not_to_contain_text("--")
    view.sidebar.get_by_label("visible rows only").check()
    finish(view, "Mapped 45 rows")


def test_a_table_that_was_mapped_starts_from_that_run_or_afresh(view, book, service):
    tab = by_hand.add_tab(book, "People", people())
    settings = {"overlay": ["E"], "skip_rows": [7, "Person Ka"], "segments": 3, "method": "ward"}
    service.run("analyze", tab="People", **settings)
    by_hand.rename(book, tab, "Members")
    open_sidebar(view, "Segments Report")
    found(view, "58 rows")
    expect(view.sidebar.locator("#source-title")).to_have_text("Members")
    expect(view.sidebar.locator("#recalled")).to_contain_text("settings of Segments Report")
    expect(view.sidebar.get_by_label("Rows to leave out")).to_have_value("7; Person Ka")
    assert columns_of(finish(view, "58 rows into 3 segments"))["Plan"]["role"] == "overlay"

    open_sidebar(view, "Members")
    expect(view.sidebar.locator("#recalled")).to_contain_text("settings of Segments 2 Report")
    expect(view.sidebar.get_by_label("Method")).to_have_value("ward")
    view.sidebar.get_by_role("button", name="Start afresh").click()
    expect(view.sidebar.get_by_label("Segments", exact=True)).to_have_value("")
    assert columns_of(finish(view, "Mapped 60 rows"))["Plan"]["role"] == "category"


def test_what_is_typed_before_the_last_runs_settings_arrive_stands(view, book, sheets, service):
    by_hand.add_tab(book, "People", people())
    service.run("analyze", tab="People", range="A1:E31", segments=3)
    held, _ = hold_next_request(sheets)
    open_sidebar(view, "People")
    expect(view.sidebar.locator("#status")).to_contain_text("Reading People")
    type_in(view, "Table on", "A1:E51")
    held.release()
    finish(view, "Mapped 50 rows into 3 segments")


def test_a_selection_brings_the_last_run_of_the_table_that_it_is_in(view, book, service):
    right = [["Height", "Width"], *(row[1:3] for row in people(seed=3)[1:])]
    by_hand.add_tab(book, "Two", [[*a, "", *b] for a, b in zip(people(), right, strict=True)])
    service.run("analyze", tab="Two", range="G1:H61", segments=3)
    service.run("analyze", tab="Two", range="A1:E31", segments=2, skip_rows=[7])
    open_sidebar(view, "Two")
    found(view, "29 rows")
    use_selection = view.sidebar.get_by_role("button", name="use the selection")
    use_selection.click()
    found(view, "59 rows")
    view.select("G1:H61")
    use_selection.click()
    expect(view.sidebar.locator("#recalled")).to_contain_text("settings of Segments Report")
    finish(view, "Mapped 60 rows into 3 segments")
