"""How the service is set up. Nothing here is ever taken from a request."""

import os
from dataclasses import dataclass, field

from sheets_adapter import GOOGLE, Timeouts


@dataclass(frozen=True)
class Settings:
    key: str | None = field(default=None, repr=False)
    sheets_url: str = GOOGLE
    quota_project: str | None = None  # for the command line's own credentials
    timeouts: Timeouts = field(default_factory=Timeouts)
    frame_seconds: float = 1.0  # Google advises at most one request a second for a spreadsheet.
    jobs_at_once: int = 4

    @classmethod
    def from_environment(cls) -> "Settings":
        return cls(
            key=os.environ.get("SOM_SERVICE_KEY", "").strip() or None,
            sheets_url=os.environ.get("SOM_SHEETS_URL") or GOOGLE,
        )
