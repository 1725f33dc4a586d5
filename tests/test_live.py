"""The tests of `make test-live`, against the test spreadsheet. The child inherits the guard."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from local_sheets import Fault, LocalSheets, by_hand
from som_sheets.service.jobs import JOBS
from tests.every_job import TABLE
from tests.fixtures import Caller
from tests.som_sheets.service.test_faults import state

ARGUMENTS = ["--confcutdir=tests/live", "tests/live", "-p", "no:cacheprovider"]


@pytest.fixture
def sheets():
    with LocalSheets(quota=None) as sheets:
        yield sheets


@pytest.fixture
def run_live(sheets, book, token, conforming):
    """It also asserts that the spreadsheet is left as it was."""
    for title in (TABLE, "Colour map", "Segments Rows"):
        by_hand.add_tab(book, title, [["The user's own", 1]])

    def run(*options):
        before = state(book)
        done = subprocess.run(
            [sys.executable, "-m", "pytest", *ARGUMENTS, f"--sheet={book.id}", *options],
            env=os.environ | {"SOM_SHEETS_URL": sheets.url, "SOM_SHEETS_TOKEN": token},
            cwd=Path(__file__).parents[1],
            capture_output=True,
            text=True,
        )
        assert state(book) == before
        return done.stdout + done.stderr

    return run


def test_every_job_passes(run_live):
    output = run_live()
    assert f"= {len(JOBS)} passed" in output, output


def test_a_failed_run_cleans_up_too(run_live, sheets):
    sheets.inject(Fault("scope", on="write", nth=2, landed=True))
    assert "1 failed" in run_live("-x")


def test_a_spreadsheet_with_results_is_left_alone(run_live, sheets, book, token):
    Caller(sheets, book, token).run("initialize")
    assert "without tabs of SOM Sheets" in run_live()
