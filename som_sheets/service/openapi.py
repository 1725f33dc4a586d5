"""The OpenAPI document, made from the jobs' own messages."""

from functools import cache
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import JsonSchemaMode, models_json_schema

from som_sheets.jobs.schemas import ErrorReply
from som_sheets.service.jobs import JOBS

_SECURITY = {
    "GoogleTokenHeader": {"type": "apiKey", "in": "header", "name": "X-Google-Token"},
    "GoogleToken": {"type": "http", "scheme": "bearer"},
    "ServiceKey": {"type": "apiKey", "in": "header", "name": "X-Service-Key"},
}


@cache
def openapi_document() -> dict[str, Any]:
    models: list[tuple[type[BaseModel], JsonSchemaMode]] = [(ErrorReply, "serialization")]
    for job in JOBS.values():
        models += [(job.request, "validation"), (job.reply, "serialization")]
    links, schemas = models_json_schema(models, ref_template="#/components/schemas/{model}")

    def body(model: type[BaseModel], mode: JsonSchemaMode, **more: object) -> dict[str, object]:
        return {"content": {"application/json": {"schema": links[model, mode]}}, **more}

    def reply(model: type[BaseModel], description: str) -> dict[str, object]:
        return body(model, "serialization", description=description)

    health = {"summary": "Tell that the service is up", "responses": {"200": {"description": "Up"}}}
    paths: dict[str, Any] = {"/health": {"get": health}}
    for name, job in JOBS.items():
        operation = {
            "operationId": name,
            "summary": job.summary,
            "security": [{token: [], "ServiceKey": []} for token in _SECURITY if "Token" in token],
            "requestBody": body(job.request, "validation", required=True),
            "responses": {
                "200": reply(job.reply, "What was done"),
                "4XX": reply(ErrorReply, "Refused; the message says what to do"),
                "5XX": reply(ErrorReply, "The service or Google is busy, or failed"),
            },
        }
        paths[f"/v1/{name}"] = {"post": operation}
    return {
        "openapi": "3.1.0",
        "info": {"title": "SOM Sheets", "version": "1"},
        "paths": paths,
        "components": {"schemas": schemas["$defs"], "securitySchemes": _SECURITY},
    }
