"""Each Sheets request of each job fails in turn, in each way."""

import time
from base64 import b64encode
from dataclasses import replace

import pytest

from local_sheets import Fault, LocalSheets, by_hand
from sheets_adapter import publishing
from som_sheets import samples
from tests.fixtures import SHORT_TIMEOUTS, Caller
from tests.reference import REFERENCE

PHOTOGRAPH = b64encode((REFERENCE / "coffee-80x75.png").read_bytes()).decode()
SMALL = {"rows": 3, "columns": 4, "seed": 1}
TABLE = {"tab": "Animals"}
MAP = {"tab": "Colour map"}

# name: the jobs that come before, and the job that suffers
CASES = {
    "connect": ([], ("connect", {})),
    "new map": ([], ("initialize", SMALL)),
    "restart": ([("initialize", SMALL)], ("initialize", MAP | {"rows": 4, "seed": 2})),
    "train": ([("initialize", SMALL)], ("train", {"steps": 20})),
    "step": ([("initialize", SMALL)], ("step", {})),
    "palette": ([], ("palette", SMALL | {"image": PHOTOGRAPH})),
    "sample": ([], ("sample", {})),
    "inspect": ([], ("inspect", TABLE)),
    "analyze": ([], ("analyze", TABLE | SMALL)),
    "staged analyze": ([], ("analyze", TABLE | SMALL)),
    "place": ([("analyze", TABLE | SMALL)], ("place", TABLE)),
    "remove": ([("analyze", TABLE | SMALL)], ("remove", {"tab": "Segments Report"})),
}
PASSING = [
    *({"kind": kind} for kind in (429, 500, 502, 503, "drop")),
    *({"kind": kind, "landed": True} for kind in (503, "drop")),
]
LASTING = [
    {"kind": "expired", "always": True},
    {"kind": 503, "always": True},
    {"kind": 503, "always": True, "landed": True},
]


def state(book, *, hidden=True):
    """All that the spreadsheet holds, but for the ids of tabs, which are random."""
    return [
        (
            tab.title,
            tab.hidden,
            tab.merges,
            *(tuple(map(tuple, layer.rows)) for layer in tab.layers),
        )
        for tab in book.tabs
        if hidden or not tab.hidden
    ]


class Case:
    """Runs one job again and again from the same starting point."""

    def __init__(self, sheets, name):
        earlier, (self.job, self.options) = CASES[name]
        self.sheets, self.book = sheets, sheets.create("Faults")
        self.token = sheets.token(self.book)
        self.caller = self.caller_with()
        by_hand.add_tab(self.book, "Animals", [row[:6] for row in samples.animals()])
        for job, options in earlier:
            self.caller.run(job, **options)
        self._start = [tab.copy() for tab in self.book.tabs]
        self.before = state(self.book, hidden=False)
        usage = self.caller.run(self.job, **self.options)["api"]
        self.requests = range(1, usage["reads"] + usage["writes"] + 1)
        self.whole, self.after = state(self.book), state(self.book, hidden=False)

    def caller_with(self, **timeouts):
        return Caller(
            self.sheets, self.book, self.token, timeouts=replace(SHORT_TIMEOUTS, **timeouts)
        )

    def suffer(self, fault, caller=None):
        self.book.tabs = [tab.copy() for tab in self._start]
        self.sheets.inject(fault)
        response = (caller or self.caller).post(self.job, **self.options)
        self.sheets.clear_faults()
        assert fault.hits
        assert fault.finished.wait(10)
        return response


@pytest.fixture(params=CASES)
def case(request, monkeypatch):
    if request.param.startswith("staged"):
        monkeypatch.setattr(publishing, "_ROOM_FOR_DRAWING", 90_000)
    with LocalSheets(quota=None) as sheets:
        case = Case(sheets, request.param)
        assert request.param != "staged analyze" or len(case.requests) >= 5
        yield case


def test_a_passing_fault_is_ridden_out_and_nothing_lands_twice(case):
    patient = case.caller_with(retries=60)
    for nth in case.requests:
        for fault in PASSING:
            response = case.suffer(Fault(nth=nth, **fault), patient)
            assert response.status_code == 200, (nth, fault, response.text)
            assert state(case.book) == case.whole, (nth, fault)


@pytest.mark.parametrize("kind", ["no answer", "delay"])
def test_silence_is_ridden_out_and_a_late_landing_changes_nothing(case, kind):
    hasty = case.caller_with(answer=0.2, retries=60)
    for nth in case.requests:
        response = case.suffer(Fault(kind, nth=nth), hasty)
        assert response.status_code == 200, (nth, response.text)
        assert state(case.book) == case.whole, nth


def test_a_lasting_fault_leaves_the_result_whole_or_absent_and_the_next_run_tidies_up(
    case, monkeypatch
):
    brief, real_time = case.caller_with(retries=0.01), time.time
    for nth in case.requests:
        for fault in LASTING:
            response = case.suffer(Fault(nth=nth, **fault), brief)
            assert response.status_code in (401, 503), (nth, fault, response.text)
            if state(case.book, hidden=False) != case.before:
                assert "may have finished" in response.json["error"]["message"]
            else:
                with monkeypatch.context() as later:
                    later.setattr(time, "time", lambda: real_time() + 600)
                    case.caller.run(case.job, **case.options)
            assert state(case.book) == case.whole, (nth, fault)
