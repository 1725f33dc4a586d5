"""Requests and replies of the jobs that map a table."""

from pydantic import Field

from som_sheets.jobs.schemas import JobRequest, Reply
from som_sheets.schemas import Quality
from som_sheets.segments.facts import SegmentFacts, TableFacts
from som_sheets.segments.options import Clusters, SegmentOptions
from som_sheets.tables.options import TableOptions


class TableRequest(TableOptions, JobRequest):
    pass


class AnalyzeRequest(SegmentOptions, TableRequest):
    pass


class PlaceRequest(TableRequest):
    result: str | int | None = Field(
        None,
        description="Give a result's name, or the title or id of one of its tabs. "
        "The default is the newest result.",
    )


class RemoveRequest(JobRequest):
    dry_run: bool = Field(False, description="With true, the tabs are listed and not deleted.")


class InspectReply(Reply):
    table: TableFacts
    roll_up: dict[str, str] | None = Field(
        description="If the rows look like transactions: the options that would roll them up."
    )
    decisions: list[str] = Field(description="What was decided in reading the table.")


class PlaceReply(Reply):
    table: TableFacts
    segments: list[SegmentFacts]
    unusual_rows: int


class AnalyzeReply(PlaceReply):
    seed: int
    quality: Quality
    clusters: Clusters = Field(
        description="How far the data falls into real clusters; unknown with too few rows to tell."
    )
    stability: float = Field(description="Mean adjusted Rand index with other seeds' segments.")
    agreement: dict[str, float] = Field(
        description="Adjusted Rand index between the segments and each category overlay."
    )
