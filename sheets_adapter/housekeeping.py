"""Deleting hidden tabs of ours that are no longer needed.

An orphan is a companion whose visible tabs a person has deleted. They may yet undo that, so the
first job to find an orphan only marks it with the time.
"""

import random
import time
from collections.abc import Iterator, Sequence

from sheets_adapter.bodies import batch_body
from sheets_adapter.client import Client
from sheets_adapter.errors import SheetsError
from sheets_adapter.tabs import Tab, delete_request, mark_orphan

ORPHAN_SECONDS = 7 * 24 * 3600  # An undo lasts as long as the browser's tab stays open.
_SINGLE_ATTEMPTS = 3


def tidy(client: Client, tabs: Sequence[Tab]) -> None:
    """Apart from the job's own batch, so that no failure here can fail the job."""
    requests = list(_due(tabs, time.time()))
    if requests and _attempt(client, requests) == "protected" and len(requests) > 1:
        # A refusal does not say which tab is protected. Later jobs get to the rest.
        for request in random.sample(requests, min(len(requests), _SINGLE_ATTEMPTS)):
            _attempt(client, [request])


def _due(tabs: Sequence[Tab], now: float) -> Iterator[bytes]:
    served = {tab.group for tab in tabs if not tab.is_companion}
    for tab in tabs:
        # A tab that a person has unhidden is theirs to delete.
        is_orphan = tab.hidden and tab.is_companion and tab.group not in served
        if is_orphan != (tab.orphaned_at is not None):
            yield mark_orphan(tab, is_orphan, now)
        elif tab.hidden and now > _expiry(tab):
            yield delete_request(tab)


def _expiry(tab: Tab) -> float:
    if tab.orphaned_at is not None:
        return tab.orphaned_at + ORPHAN_SECONDS
    return tab.abandoned_at or float("inf")


def _attempt(client: Client, requests: list[bytes]) -> str | None:
    """Returns the code of a failure."""
    try:
        client.post_briefly(":batchUpdate", batch_body(requests))
    except SheetsError as error:
        return error.code
    return None
