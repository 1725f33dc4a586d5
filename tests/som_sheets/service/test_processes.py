"""Two instances of the service on one spreadsheet, and one that is killed."""

import time
from contextlib import ExitStack

import numpy as np
import pytest
import requests

from local_sheets import Fault, LocalSheets, by_hand
from tests.fixtures import SERVICE_KEY, Caller
from tests.processes import kill, listening
from tests.som_sheets.colour_map.cells import codes, value


@pytest.fixture(scope="module")
def sheets():
    with LocalSheets(quota=None) as sheets:
        yield sheets


@pytest.fixture(autouse=True)
def _no_faults_left(sheets):
    yield
    sheets.clear_faults()


def instance(sheets):
    return listening("serve", SOM_SHEETS_URL=sheets.url, SOM_SERVICE_KEY=SERVICE_KEY)


@pytest.fixture(scope="module")
def urls(sheets):
    with ExitStack() as stack:
        yield [stack.enter_context(instance(sheets))[1] for _ in range(2)]


@pytest.fixture
def post(book, token):
    def post(url, job, **options):
        headers = {"Authorization": f"Bearer {token}", "X-Service-Key": SERVICE_KEY}
        body = {"spreadsheet_id": book.id, **options}
        return requests.post(f"{url}/v1/{job}", json=body, headers=headers)

    return post


def add_long_table(book, title):
    """Its result is too large for one batch."""
    random = np.random.default_rng(0)
    numbers = random.normal(size=(8000, 2)) + 9 * random.integers(0, 2, (8000, 1))
    rows = [[f"{title}-{number}", *pair] for number, pair in enumerate(numbers.tolist())]
    by_hand.add_tab(book, title, [["key", "x", "y"], *rows])


@pytest.mark.parametrize("nth", [1, 2, 3])
def test_two_trains_on_one_map_do_not_mix(sheets, book, post, urls, nth):
    post(urls[0], "initialize", seed=1)
    rival = []
    sheets.inject(Fault(nth=nth, before=lambda: rival.append(post(urls[1], "train", steps=7))))
    slower = post(urls[0], "train", steps=500)
    if nth <= 2:  # It had not begun to train, so it reads again and goes on from the other run.
        last = slower.json()
        assert last["steps"] == 507
    else:
        last = rival[0].json()
        assert (slower.status_code, slower.json()["error"]["code"]) == (409, "changed")
    tab = book.tab("Colour map")
    assert (codes(tab), value(tab, "A6"), len(book.tabs)) == (last["colours"], last["steps"], 3)


@pytest.mark.parametrize("nth", [1, 2, 3, 4, 5])
def test_two_staged_runs_each_leave_their_own_whole_result(sheets, book, post, urls, nth):
    for title in "AB":
        add_long_table(book, title)
    replies = {}
    sheets.inject(
        Fault(nth=nth, before=lambda: replies.update(B=post(urls[1], "analyze", tab="B")))
    )
    replies["A"] = post(urls[0], "analyze", tab="A")
    for title, reply in replies.items():
        assert reply.json()["api"]["writes"] >= 3
        rows = book.tab(reply.json()["tabs"][1]["id"])
        keys = [rows.value(row, 1) for row in range(1, 8001)]
        assert keys == [f"{title}-{number}" for number in range(8000)]
    assert len(book.tabs) == 3 + 2 * 8


def test_a_killed_run_shows_nothing_and_is_cleared_later(sheets, book, token, post, monkeypatch):
    add_long_table(book, "A")
    with instance(sheets) as (process, url):
        sheets.inject(Fault(on="write", nth=2, before=lambda: kill(process)))
        with pytest.raises(requests.ConnectionError):
            post(url, "analyze", tab="A")
    assert [tab.title for tab in book.tabs if not tab.hidden] == ["Sheet1", "A"]
    assert len(book.tabs) == 2 + 8

    later = time.time() + 600
    monkeypatch.setattr(time, "time", lambda: later)
    Caller(sheets, book, token).run("analyze", tab="A")
    assert [tab.title for tab in book.tabs[2:]] == [
        f"Segments {end}"
        for end in ("Report", "Rows", "Profiles", "Maps", "Codebook", "Method", "Model", "Snapshot")
    ]
