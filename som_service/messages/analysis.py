"""Requests and replies of the jobs that map a table."""

from typing import Literal

from pydantic import Field

from som_service.messages.common import JobRequest, Message, Quality, Reply, Seed
from som_service.messages.shape import ShapeOptions
from som_service.messages.table import TableRequest

MAX_SEGMENTS = 30

Method = Literal["k-means", "ward"]
Verdict = Literal["clear", "weak", "none", "unknown"]  # Does the data fall into real clusters?


class InspectRequest(TableRequest):
    pass


class AnalyzeRequest(TableRequest, ShapeOptions):
    seed: Seed = 0
    segments: int | None = Field(
        None,
        ge=2,
        le=MAX_SEGMENTS,
        description=f"Ask for 2 to {MAX_SEGMENTS} segments, or leave the count to the data.",
    )
    method: Method = "k-means"


class PlaceRequest(TableRequest):
    result: str | int | None = Field(
        None,
        description="Give a result's name, or the title or id of one of its tabs. "
        "The default is the newest result.",
    )


class RemoveRequest(JobRequest):
    dry_run: bool = Field(False, description="With true, the tabs are listed and not deleted.")


class ColumnFacts(Message):
    name: str
    letter: str | None = Field(description="Null for a column that a roll-up made.")
    role: str
    reason: str
    transform: str
    weight: float


class TableFacts(Message):
    header_row: int | None = Field(description="Counts from 1; null where there is no header.")
    rows_read: int
    rows_mapped: int = Field(description="After a roll-up, the number of groups.")
    columns: list[ColumnFacts]


class SegmentFacts(Message):
    id: int
    name: str
    rows: int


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
    clusters: Verdict = Field(
        description="How far the data falls into real clusters; unknown with too few rows to tell."
    )
    stability: float = Field(description="Mean adjusted Rand index with other seeds' segments.")
    agreement: dict[str, float] = Field(
        description="Adjusted Rand index between the segments and each category overlay."
    )
