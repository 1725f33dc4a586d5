"""The request of the job that revises a result."""

from pydantic import Field

from som_sheets.jobs.schemas import JobRequest
from som_sheets.segments.revising.options import Edits, SourceLayout


class ReviseRequest(SourceLayout, Edits, JobRequest):
    result: str | int | None = Field(
        None,
        description="Give a result's name, or the title or id of one of its tabs. "
        "The default is the active tab's result, or else the newest.",
    )
