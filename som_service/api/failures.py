"""Every failure leaves as {"error": {"code", "message"}}, and the OpenAPI document says so."""

import traceback
from typing import Any

from apiflask import APIFlask, HTTPError
from flask import g, request
from pydantic import ValidationError
from werkzeug.datastructures import Headers

from sheets_adapter import SheetsError
from som_service.errors import RefusalError, invalid_request
from som_service.jobs import JOBS
from som_service.messages.common import ErrorReply, Problem

_RETRY_AFTER_SECONDS = {"quota": 60, "sheets_unavailable": 30, "busy": 5}
_HTTP_PROBLEMS = {
    400: ("bad_json", "The body is not valid JSON. Check its quotes, commas and encoding (UTF-8)."),
    404: ("no_such_route", "There is no such route; /openapi.json lists them."),
    405: ("wrong_method", "Jobs take POST; /health and /openapi.json take GET."),
    413: ("too_large", "The request is larger than this job accepts. Send a smaller one."),
}

_Answer = tuple[dict[str, Any], int, dict[str, str]]


def attach(app: APIFlask) -> None:
    app.register_error_handler(RefusalError, _answer)
    app.register_error_handler(SheetsError, _answer)
    app.register_error_handler(Exception, _unexpected)
    app.error_processor(_http_error)
    app.config["AUTO_VALIDATION_ERROR_RESPONSE"] = False
    app.spec_processor(_document_jobs)  # type: ignore[arg-type]


def _answer(error: RefusalError | SheetsError) -> _Answer:
    g.error_code = error.code
    seconds = _RETRY_AFTER_SECONDS.get(error.code)
    body = ErrorReply(error=Problem(code=error.code, message=error.message)).model_dump()
    return body, error.status, {"Retry-After": str(seconds)} if seconds else {}


def _http_error(error: HTTPError) -> _Answer:
    if isinstance(error.__cause__, ValidationError):
        return _answer(invalid_request(error.__cause__, JOBS[str(request.endpoint)].request))
    code, message = _HTTP_PROBLEMS.get(error.status_code, ("bad_request", str(error.message)))
    body, status, headers = _answer(RefusalError(code, message, error.status_code))
    return body, status, headers | dict(Headers(error.headers))


def _unexpected(error: Exception) -> _Answer:
    # An exception's own text may quote a cell, so only its type and place are logged.
    frames = traceback.extract_tb(error.__traceback__)
    g.crash = [type(error).__name__, *(f"{frame.filename}:{frame.lineno}" for frame in frames)]
    message = f"The service failed. Its log has the details under request {g.request_id}."
    return _answer(RefusalError("internal", message, 500))


def _document_jobs(spec: dict[str, Any]) -> dict[str, Any]:
    schema = ErrorReply.model_json_schema(ref_template="#/components/schemas/{model}")
    spec["components"]["schemas"] |= schema.pop("$defs") | {"ErrorReply": schema}
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/ErrorReply"}}}
    for name in JOBS:
        operation = spec["paths"][f"/v1/{name}"]["post"]
        operation["security"] = [{scheme: [] for scheme in spec["components"]["securitySchemes"]}]
        operation["requestBody"]["required"] = True
        operation["responses"] |= {
            "4XX": {"description": "Refused; the message says what to do", "content": content},
            "5XX": {"description": "The service or Google is busy or failed", "content": content},
        }
    return spec
