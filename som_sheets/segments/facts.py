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
    header_row: int | None = Field(description="Counts from 1; null where there is no header.")
    rows_read: int
    rows_mapped: int = Field(description="After a roll-up, the number of groups.")
    columns: list[ColumnFacts]


class SegmentFacts(Message):
    id: int
    name: str
    rows: int
