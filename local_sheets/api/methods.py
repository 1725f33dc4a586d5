"""Turns an HTTP request into a call of one API method, and its result into JSON."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

import orjson

from local_sheets.api import batch, masks, reading, shapes, values
from local_sheets.api.shapes import Json
from local_sheets.errors import SheetsError, unknown
from local_sheets.workbook import Workbook


class Method(NamedTuple):
    verb: str
    path: str  # what follows the spreadsheet's id
    run: Callable[[Workbook, Json], Json]  # takes the path, query and body as one dict
    query: Json
    body: Json
    reply: Json  # the fields that a mask may name


_RENDERING = {
    "majorDimension": shapes.DIMENSION,
    "valueRenderOption": ("FORMATTED_VALUE", "UNFORMATTED_VALUE", "FORMULA"),
    "dateTimeRenderOption": ("SERIAL_NUMBER", "FORMATTED_STRING"),
}
_INPUT = {"valueInputOption": shapes.INPUT_OPTION}
_ID = {"spreadsheetId": str}
_METHODS = (
    Method(
        "GET", "", reading.get, {"ranges": [str], "includeGridData": bool}, {}, shapes.SPREADSHEET
    ),
    Method(
        "POST",
        ":batchUpdate",
        batch.batch_update,
        {},
        {
            "requests": [shapes.REQUEST],
            "includeSpreadsheetInResponse": bool,
            "responseRanges": [str],
        },
        {**_ID, "replies": list, "updatedSpreadsheet": shapes.SPREADSHEET},
    ),
    Method("GET", "/values/(?P<range>.+)", values.get, _RENDERING, {}, shapes.VALUE_RANGE),
    Method(
        "GET",
        "/values:batchGet",
        values.batch_get,
        {"ranges": [str], **_RENDERING},
        {},
        {**_ID, "valueRanges": [shapes.VALUE_RANGE]},
    ),
    Method("PUT", "/values/(?P<range>.+)", values.update, _INPUT, shapes.VALUE_RANGE, _ID),
    Method(
        "POST",
        "/values:batchUpdate",
        values.batch_update,
        {},
        {**_INPUT, "data": [shapes.VALUE_RANGE]},
        _ID,
    ),
    Method("POST", "/values/(?P<range>.+):clear", values.clear, {}, {}, _ID),
)


class Call(NamedTuple):
    """A request whose method is known."""

    method: Method
    book_id: str
    range: str | None

    def answer(self, book: Workbook, query: dict[str, list[str]], body: bytes) -> bytes:
        arguments = {**self._parameters(query), **self._body(body)}
        if self.range and arguments.setdefault("range", self.range) != self.range:
            raise SheetsError("The range in the address does not match the range in the body.")
        fields = arguments.get("fields")
        mask = None if fields is None else masks.parse(fields, self.method.reply)
        with book.lock:
            reply = masks.select(self.method.run(book, arguments), mask)
        pretty = arguments.get("prettyPrint", True)
        return orjson.dumps(reply, option=orjson.OPT_INDENT_2 if pretty else None)

    def _parameters(self, query: dict[str, list[str]]) -> Json:
        known = {"fields": str, "prettyPrint": bool, **self.method.query}
        parameters: Json = {}
        for name, given in query.items():
            if name not in known:
                raise unknown(f"the query parameter '{name}'")
            value: Any = given if isinstance(known[name], list) or len(given) > 1 else given[0]
            if known[name] is bool:
                value = {"true": True, "false": False}.get(str(value).lower(), value)
            parameters[name] = value
        shapes.check(parameters, known)
        return parameters

    def _body(self, body: bytes) -> Json:
        try:
            message: Json = orjson.loads(body or b"{}")
        except orjson.JSONDecodeError as error:
            raise SheetsError(f"Invalid JSON payload received. {error}") from None
        shapes.check(message, self.method.body, "data" if self.method.verb == "PUT" else "")
        return message


def route(verb: str, path: str) -> Call:
    for method in _METHODS:
        match = re.fullmatch(r"/v4/spreadsheets/(?P<id>[\w-]+)" + method.path, path)
        if match and method.verb == verb:
            return Call(method, match["id"], match.groupdict().get("range"))
    raise unknown(f"the method {verb} {path}", 404)
