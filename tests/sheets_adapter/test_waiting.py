"""Google's 180 seconds, scaled down to one."""

import time
from dataclasses import replace

import pytest

from local_sheets import Fault
from sheets_adapter import (
    Client,
    NewTab,
    Picture,
    SheetsError,
    Spreadsheet,
    Timeouts,
    publish,
)

SCALED = Timeouts(job=30, answer=1, slow=0.1, first_wait=0.005, longest_wait=0.02)


def opened(sheets, book, token, timeouts=SCALED):
    spreadsheet = Spreadsheet(Client(book.id, token, sheets.url, timeouts))
    spreadsheet.read_tabs()
    return spreadsheet


def write_times(sheets):
    times = []
    sheets.inject(Fault(on="write", always=True, before=lambda: times.append(time.monotonic())))
    return times


def test_we_wait_longer_than_google_works_and_inside_the_jobs_deadline():
    assert 180 < Timeouts().answer < Timeouts().job


def test_slow_requests_are_sent_once(sheets, book, token):
    sheets.inject(Fault("delay", seconds=0.3, always=True))
    publish(
        opened(sheets, book, token, replace(SCALED, answer=20)), "SOM", [NewTab("a", Picture())]
    )
    assert [exchange.method for exchange in sheets.log] == ["GET", "POST"]


@pytest.mark.parametrize("kind", ["drop", 502])
def test_a_slow_write_that_lost_its_answer_is_not_resent_while_it_may_run(
    sheets, book, token, kind
):
    spreadsheet, times = opened(sheets, book, token), write_times(sheets)
    sheets.inject(Fault(kind, on="write", before=lambda: time.sleep(0.2)))
    started = time.monotonic()
    publish(spreadsheet, "SOM", [NewTab("a", Picture())])
    assert len(times) == 2
    assert times[1] - started >= SCALED.answer


def test_without_time_to_wait_a_slow_write_is_never_resent(sheets, book, token):
    spreadsheet = opened(sheets, book, token, replace(SCALED, answer=60))
    times = write_times(sheets)
    sheets.inject(Fault("no answer", on="write", seconds=0.2))
    with pytest.raises(SheetsError, match="may have finished"):
        publish(spreadsheet, "SOM", [NewTab("a", Picture())])
    assert len(times) == 1


def test_a_slow_write_that_google_itself_failed_is_resent_without_that_wait(sheets, book, token):
    spreadsheet = opened(sheets, book, token, replace(SCALED, answer=60))
    sheets.inject(Fault(503, on="write", before=lambda: time.sleep(0.2)))
    assert publish(spreadsheet, "SOM", [NewTab("a", Picture())])[0].title == "SOM"
