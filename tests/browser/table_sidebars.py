"""Tables to try the two table sidebars on, and the steps that their tests share."""

import json

import numpy as np
from playwright.sync_api import expect

SALES_HEADER = ["Customer ID", "Invoice", "Date", "Quantity", "Unit price", "Status", "Channel"]


def people(count=60, seed=0):
    rng = np.random.default_rng(seed)
    rows = [
        [f"Person {chr(65 + at % 26)}{chr(97 + at // 26)}", age, spend / 4, visits, plan]
        for at, (age, spend, visits, plan) in enumerate(
            zip(
                rng.integers(20, 70, count).tolist(),
                rng.integers(40, 4000, count).tolist(),
                rng.integers(0, 30, count).tolist(),
                rng.choice(["Basic", "Plus"], count).tolist(),
                strict=True,
            )
        )
    ]
    return [["Name", "Age", "Spend", "Visits", "Plan"], *rows]


def sales():
    """300 lines of 30 customers, two lines to an invoice. Every seventh invoice is cancelled."""
    rng = np.random.default_rng(1)
    lines = [
        [
            f"C{100 + invoice % 30}",
            f"INV{invoice:04}",
            f"2024-{1 + invoice // 14:02}-{1 + invoice % 14 * 2:02}",
            int(rng.integers(1, 6)),
            int(rng.integers(8, 200)) / 4,
            "Cancelled" if invoice % 7 == 0 else "Paid",
            "Web" if invoice % 30 < 12 else "Shop",
        ]
        for invoice in range(150)
        for _ in range(2)
    ]
    return [SALES_HEADER, *lines]


def open_sidebar(view, title, item="Map this table…"):
    view.catch_up()
    view.open_tab(title)
    view.choose(item)


def found(view, words=""):
    """Wait until the table has been read."""
    expect(view.sidebar.locator("#status .found")).to_contain_text(words, timeout=30_000)


def refused(view, words):
    expect(view.sidebar.locator("#status .error")).to_contain_text(words, timeout=30_000)
    expect(view.sidebar.locator("#status .done")).to_have_count(0)


def finish(view, words):
    """Click the main button. Gives the job's reply."""
    view.sidebar.locator("#accept").click()
    expect(view.sidebar.locator("#status .done")).to_contain_text(words, timeout=30_000)
    return view.last_reply()


def unfold(view, summary):
    view.sidebar.locator("summary", has_text=summary).click()


def type_in(view, label, text):
    view.sidebar.get_by_label(label).fill(text)
    view.sidebar.get_by_label(label).blur()


def role(view, column):
    return view.sidebar.get_by_label(f"Role of {column}", exact=True)


def set_weight(view, column, text):
    field = view.sidebar.get_by_label(f"Weight of {column}", exact=True)
    if not field.is_visible():
        view.sidebar.locator(f'.column[data-key="{column}"] summary').click()
    field.fill(text)
    field.blur()


def columns_of(reply):
    return {column["name"]: column for column in reply["table"]["columns"]}


def readings(view):
    return sum("own_tab_ids" in json.loads(fetch.reply) for fetch in view.host.fetches)


def titles(book):
    return [tab.title for tab in book.tabs if not tab.hidden]
