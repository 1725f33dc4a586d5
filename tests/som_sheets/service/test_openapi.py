"""schemathesis sends what the OpenAPI document allows, and what it does not."""

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from schemathesis import checks

from local_sheets import LocalSheets, by_hand
from som_sheets import samples
from som_sheets.service.jobs import JOBS
from tests.fixtures import Caller


@pytest.fixture(scope="module")
def caller():
    with LocalSheets(quota=None) as sheets:
        book = sheets.create("Fuzzed")
        by_hand.add_tab(book, "Animals", [row[:6] for row in samples.animals()])
        by_hand.delete(book, book.tabs[0])
        caller = Caller(sheets, book, sheets.token(book))
        caller.run("initialize")
        caller.run("analyze")
        caller.start = list(book.tabs)
        yield caller


@pytest.fixture(scope="module")
def document(caller):
    return schemathesis.openapi.from_wsgi("/openapi.json", caller.app)


@pytest.mark.parametrize("mode", schemathesis.GenerationMode)
@pytest.mark.parametrize("job", JOBS)
def test_no_request_gets_a_5xx_or_an_undocumented_reply(caller, document, job, mode):
    @given(document[f"/v1/{job}"]["POST"].as_strategy(generation_mode=mode))
    @settings(max_examples=20, suppress_health_check=list(HealthCheck))
    def check(case):
        send(case, caller)

    check()


def send(case, caller):
    caller.book.tabs = [tab.copy() for tab in caller.start]
    if isinstance(case.body, dict) and isinstance(case.body.get("spreadsheet_id"), str):
        # Otherwise nearly every request would end at a missing spreadsheet or tab.
        case.body = {k: v for k, v in case.body.items() if k not in ("tab", "tab_id")}
        case.body["spreadsheet_id"] = caller.book.id
    wanted = [
        checks.not_a_server_error,
        checks.status_code_conformance,
        checks.response_schema_conformance,
    ]
    case.call_and_validate(headers=caller.headers, checks=wanted)
