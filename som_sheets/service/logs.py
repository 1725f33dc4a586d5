"""One JSON line for each request. It holds no token, key, spreadsheet id or cell value."""

import logging
import secrets
import time
from dataclasses import asdict

import orjson
from flask import Flask, Response, g, request

log = logging.getLogger("som_sheets")


def log_to_stderr() -> None:
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)


def attach(app: Flask) -> None:
    @app.before_request
    def start() -> None:
        g.request_id = secrets.token_hex(8)
        g.started = time.perf_counter()

    @app.after_request
    def finish(response: Response) -> Response:
        response.headers["X-Request-Id"] = g.request_id
        line = {
            "severity": "ERROR" if "crash" in g else "INFO",  # Cloud Logging reads this name.
            "request_id": g.request_id,
            "route": request.endpoint,
            "status": response.status_code,
            "seconds": round(time.perf_counter() - g.started, 4),
        }
        line |= {name: g.get(name) for name in ("error_code", "crash") if name in g}
        if run := g.get("run"):
            line |= {"phases": run.phase_seconds(), "sheets": asdict(run.sheet.client.usage)}
        log.info(orjson.dumps(line).decode())
        return response
