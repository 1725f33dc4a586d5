"""The REST API: one route for each job."""

import hmac
from threading import BoundedSemaphore
from typing import Any

import orjson
from apiflask import APIFlask
from flask import Response, g, request
from flask.json.provider import JSONProvider

from som_service.api import failures, logs
from som_service.errors import RefusalError
from som_service.jobs import JOBS, Job
from som_service.jobs.run import Run
from som_service.messages.common import JobRequest, Reply
from som_service.settings import Settings

_SECURITY = {
    "GoogleToken": {"type": "http", "scheme": "bearer"},
    "ServiceKey": {"type": "apiKey", "in": "header", "name": "X-Service-Key"},
}


class _StrictJson(JSONProvider):
    """Unlike the default, it refuses NaN, lone surrogates and bottomless nesting."""

    def dumps(self, obj: Any, **kwargs: Any) -> str:
        return orjson.dumps(obj, option=orjson.OPT_NON_STR_KEYS).decode()

    def loads(self, s: str | bytes, **kwargs: Any) -> Any:
        return orjson.loads(s)


def create_app(settings: Settings, *, loopback_only: bool = False) -> APIFlask:
    """Only a caller that binds the socket itself can vouch for `loopback_only`."""
    if not settings.key and not loopback_only:
        raise SystemExit(
            "Set SOM_SERVICE_KEY to a long random text, or anyone could use this service. "
            "Only `som-sheets serve` on a loopback address runs without a key."
        )
    app = APIFlask(__name__, title="SOM Sheets", version="1", docs_path=None)
    app.json = _StrictJson(app)
    app.config.update(OPENAPI_VERSION="3.1.0", SECURITY_SCHEMES=_SECURITY)
    logs.attach(app)
    failures.attach(app)
    free_slots = BoundedSemaphore(settings.jobs_at_once)

    @app.get("/health")
    def health() -> dict[str, str]:
        """Tell that the service is up"""
        return {"status": "ok", "service": "som-sheets"}

    @app.before_request
    def admit() -> None:
        if job := JOBS.get(request.endpoint or ""):
            _check_headers(settings.key)
            request.max_content_length = job.request.max_bytes
            # Taken before the body is parsed, since that is where the memory goes.
            g.has_slot = free_slots.acquire(blocking=False)
            if not g.has_slot:
                raise RefusalError("busy", "The service is busy with other jobs.", 503)

    @app.teardown_request
    def release(_: BaseException | None) -> None:
        if g.pop("has_slot", False):
            free_slots.release()

    for job in JOBS.values():
        _add_route(app, job, settings)
    return app


def _add_route(app: APIFlask, job: Job, settings: Settings) -> None:
    @app.post(f"/v1/{job.name}", endpoint=job.name, provide_automatic_options=False)
    @app.doc(summary=job.summary, operation_id=job.name)
    @app.input(job.request, arg_name="body")
    @app.output(job.reply, description="What was done")
    def route(body: JobRequest) -> Reply | Response:
        g.run = Run(body.spreadsheet_id, g.token, settings)
        return job.perform(g.run, body)


def _check_headers(key: str | None) -> None:
    given = request.headers.get("X-Service-Key", "")
    if key and not hmac.compare_digest(given.encode("latin-1", "replace"), key.encode()):
        raise RefusalError(
            "bad_key",
            "The service key (X-Service-Key) is missing or wrong. Copy SOM_SERVICE_KEY from where "
            "the service runs into SOM ▸ Connect to service.",
            401,
        )
    scheme, _, g.token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not g.token:
        message = "Send your Google access token in the header Authorization: Bearer <token>."
        raise RefusalError("no_token", message, 401)
    if not request.is_json:
        message = "Send the body as JSON, with the header Content-Type: application/json."
        raise RefusalError("not_json", message, 415)
