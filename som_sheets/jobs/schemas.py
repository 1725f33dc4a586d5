"""The parts that all requests and replies share."""

from typing import Annotated, Any, ClassVar

from pydantic import Field

from sheets_adapter import SPREADSHEET_ID, SheetsError, Tab
from som_sheets.errors import RefusalError
from som_sheets.schemas import Message, Options

WantsGif = Annotated[bool, Field(description="Also return the learning as a looping GIF.")]
Gif = Annotated[str | None, Field(description="The GIF in base64, if it was asked for.")]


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


class Reply(Message):
    message: str = Field(description="What happened, in a sentence or two.")
    tabs: list[TabName] = Field([])
    notices: list[str] = Field([])
    api: ApiUsage = Field(default_factory=ApiUsage)


class ResultsReply(Reply):
    results: list[TabName] = Field(description="Each one's Report tab, newest first.")


class Settlement(Message):
    label: str
    options: dict[str, Any] = Field(description="To send in addition to the request's.")


class Problem(Message):
    code: str
    message: str
    options: list[str] = Field([], description="The request's fields that can settle it.")
    alternatives: list[Settlement] = Field([], description="The readings to choose from.")

    @classmethod
    def of(cls, refusal: RefusalError) -> "Problem":
        return cls(
            code=refusal.code,
            message=refusal.message,
            options=list(refusal.options),
            alternatives=[Settlement(**each._asdict()) for each in refusal.alternatives],
        )


class ErrorReply(Message):
    error: Problem

    @classmethod
    def of(cls, error: RefusalError | SheetsError) -> "ErrorReply":
        if isinstance(error, RefusalError):
            return cls(error=Problem.of(error))
        return cls(error=Problem(code=error.code, message=error.message))
