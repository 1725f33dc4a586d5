import pickle
import re

import pytest
from pydantic import Field, ValidationError

from som_sheets.errors import RefusalError, invalid_request
from som_sheets.schemas import Options
from som_sheets.service.jobs import JOBS
from som_sheets.tables.transactions.ambiguity import AmbiguousMoneyError, Way


def refusal(job, /, **options):
    with pytest.raises(RefusalError) as raised:
        JOBS[job].checked({"spreadsheet_id": "a", **options})
    return raised.value


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"segments": 2.5}, "Segments must be a whole number from 2 to 30."),
        ({"header_row": -1}, "Header row must be a whole number of 0 or more."),
        ({"decimal_mark": "dot"}, "Decimal mark must be point or comma."),
        ({"visible_only": "yes"}, "Visible only must be true or false."),
        ({"blank_codes": [1, "x"]}, "Entry 2 of blank codes must be a number."),
        ({"blank_codes": [1] * 101}, "Blank codes must be a list of at most 100 entries."),
        (
            {"skip_rows": [0]},
            "Entry 1 of skip rows must be a whole number of 1 or more, "
            "or text of 1 to 1,000 characters.",
        ),
        (
            {"column_settings": [{"column": "Age"}, {"column": "Spend", "weight": -2}]},
            "Weight of the column Spend must be a number from 0 to 100.",
        ),
        ({"column_settings": [{}]}, "Column in entry 1 of column settings is missing."),
        (
            {"column_settings": [{"column": "Age", "wait": 1}]},
            "Entry 1 of column settings has no option wait; leave it out.",
        ),
    ],
)
def test_a_wrong_field_is_named_with_what_it_must_be(options, message):
    refused = refusal("analyze", **options)
    assert (refused.message, refused.options) == (message, tuple(options))


def test_a_title_is_used_and_an_open_limit_is_told_from_a_closed_one():
    class Request(Options):
        rate: float = Field(gt=0, le=1, title="First rate")
        count: int = Field(gt=0, lt=10)

    with pytest.raises(ValidationError) as raised:
        Request(rate=0, count=10)
    assert invalid_request(raised.value, Request).message == (
        "First rate must be a number that is above 0 and at most 1. "
        "Count must be a whole number from 1 to 9."
    )


@pytest.mark.parametrize("job", JOBS)
def test_no_field_of_any_job_is_refused_in_the_validators_words(job):
    for name in JOBS[job].request.model_fields:
        refused = refusal(job, **{name: [[[None]]]})
        assert name in refused.options
        assert " must be " in refused.message or " is not valid" in refused.message
        assert not re.search(r"\w\.\w|[a-z]_[a-z]+ must|[Ii]nput should", refused.message)


@pytest.mark.parametrize(
    "error",
    [
        RefusalError("too_large", "Take fewer rows.", 413, options=["range"]),
        AmbiguousMoneyError(Way("Net", 1, {"amount": "Net"}), Way("Paid", 2, {"amount": "Paid"})),
    ],
)
def test_a_refusal_survives_pickling(error):
    again = pickle.loads(pickle.dumps(error))
    assert (str(again), vars(again)) == (str(error), vars(error))
