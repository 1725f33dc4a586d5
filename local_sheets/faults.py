"""The ways in which Google fails, on demand."""

import threading
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from typing import Literal, get_args

from local_sheets.errors import SheetsError

Kind = Literal[
    429, 500, 502, 503, "drop", "no answer", "delay", "expired", "disabled", "scope", "office"
]


@dataclass(eq=False)
class Fault:
    """What goes wrong, and with which request. Hand it to `LocalSheets.inject`.

    kind:
        429, 500, 503   Google's error body
        502             a gateway's HTML page
        "drop"          the connection closes without a reply
        "no answer"     silence for `seconds`, then the connection closes
        "delay"         silence for `seconds`, then the request is served, so a write lands late
        "expired"       401; "disabled" and "scope" are 403; "office" is an .xlsx file's 400
        None            nothing fails; for a fault that only has `before`
    nth: which request from now on, counting from 1.
    on: count and strike only reads or only writes.
    always: strike every request from the nth on.
    landed: apply the request first, so that the failure hides a success.
    seconds: how long a silence lasts; None is until `release()` or the server stops.
    before: runs just before the request is handled, with no lock held.
    """

    kind: Kind | None = None
    _: KW_ONLY
    nth: int = 1
    on: Literal["any", "read", "write"] = "any"
    always: bool = False
    landed: bool = False
    seconds: float | None = None
    before: Callable[[], object] | None = None
    hits: int = field(default=0, init=False)  # how many requests it has struck
    finished: threading.Event = field(default_factory=threading.Event, init=False, repr=False)
    _seen: int = field(default=0, init=False, repr=False)
    _released: threading.Event = field(default_factory=threading.Event, init=False, repr=False)

    def __post_init__(self) -> None:
        if self.kind not in (*get_args(Kind), None):
            raise ValueError(f"A fault is one of {get_args(Kind)}, not {self.kind!r}.")

    def strikes(self, is_write: bool) -> bool:
        """Count a request, and say whether it is one to fail."""
        if self.on == ("read" if is_write else "write"):
            return False
        self._seen += 1
        struck = self._seen == self.nth or (self.always and self._seen > self.nth)
        self.hits += struck
        return struck

    def wait(self) -> None:
        self._released.wait(self.seconds)

    def release(self) -> None:
        """End a silence now. `finished` is set once the held request has been dealt with."""
        self._released.set()


def google_error(kind: Kind, is_write: bool) -> SheetsError:
    requests = "Write requests" if is_write else "Read requests"
    errors: dict[Kind, SheetsError] = {
        429: SheetsError(
            f"Quota exceeded for quota metric '{requests}' and limit '{requests} per minute per "
            "user' of service 'sheets.googleapis.com' for consumer 'project_number:0'.",
            429,
            reason="RATE_LIMIT_EXCEEDED",
        ),
        500: SheetsError("Internal error encountered.", 500),
        503: SheetsError("The service is currently unavailable.", 503),
        "expired": SheetsError(
            "Request had invalid authentication credentials. Expected OAuth 2 access token, "
            "login cookie or other valid authentication credential.",
            401,
        ),
        "disabled": SheetsError(
            "Google Sheets API has not been used in project 0 before or it is disabled.",
            403,
            reason="SERVICE_DISABLED",
        ),
        "scope": SheetsError(
            "Request had insufficient authentication scopes.",
            403,
            reason="ACCESS_TOKEN_SCOPE_INSUFFICIENT",
        ),
        "office": SheetsError(
            "This operation is not supported for this document. "
            "The document must not be an Office file.",
            status="FAILED_PRECONDITION",
        ),
    }
    return errors[kind]
