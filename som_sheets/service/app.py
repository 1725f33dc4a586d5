"""The REST API: one route for each job."""

import hmac
from functools import partial
from threading import BoundedSemaphore

import orjson
from flask import Flask, Response, g, request

import sheets_adapter.transport  # noqa: F401 (at start-up, so that the first job does not wait)
from som_sheets.errors import RefusalError
from som_sheets.jobs.run import Run
from som_sheets.jobs.settings import Settings
from som_sheets.service import failures, logs
from som_sheets.service.jobs import JOBS, Job
from som_sheets.service.openapi import openapi_document


def create_app(settings: Settings, *, loopback_only: bool = False) -> Flask:
    """Only a caller that binds the socket itself can vouch for `loopback_only`."""
    if not settings.key and not loopback_only:
        raise SystemExit(
            "Set SOM_SERVICE_KEY to a long random text, or anyone could use this service. "
            "Only `som-sheets serve` on a loopback address runs without a key."
        )
    app = Flask(__name__, static_folder=None)
    logs.attach(app)
    failures.attach(app)
    free_slots = BoundedSemaphore(settings.jobs_at_once)

    def answer(job: Job) -> Response:
        token = _admitted_token(settings.key)
        request.max_content_length = job.request.max_bytes
        # Taken before the body is read, since that is where the memory goes.
        if not free_slots.acquire(blocking=False):
            raise RefusalError("busy", "The service is busy with other jobs.", 503)
        try:
            asked = job.checked(_json_body())
            g.run = Run(asked.spreadsheet_id, token, settings)
            reply = job.perform(g.run, asked)
        finally:
            free_slots.release()
        return Response(reply.model_dump_json(), mimetype="application/json")

    for name, job in JOBS.items():
        app.add_url_rule(f"/v1/{name}", name, partial(answer, job), methods=["POST"])
    app.add_url_rule("/", "home", _home_page)
    app.add_url_rule("/health", "health", lambda: {"status": "ok", "service": "som-sheets"})
    app.add_url_rule("/openapi.json", "openapi", openapi_document)
    return app


def _home_page() -> Response:
    from som_sheets.service.home import home_page  # on first use, so that no job waits for it

    return home_page()


def _admitted_token(key: str | None) -> str:
    given = request.headers.get("X-Service-Key", "")
    if key and not hmac.compare_digest(given.encode("latin-1", "replace"), key.encode()):
        raise RefusalError(
            "bad_key",
            "The service key (X-Service-Key) is missing or wrong. Copy SOM_SERVICE_KEY from where "
            "the service runs into SOM ▸ Connect to service.",
            401,
        )
    # Cloud Run inspects Authorization and may need it for itself, so our own header comes first.
    if token := request.headers.get("X-Google-Token"):
        return token
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not token:
        message = "Send your Google access token in X-Google-Token, or as Authorization: Bearer."
        raise RefusalError("no_token", message, 401)
    return token


def _json_body() -> object:
    if not request.is_json:
        message = "Send the body as JSON, with the header Content-Type: application/json."
        raise RefusalError("not_json", message, 415)
    try:
        # Unlike the standard parser, this refuses NaN, lone surrogates and bottomless nesting.
        return orjson.loads(request.get_data(cache=False))
    except orjson.JSONDecodeError as error:
        message = f"The body is not valid JSON in UTF-8. Correct it near character {error.pos}."
        raise RefusalError("bad_json", message, 400) from None
