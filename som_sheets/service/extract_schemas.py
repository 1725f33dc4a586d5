"""The request and the reply of extract."""

from pydantic import Field

from som_sheets.jobs.schemas import JobRequest, Reply, TabName


class ExtractRequest(JobRequest):
    result: str | int | None = Field(
        None,
        description="Give a result's name, or the title or id of one of its tabs. "
        "The default is the active tab's result, or else the newest.",
    )
    units: list[int] = Field([], description="Take the rows on these units, counted from 0.")
    segments: list[int] = Field([], description="Take the rows in these segments.")
    title: str | None = Field(
        None, max_length=1000, description="The new tab's title. It gets a number if it is taken."
    )


class ExtractReply(Reply):
    rows: int = Field(description="After a roll-up, the number of customers.")
    source: TabName = Field(description="The tab that the columns came from.")
