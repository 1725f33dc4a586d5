"""The request and the reply of the job that opens a result in the explorer."""

from pydantic import Field

from som_sheets.jobs.schemas import JobRequest, Reply, TabName


class ExploreRequest(JobRequest):
    result: str | int | None = Field(
        None,
        description="Give a result's name, or the title or id of one of its tabs. "
        "The default is the active tab's result, or else the newest.",
    )


class ExploreReply(Reply):
    result: TabName = Field(description="Its Report tab.")
    page: str = Field(description="The explorer as one HTML document, which holds the rows.")
