"""What a job is given besides its request."""

import time
from collections.abc import Callable
from typing import TypeVar

from sheets_adapter import Client, SheetsError, Spreadsheet, Tab
from som_sheets.errors import RefusalError
from som_sheets.jobs.schemas import JobRequest
from som_sheets.jobs.settings import Settings

_READINGS = 3  # of a spreadsheet that keeps changing

T = TypeVar("T")


class Run:
    def __init__(
        self,
        spreadsheet_id: str,
        token: str,
        settings: Settings,
        on_phase: Callable[[str], object] = str,
    ) -> None:
        client = Client(
            spreadsheet_id, token, settings.sheets_url, settings.timeouts, settings.quota_project
        )
        self.sheet = Spreadsheet(client)
        self.settings = settings
        self._on_phase = on_phase
        self._phases: list[tuple[str, float]] = []

    def consistently(self, work: Callable[[], T]) -> T:
        """Do the work, and start it again if tabs changed between the requests of its reading."""
        for _ in range(_READINGS - 1):
            try:
                return self._confirmed(work)
            except SheetsError as error:
                if error.code != "changed" or self._has_acted():
                    raise
                self.sheet.tabs = []
        return self._confirmed(work)

    def _confirmed(self, work: Callable[[], T]) -> T:
        try:
            result = work()
        except Exception as error:
            if not isinstance(error, SheetsError) or error.code == "refused":
                self.sheet.confirm_reads()  # The fault may lie in the wrong cells.
            raise
        self.sheet.confirm_reads()
        return result

    def _has_acted(self) -> bool:
        """Training counts, since a colour map shows frames meanwhile."""
        return any(phase in ("training", "writing") for phase, _ in self._phases)

    def begin(self, phase: str) -> None:
        """Start "reading", "training", "writing" or the like: logs time it, terminals show it.

        What has been read is confirmed first, so later edits do not disturb the job.
        """
        if phase != "reading":
            self.sheet.confirm_reads()
        self._phases.append((phase, time.perf_counter()))
        self._on_phase(phase)

    def phase_seconds(self) -> dict[str, float]:
        seconds: dict[str, float] = {}
        end = time.perf_counter()
        for phase, start in reversed(self._phases):
            seconds[phase] = round(seconds.get(phase, 0) + end - start, 4)
            end = start
        return dict(reversed(seconds.items()))

    def named_tab(self, request: JobRequest) -> Tab | None:
        """The tab that the request names, if it names one. Call it once the tabs are read."""
        if request.tab is not None:
            title = request.tab.casefold()
            tab = next((tab for tab in self.sheet.tabs if tab.title.casefold() == title), None)
        elif request.tab_id is not None:
            tab = self.sheet.tab(request.tab_id)
        else:
            return None
        if tab is None:
            titles = ", ".join(tab.title for tab in self.sheet.tabs if not tab.hidden)
            raise RefusalError("no_such_tab", f"There is no such tab. Choose from: {titles}.", 404)
        return tab
