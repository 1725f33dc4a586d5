"""Every failure leaves as {"error": {"code", "message"}}."""

import traceback
from typing import Any

from flask import Flask, g
from werkzeug.exceptions import HTTPException

from sheets_adapter import SheetsError
from som_sheets.errors import RefusalError
from som_sheets.jobs.schemas import ErrorReply

_RETRY_AFTER_SECONDS = {"quota": 60, "sheets_unavailable": 30, "busy": 5}
_HTTP_PROBLEMS = {
    404: ("no_such_route", "There is no such route; /openapi.json lists them."),
    405: ("wrong_method", "Jobs take POST; /, /health and /openapi.json take GET."),
    413: ("too_large", "The request is larger than this job accepts. Send a smaller one."),
}

_Answer = tuple[dict[str, Any], int, dict[str, str]]


def attach(app: Flask) -> None:
    app.register_error_handler(RefusalError, _answer)
    app.register_error_handler(SheetsError, _answer)
    app.register_error_handler(HTTPException, _http_error)
    app.register_error_handler(Exception, _unexpected)


def _answer(error: RefusalError | SheetsError) -> _Answer:
    g.error_code = error.code
    seconds = _RETRY_AFTER_SECONDS.get(error.code)
    headers = {"Retry-After": str(seconds)} if seconds else {}
    return ErrorReply.of(error).model_dump(exclude_defaults=True), error.status, headers


def _http_error(error: HTTPException) -> _Answer:
    status = error.code or 400
    code, message = _HTTP_PROBLEMS.get(status, ("bad_request", str(error.description)))
    body, _, _ = _answer(RefusalError(code, message))
    return body, status, {name: text for name, text in error.get_headers() if name == "Allow"}


def _unexpected(error: Exception) -> _Answer:
    # An exception's own text may quote a cell, so only its type and place are logged.
    frames = traceback.extract_tb(error.__traceback__)
    g.crash = [type(error).__name__, *(f"{frame.filename}:{frame.lineno}" for frame in frames)]
    message = f"The service failed. Its log has the details under request {g.request_id}."
    return _answer(RefusalError("internal", message, 500))
