import pytest

from sheets_adapter.errors import explain

UNSUPPORTED = "This operation is not supported for this document"


@pytest.mark.parametrize(
    ("wording", "code", "words"),
    [
        (f"{UNSUPPORTED}. The document must not be an Office file.", "office_file", "This is an"),
        (UNSUPPORTED, "unsupported_file", "If it is an Excel file"),
        ("Precondition check failed.", "refused", "Precondition check failed."),
    ],
)
def test_a_failed_precondition_is_an_excel_file_only_if_google_says_so(wording, code, words):
    error = explain(400, {"status": "FAILED_PRECONDITION", "message": wording})
    assert error.code == code
    assert words in error.message


def test_only_the_limit_of_cells_is_a_full_spreadsheet():
    wording = "This action would increase the number of columns above the limit of 18278 columns."
    assert explain(400, {"message": wording}).code == "refused"
