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
    group: int | None = Field(description="Its natural cluster; null if an edit spans several.")
    rule: str | None = Field(None, description="Conditions in real units that pick it out.")
    caught: int | None = Field(None, description="Its rows that meet the rule.")
    others: int | None = Field(None, description="Other segments' rows that meet the rule.")
    spend: float | None = Field(None, description="After a roll-up, its customers' total.")
    spend_share: float | None = None
    rate: float | None = Field(None, description="Of an outcome that is a yes or no, as observed.")
    mean: float | None = Field(None, description="Of an outcome that is a number, as observed.")
    lift: float | None = Field(None, description="The rate or mean over that of all rows.")


class GainFacts(Message):
    """The rows with a known outcome that rank highest by their prediction."""

    share: float
    rows: int
    least_predicted: float
    mean: float = Field(description="Their observed rate, or mean.")
    lift: float | None
    captured: float | None = Field(description="Their share of all cases, or of the total.")


class DriverFacts(Message):
    column: str
    importance: float = Field(description="Its share among all columns, from 0 to 1.")
    direction: str = Field(description="rises, falls, peaks, dips, or levels for a category.")
    highest: str = Field(description="The rows where the outcome is highest, as observed.")
    at_highest: float | None
    lowest: str
    at_lowest: float | None
    related: list[str] = Field(description="Columns that measure the same, and count with it.")


class _OutcomeFacts(Message):
    """Every figure comes from rows that the fit did not see."""

    name: str
    verdict: str = Field(description="strong, moderate, weak or unpredictable.")
    summary: str = Field(description="The finding, in a sentence or two.")
    known_rows: int = Field(description="The others are blank, and are only scored.")
    gains: list[GainFacts]
    drivers: list[DriverFacts]


class RateFacts(_OutcomeFacts):
    auc: float = Field(description="0.5 is chance, and 1 is perfect.")
    level: str | None = Field(description="Whose rate it is; null for the 1 of 0 and 1.")
    rate: float


class NumberFacts(_OutcomeFacts):
    r2: float = Field(description="The share of its variance that is predicted.")
    mean: float


OutcomeFacts = RateFacts | NumberFacts
