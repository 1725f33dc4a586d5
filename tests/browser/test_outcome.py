"""Map this table, with something to explain."""

import pytest
from playwright.sync_api import expect

from local_sheets import by_hand
from som_sheets import samples
from tests.browser.table_sidebars import columns_of, finish, found, open_sidebar, refused, role


def question(view):
    return view.sidebar.get_by_label("Is there something you want to explain?")


def reopen(view):
    open_sidebar(view, "Customers")
    found(view, "200 rows")


@pytest.fixture(autouse=True)
def _customers(view, book):
    by_hand.add_tab(book, "Customers", samples.customers()[:201])
    reopen(view)


def test_the_likely_outcome_is_chosen_beforehand_and_the_result_is_told(view):
    expect(question(view)).to_have_value("Cancelled")
    offered = question(view).locator("option").all_text_contents()
    assert offered[:3] == ["No, just find segments", "Cancelled (looks like an outcome)", "Orders"]
    assert "Made-up customer" not in offered
    assert finish(view, "on held-out rows")["outcome"]["name"] == "Cancelled"
    view.open_tab("Segments Rows")


@pytest.mark.parametrize("answer", ["", "Basket value"])
def test_another_answer_is_kept_and_recalled(view, answer):
    question(view).select_option(answer)

    for _ in range(2):
        expect(question(view)).to_have_value(answer)
        role(view, "Channel").select_option("overlay")
        assert (finish(view, "Mapped")["outcome"] or {"name": ""})["name"] == answer
        reopen(view)
        expect(view.sidebar.locator("#recalled")).to_be_visible()


def test_a_role_takes_the_suggestion_back_and_a_refusal_marks_the_question(view):
    role(view, "Cancelled").select_option("category")
    expect(question(view)).to_have_value("")
    question(view).select_option("Cancelled")
    refused(view, "two roles")
    expect(question(view)).to_have_attribute("aria-invalid", "true")
    question(view).select_option("")
    assert columns_of(finish(view, "Mapped"))["Cancelled"]["role"] == "category"
