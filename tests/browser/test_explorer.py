"""SOM ▸ Explore…, through the shipped script. Figures are checked against pandas."""

import copy

import pandas as pd
import pytest
from playwright.sync_api import expect

from local_sheets import Fault, LocalSheets, by_hand
from tests.browser.explorer import ODD_NAMES, SIZE, Explorer, customers, number, statistic
from tests.browser.table_sidebars import sales
from tests.fixtures import Caller
from tests.formats.test_formats import load_format


def frame_of(tab):
    header, *rows = tab.values.rows
    return pd.DataFrame(rows, columns=header).replace("", None).infer_objects()


@pytest.fixture(scope="module")
def mapped_tabs():
    table = customers()
    cells = [list(table), *table.astype(object).where(table.notna(), "").to_numpy().tolist()]
    with LocalSheets() as sheets:
        book = sheets.create("Test")
        by_hand.add_tab(book, "Customers", cells)
        options = {"outcome": "Cancelled", "ignore": ["Private"], "segments": 4, **SIZE}
        Caller(sheets, book, sheets.token(book, "edit")).run("analyze", tab="Customers", **options)
        return book.tabs


@pytest.fixture
def table(book, mapped_tabs):
    """The source's rows, with their results."""
    book.tabs[:] = copy.deepcopy(mapped_tabs)
    results = frame_of(book.tab("Segments Rows"))
    return customers().join(results[["Segment", "Segment name", "Unit row", "Unit column"]])


def open_explorer(view):
    view.choose("Explore…")
    return Explorer(view.page, view.page.frame_locator("#modal iframe").frame_locator("iframe"))


@pytest.fixture
def explorer(table, view):
    return open_explorer(view)


def save(explorer):
    explorer.press("Save as new result")
    expect(explorer.notice).to_contain_text("Saved in new tabs", timeout=30_000)
    explorer.wait()


def test_selections_tell_their_figures_without_a_request(explorer, table, view):
    assert view.last_reply()["api"]["reads"] <= 3
    fetches = len(view.host.fetches)
    row, column = table["Unit row"], table["Unit column"]
    assert explorer.sizes == table["Segment"].value_counts().tolist()
    explorer.pick(2)
    explorer.check_selection(table, table["Segment"] == 2)
    explorer.pick(1, 4)
    explorer.check_selection(table, table["Segment"].isin([1, 4]))
    explorer.lasso(4, 5)
    explorer.check_selection(table, (row <= 4) & (column <= 5))
    explorer.press("Brush")
    explorer.drag((8, 2), (8, 11))
    explorer.check_selection(table, (row == 8) & column.between(2, 11))

    unit = table.groupby(["Unit row", "Unit column"]).size().idxmax()
    here = (row == unit[0]) & (column == unit[1])
    view.page.mouse.click(*explorer.point(*unit))
    explorer.check_selection(table, here)
    view.page.mouse.move(*explorer.point(unit[0] + 0.1, unit[1]))
    place, rate = explorer.find("#tip .pair").all_inner_texts()[:2]
    assert place.split("\n") == [f"Unit row {unit[0]}, column {unit[1]}", f"{here.sum()} rows"]
    assert (table["Cancelled"][here] == "Yes").mean() == number(rate)

    pictures = set()
    for title in explorer.find("#colouring option").all_text_contents():
        explorer.root.get_by_label("Colour by").select_option(label=title)
        pictures.add(explorer.find("#cells").evaluate("(canvas) => canvas.toDataURL()"))
    assert len(pictures) == 4 + 5 + 3  # the general ones, the numbers, and the channels
    explorer.find("#planes").get_by_role("button", name="Days since order").click()
    low, _, high = explorer.find("#legend .ticks span").all_text_contents()
    days = frame_of(view.host.book.tab("Segments Codebook"))["Days since order"]
    assert (days.min(), days.max()) == (number(low), number(high))
    assert len(view.host.fetches) == fetches


def test_a_selection_is_listed_and_becomes_a_tab(explorer, table, book):
    chosen = table[(table["Unit row"] <= 5) & (table["Unit column"] <= 8)]
    explorer.lasso(5, 8)
    explorer.press(f"List {len(chosen)} rows")
    names = explorer.find("#row-lines [role=row] > :nth-child(2)")
    assert 5 < names.count() < 20 < len(chosen)
    assert names.all_text_contents() == chosen["Name"].tolist()[: names.count()]
    explorer.root.get_by_role("columnheader", name="Orders").click()
    explorer.root.get_by_role("grid").press("End")
    ordered = chosen.sort_values("Orders", ascending=False, kind="stable")
    expect(names.last).to_have_text(ordered["Name"].iloc[-1])

    explorer.press("Make a tab")
    expect(explorer.notice).to_contain_text(f"Listed {len(chosen)} rows")
    made = frame_of(book.tab("Selection"))
    assert made[["Name", "Private"]].equals(chosen[["Name", "Private"]].reset_index(drop=True))

    by_hand.type_into(book, book.tab("Customers"), int(chosen.index[0]) + 1, 0, "Someone else")
    revision = book.revision
    explorer.press("Make a tab")
    expect(explorer.notice).to_have_class("error")
    assert book.revision == revision


def test_a_customer_is_found_and_explained_and_odd_names_stay_text(explorer, table):
    queries = ["<script>doc", "onerror", "=1+", '"hi"', "שרה", "山田", "zoe angstrom"]
    for query, name in zip(queries, ODD_NAMES, strict=True):
        explorer.search(query)
        expect(explorer.find("#details h2")).to_have_text(name)
    assert explorer.find("img").count() == 0

    explorer.search("c0123")
    own = table.set_index("Name").loc["C0123"]
    place = f"Unit row {own['Unit row']}, column {own['Unit column']}"
    expect(explorer.find(".facts")).to_contain_text(place)
    expect(explorer.find(".own b")).to_have_text(own["Segment name"])
    expect(explorer.find(".rule")).to_be_visible()
    assert len(explorer.traits) == 5
    for column, _, value, usual in explorer.traits:
        assert own[column] == (value if column == "Channel" else number(value))
        title = f"Channel: {value}" if column == "Channel" else column
        name = "median" if usual.startswith("Median") else ""
        in_segment, overall = usual.split(", ")
        fellows = table[table["Segment"] == own["Segment"]]
        assert statistic(fellows, title, name) == number(in_segment)
        assert statistic(table, title, name) == number(overall)
    similar = explorer.find(".person span.cut")
    nearest = similar.first.text_content()
    similar.first.click()
    expect(explorer.find("#details h2")).to_have_text(nearest)


def test_edits_are_undone_redone_and_saved_as_a_new_result(explorer, table, book, service):
    sizes, names, before = explorer.sizes, explorer.names, copy.deepcopy(book.tabs)
    explorer.pick(3, 4)
    explorer.press("Merge")
    assert explorer.sizes == sorted([*sizes[:2], sum(sizes[2:])], reverse=True)
    explorer.press("Rename")
    explorer.type_name(ODD_NAMES[1])
    explorer.lasso(3, 4)
    explorer.press("New segment from selection")
    explorer.type_name("=Corner")
    edited = explorer.sizes, explorer.names
    for _ in range(4):
        explorer.press("Undo")
    assert (explorer.sizes, explorer.names) == (sizes, names)
    expect(explorer.find("#save")).to_be_disabled()
    for _ in range(4):
        explorer.press("Redo")
    assert (explorer.sizes, explorer.names) == edited

    save(explorer)
    expected = table["Segment"].replace({3: ODD_NAMES[1], 4: ODD_NAMES[1]})
    expected[(table["Unit row"] <= 3) & (table["Unit column"] <= 4)] = "=Corner"
    saved = frame_of(book.tab("Segments 2 Rows"))["Segment name"]
    assert saved.groupby(expected.astype(str)).nunique().tolist() == [1] * saved.nunique()
    is_named = ~expected.isin([1, 2])
    assert saved[is_named].tolist() == expected[is_named].tolist()
    assert explorer.sizes == edited[0] == saved.value_counts().tolist()
    assert explorer.names == saved.value_counts().index.tolist()
    expect(explorer.find("#save")).to_be_disabled()
    assert all(book.tab(tab.id).values.rows == tab.values.rows for tab in before)
    placed = frame_of(service.tab(service.run("place", tab="Customers")))
    assert "=Corner" in set(placed["Segment name"])


def test_steps_and_splits_are_those_of_revise(explorer, service):
    def revised(**edits):
        found = service.run("revise", result="Segments", **edits)["segments"]
        return [each["rows"] for each in found], [each["name"] for each in found]

    for _ in range(3):
        explorer.press("More segments")
    assert (explorer.sizes, explorer.names) == revised(segments=7)
    for _ in range(5):
        explorer.press("Fewer segments")
    assert (explorer.sizes, explorer.names) == revised(segments=2)
    expect(explorer.find("#fewer")).to_be_disabled()
    for _ in range(2):
        explorer.press("More segments")
    expect(explorer.find("#save")).to_be_disabled()
    explorer.pick(3)
    explorer.press("Split")
    assert explorer.sizes == revised(split=[3])[0]


def test_steps_keep_other_segments_and_saving_keeps_the_colours(explorer, view, book):
    def shown():
        return list(zip(explorer.names, explorer.sizes, explorer.colours, strict=True))

    explorer.lasso(3, 4)
    explorer.press("New segment from selection")
    explorer.type_name("Corner")
    start = shown()
    for there, back in ("Fewer segments", "More segments"), ("More segments", "Fewer segments"):
        for _ in range(3):
            before = {it[1:] for it in shown()}
            explorer.press(there)
            assert len(before ^ {it[1:] for it in shown()}) == 3
        for _ in range(3):
            explorer.press(back)
        assert shown() == start
    explorer.press("More segments")
    corner, edited = start[[it[0] for it in start].index("Corner")], shown()
    assert corner in edited

    view.page.get_by_label("Close dialog").click()
    explorer = open_explorer(view)
    save(explorer)
    assert corner in shown()
    assert [it[1:] for it in shown()] == [it[1:] for it in edited]


def test_edits_outlast_a_failed_save_and_a_closed_dialog(explorer, view, sheets, book):
    explorer.press("More segments")
    explorer.pick(2)
    explorer.press("Rename")
    explorer.type_name("山田さん")
    edited, tabs = (explorer.sizes, explorer.names), len(book.tabs)
    fault = Fault(503, on="write", always=True)
    sheets.inject(fault)
    explorer.press("Save as new result")
    expect(explorer.notice).to_contain_text("Your edits are still here.", timeout=30_000)
    assert (explorer.sizes, explorer.names, len(book.tabs)) == (*edited, tabs)

    view.page.get_by_label("Close dialog").click()
    explorer = open_explorer(view)
    expect(explorer.notice).to_contain_text("Your unsaved edits are back.")
    assert (explorer.sizes, explorer.names) == edited
    fault.always = False
    save(explorer)
    assert (explorer.sizes, explorer.names) == edited
    assert set(view.host.user_properties) == {"serviceUrl", "serviceKey"}


def test_the_last_edit_is_kept_while_earlier_ones_are_on_their_way(explorer, view):
    held = []
    view.page.route("**/*", lambda it: held.append(it) if is_draft(it.request) else it.fallback())
    explorer.find("#map").focus()
    view.page.keyboard.press("s")
    for name in ("First", "Second"):
        explorer.find("#map").press("F2")
        view.page.keyboard.type(f"{name}\n")
    names = explorer.names
    assert "Second" in names
    view.page.get_by_label("Close dialog").click()
    assert len(held) == 2
    for route in reversed(held):
        route.fulfill(response=route.fetch())
    assert open_explorer(view).names == names


def is_draft(request):
    return "keepDraft" in request.url + (request.post_data or "")


def test_the_dialog_fills_a_window_whose_size_is_told_late(table, view):
    view.page.add_init_script(
        """const told = outerWidth || 1280;
        window.outerWidth = 0;
        addEventListener('DOMContentLoaded', () => { window.outerWidth = told; });"""
    )
    view.page.reload()
    open_explorer(view)
    view.page.wait_for_function("document.querySelector('#modal iframe').offsetWidth > 1000")


def test_upright_names_outlast_saving_and_a_tab_of_old_ones_is_asked_about(explorer, book):
    for _ in range(4):
        explorer.press("More segments")
    assert not explorer.find(".provisional").count()
    explorer.lasso(3, 4)
    explorer.press("New segment from selection")
    explorer.type_name("Corner")
    explorer.press("Make a tab")
    expect(explorer.notice).to_contain_text("the old segments and names")
    assert "Corner" not in [tab.title for tab in book.tabs]
    explorer.press("Make it with the old segments")
    expect(explorer.notice).to_contain_text("in Corner.")
    upright = explorer.find(".segment .name:not(.provisional)").all_text_contents()
    save(explorer)
    assert set(upright) <= set(explorer.names)


def test_it_works_by_keyboard_alone(explorer, table, view):
    keys = view.page.keyboard

    def tab_to(selector, key="Tab"):
        for _ in range(40):
            if explorer.find(f"{selector}:focus-visible").count():
                return
            keys.press(key)
        pytest.fail(f"{selector} was not reached")

    tab_to("li:nth-child(1) .segment")
    for key in ("ArrowDown", "Enter", "ArrowDown", "Shift+Enter"):
        keys.press(key)
    explorer.check_selection(table, table["Segment"].isin([2, 3]))
    keys.press("Escape")
    tab_to("#map")
    for key in ["ArrowUp"] * SIZE["rows"] + ["ArrowLeft"] * SIZE["columns"]:
        keys.press(key)
    expect(explorer.find("#spoken")).to_contain_text("Unit row 1, column 1")
    for key in ("Shift+ArrowRight", "Shift+ArrowDown", "ArrowLeft", "Space"):
        keys.press(key)
    corner = (table["Unit row"] <= 2) & (table["Unit column"] <= 2)
    explorer.check_selection(table, corner)
    expect(explorer.find("#spoken")).to_contain_text(f"{corner.sum()} rows")
    tab_to("#carve", "Shift+Tab")
    keys.press("Enter")
    keys.type("Corner\n")
    assert explorer.sizes[explorer.names.index("Corner")] == corner.sum()
    expect(explorer.find(".segment:focus .name")).to_have_text("Corner")
    tab_to("#list")
    keys.press("Enter")
    tab_to("#row-scroller")
    keys.press("ArrowDown")
    keys.press("Enter")
    expect(explorer.find("#details h2")).to_have_text(table["Name"][corner].iloc[1])
    keys.press("Control+z")
    assert "Corner" not in explorer.names
    keys.type("/c0200\n")
    expect(explorer.find("#details h2")).to_have_text("C0200")


def test_customers_of_a_roll_up_have_their_share_of_spend(view, book, service):
    by_hand.add_tab(book, "Sales", sales())
    service.run("analyze", tab="Sales", group_by="Customer ID")
    explorer = open_explorer(view)
    explorer.pick(2)
    paid = frame_of(book.tab("Sales")).query("Status == 'Paid'")
    spend = (paid["Quantity"] * paid["Unit price"]).groupby(paid["Customer ID"]).sum()
    own = spend[frame_of(book.tab("Segments Rows")).query("Segment == 2")["Customer ID"]]
    share, amount = explorer.tiles["of spend"]
    assert (own.sum() / spend.sum(), own.sum()) == (number(share), number(amount))
    assert len(own) == number(explorer.tiles["customers"][0])


@pytest.mark.parametrize("has_values", [True, False])
def test_a_result_of_format_1_opens(view, book, has_values):
    load_format(book, 1)
    rows = book.tab("Segments Rows")
    segments = frame_of(rows)["Segment"]
    if not has_values:
        end = rows.values.rows[0].index("Unusual") + 1
        rows.values.rows = [row[:end] for row in rows.values.rows]
    view.host.active_tab_id = rows.id
    explorer = open_explorer(view)
    assert explorer.sizes == segments.value_counts().tolist()
    explorer.pick(1)
    assert explorer.traits
    assert ("estimated" in explorer.find("#details").text_content()) != has_values
    explorer.press("More segments")
    sizes = explorer.sizes
    save(explorer)
    assert explorer.sizes == sizes


def test_without_a_result_it_says_what_to_do(view):
    view.choose("Explore…")
    status = view.page.frame_locator("#modal iframe").locator("#status")
    expect(status).to_contain_text("Map a table first")
