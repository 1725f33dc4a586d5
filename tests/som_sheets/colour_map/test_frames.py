from dataclasses import replace

import pytest

from local_sheets import Fault
from som_sheets.colour_map import frames
from tests.fixtures import SHORT_TIMEOUTS, Caller
from tests.som_sheets.colour_map.cells import codes, contents, value


@pytest.fixture
def without_frames(service):
    service.run("initialize", seed=4)
    return contents(service.tab(service.run("train")))


@pytest.fixture
def tab(service, without_frames):
    return service.tab(service.run("initialize", seed=4))


def test_each_frame_is_a_read_and_a_write_and_another_picture(service, sheets, tab, without_frames):
    seen = []
    sheets.inject(Fault(on="write", always=True, before=lambda: seen.append(str(codes(tab)))))
    reply = service.run("train", animate=True)
    assert reply["frames"] == 5
    assert reply["api"]["reads"] + reply["api"]["writes"] == 4 + 2 * 5
    assert reply["api"]["bytes_sent"] < 500_000
    assert len(set(seen)) == 6
    assert contents(tab) == without_frames


def test_writes_are_a_second_apart(sheets, book, token, tab, monkeypatch):
    class Clock:
        now = 100.0

        def monotonic(self):
            return self.now

        def sleep(self, seconds):
            self.now += seconds

    clock, moments = Clock(), []
    monkeypatch.setattr(frames, "time", clock)
    sheets.inject(Fault(on="write", always=True, before=lambda: moments.append(clock.now)))
    Caller(sheets, book, token, frame_seconds=1).run("train", animate=True)
    assert moments == [100, 101, 102, 103, 104, 105]


@pytest.mark.parametrize(
    ("kinds", "frames", "writes"),
    [([429], 1, 3), ([503], 4, 6), (["drop"], 4, 6), ([500, 502], 1, 4)],
)
def test_a_failed_frame_is_dropped_not_resent(
    service, sheets, tab, without_frames, kinds, frames, writes
):
    for nth, kind in enumerate(kinds, start=2):
        sheets.inject(Fault(kind, on="write", nth=nth))
    reply = service.run("train", animate=True)
    assert (reply["frames"], reply["api"]["writes"]) == (frames, writes)
    assert "frames were left out" in reply["notices"][0]
    assert contents(tab) == without_frames


def test_a_frame_that_lands_late_cannot_spoil_the_end(sheets, book, token, tab, without_frames):
    late = sheets.inject(Fault("delay", on="write"))
    caller = Caller(sheets, book, token, timeouts=replace(SHORT_TIMEOUTS, frame=0.3))
    assert caller.run("train", animate=True)["frames"] < 5
    late.release()
    assert late.finished.wait(10)
    assert contents(tab) == without_frames


def test_a_run_that_dies_after_a_frame_can_go_on(service, sheets, tab, without_frames):
    sheets.inject(Fault("expired", on="write", nth=4))
    assert service.post("train", animate=True).status_code == 401
    reply = service.run("train", steps=1000 - value(tab, "A6"))
    assert reply["notices"] == []
    assert all(contents(tab)[row, 5] == without_frames[row, 5] for row in range(2, 13))
