"""What every interface tells of a placement's changes."""

from pydantic import Field

from som_sheets.schemas import Message


class PeriodFacts(Message):
    first_day: str = Field(description="As yyyy-mm-dd. Both ends belong to the period.")
    last_day: str
    days: int
    lines_outside: int


class MovesFacts(Message):
    """Every list is in the order of the segments."""

    compared_with: str
    key: str = Field(description="The column that rows were matched by.")
    counts: list[list[int]] = Field(description="A list for each previous segment, by present one.")
    new: list[int] = Field(description="By present segment: rows that the earlier list lacks.")
    lapsed: list[int] = Field(description="By previous segment: no purchase in the period.")
    not_placed: list[int] = Field(description="By previous segment: the others who are missing.")


class ShiftFacts(Message):
    column: str
    measure: str = Field(description="Such as: median, or: share of “Gold”.")
    before: float = Field(description="In the column's units, as a date's serial, or as a share.")
    after: float
    psi: float | None = Field(description="The population stability index, if the result has one.")


class DriftFacts(Message):
    unusual_before: float | None = Field(description="A share of the rows.")
    unusual_after: float
    columns: list[ShiftFacts] = Field(description="Those that moved, the most first.")


class ChangeFacts(Message):
    summary: list[str] = Field(description="Who moved, is new and has lapsed, in sentences.")
    period: PeriodFacts | None = Field(description="After a roll-up with dates.")
    moves: MovesFacts | None = Field(description="Where ids match the earlier rows.")
    lapsed: int = Field(description="Customers who bought before, and not in the period.")
    drift: DriftFacts | None = Field(description="Null while the rows resemble the mapped ones.")
