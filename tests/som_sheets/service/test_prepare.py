import pytest

from local_sheets import by_hand
from som_sheets import samples
from som_sheets.drawing.state import read_state
from som_sheets.segments.model import Model
from tests.browser.table_sidebars import people, sales
from tests.fixtures import Caller

SMALL = {"rows": 3, "columns": 3}


def rewrite(book, tab, rows, width=8):
    for at, row in enumerate(rows):
        for column in range(width):
            by_hand.type_into(book, tab, at, column, str(row[column]) if column < len(row) else "")


def recalled(service, tab, **options):
    reply = service.run("prepare", tab_id=tab.id, recall=True, **options)
    assert reply["problem"] is None
    return reply


@pytest.fixture
def tab(book):
    return by_hand.add_tab(book, "People", people())


def test_transactions_are_rolled_up_from_one_read_and_the_options_repeat_it(service, book):
    by_hand.add_tab(book, "Sales", sales())
    reply = service.run("prepare", tab="Sales", recall=True)
    assert reply["options"] == {"group_by": "Customer ID"}
    assert reply["api"]["reads"] == service.run("inspect", tab="Sales")["api"]["reads"]
    assert reply["table"] == service.run("analyze", tab="Sales", **reply["options"])["table"]
    lines = service.run("prepare", tab="Sales", roll_up=False, basket="Invoice")
    assert (lines["options"], lines["table"]["rows_mapped"]) == ({}, 300)


def test_a_header_that_is_gone_is_not_taken_for_a_letter(service, tab):
    reply = service.run("prepare", tab="People", column_settings=[{"column": "B", "role": "label"}])
    assert (reply["options"], len(reply["unused"])) == ({}, 1)


def test_a_role_that_the_roll_up_overrules_is_told_of(service, book):
    by_hand.add_tab(book, "Sales", sales())
    setting = {"column": "Quantity", "role": "category"}
    options = {"group_by": "Customer ID", "quantity": "Quantity", "column_settings": [setting]}
    (sentence,) = service.run("prepare", tab="Sales", **options)["unused"]
    assert "Quantity" in sentence


def test_settings_follow_the_tabs_id_for_a_colleague_at_one_more_read(service, sheets, book, tab):
    before = recalled(service, tab)
    service.run("analyze", range="People!A1:E50", ignore=["B"], segments=3, **SMALL)
    by_hand.rename(book, tab, "Old")
    namesake = by_hand.add_tab(book, "People", people())
    colleague = Caller(sheets, book, sheets.token(book, "view"))
    reply = recalled(colleague, tab)
    assert reply["recalled"]["settings"] == SMALL | {
        "range": "A1:E50",
        "segments": 3,
        "roll_up": False,
        "column_settings": [{"column": "Age", "role": "ignore"}],
    }
    assert reply["api"]["reads"] == before["api"]["reads"] + 1
    other = recalled(colleague, namesake)
    assert (other["recalled"], other["api"]["reads"]) == (None, before["api"]["reads"])


def test_skipped_rows_are_found_again_after_a_sort_and_none_of_their_cells_is_saved(
    service, spreadsheet, book, tab
):
    names = [row[0] for row in people()]
    service.run("analyze", tab="People", skip_rows=["5:6", names[20]], **SMALL)
    (hidden,) = (each for each in spreadsheet.read_tabs() if each.kind == "model")
    saved = read_state(Model, spreadsheet.read_entries(hidden)[0], "").model_dump_json()
    assert "person" not in saved.lower()

    by_hand.type_into(book, tab, 20, 1, "33")
    by_hand.sort_rows(book, tab, 2)
    reply = recalled(service, tab)
    *numbers, text = reply["options"]["skip_rows"]
    assert ({tab.value(row - 1, 0) for row in numbers}, text) == ({*names[4:6]}, names[20])


def test_a_skipped_row_that_has_changed_is_told_of_and_no_other_takes_its_place(service, book, tab):
    service.run("analyze", tab="People", skip_rows=[5], **SMALL)
    by_hand.delete_rows(book, tab, 4)
    reply = recalled(service, tab)
    assert (reply["options"], len(reply["recalled"]["dropped"])) == ({}, 1)


def test_settings_that_no_longer_fit_are_named_and_the_rest_hold(service, book, tab):
    settings = [{"column": "Age", "role": "number"}, {"column": "Spend", "weight": 2}]
    options = {"header_row": 1, "overlay": ["Plan"], "column_settings": settings}
    service.run("analyze", tab="People", **options, **SMALL)
    header, *rows = (row[:4] for row in people())
    rows = [[name, "young" if age < 40 else "old", *rest] for name, age, *rest in rows]
    rewrite(book, tab, [["Members"], [], header, *rows])
    reply = recalled(service, tab)
    assert reply["options"] == {"column_settings": [{"column": "Spend", "weight": 2}]}
    assert "Plan" in reply["unused"][0]
    assert "Age" in reply["recalled"]["dropped"][-1]


def test_a_roll_up_whose_customer_is_gone_does_not_block_the_table(service, book):
    tab = by_hand.add_tab(book, "Sales", sales()[:80])
    service.run("analyze", tab="Sales", group_by="A", basket="B", **SMALL)
    rewrite(book, tab, [line[2:] for line in sales()[:80]])
    reply = recalled(service, tab)
    assert reply["table"]["rows_mapped"] == 79
    assert "Customer ID" in reply["recalled"]["dropped"][0]


def test_each_of_two_tables_on_a_tab_has_its_own_settings(service, book):
    right = [["Height", "Width"], *([row[1], row[2]] for row in people(seed=3)[1:])]
    tab = by_hand.add_tab(book, "Two", [[*a, "", *b] for a, b in zip(people(), right, strict=True)])
    service.run("analyze", tab="Two", range="A1:E61", segments=2, **SMALL)
    service.run("analyze", tab="Two", range="G1:H61", segments=3, **SMALL)
    assert recalled(service, tab, range="A1:E61")["recalled"]["settings"]["segments"] == 2
    assert recalled(service, tab)["recalled"]["settings"]["range"] == "G1:H61"


def test_a_damaged_model_does_not_block_the_table(service, book, tab):
    service.run("analyze", tab="People", **SMALL)
    by_hand.type_into(book, next(each for each in book.tabs if each.hidden), 3, 0, "oops")
    assert recalled(service, tab)["recalled"] is None


def test_an_outcome_is_suggested_only_on_request_and_set_aside_once_it_is_gone(service, book):
    by_hand.add_tab(book, "Customers", samples.customers()[:101])
    plain = service.run("prepare", tab="Customers")
    assert (plain["options"], plain["outcomes"][0]) == (
        {},
        {"name": "Cancelled", "is_likely": True},
    )
    suggested = service.run("prepare", tab="Customers", suggest_outcome=True)
    assert (suggested["options"], suggested["warnings"]) == ({"outcome": "Cancelled"}, [])
    gone = service.run("prepare", tab="Customers", outcome="Churn")
    assert (gone["options"], len(gone["unused"])) == ({}, 1)


def test_an_outcome_with_too_few_cases_is_not_offered_and_is_refused_at_once(service, book):
    by_hand.add_tab(book, "Few", samples.customers()[:15])
    assert service.run("prepare", tab="Few", suggest_outcome=True)["options"] == {}
    problem = service.run("prepare", tab="Few", outcome="Cancelled")["problem"]
    assert (problem["code"], problem["options"]) == ("too_few_cases", ["outcome"])
