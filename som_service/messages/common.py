"""The parts that all requests and replies share."""

from typing import Annotated, ClassVar

from pydantic import BaseModel, ConfigDict, Field

from sheets_adapter import SPREADSHEET_ID, Tab

Seed = Annotated[
    int | None,
    Field(ge=0, lt=2**63, description="The seed is a whole number; the same one repeats a run."),
]


class Message(BaseModel):
    # Building validators on first use keeps other jobs' models out of a cold start.
    model_config = ConfigDict(defer_build=True)


class Options(Message):
    """Comes from outside, so a misspelt name or a wrong type is refused and never guessed at."""

    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


class JobRequest(Options):
    max_bytes: ClassVar[int] = 1_000_000  # of the body

    spreadsheet_id: str = Field(
        pattern=SPREADSHEET_ID,
        description="The id is the part of the spreadsheet's address between /d/ and /edit.",
    )
    tab_id: int | None = Field(
        None, ge=0, lt=2**31, description="The active tab's id is the gid in its address."
    )
    tab: str | None = Field(
        None, max_length=100, description="A tab's title can stand in for its id."
    )


class TabName(Message):
    id: int
    title: str

    @classmethod
    def of(cls, *tabs: Tab) -> list["TabName"]:
        """The tabs that a person can see."""
        return [cls(id=tab.id, title=tab.title) for tab in tabs if not tab.is_companion]


class ApiUsage(Message):
    reads: int = 0
    writes: int = 0
    bytes_sent: int = 0


class Quality(Message):
    quantization_error: float = Field(description="Mean distance from a sample to its winner.")
    topographic_error: float = Field(
        description="Share of samples whose two nearest units are not neighbours."
    )


class Reply(Message):
    message: str = Field(description="What happened, in a sentence or two.")
    tabs: list[TabName] = []
    notices: list[str] = []
    api: ApiUsage = Field(default_factory=ApiUsage)


class ResultsReply(Reply):
    results: list[TabName] = Field(description="Each one's Report tab, newest first.")


class Problem(Message):
    code: str
    message: str


class ErrorReply(Message):
    error: Problem

    @classmethod
    def of(cls, code: str, message: str) -> "ErrorReply":
        return cls(error=Problem(code=code, message=message))
