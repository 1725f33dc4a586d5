"""What every interface tells of a table and its segments."""

from pydantic import Field

from som_sheets.schemas import Message


class ColumnFacts(Message):
    name: str
    letter: str | None = Field(description="Null for a column that a roll-up made.")
    role: str
    reason: str
    transform: str
    weight: float


class TableFacts(Message):
    title: str = Field(description="Of the tab or the file that was read.")
    range: str = Field(description="The rows below the header, in A1 notation.")
    header_row: int | None = Field(description="Counts from 1; null where there is no header.")
    rows_read: int
    filtered_rows: int = Field(description="How many rows of data a filter hides.")
    rows_mapped: int = Field(description="After a roll-up, the number of groups.")
    columns: list[ColumnFacts]


class SegmentFacts(Message):
    id: int
    name: str
    rows: int
