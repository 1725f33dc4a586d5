import random
from types import SimpleNamespace

import pytest

from local_sheets import Workbook, by_hand
from local_sheets.a1 import Area
from local_sheets.browser import editing, history
from local_sheets.errors import SheetsError


@pytest.fixture
def book():
    return Workbook("Test")


@pytest.fixture
def job():
    return SimpleNamespace(number=None)


@pytest.fixture
def steps(book, job):
    return history.History(book, lambda: job.number)


def contents(book):
    return [
        (tab.title, tab.grid, [tab.value(row, 0) for row in range(5)], tab.note(0, 0))
        for tab in book.tabs
    ]


@pytest.mark.parametrize("seed", range(10))
def test_undo_and_redo_pass_through_every_earlier_state(book, job, steps, seed):
    rng, states = random.Random(seed), [contents(book)]
    for number in range(20):
        if rng.random() < 0.5:
            tab, block = rng.choice(book.tabs), editing.parsed(f"{number}\nx", "en_US")
            row = rng.choice([0, 3, tab.row_count - 1])  # The last makes the grid grow.
            steps.perform(editing.pasting(book, tab, Area(row, 0, row + 1, 1), block))
        else:
            job.number = number
            by_hand.add_tab(book, f"Tab {number}", [[number]])
            by_hand.set_note(book, rng.choice(book.tabs), 0, 0, str(number))
            by_hand.type_into(book, rng.choice(book.tabs), rng.randrange(5), 0, "job")
            if rng.random() < 0.6:
                by_hand.delete(book, rng.choice(book.tabs))
            job.number = None
        states.append(contents(book))
    for _ in range(2):
        assert [steps.undo() and contents(book) for _ in states] == [*states[-2::-1], None]
        assert [steps.redo() and contents(book) for _ in states] == [*states[1:], None]


def test_typing_during_a_job_is_not_undone_with_it(book, job, steps):
    first, job.number = book.tabs[0], 1
    made = by_hand.add_tab(book, "Made")
    steps.perform(editing.typing(book, first, 0, 0, "elsewhere"))
    by_hand.type_into(book, made, 0, 0, "frame")
    steps.perform(editing.typing(book, made, 1, 0, "mine"))
    by_hand.type_into(book, made, 0, 0, "last frame")
    with pytest.raises(SheetsError, match="running"):
        steps.undo()
    job.number = None
    steps.undo()
    assert (made.value(0, 0), made.value(1, 0)) == ("frame", "mine")
    steps.undo()
    steps.undo()
    assert (book.tabs, first.value(0, 0)) == ([first], "elsewhere")


def test_past_a_step_too_large_to_keep_nothing_is_undone(book, steps, monkeypatch):
    monkeypatch.setattr(history, "MOST_KEPT_CELLS", 100)
    large = by_hand.add_tab(book, "Large", [[row, row] for row in range(100)])
    steps.perform(editing.typing(book, book.tabs[0], 0, 0, "earlier"))
    by_hand.delete(book, large)
    with pytest.raises(SheetsError, match="too large"):
        steps.undo()
    assert book.tabs[0].value(0, 0) == "earlier"
