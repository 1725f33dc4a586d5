"""Who may do what, and how often. A token is a user."""

import secrets
import threading
import time
from collections import defaultdict, deque
from typing import Literal

from local_sheets.errors import SheetsError
from local_sheets.faults import google_error
from local_sheets.workbook import Workbook

Right = Literal["edit", "view"]


class Users:
    def __init__(self, quota: int | None, quota_seconds: float) -> None:
        self._quota, self._quota_seconds = quota, quota_seconds
        self._rights: dict[str, tuple[Workbook, Right]] = {}
        self._recent: defaultdict[tuple[str, bool], deque[float]] = defaultdict(deque)
        self._lock = threading.Lock()

    def add(self, book: Workbook, right: Right) -> str:
        token = "local." + secrets.token_urlsafe(24)
        self._rights[token] = book, right
        return token

    def remove(self, token: str) -> None:
        del self._rights[token]

    def admit(self, token: str, book: Workbook | None, is_write: bool) -> Workbook:
        """Check the token, the quota, that the book exists and the right to it, in that order."""
        if token not in self._rights:
            raise google_error("expired", is_write)
        own, right = self._rights[token]
        self._count(token, is_write)
        if book is None:
            raise SheetsError("Requested entity was not found.", 404)
        if book is not own or (is_write and right != "edit"):
            raise SheetsError("The caller does not have permission", 403)
        return book

    def _count(self, token: str, is_write: bool) -> None:
        if self._quota is None:
            return
        with self._lock:
            now, recent = time.monotonic(), self._recent[token, is_write]
            while recent and recent[0] <= now - self._quota_seconds:
                recent.popleft()
            if len(recent) >= self._quota:
                raise google_error(429, is_write)
            recent.append(now)
