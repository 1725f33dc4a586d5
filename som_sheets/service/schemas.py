"""Requests and replies of the jobs that map a table."""

from typing import Any, Literal

from pydantic import Field

from som_sheets.jobs.schemas import JobRequest, Problem, Reply, TabName
from som_sheets.schemas import Message, Quality
from som_sheets.segments.facts import OutcomeFacts, SegmentFacts, TableFacts
from som_sheets.segments.options import Clusters, SegmentOptions
from som_sheets.segments.placing.facts import ChangeFacts
from som_sheets.tables.options import TableOptions
from som_sheets.tables.transactions.schemas import Reconciliation, Suggestion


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
    history: str | int | list[str | int] = Field(
        [], description="The titles or ids of tabs with earlier lines, to add to the new ones."
    )
    previous: str | int | None = Field(
        None, description="An earlier placement to compare with. The default is the result."
    )


class PrepareRequest(PlaceRequest):
    job: Literal["analyze", "place"] = Field("analyze", description="The job to prepare for.")
    roll_up: bool | None = Field(
        None,
        description="Whether to map customers instead of lines. "
        "By default, if the rows are plainly transactions.",
    )
    suggest_outcome: bool = Field(
        False, description="Take the one likely outcome, unless one is given or a run is recalled."
    )
    recall: bool = Field(
        False, description="Start from the settings of the last run on this table."
    )


class RemoveRequest(JobRequest):
    dry_run: bool = Field(False, description="With true, the tabs are listed and not deleted.")


class InspectReply(Reply):
    table: TableFacts
    roll_up: dict[str, str] | None = Field(
        description="If the rows look like transactions: the options that would roll them up."
    )
    decisions: list[str] = Field(description="What was decided in reading the table.")
    reconciliation: Reconciliation | None = Field(None, description="The sum of a roll-up.")


class ColumnUse(Message):
    """A column of the source or of a roll-up. It has no role until the table can be read."""

    name: str
    letter: str | None
    role: str | None = None
    reason: str = ""
    transform: str = "none"
    weight: float = 1
    part: str | None = Field(None, description="The roll-up option that it serves, if any.")


class OutcomeChoice(Message):
    name: str
    is_likely: bool = Field(description="Whether it looks like an outcome, as Churn does.")


class Recalled(Message):
    result: str = Field(description="The title of the earlier run's Report tab.")
    settings: dict[str, Any] = Field(description="Its options, as far as they still fit.")
    dropped: list[str] = Field([], description="A sentence for each that does not.")


class PrepareReply(Reply):
    results: list[TabName] = Field(description="Each one's Report tab, newest first.")
    own_tab_ids: list[int] = Field(description="The tabs that SOM Sheets made.")
    source: TabName | None = None
    histories: list[TabName] = Field([], description="The tabs that may be added as history.")
    placements: list[TabName] = Field([], description="Each one's Rows tab, newest first.")
    recalled: Recalled | None = None
    options: dict[str, Any] = Field({}, description="The table options to send to the job.")
    unused: list[str] = Field([], description="A sentence for each choice that was set aside.")
    warnings: list[str] = Field([], description="The notices that no other field repeats.")
    problem: Problem | None = Field(None, description="Why the table cannot be read like this.")
    columns: list[ColumnUse] = Field([])
    outcomes: list[OutcomeChoice] = Field([], description="The columns that can be explained.")
    table: TableFacts | None = None
    suggestion: Suggestion | None = None
    reconciliation: Reconciliation | None = None


class SegmentsReply(Reply):
    table: TableFacts
    segments: list[SegmentFacts]
    unusual_rows: int


class PlaceReply(SegmentsReply):
    changes: ChangeFacts


class AnalyzeReply(SegmentsReply):
    outcome: OutcomeFacts | None = None
    seed: int | None
    quality: Quality
    clusters: Clusters = Field(
        description="How far the data falls into real clusters; "
        "unknown with too few rows to tell, and on a map that an outcome guides."
    )
    stability: float | None = Field(
        description="Mean adjusted Rand index with runs on resampled rows; null after edits."
    )
    agreement: dict[str, float] = Field(
        description="Adjusted Rand index of each category overlay with the segments or, if "
        "higher, the groups."
    )
