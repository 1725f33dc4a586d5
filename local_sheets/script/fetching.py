"""UrlFetchApp, confined to a fixed table of addresses."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urljoin

import requests

from local_sheets.script.errors import GoogleError

MAX_PAYLOAD_BYTES = 50 * 1024 * 1024
MAX_REDIRECTS = 5
KEPT_FETCHES = 50
DEFAULTS: dict[str, Any] = {
    "method": "get",
    "contentType": "application/x-www-form-urlencoded",
    "headers": {},
    "payload": None,
    "followRedirects": True,
    "muteHttpExceptions": False,
    "timeoutSeconds": 360,
}


@dataclass(frozen=True)
class Fetch:
    """One answered request. Its headers hold secrets and are not kept."""

    url: str
    payload: str | None
    status: int
    reply: str


class Fetcher:
    def __init__(self, routes: Mapping[str, str]) -> None:
        self.routes = dict(routes)
        self.fetches: list[Fetch] = []

    def fetch(self, url: str, given: Mapping[str, Any]) -> dict[str, Any]:
        if unknown := given.keys() - DEFAULTS.keys():
            raise NotImplementedError(f"UrlFetchApp's option {min(unknown)} has no stand-in")
        options = {**DEFAULTS, **given}
        response = self._send(url, options)
        for _ in range(MAX_REDIRECTS):
            if not (options["followRedirects"] and response.is_redirect):
                break
            url = urljoin(url, response.headers["Location"])
            response = self._send(url, options)
        status, text = response.status_code, self.fetches[-1].reply
        if status >= 400 and not options["muteHttpExceptions"]:
            raise GoogleError(f"Request failed for {url} returned code {status}")
        return {"status": status, "text": text, "headers": dict(response.headers)}

    def _send(self, url: str, options: Mapping[str, Any]) -> requests.Response:
        payload, headers = options["payload"], dict(options["headers"])
        if payload is not None:
            if not isinstance(payload, str):
                raise NotImplementedError("UrlFetchApp's stand-in sends text payloads only")
            headers["Content-Type"] = options["contentType"]
        body = (payload or "").encode()
        if len(body) > MAX_PAYLOAD_BYTES:
            raise GoogleError("Limit Exceeded: URLFetch POST Size.")
        with requests.Session() as session:
            session.trust_env = False  # A proxy or .netrc must not divert or sign the request.
            try:
                response = session.request(
                    options["method"],
                    self._route(url),
                    data=body,
                    headers=headers,
                    timeout=options["timeoutSeconds"],
                    allow_redirects=False,
                )
            except requests.Timeout:
                raise GoogleError(f"Timeout: {url}") from None
            except requests.RequestException:
                raise GoogleError(f"Address unavailable: {url}") from None
        reply = response.content.decode(errors="replace")
        self.fetches.append(Fetch(url, payload, response.status_code, reply))
        del self.fetches[:-KEPT_FETCHES]
        return response

    def _route(self, url: str) -> str:
        for address, target in self.routes.items():
            if f"{url}/".startswith(f"{address}/"):
                return target + url.removeprefix(address)
        raise GoogleError(f"DNS error: {url}")
