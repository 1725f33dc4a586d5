import time

import pytest

from local_sheets import Fault, by_hand
from sheets_adapter.housekeeping import ORPHAN_SECONDS
from som_sheets import samples

SMALL = {"rows": 3, "columns": 4}


@pytest.fixture
def wait(monkeypatch):
    def wait(seconds):
        later = time.time() + seconds
        monkeypatch.setattr(time, "time", lambda: later)

    return wait


def delete(book, reply):
    """Deletes a result's visible tabs by hand. Returns the undo."""
    tabs = [book.tab(tab["id"]) for tab in reply["tabs"]]
    for tab in tabs:
        by_hand.delete(book, tab)
    return lambda: book.tabs.extend(tabs)


def hidden(book):
    return [tab for tab in book.tabs if tab.hidden]


def test_a_colour_map_goes_on_after_its_deletion_is_undone(service, book, wait):
    reply = service.run("train", steps=5, map=SMALL)
    undo = delete(book, reply)
    for _ in range(2):
        service.run("initialize", **SMALL)
        wait(ORPHAN_SECONDS / 3)
    undo()
    assert service.run("step", tab_id=reply["tabs"][0]["id"])["steps"] == 6


def test_a_result_places_rows_after_each_of_two_undone_deletions(service, book, wait):
    by_hand.add_tab(book, "Animals", [row[:6] for row in samples.animals()])
    reply = service.run("analyze", tab="Animals", **SMALL)
    for _ in range(2):
        undo = delete(book, reply)
        service.run("initialize", **SMALL)
        assert service.run("results")["results"] == []
        undo()
        wait(1)
        assert service.run("place", tab="Animals")["tabs"]
        wait(2 * ORPHAN_SECONDS)


def test_an_orphan_goes_a_week_after_it_was_found(service, book, wait):
    delete(book, service.run("initialize", **SMALL))
    [orphan] = hidden(book)
    wait(2 * ORPHAN_SECONDS)
    assert [service.run("step")["api"]["writes"] for _ in range(2)] == [2, 1]
    assert orphan in book.tabs
    wait(ORPHAN_SECONDS + 1)
    service.run("step")
    assert orphan not in book.tabs


def test_a_protected_orphan_blocks_neither_jobs_nor_the_other_orphans(service, book, wait):
    for reply in [service.run("initialize", **SMALL) for _ in range(2)]:
        delete(book, reply)
    protected, other = hidden(book)
    by_hand.protect(book, protected)
    for job in "initialize", "train", "step":
        service.run(job)
        wait(ORPHAN_SECONDS + 1)
    assert (protected in book.tabs, other in book.tabs) == (True, False)


def test_a_failure_to_tidy_is_not_the_jobs(service, sheets, book):
    delete(book, service.run("initialize", **SMALL))
    fault = sheets.inject(Fault(503, on="write", nth=2, always=True))
    service.run("initialize", **SMALL)
    assert fault.hits == 1
