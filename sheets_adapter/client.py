"""Every request to the Sheets API: counted, timed, retried and bounded by a deadline."""

import re
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import inf
from typing import Any

import orjson

from sheets_adapter.errors import SheetsError, failure

GOOGLE = "https://sheets.googleapis.com"
SPREADSHEET_ID = r"^[A-Za-z0-9_-]{1,200}$"


@dataclass(frozen=True)
class Timeouts:
    """Seconds."""

    job: float = 240  # inside Cloud Run's 300 and Apps Script's 360
    answer: float = 190  # Google works on a request for up to 180.
    slow: float = 10  # A write that fails sooner is taken to have met a broken connection.
    frame: float = 4  # for any request that a job can do without
    retries: float = 65  # Quotas refill each minute.
    first_wait: float = 0.5
    longest_wait: float = 8


@dataclass
class Usage:
    reads: int = 0
    writes: int = 0
    bytes_sent: int = 0
    read_seconds: float = 0
    write_seconds: float = 0


class Client:
    """Calls one spreadsheet with one caller's token."""

    def __init__(
        self,
        spreadsheet_id: str,
        token: str,
        address: str,
        timeouts: Timeouts | None = None,
        quota_project: str | None = None,
    ) -> None:
        if not re.fullmatch(SPREADSHEET_ID, spreadsheet_id):  # It goes into the URL unescaped.
            raise failure("not_found")
        if not re.fullmatch(r"[!-~]+", token):  # requests would quote a bad header in its error.
            raise failure("bad_token")
        self.usage = Usage()
        self.timeouts = timeouts or Timeouts()
        self._deadline = time.monotonic() + self.timeouts.job
        self._busy_until = -inf  # Till then, Google may be working on a slow write of ours.
        self._url = f"{address.rstrip('/')}/v4/spreadsheets/{spreadsheet_id}"

        from sheets_adapter.transport import Transport

        self._transport = Transport(address, token, quota_project, use_proxy=address == GOOGLE)

    def allow(self, seconds: float) -> None:
        """Move the deadline, if need be, so that this much time is left."""
        self._deadline = max(self._deadline, time.monotonic() + seconds)

    def get(self, path: str, **query: Any) -> Any:
        return orjson.loads(self.get_bytes(path, inf, **query))

    def get_bytes(self, path: str, most_bytes: float, **query: Any) -> bytearray:
        """A reply that is longer than `most_bytes` is cut off soon after."""
        return self._retried(path, {**query, "prettyPrint": "false"}, None, most_bytes)

    def get_briefly(self, path: str, **query: Any) -> bytearray:
        """One short attempt."""
        query["prettyPrint"] = "false"
        return self._send(path, query, None, self.timeouts.frame)

    def post(
        self, path: str, body: bytes, before_resend: Callable[[], object] = tuple, **query: Any
    ) -> bytearray:
        """The body may be sent again after it has landed, so it must be safe to repeat.

        A slow write that got no answer is sent again only once Google must have stopped.
        """
        return self._retried(path, query, body, before_resend=before_resend)

    def post_briefly(self, path: str, body: bytes, **query: Any) -> bytearray:
        """One short attempt."""
        return self._send(path, query, body, self.timeouts.frame)

    def _retried(
        self,
        path: str,
        query: Mapping[str, Any] | None,
        body: bytes | None,
        most_bytes: float = inf,
        before_resend: Callable[[], object] = tuple,
    ) -> bytearray:
        def send() -> bytearray:
            started = time.monotonic()
            try:
                return self._send(path, query, body, self.timeouts.answer, most_bytes)
            except SheetsError as error:
                is_slow = time.monotonic() - started >= self.timeouts.slow
                if body is not None and is_slow and error.may_be_running:
                    self._busy_until = started + self.timeouts.answer
                raise

        def resend() -> bytearray:
            time.sleep(max(0, self._busy_until - time.monotonic()))
            before_resend()
            return send()

        self._busy_until = -inf
        try:
            return send()
        except SheetsError as error:
            if not self._worth_retrying(error):
                raise
        import stamina  # Few jobs ever retry, so the others do not pay for it.

        stamina.instrumentation.set_on_retry_hooks([])  # `Usage` counts them instead.
        time.sleep(self.timeouts.first_wait)
        retrying = stamina.retry(
            on=self._worth_retrying,
            attempts=None,
            timeout=self.timeouts.retries,
            wait_initial=2 * self.timeouts.first_wait,
            wait_jitter=self.timeouts.first_wait,
            wait_max=self.timeouts.longest_wait,
        )
        return retrying(resend)()

    def _worth_retrying(self, error: BaseException) -> bool:
        earliest = max(time.monotonic(), self._busy_until)
        in_time = earliest + self.timeouts.longest_wait < self._deadline
        return isinstance(error, SheetsError) and error.is_transient and in_time

    def _send(
        self,
        path: str,
        query: Mapping[str, Any] | None,
        body: bytes | None,
        seconds: float,
        most_bytes: float = inf,
    ) -> bytearray:
        started = time.monotonic()
        if started >= self._deadline:
            raise failure("deadline")
        try:
            seconds = min(seconds, self._deadline - started)
            return self._transport.send(self._url + path, query, body, seconds, most_bytes)
        finally:
            self._count(body, time.monotonic() - started)

    def _count(self, body: bytes | None, seconds: float) -> None:
        if body is None:
            self.usage.reads += 1
            self.usage.read_seconds += seconds
        else:
            self.usage.writes += 1
            self.usage.write_seconds += seconds
            self.usage.bytes_sent += len(body)
