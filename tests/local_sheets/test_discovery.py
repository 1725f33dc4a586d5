import orjson
import pytest

from local_sheets import Exchange
from tests.discovery import check_exchange
from tests.local_sheets.client import add_sheet, paint, update_cells


def exchange(method, path="", body=b"", **query):
    query = {name: value if isinstance(value, list) else [value] for name, value in query.items()}
    return Exchange(method, f"/v4/spreadsheets/some-id{path}", query, body)


def batch(request):
    return exchange("POST", ":batchUpdate", orjson.dumps({"requests": [request]}))


@pytest.mark.parametrize(
    ("bad", "expected"),
    [
        (exchange("DELETE"), "no method"),
        (exchange("GET", "/cells"), "no method"),
        (exchange("GET", range="A1"), "no query parameter range"),
        (exchange("GET", includeGridData="1"), "not true or false"),
        (exchange("GET", fields=["sheets", "properties"]), "cannot be repeated"),
        (
            exchange("GET", fields="sheets(properties(title,name))"),
            "no field sheets.properties.name",
        ),
        (exchange("GET", fields="sheets(properties"), "malformed mask"),
        (exchange("GET", body=b"{}"), "takes no body"),
        (exchange("GET", "/values/A1", majorDimension="CELLS"), "cannot be CELLS"),
        (exchange("PUT", "/values/A1", b'{"values":[[NaN]]}'), "not JSON"),
        (exchange("PUT", "/values/A1", b'{"values":[[[1]]]}'), "nested value"),
        (exchange("PUT", "/values/A1", b'{"values":[1]}'), "not an array"),
        (batch({"addTab": {}}), "Request has no field addTab"),
        (batch({**add_sheet(1, "a"), "deleteSheet": {}}), "takes one field"),
        (batch(add_sheet(2**31, "a")), "outside int32"),
        (batch(add_sheet(True, "a")), "not of type integer"),
        (batch(paint("A1", backgroundColor="#ff0000")), "Color is not an object"),
        (batch(paint("A1", horizontalAlignment="CENTRE")), "cannot be CENTRE"),
        (batch(update_cells([[{"note": 1}]], "note")), "not of type string"),
        (batch(update_cells([], "userEnteredFormat.fill")), "no field"),
        (batch(update_cells([], "")), "malformed mask"),
    ],
)
def test_requests_that_google_does_not_describe_are_rejected(bad, expected):
    with pytest.raises(AssertionError, match=expected):
        check_exchange(bad)


def test_it_follows_the_document_and_not_the_test_spreadsheets_subset():
    check_exchange(batch({"addNamedRange": {"namedRange": {"name": "x"}}}))
    check_exchange(
        exchange("GET", fields="sheets(charts/chartId,data(rowData.values(*))),properties")
    )
    with pytest.raises(AssertionError, match="no field"):
        check_exchange(batch({"addNamedRange": {"namedRange": {"title": "x"}}}))
