"""HTTP through gspread. Imported when a Client is made: drawing a picture needs none of it."""

import time
from collections.abc import Mapping
from typing import Any

import requests
from gspread.exceptions import APIError
from gspread.http_client import HTTPClient
from requests.adapters import HTTPAdapter

from sheets_adapter.errors import explain, failure, unanswered

# Sessions hold a token and serve one job. Connections hold none, so jobs share them.
_CONNECTIONS = HTTPAdapter(pool_maxsize=16)
_CONNECT_SECONDS = 60  # It bounds the upload too.


class Transport:
    def __init__(
        self, address: str, token: str, quota_project: str | None, use_proxy: bool
    ) -> None:
        def sign(request: requests.PreparedRequest) -> requests.PreparedRequest:
            request.headers["Authorization"] = f"Bearer {token}"
            return request

        session = requests.Session()
        session.auth = sign  # A plain header would lose to an entry in .netrc.
        session.stream = True
        session.trust_env = use_proxy
        # Google compresses replies only for agents whose name says that they can take it.
        session.headers["User-Agent"] = "som-sheets (gzip)"
        if quota_project:  # Otherwise the project of the token's OAuth client is billed.
            session.headers["X-Goog-User-Project"] = quota_project
        session.mount(address, _CONNECTIONS)
        self._gspread = HTTPClient(None, session=session)  # type: ignore[arg-type]

    def send(
        self,
        url: str,
        query: Mapping[str, Any] | None,
        body: bytes | None,
        seconds: float,
        most_bytes: float,
    ) -> bytearray:
        """A GET, or with a body a POST. Reading stops once the reply is past `most_bytes`."""
        give_up_at = time.monotonic() + seconds
        self._gspread.set_timeout((min(seconds, _CONNECT_SECONDS), seconds))
        try:
            response = self._gspread.request(
                "get" if body is None else "post",
                url,
                params=dict(query or {}),
                data=body,
                headers=None if body is None else {"Content-Type": "application/json"},
            )
            with response:
                content = bytearray()
                for chunk in response.iter_content(1 << 20):
                    content += chunk
                    if len(content) > most_bytes:
                        break
                    if time.monotonic() > give_up_at:  # A timeout bounds only each silence.
                        raise failure("sheets_unavailable")
            return content
        except APIError as error:
            raise explain(error.response.status_code, dict(error.error)) from None
        except requests.ConnectTimeout:
            raise failure("sheets_unavailable") from None
        except requests.RequestException:
            raise unanswered() from None
